"""Forecasts of a shot that simulate nothing. Each returns chances as [intervals, sides]."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from matchpaper.models.point_process.intervals import SIDES
from matchpaper.models.point_process.marks import OTHER_SIDE, TYPES, ZONES
from matchpaper.models.point_process.renewal import WIDTHS, cells_of
from matchpaper.stats.arrays import BoolArray, FloatArray, IntArray

_AGE_EDGES = (1, 2, 4, 8, 15, 25, 40)
_RIDGE = 10.0


def shot_rates(intervals: pd.DataFrame, group: IntArray, training: BoolArray) -> FloatArray:
    """Return the training share of intervals with a shot in each one's group, by Jeffreys' rule."""
    shots = intervals[list(SIDES)].mul(training, axis=0).groupby(group).transform("sum")
    seen = np.bincount(group, training)[group, None]
    return np.asarray((shots.to_numpy(float) + 0.5) / (seen + 1))


def moving_average(intervals: pd.DataFrame, window: int, training: BoolArray) -> FloatArray:
    """Return the share of the match's last `window` intervals with a shot.

    Those that would come before the match count at the training rate.
    """
    usual = shot_rates(intervals, np.zeros(len(intervals), np.int64), training)
    shots = intervals[list(SIDES)].astype(float).groupby(intervals["match"])
    earlier = np.array([shots.shift(lag) for lag in range(1, window + 1)])
    # Sorted, so that equal shares are summed alike and tie exactly.
    return np.asarray(np.sort(np.where(np.isnan(earlier), usual, earlier), axis=0).mean(axis=0))


def side_and_zone(intervals: pd.DataFrame, last: pd.DataFrame, training: BoolArray) -> FloatArray:
    """Return each side's training rate given the side and zone of the `last` event."""
    state = last["mark"] // len(TYPES) * ZONES + last["zone"]
    return shot_rates(intervals, np.where(intervals["last"] >= 0, 1 + state, 0), training)


def last_event_regression(
    intervals: pd.DataFrame, last: pd.DataFrame, training: BoolArray
) -> FloatArray:
    """Return a ridge logistic regression on the `last` event's mark, place and age.

    It has their interactions, and both sides share its terms, each from its own point of view. The
    chances are NaN if it does not converge.
    """
    design = _design(intervals, last)
    used = np.tile(training & (intervals["last"] >= 0), len(SIDES))
    x, y = design[used], intervals[list(SIDES)].to_numpy(float).T.ravel()[used]
    scale = 1 / np.sqrt(0.1 * x.sum(axis=0) + _RIDGE)  # evens out the curvature

    def loss(scaled: FloatArray) -> tuple[float, FloatArray]:
        terms = scaled * scale
        odds = x @ terms
        value = np.logaddexp(0, odds).sum() - y @ odds + _RIDGE * terms @ terms / 2
        return value, (x.T @ (expit(odds) - y) + _RIDGE * terms) * scale

    fit = minimize(loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B")
    chances = expit(design @ (fit.x * scale)).reshape(len(SIDES), -1).T
    return np.where(fit.success, chances, np.nan)


def _design(intervals: pd.DataFrame, last: pd.DataFrame) -> sparse.csr_array:
    """Return indicators for the home side's rows and then the away side's, seen in a mirror."""
    swapped = OTHER_SIDE[last["mark"]]
    both = pd.concat([last, last.assign(mark=swapped, x=-last["x"], zone=2 - last["zone"])])
    mark, zone, cell = both["mark"].to_numpy(), both["zone"].to_numpy(), cells_of(both)
    length, actor = cell // WIDTHS, mark // len(TYPES)
    age = np.tile(np.digitize(intervals["age"], _AGE_EDGES), len(SIDES))
    side = np.repeat(range(len(SIDES)), len(last))
    terms = [
        (side,), (mark,), (length,), (age,), (actor, length), (actor, cell), (mark, zone),
        (mark, length), (mark, age), (length, age), (actor, length, age), (mark, zone, age),
    ]  # fmt: skip
    codes = [np.ravel_multi_index(term, [part.max() + 1 for part in term]) for term in terms]
    ones, rows = np.ones(len(both)), np.arange(len(both))
    return sparse.hstack([sparse.csr_array((ones, (rows, code))) for code in codes], format="csr")
