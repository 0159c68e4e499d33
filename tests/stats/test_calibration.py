import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, logit

from matchpaper.models.in_running.remainder import forecast_remainder
from matchpaper.stats import calibration
from matchpaper.stats.resample import wilson_interval
from matchpaper.stats.scores import check_loss

error = calibration.calibration_error


def lumpy_matches(count, rng):
    """Return the exact chances, outcomes and moves of Poisson goals and behinds in 50 steps."""
    tilt, sides = rng.normal(0.03, 0.14, (count, 1)), np.array([1, -1])[:, None, None]
    shots = rng.poisson(0.125 * (1 + sides * tilt), (2, count, 50))
    moves = (sides * (shots + 5 * rng.binomial(shots, 0.53))).sum(axis=0).astype(float)
    lead = moves.cumsum(axis=1) - moves
    chances = [
        forecast_remainder(lead[:, k], np.full(count, 12.5 - k / 4), tilt[:, 0], 0, 0.53).p_home
        for k in range(50)
    ]
    return np.transpose(chances), (np.sign(moves.sum(axis=1)) + 1) / 2, moves


def test_perfect_band_holds_its_size_for_lumpy_scores_and_catches_a_bold_forecaster():
    rng = np.random.default_rng(0)
    chances, outcomes, moves = lumpy_matches(6000, rng)
    ideal, ideal_outcomes = calibration.perfect_forecasts(chances[:, 0], moves, 10_000, rng)
    for steps in (np.s_[:, :], np.s_[:, :12]):
        pool = calibration.bin_forecasts(ideal[steps], ideal_outcomes)
        limit = np.quantile(error(calibration.perfect_samples(pool, 500, rng, 1000)), 0.95)
        honest = calibration.bin_forecasts(chances[steps], outcomes)
        assert (
            0.02
            <= np.mean(error(calibration.perfect_samples(honest, 500, rng, 1000)) > limit)
            <= 0.09
        )
        bold = calibration.bin_forecasts(expit(2 * logit(chances[steps])), outcomes)
        assert np.mean(error(bold.pooled(np.eye(12).repeat(500, axis=1))) > limit) > 0.9


def test_samples_are_calibrated_even_if_their_pool_is_not():
    pool = calibration.bin_forecasts(np.full((10, 1), 0.305), np.arange(10.0) % 2)
    samples = calibration.perfect_samples(pool, 1000, np.random.default_rng(0), 100)
    assert samples.outcomes.sum() / samples.counts.sum() == pytest.approx(0.305, abs=0.005)


def test_rows_of_bins_get_their_own_isotonic_fits():
    counts, outcomes = np.array([[2.0, 0, 6], [1, 1, 2]]), np.array([[2.0, 0, 3], [0, 1, 1]])
    expected = [[5 / 8, np.nan, 5 / 8], [0, 2 / 3, 2 / 3]]
    np.testing.assert_allclose(calibration.isotonic_curves(counts, outcomes), expected, atol=1e-12)


def test_isotonic_curve_and_brier_parts_find_a_known_bias():
    rng = np.random.default_rng(1)
    forecast = rng.uniform(0, 0.8, 40_000)
    outcome = (rng.random(len(forecast)) < forecast + 0.1).astype(float)
    parts = calibration.brier_decomposition(forecast, outcome)
    assert parts["miscalibration"] == pytest.approx(0.1**2, abs=0.001)
    assert parts["discrimination"] == pytest.approx(0.8**2 / 12, abs=0.002)
    curve = calibration.reliability_curve(
        calibration.bin_forecasts(forecast[:, None], outcome), rng, 100
    )
    assert (curve["forecast"] + 0.1).between(curve["low"], curve["high"]).mean() > 0.85


def test_mean_check_loss_gives_the_normal_crps():
    levels = (np.arange(2000) + 0.5) / 2000
    crps = 2 * check_loss(stats.norm.ppf(levels)[None], levels, np.array([1.0])).mean()
    assert crps == pytest.approx(
        2 * stats.norm.cdf(1) - 1 + 2 * stats.norm.pdf(1) - np.pi**-0.5, abs=1e-4
    )


def test_wilson_interval_matches_scipy():
    found = wilson_interval(19, 20)
    assert (found["low"], found["high"]) == pytest.approx(
        stats.binomtest(19, 20).proportion_ci(method="wilson")
    )
