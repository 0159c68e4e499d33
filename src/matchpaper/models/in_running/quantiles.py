"""The source study's model: linear quantile regression of the final margin at 99 percentiles."""

import numpy as np
from scipy.special import ndtr, ndtri

from matchpaper.models.in_running.forecast import LEVELS, Forecast, States
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.quantile_regression import fit_quantiles

# The tails carry on the line through the 1st and 10th percentiles, and likewise above.
_TAIL_BASE = 9


def features(states: States) -> FloatArray:
    """Return the design. Every term but the lead vanishes as the match ends."""
    left, lead, run = states["left"], states["lead"], states["run"]
    root = np.sqrt(left)
    projected_total = states["points"] + left * states["expected_points"]
    return np.array(
        [
            lead,
            lead * left,
            states["shot_lead"] * left,
            states["prior_margin"] * left,
            states["expected_margin"] * left,
            projected_total * root,
            np.maximum(run, 0) * root,
            np.maximum(-run, 0) * root,
            root,
            left,
        ]
    ).T


def fit_margin_quantiles(states: States) -> FloatArray:
    """Return coefficients as [percentiles, features]."""
    return fit_quantiles(features(states), states["final_margin"], LEVELS)


def predict_quantiles(coefficients: FloatArray, states: States) -> FloatArray:
    """Return each state's percentiles in points, sorted so that they never cross."""
    return np.sort(features(states) @ coefficients.T, axis=1)


def forecast_quantiles(coefficients: FloatArray, states: States) -> Forecast:
    """Predict the percentiles, and the chance that they imply."""
    quantiles = predict_quantiles(coefficients, states)
    # Margins are whole points, so those within half a point of zero are the draw.
    above = [1 - _level_of(quantiles, margin) for margin in (-0.5, 0.5)]
    return Forecast((above[0] + above[1]) / 2, quantiles)


def nearest_percentile_chance(quantiles: FloatArray) -> FloatArray:
    """Return the study's chance: one less the level whose margin is nearest zero."""
    # The nearest is next to zero in order, which also settles ties.
    rows, passed = np.arange(len(quantiles)), _passed(quantiles, 0)
    low, high = np.maximum(passed - 1, 0), np.minimum(passed, len(LEVELS) - 1)
    nearest = np.where(quantiles[rows, high] < -quantiles[rows, low], high, low)
    return np.asarray(1 - LEVELS[nearest])


def _passed(quantiles: FloatArray, margin: float) -> IntArray:
    return np.asarray((quantiles < margin).sum(axis=1, dtype=np.int16))


def _level_of(quantiles: FloatArray, margin: float) -> FloatArray:
    """Invert each row's quantiles, interpolating on the probit scale, which gives Normal tails."""
    rows, last = np.arange(len(quantiles)), len(LEVELS) - 1
    passed = _passed(quantiles, margin)
    low = np.where(passed > last, last - _TAIL_BASE, np.maximum(passed - 1, 0))
    high = np.where(passed == 0, _TAIL_BASE, np.minimum(passed, last))
    start, stop = quantiles[rows, low], quantiles[rows, high]
    along = (margin - start) / np.maximum(stop - start, 1e-6)
    probits = ndtri(LEVELS)
    return np.asarray(ndtr(probits[low] + along * (probits[high] - probits[low])))
