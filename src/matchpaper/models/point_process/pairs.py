"""Pair each event with the earlier ones in its window, in the order that the likelihood reads."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from matchpaper.models.point_process.excitation import IS_RESTART, SOURCES
from matchpaper.models.point_process.marks import MARKS, ZONES, follows
from matchpaper.stats.arrays import FloatArray, IntArray

ROWS = SOURCES * ZONES


class Pairs(NamedTuple):
    """Each event, paired with every earlier event in its window."""

    event: IntArray
    source: IntArray
    elapsed: FloatArray  # seconds


class Layout(NamedTuple):
    """Scored events, and their pairs sorted by run and row.

    Positions are unsigned, because a loop that must allow for negative ones does not vectorise.
    """

    cell: IntArray  # [event]: its zone and mark, as one number
    offsets: NDArray[np.uint32]  # [run]: the position of its first pair
    starts: NDArray[np.uint32]  # [run, row + 1]: positions of pairs within the run
    event: NDArray[np.uint32]  # [pair]: the later event
    age: FloatArray  # [pair]
    hit: NDArray[np.int8]  # [pair]: the place in its row of the rule for the later mark, or -1


def windows(marks: pd.DataFrame, window: int) -> Iterator[tuple[int, IntArray]]:
    """Yield each lag with the events that see so far back: in their half, to the last restart."""
    is_first = ~follows(marks)
    blocks = is_first | IS_RESTART[marks["mark"].to_numpy()]
    event = np.flatnonzero(~is_first)
    for lag in range(1, window + 1):
        yield lag, event
        event = event[~blocks[event - lag]]


def window_pairs(marks: pd.DataFrame, window: int) -> Pairs:
    """Pair events with those in their window. A source is a mark, plus 30 unless it is the last."""
    mark, seconds = marks["mark"].to_numpy(np.int64), marks["seconds"].to_numpy(float)
    parts = [
        (event, mark[event - lag] + len(MARKS) * (lag > 1), seconds[event] - seconds[event - lag])
        for lag, event in windows(marks, window)
    ]
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


def lay_out(marks: pd.DataFrame, pairs: Pairs, run: IntArray, places: IntArray) -> Layout:
    """Sort the `pairs` whose row has rules. `places` [row, mark] numbers a row's rules, or is -1.

    `run` numbers each event's run from zero. The first event of a half is not scored.
    """
    zone, mark = marks["zone"].to_numpy(np.int64), marks["mark"].to_numpy(np.int64)
    scored = follows(marks)
    row = pairs.source * ZONES + zone[pairs.event]
    ruled = np.flatnonzero((places.max(axis=1) >= 0)[row])
    group, groups = (run[pairs.event] * ROWS + row)[ruled], (run[-1] + 1) * ROWS
    order = ruled[group.astype(np.min_scalar_type(groups)).argsort(kind="stable")]
    starts = np.pad(np.bincount(group, minlength=groups).reshape(-1, ROWS), ((0, 0), (1, 0)))
    starts, event = starts.cumsum(axis=1), pairs.event[order]
    return Layout(
        cell=(zone * len(MARKS) + mark)[scored],
        offsets=(starts[:, -1].cumsum() - starts[:, -1]).astype(np.uint32),
        starts=starts.astype(np.uint32),
        event=(scored.cumsum() - 1)[event].astype(np.uint32),
        age=pairs.elapsed[order],
        hit=places[row[order], mark[event]].astype(np.int8),
    )
