"""The baseline: P(home) = Phi(a lead / sqrt(left) + b prior_margin sqrt(left))."""

import numpy as np
from scipy.special import ndtr, ndtri

from matchpaper.models.in_running.forecast import LEVELS, Forecast, States, home_result
from matchpaper.stats.arrays import FloatArray

_TYPICAL_SD = 36


def fit_baseline(states: States) -> FloatArray:
    """Return (a, b) by maximum likelihood, with a draw as half a win, using Fisher scoring."""
    design, outcome = _design(states), home_result(states["final_margin"])
    coefficients = np.full(2, 1 / _TYPICAL_SD)
    for _ in range(50):
        index = np.clip(design @ coefficients, -8, 8)
        density, tail = np.exp(-(index**2) / 2) / np.sqrt(2 * np.pi), ndtr(-np.abs(index))
        weighted = design.T * (density / (tail * (1 - tail)))
        errors = np.where(index < 0, outcome - tail, outcome - 1 + tail)
        step = np.linalg.lstsq((weighted * density) @ design, weighted @ errors)[0]
        coefficients += step
        if np.abs(step).max() < 1e-8:
            return coefficients
    raise ArithmeticError("The baseline's probit fit did not converge")


def forecast_baseline(coefficients: FloatArray, states: States) -> Forecast:
    """Read the probit as a Normal margin whose sd is sqrt(left) / a."""
    index = _design(states) @ coefficients
    sd = np.sqrt(states["left"]) / coefficients[0]
    return Forecast(ndtr(index), sd[:, None] * (index[:, None] + ndtri(LEVELS)))


def _design(states: States) -> FloatArray:
    root = np.sqrt(states["left"])
    return np.array([states["lead"] / root, states["prior_margin"] * root]).T
