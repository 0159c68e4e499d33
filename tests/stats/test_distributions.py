import numpy as np
import pytest
from scipy import optimize, stats

from matchpaper.stats.beta_binomial import BetaBinomial, Likelihood
from matchpaper.stats.counts import count_log_mass
from matchpaper.stats.moments import moments

COUNTS = np.arange(90)


def test_count_masses_match_scipy():
    assert count_log_mass(COUNTS, 25.0) == pytest.approx(stats.poisson.logpmf(COUNTS, 25))
    assert count_log_mass(COUNTS, 25.0, 1.25) == pytest.approx(
        stats.nbinom.logpmf(COUNTS, 100, 0.8)
    )


def test_double_poisson_has_the_variance_asked_for():
    shape = moments(COUNTS, np.exp(count_log_mass(COUNTS, 25.0, 0.7)))
    assert (shape["mean"], shape["sd"] ** 2) == pytest.approx((25, 17.5), rel=0.005)


def test_moments_match_scipy():
    x = np.random.default_rng(0).gamma(3, size=500)
    expected = x.mean(), x.std(), stats.skew(x), stats.kurtosis(x, fisher=False)
    assert tuple(moments(x).values()) == pytest.approx(expected)


def test_beta_binomial_mass_matches_scipy():
    goals = np.arange(31)
    assert BetaBinomial(0.6, 20).mass(30)[30] == pytest.approx(
        stats.betabinom.pmf(goals, 30, 12, 8)
    )
    assert BetaBinomial(0.6, np.inf).mass(30)[25] == pytest.approx(stats.binom.pmf(goals, 25, 0.6))


def sample(dispersion, rows, rng):
    shots = rng.poisson(25, rows)
    return BetaBinomial(0.54, dispersion).sample(shots, rng), shots


def test_beta_binomial_fit_and_profile_match_a_general_optimiser():
    goals, shots = sample(30, 800, np.random.default_rng(1))

    def cost(p, theta):
        return -stats.betabinom.logpmf(goals, shots, p * theta, (1 - p) * theta).sum()

    best = optimize.minimize(lambda x: cost(*x), [0.5, 20], method="Nelder-Mead", tol=1e-8)
    likelihood = Likelihood(goals, shots)
    fit = likelihood.fit()
    assert (fit.probability, fit.dispersion) == pytest.approx(best.x, rel=1e-4)
    for theta in likelihood.dispersion_interval():
        worst = optimize.minimize_scalar(cost, bounds=(0.4, 0.7), args=(theta,))
        assert worst.fun - best.fun == pytest.approx(1.9207, abs=1e-3)
    for p in likelihood.probability_interval():
        worst = optimize.minimize_scalar(lambda theta, p=p: cost(p, theta), bounds=(5, 200))
        assert worst.fun - best.fun == pytest.approx(1.9207, abs=1e-3)


def test_binomial_test_holds_its_size_and_finds_dispersion():
    rng = np.random.default_rng(2)

    def rejections(dispersion):
        samples = np.eye(40).repeat(500, axis=1)
        tests = [
            Likelihood(*sample(dispersion, 20_000, rng), samples).binomial_p_value()
            for _ in range(10)
        ]
        return np.mean(np.array(tests) < 0.05)

    assert 0.02 < rejections(np.inf) < 0.08
    assert rejections(60) > 0.95
