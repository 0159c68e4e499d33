"""The chance of a shot in an interval, by simulating the renewal process forward.

Paths are steered away from the side's shots, and each carries the chance that it would have
avoided them unaided. The weight that it loses inside the interval averages to the chance of a shot,
with less noise than a count.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit

from matchpaper.models.point_process.intervals import INTERVAL_SECONDS, IS_SHOT
from matchpaper.models.point_process.renewal import (
    GAP_EDGES,
    Renewal,
    cells_of,
    mark_chances,
)
from matchpaper.stats.arrays import FloatArray, IntArray

_LONGEST_WAIT = GAP_EDGES[-2]  # a longer silence says no more than this one


class _Play(NamedTuple):
    """The process in one context, with the marks that paths avoid."""

    marks: FloatArray
    gaps: FloatArray
    places: FloatArray  # cumulative over cells
    others: FloatArray  # cumulative over the marks that are not shots
    shots: IntArray


class _Start(NamedTuple):
    """An interval's last event, and the chances for the next by its mark."""

    mark: int
    cell: int
    age: float
    opening: FloatArray  # cumulative, given the silence: that it is inside, and not a shot
    passed: FloatArray  # that its gap ends before the interval starts
    due: FloatArray  # that its gap ends before the interval does


def renewal_shot_chances(
    model: Renewal,
    last: pd.DataFrame,
    age: FloatArray,
    context: IntArray,
    paths: int,
    rngs: Sequence[np.random.Generator],
) -> FloatArray:
    """Return each side's chance of a shot, as [intervals, sides].

    Each interval has a `last` event that is `age` seconds old, a row of `contexts` and a generator.
    """
    mark, cell = last["mark"].to_numpy(np.int64), cells_of(last)
    age, places = np.minimum(age, _LONGEST_WAIT), model.cells.cumsum(axis=3)
    passed, due = (_ended(model, mark, cell, age + wait) for wait in (0, INTERVAL_SECONDS))
    chances = np.empty((len(last), len(IS_SHOT)))
    kinds, kind = np.unique(context, axis=0, return_inverse=True)
    for number, levels in enumerate(kinds):
        marks, rows = mark_chances(model, levels), np.flatnonzero(kind == number)
        first = marks[mark[rows], cell[rows]]
        silence = (first * (1 - passed[rows])).sum(axis=1, keepdims=True)
        inside = first * (due[rows] - passed[rows]) / silence
        for side, shot in enumerate(IS_SHOT):
            others = (marks * ~shot).cumsum(axis=2)
            play = _Play(marks, model.gaps, places, others, np.flatnonzero(shot))
            chances[rows, side] = inside @ shot
            for row, opening in zip(rows.tolist(), (inside * ~shot).cumsum(axis=1), strict=True):
                start = _Start(mark[row], cell[row], age[row], opening, passed[row], due[row])
                chances[row, side] += _simulate(play, start, paths, rngs[row])
    return np.minimum(chances, 1)


def _ended(model: Renewal, mark: IntArray, cell: IntArray, seconds: FloatArray) -> FloatArray:
    """Return the chance of a gap under `seconds` after each event, as [event, next mark]."""
    edge, share = np.divmod(np.interp(seconds, GAP_EDGES, range(len(GAP_EDGES))), 1)
    low, high = (model.gaps[mark, cell, :, edge.astype(int) + step] for step in (0, 1))
    return np.asarray(low + (high - low) * share[:, None])


@njit(cache=True, error_model="numpy")
def _simulate(play: _Play, start: _Start, paths: int, rng: np.random.Generator) -> float:
    """Return the chance of a shot after the first event, stratifying paths by that event's mark."""
    marks, gaps, places, others, shots = play
    risk = 0.0
    for path in range(paths):
        mark, cell, weight = start.mark, start.cell, start.opening[-1]
        then = _locate(start.opening, weight * (path + rng.random()) / paths)
        share = start.passed[then] + rng.random() * (start.due[then] - start.passed[then])
        left = start.age + INTERVAL_SECONDS - _quantile(gaps[mark, cell, then], share)
        while left > 0:
            mark, cell = then, _locate(places[mark, cell, then], rng.random())
            edge = _locate(GAP_EDGES, left) - 1
            share = (left - GAP_EDGES[edge]) / (GAP_EDGES[edge + 1] - GAP_EDGES[edge])
            for kind in shots:
                low, high = gaps[mark, cell, kind, edge], gaps[mark, cell, kind, edge + 1]
                risk += weight * marks[mark, cell, kind] * (low + (high - low) * share)
            weight *= others[mark, cell, -1]
            then = _locate(others[mark, cell], others[mark, cell, -1] * rng.random())
            left -= _quantile(gaps[mark, cell, then], rng.random())
    return risk / paths


@njit(cache=True, error_model="numpy")
def _locate(rising: FloatArray, value: float) -> int:
    """Count the entries before the last that are at most `value`. Short arrays need no search."""
    count = 0
    for place in range(len(rising) - 1):
        count += rising[place] <= value
    return count


@njit(cache=True, error_model="numpy")
def _quantile(cumulative: FloatArray, share: float) -> float:
    end = _locate(cumulative, share)
    past = (share - cumulative[end - 1]) / (cumulative[end] - cumulative[end - 1])
    return float(GAP_EDGES[end - 1] + (GAP_EDGES[end] - GAP_EDGES[end - 1]) * past)
