from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from matchpaper.models.scoring import (
    ScoringModel,
    Side,
    fit_parameters,
    margin_distribution,
    margin_grid,
    points_mass,
    simulate_margins,
)
from matchpaper.stats import copula
from matchpaper.stats.beta_binomial import BetaBinomial, Likelihood

COUNTS = np.arange(90)
PUBLISHED = ScoringModel(
    Side(26.7, BetaBinomial(0.536, 228.9)), Side(24.4, BetaBinomial(0.535, 220.2)), -0.36
)


def joint_mass(first, second, correlation):
    a, b = (copula.hermite_terms(m, copula.terms_needed(correlation)) for m in (first, second))
    return (a.T * copula.term_weights(a, b, correlation)) @ b


@pytest.mark.parametrize("correlation", [-0.9, -0.36, 0, 0.5])
def test_copula_keeps_its_marginals_and_correlation(correlation):
    first, second = stats.poisson.pmf(COUNTS, 26.7), stats.poisson.pmf(COUNTS, 15)
    joint = joint_mass(first, second, correlation)
    assert joint.sum(axis=1) == pytest.approx(first, abs=1e-10)
    assert joint.sum(axis=0) == pytest.approx(second, abs=1e-10)
    covariance = (COUNTS - 26.7) @ joint @ (COUNTS - 15)
    assert covariance / np.sqrt(26.7 * 15) == pytest.approx(correlation, abs=1e-8)


def test_copula_matches_the_bivariate_normal():
    mass = stats.poisson.pmf(COUNTS, 25)
    terms = copula.hermite_terms(mass, 40)
    r = copula.latent_correlation(terms, terms, -0.36)
    corner = stats.norm.ppf(stats.poisson.cdf([22, 29], 25))
    expected = stats.multivariate_normal.cdf(corner, cov=[[1, r], [r, 1]])
    assert joint_mass(mass, mass, -0.36)[:23, :30].sum() == pytest.approx(expected, abs=2e-5)


def test_a_weighted_fit_equals_the_fit_to_repeated_matches():
    rng = np.random.default_rng(0)
    shots = rng.poisson([27, 24], (300, 2))
    goals = rng.binomial(shots, rng.beta([18, 12], [12, 12], shots.shape))
    rows = rng.integers(300, size=300)
    weights = np.array([np.ones(300), np.bincount(rows, minlength=300)])
    model = ScoringModel.from_parameters(fit_parameters(goals, shots, weights)[1])
    assert model.correlation == pytest.approx(np.corrcoef(shots[rows].T)[0, 1])
    for k, side in enumerate((model.home, model.away)):
        assert side.shots == pytest.approx(shots[rows, k].mean())
        alone = Likelihood(goals[rows, k], shots[rows, k]).fit()
        assert astuple(side.conversion) == pytest.approx(astuple(alone))


def test_published_parameters_give_the_known_margin():
    summary = margin_distribution(PUBLISHED).summary()
    assert [round(summary[name], 3) for name in ("mean", "sd", "kurtosis")] == [
        8.586,
        35.964,
        3.031,
    ]
    assert round(summary["home_win"], 4) == 0.5889


def test_published_parameters_give_the_known_draw_chances():
    grid = margin_grid(PUBLISHED, range(15, 41)).set_index(["home_shots", "away_shots"])
    assert len(grid) == 26 * 26
    assert [round(grid["draw"][n, n], 5) for n in (15, 25, 35)] == [0.01466, 0.01126, 0.00946]
    alone = margin_distribution(PUBLISHED.expecting(18, 37)).summary()
    assert grid.loc[18, 37].to_dict() == pytest.approx(alone)


def test_margin_equals_the_sum_over_the_joint_mass_of_scores():
    shots = joint_mass(*(stats.poisson.pmf(range(81), mean) for mean in (26.7, 24.4)), -0.36)
    home, away = (points_mass(side.conversion, 80) for side in (PUBLISHED.home, PUBLISHED.away))
    scores = home.T @ shots @ away
    exact = margin_distribution(PUBLISHED)
    assert exact.mass == pytest.approx([scores.trace(-m) for m in exact.margins], abs=1e-10)


def test_simulation_agrees_with_the_exact_margin():
    margins = np.sort(simulate_margins(PUBLISHED, 1_000_000, np.random.default_rng(0)))
    exact = margin_distribution(PUBLISHED)
    simulated = np.searchsorted(margins, exact.margins, side="right") / len(margins)
    assert np.abs(simulated - exact.mass.cumsum()).max() < 0.0017  # Kolmogorov's 1% point
