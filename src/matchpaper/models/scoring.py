"""Australian football scores as correlated scoring shots, each converted to a goal or a behind."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from scipy import fft

from matchpaper.laws import GOAL_POINTS
from matchpaper.stats import copula
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.beta_binomial import BetaBinomial, Likelihood
from matchpaper.stats.counts import count_log_mass, upper_count
from matchpaper.stats.moments import moments


@dataclass(frozen=True)
class Side:
    """One side's expected scoring shots and how it converts them."""

    shots: float
    conversion: BetaBinomial


@dataclass(frozen=True)
class ScoringModel:
    """Two sides, the Pearson correlation of their shots, and the shots' variance over mean."""

    home: Side
    away: Side
    correlation: float
    shot_dispersion: float = 1.0

    @classmethod
    def from_parameters(cls, parameters: FloatArray) -> "ScoringModel":
        """Build from a row of `fit_parameters`."""
        home, away = (
            Side(shots, BetaBinomial(min(probability, 1 - 1e-9), 1 / phi if phi else np.inf))
            for shots, probability, phi in parameters[:6].reshape(2, 3)
        )
        return cls(home, away, parameters[6])

    def expecting(self, home_shots: float, away_shots: float) -> "ScoringModel":
        """Return the same model with other expected scoring shots."""
        home, away = replace(self.home, shots=home_shots), replace(self.away, shots=away_shots)
        return replace(self, home=home, away=away)


@dataclass(frozen=True)
class MarginDistribution:
    """The chance of each margin, home minus away, in points."""

    margins: IntArray
    mass: FloatArray

    def summary(self) -> dict[str, float]:
        """Return the mean, sd, skewness and kurtosis, and the chances of a home win and a draw."""
        return moments(self.margins, self.mass) | {
            "home_win": float(self.mass[self.margins > 0].sum()),
            "draw": float(self.mass[self.margins == 0].sum()),
        }


def fit_parameters(goals: IntArray, shots: IntArray, weights: FloatArray) -> FloatArray:
    """Fit [matches, 2] arrays, home first, once for each row of weights on the matches.

    Each fit is the home side's mean shots, conversion and 1 / dispersion, the same for the away
    side, and the correlation of their shots, which is zero if either does not vary.
    """
    total = weights.sum(axis=1, keepdims=True)
    means = weights @ shots / total
    spread = np.sqrt(np.maximum(weights @ shots**2 / total - means**2, 0).prod(axis=1))
    covariance = weights @ shots.prod(axis=1) / total[:, 0] - means.prod(axis=1)
    correlation = np.divide(covariance, spread, out=np.zeros(len(weights)), where=spread > 0)
    home, away = (
        (means[:, side], *Likelihood(goals[:, side], shots[:, side], weights).estimates())
        for side in (0, 1)
    )
    limit = copula.STRONGEST_CORRELATION
    return np.column_stack([*home, *away, correlation.clip(-limit, limit)])


def margin_distribution(model: ScoringModel) -> MarginDistribution:
    """Return the exact distribution of the margin.

    Each term of the copula's expansion is a product of a home part and an away part, so its
    contribution to the margin is a convolution of the two sides' points, done by FFT.
    """
    most = upper_count(max(model.home.shots, model.away.shots), model.shot_dispersion)
    home, away = (_SideTerms(model, side, most) for side in (model.home, model.away))
    return home.against(away)


def margin_grid(model: ScoringModel, expected_shots: range) -> pd.DataFrame:
    """Summarise the exact margin for every pair of expected scoring shots."""
    most = upper_count(max(expected_shots), model.shot_dispersion)
    homes, aways = (
        {shots: _SideTerms(model, replace(side, shots=shots), most) for shots in expected_shots}
        for side in (model.home, model.away)
    )
    return pd.DataFrame(
        {"home_shots": home, "away_shots": away} | homes[home].against(aways[away]).summary()
        for home, away in product(expected_shots, repeat=2)
    )


def simulate_margins(model: ScoringModel, games: int, rng: np.random.Generator) -> IntArray:
    """Draw the margins of independent games."""
    most = upper_count(max(model.home.shots, model.away.shots), model.shot_dispersion)
    home_mass, away_mass = (_shot_mass(model, side, most) for side in (model.home, model.away))
    home, away = copula.sample_pairs(home_mass, away_mass, model.correlation, games, rng)
    goals = model.home.conversion.sample(home, rng) - model.away.conversion.sample(away, rng)
    return np.asarray(home - away + (GOAL_POINTS - 1) * goals)


def points_mass(conversion: BetaBinomial, most_shots: int) -> FloatArray:
    """Return P(points | shots) as [shots, points]."""
    shots, goals = np.tril_indices(most_shots + 1)
    mass = np.zeros((most_shots + 1, GOAL_POINTS * most_shots + 1))
    mass[shots, shots + (GOAL_POINTS - 1) * goals] = conversion.mass(most_shots)[shots, goals]
    return mass


def _shot_mass(model: ScoringModel, side: Side, most: int) -> FloatArray:
    return np.exp(count_log_mass(np.arange(most + 1), side.shots, model.shot_dispersion))


class _SideTerms:
    """One side's copula terms, and the Fourier transforms of the points that they lead to."""

    def __init__(self, model: ScoringModel, side: Side, most_shots: int) -> None:
        self.correlation = model.correlation
        self.most_points = GOAL_POINTS * most_shots
        self.length = fft.next_fast_len(2 * self.most_points + 1, real=True)
        mass = _shot_mass(model, side, most_shots)
        self.terms = copula.hermite_terms(mass, copula.terms_needed(model.correlation))
        self.spectra = fft.rfft(self.terms @ points_mass(side.conversion, most_shots), self.length)

    def against(self, away: "_SideTerms") -> MarginDistribution:
        weights = copula.term_weights(self.terms, away.terms, self.correlation)
        wrapped = fft.irfft(weights @ (self.spectra * away.spectra.conj()), self.length)
        margins = np.arange(-self.most_points, self.most_points + 1)
        return MarginDistribution(margins, np.maximum(wrapped[margins], 0))
