"""The association rules that say which earlier marks may excite which later ones."""

import numpy as np
import pandas as pd

from matchpaper.models.point_process.marks import MARKS, OTHER_SIDE, TYPES, ZONES
from matchpaper.models.point_process.pairs import windows
from matchpaper.stats.arrays import BoolArray, IntArray

SHAPE = (len(MARKS), ZONES, len(MARKS))  # earlier mark, zone, mark


def mirror(table: IntArray) -> IntArray:
    """Swap the sides, and the ends of the pitch, in a table of [mark, zone, mark, ...]."""
    return table[OTHER_SIDE, ::-1][:, :, OTHER_SIDE]


def support(marks: pd.DataFrame, window: int) -> IntArray:
    """Count the events [x, zone, y] of mark y with an x in their window."""
    mark, cell = marks["mark"].to_numpy(np.int64), _cells(marks)
    counts, met = np.zeros(np.prod(SHAPE), np.int64), np.zeros(len(marks), np.int64)
    for lag, event in windows(marks, window):
        source = mark[event - lag]
        before = met[event]  # a bit for each mark, so that one which recurs counts once
        met[event] = after = before | (1 << source)
        rule = source * ZONES * len(MARKS) + cell[event]
        counts += np.bincount(rule[after != before], minlength=len(counts))
    return counts.reshape(SHAPE)


def screen(marks: pd.DataFrame, window: int, count: int) -> BoolArray:
    """Return which rules [x, zone, y] to keep: `count` a zone, each with its mirror image.

    They are those with most support among the rules with lift P(x, y) / (P(x) P(y)) over one.
    A rule and its mirror image are counted together.
    """
    both = support(marks, window)
    both = both + mirror(both)
    events = np.bincount(_cells(marks), minlength=ZONES * len(MARKS)).reshape(ZONES, -1)
    events = events + events[::-1, OTHER_SIDE]
    lifted = both * events.sum(axis=1, keepdims=True) > both.sum(axis=2, keepdims=True) * events
    # The home side's marks in each zone stand for all the rules, since the rest mirror them.
    candidates = np.where(lifted, both, 0)[: len(TYPES)]
    kept = np.zeros(SHAPE, int)
    for zone in range(ZONES):
        best = np.argsort(-candidates[:, zone], axis=None, kind="stable")[:count]
        source, mark = np.divmod(best, len(MARKS))
        kept[source, zone, mark] = candidates[source, zone, mark] > 0
    return np.asarray(kept + mirror(kept) > 0)


def commonest(marks: pd.DataFrame) -> BoolArray:
    """Return the rules [x, zone, y] where y is the mark that most often directly follows x."""
    counts = support(marks, 1)
    both = counts + mirror(counts)
    return np.asarray((both > 0) & (both == both.max(axis=2, keepdims=True)))


def seen(marks: pd.DataFrame) -> BoolArray:
    """Return the rules [x, zone, y] where y has directly followed x, or its mirror image has."""
    counts = support(marks, 1)
    return np.asarray(counts + mirror(counts) > 0)


def _cells(marks: pd.DataFrame) -> IntArray:
    return np.asarray(marks["zone"] * len(MARKS) + marks["mark"], np.int64)
