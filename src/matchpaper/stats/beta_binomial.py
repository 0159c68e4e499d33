"""The Beta-Binomial distribution, by maximum likelihood with profile intervals.

Each row's chance of success is Beta(p * theta, (1 - p) * theta). The code works with
phi = 1 / theta, so that the Binomial is the ordinary point phi = 0.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import chdtrc, chdtri, gammaln

from matchpaper.stats.arrays import FloatArray, IntArray

_LARGEST_PHI = 10.0
_EDGE = 1e-9
_HALVINGS = 36


@dataclass(frozen=True)
class BetaBinomial:
    """Mean chance of success, and dispersion theta (infinite for the Binomial)."""

    probability: float
    dispersion: float

    def mass(self, most_trials: int) -> FloatArray:
        """Return P(k successes | n trials) as [n, k], for n and k from 0 to `most_trials`."""
        steps = np.arange(most_trials) / self.dispersion
        hit, miss, total = (
            np.append(0, np.cumsum(np.log(start + steps))) - gammaln(np.arange(most_trials + 1) + 1)
            for start in (self.probability, 1 - self.probability, 1)
        )
        trials, hits = np.tril_indices(most_trials + 1)
        mass = np.zeros((most_trials + 1, most_trials + 1))
        mass[trials, hits] = np.exp(hit[hits] + miss[trials - hits] - total[trials])
        return mass

    def sample(self, trials: IntArray, rng: np.random.Generator) -> IntArray:
        """Draw the successes of each row."""
        p, theta = self.probability, self.dispersion
        chance = p if np.isinf(theta) else rng.beta(p * theta, (1 - p) * theta, len(trials))
        return np.asarray(rng.binomial(trials, chance))


class Likelihood:
    """The log-likelihood of rows of (successes, trials), up to a constant.

    It is sum_j [S_j log(p + j phi) + F_j log(1 - p + j phi) - N_j log(1 + j phi)], where S_j, F_j
    and N_j count the rows with more than j successes, failures and trials. Given `weights` as
    [samples, rows], it holds one likelihood for each sample, and `estimates` fits them together.
    """

    def __init__(
        self, successes: IntArray, trials: IntArray, weights: FloatArray | None = None
    ) -> None:
        weights = np.ones(len(trials)) if weights is None else weights
        self._steps = np.arange(float(trials.max()))
        self._successes, self._failures, self._trials = (
            weights @ (counts[:, None] > self._steps)
            for counts in (successes, trials - successes, trials)
        )
        self._pooled = (self._successes.sum(-1) / self._trials.sum(-1)).clip(_EDGE, 1 - _EDGE)

    def __call__(self, p: FloatArray | float, phi: FloatArray | float) -> FloatArray:
        """Evaluate at mean p and phi = 1 / theta."""
        hit, miss, trial = self._chances(p, phi)
        terms = self._successes * np.log(hit) + self._failures * np.log(miss)
        return np.asarray((terms - self._trials * np.log(trial)).sum(-1))

    def estimates(self) -> tuple[FloatArray, FloatArray]:
        """Return the maximum-likelihood p and phi of each sample."""
        phi = _falling_root(self._slope, np.zeros_like(self._pooled), _LARGEST_PHI)
        return self._best_p(phi), phi

    def fit(self) -> BetaBinomial:
        """Return the maximum-likelihood estimate."""
        p, phi = map(float, self.estimates())
        return BetaBinomial(p, _reciprocal(phi))

    def probability_interval(self) -> tuple[float, float]:
        """Return the 95% profile-likelihood interval of p."""

        def profile(p: float) -> float:
            best = minimize_scalar(
                lambda phi: -self(p, phi), bounds=(0, _LARGEST_PHI), options={"xatol": 1e-9}
            )
            return float(-best.fun)

        return _profile_interval(profile, self.fit().probability, _EDGE, 1 - _EDGE)

    def dispersion_interval(self) -> tuple[float, float]:
        """Return the 95% profile-likelihood interval of theta, which may reach infinity."""
        low, high = _profile_interval(self._profile, float(self.estimates()[1]), 0, _LARGEST_PHI)
        return _reciprocal(high), _reciprocal(low)

    def binomial_p_value(self) -> FloatArray:
        """Test phi = 0 by likelihood ratio. On that boundary the null is half a chi-squared."""
        p, phi = self.estimates()
        statistic = 2 * (self(p, phi) - self(self._pooled, 0 * phi))
        return np.where(phi > 0, chdtrc(1, np.maximum(statistic, 0)) / 2, 1)

    def _profile(self, phi: float) -> float:
        return float(self(self._best_p(phi), phi))

    def _best_p(self, phi: FloatArray | float) -> FloatArray:
        """Climb the concave likelihood by Newton's method, never over halfway to a bound."""
        p = self._pooled
        for _ in range(100):
            hit, miss, _ = self._chances(p, phi)
            up, down = self._successes / hit, self._failures / miss
            step = (up - down).sum(-1) / (up / hit + down / miss).sum(-1)
            p, before = np.minimum(np.maximum(p + step, (_EDGE + p) / 2), (1 - _EDGE + p) / 2), p
            if np.abs(p - before).max() < 1e-7:
                return np.asarray(p)
        raise ArithmeticError("The Beta-Binomial fit did not converge")

    def _slope(self, phi: FloatArray) -> FloatArray:
        hit, miss, trial = self._chances(self._best_p(phi), phi)
        terms = self._successes / hit + self._failures / miss - self._trials / trial
        return np.asarray(terms @ self._steps)

    def _chances(self, p: FloatArray | float, phi: FloatArray | float) -> list[FloatArray]:
        """Return p + j phi, 1 - p + j phi and 1 + j phi, with j along a new last axis."""
        mean, shift = np.asarray(p)[..., None], np.multiply.outer(phi, self._steps)
        return [mean + shift, 1 - mean + shift, 1 + shift]


def _falling_root(function: Callable[[Any], Any], low: Any, high: Any) -> FloatArray:
    """Bisect to where a function passes from positive to negative, or to the nearer bound."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        rising = function(middle) > 0
        low, high = np.where(rising, middle, low), np.where(rising, high, middle)
    return np.asarray(low)


def _profile_interval(
    profile: Callable[[float], float], best: float, low: float, high: float
) -> tuple[float, float]:
    cutoff = profile(best) - chdtri(1, 0.05) / 2
    return (
        float(_falling_root(lambda x: cutoff - profile(x), low, best)),
        float(_falling_root(lambda x: profile(x) - cutoff, best, high)),
    )


def _reciprocal(value: float) -> float:
    return 1 / value if value else np.inf
