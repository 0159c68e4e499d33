import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit

from matchpaper.stats.resample import (
    bootstrap,
    mean_intervals,
    normal_intervals,
    ratio_intervals,
    wilson_interval,
)
from matchpaper.stats.scores import calibration_line, log_loss, reliability


def test_intervals_of_a_mean_match_normal_theory():
    rng = np.random.default_rng(0)
    x = rng.normal(size=900)
    expected = x.mean() + np.array([0, -1.96, 1.96]) * x.std() / 30
    with_gaps = pd.DataFrame({"x": np.append(x, [np.nan] * 300)})
    for table in (
        mean_intervals(with_gaps, rng, 4000),
        bootstrap(lambda rows: {"x": x[rows].mean()}, 900, rng, 4000),
    ):
        assert table.iloc[0, 1:].tolist() == pytest.approx(expected, abs=0.005)


def test_copies_within_a_cluster_do_not_narrow_an_interval():
    x = pd.DataFrame({"x": np.random.default_rng(0).normal(size=100)})
    single = mean_intervals(x, np.random.default_rng(1), 200)
    copied = ratio_intervals(50 * x, 0 * x + 50, np.random.default_rng(1), 200)
    pd.testing.assert_frame_equal(single, copied)


def test_log_loss_counts_a_draw_as_half():
    losses = log_loss(np.array([0.8, 0.8, 0.0]), np.array([1, 0.5, 1]))
    assert losses == pytest.approx([-np.log(0.8), -np.log(0.4), -np.log(1e-4)])


def test_calibration_finds_bold_forecasts():
    rng = np.random.default_rng(3)
    forecast = rng.uniform(0.05, 0.95, 8000)
    truth = expit(0.6 * logit(forecast))
    outcome = rng.binomial(1, truth).astype(float)
    expected = sm.Logit(outcome, sm.add_constant(logit(forecast))).fit(disp=0).params
    assert list(calibration_line(forecast, outcome).values()) == pytest.approx(expected, abs=1e-4)
    curve = reliability(forecast, outcome, np.arange(len(outcome)), 4, rng, 100)
    assert curve["count"].tolist() == [2000] * 4
    assert curve["value"].to_numpy() == pytest.approx(
        expit(0.6 * logit(curve["forecast"])), abs=0.03
    )


def test_equal_forecasts_stay_in_one_group():
    outcome, rng = np.repeat([0.0, 1], 100), np.random.default_rng(0)
    curve = reliability(np.full(200, 0.5), outcome, np.arange(200), 2, rng, 100)
    assert curve[["forecast", "count", "value"]].to_numpy().tolist() == [[0.5, 200, 0.5]]


def test_a_normal_interval_keeps_within_its_bounds():
    found = normal_intervals(np.array([[0.1], [0.0], [0.1], [0.2]]), least=0, most=1)
    assert found.iloc[0].tolist() == pytest.approx([0.1, 0, 0.296], abs=1e-4)


def test_a_wilson_interval_holds_a_share_of_none_or_all():
    assert {wilson_interval(trials, trials)["high"] for trials in range(1, 500)} == {1}
    assert {wilson_interval(0, trials)["low"] for trials in range(1, 500)} == {0}
