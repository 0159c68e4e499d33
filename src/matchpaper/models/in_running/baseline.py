"""The baseline: P(home) = Phi(a lead / sqrt(left) + b prior_margin sqrt(left)).

The informed probit adds c expected_margin sqrt(left), so that with odds it sees the ratings too.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from matchpaper.models.in_running.forecast import LEVELS, Forecast, States
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.scores import home_result

_TYPICAL_SD = 36


def fit_baseline(states: States, *, informed: bool = False) -> FloatArray:
    """Return (a, b), or (a, b, c), by Fisher scoring, with a draw as half a win."""
    design, outcome = _design(states)[:, : 2 + informed], home_result(states["final_margin"])
    coefficients: FloatArray = np.array([1, 1, 0][: 2 + informed]) / _TYPICAL_SD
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
    index = _design(states)[:, : len(coefficients)] @ coefficients
    sd = np.sqrt(states["left"]) / coefficients[0]
    return Forecast(ndtr(index), sd[:, None] * (index[:, None] + ndtri(LEVELS)))


def _design(states: States) -> FloatArray:
    root = np.sqrt(states["left"])
    drifts = (states[name] * root for name in ("prior_margin", "expected_margin"))
    return np.array([states["lead"] / root, *drifts]).T
