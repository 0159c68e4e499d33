"""Values reduced to counts in bins, so that the cost of a fit does not grow with the rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from matchpaper.stats.arrays import FloatArray

_FEWEST_IN_A_BIN = 5
_USUAL_TICKS = (1.0, 0.1, 0.04, 0.01, 0.001)


class Bins(NamedTuple):
    """Inner `edges` of bins whose first is open below and whose last is open above.

    `unit` is the mean of the values. `tick` is the tick of the clock if each value is the
    difference of two of its readings, and otherwise 0.
    """

    edges: FloatArray
    unit: float
    tick: float = 0


def clock_tick(seconds: ArrayLike) -> float:
    """Return the step, in seconds, in which one clock's readings tick, or 0 if they show none.

    It is the coarsest usual step that over nine readings in ten are multiples of, so that a few
    times added or corrected by hand do not hide it.
    """
    readings = np.asarray(seconds, float)
    for tick in _USUAL_TICKS:
        on_tick = np.abs(readings / tick - np.rint(readings / tick)) < 1e-3
        if on_tick.sum() > 0.9 * len(readings):
            return tick
    return 0.0


def choose_bins(values: FloatArray, step: float = 0, clock: bool = False, most: int = 60) -> Bins:
    """Return at most `most` bins for non-negative values, with edges near their quantiles.

    Values recorded to the nearest `step` get edges halfway between its multiples. With `clock`,
    a value is instead the difference of two readings of a clock that ticks every `step`. Events
    are assumed to fall anywhere in a tick with equal chance, so a duration of 2.3 ticks is read
    as 2 with chance 0.7 and as 3 with chance 0.3.
    """
    ordered = np.sort(values)
    parts = min(len(values) // _FEWEST_IN_A_BIN, 8 * most)
    while len(edges := _edges(ordered, parts, step)) >= most:
        parts //= 2
    unit = float(ordered.mean())
    # A tick under a hundredth of the mean moves no share by enough to be seen.
    return Bins(edges, unit, step if clock and step > unit / 100 else 0)


def count(values: FloatArray, bins: Bins) -> FloatArray:
    """Return the count in each bin, sharing values that lie on an edge between its two sides.

    A lump of equal values stands for a spread around it, so sharing keeps it from counting as
    misfit at that edge.
    """
    ordered = np.sort(values)
    below, up_to = ordered.searchsorted(bins.edges), ordered.searchsorted(bins.edges, "right")
    return np.diff((below + up_to + 1) // 2, prepend=0, append=len(values)).astype(float)


def _edges(ordered: FloatArray, parts: int, step: float) -> FloatArray:
    # An edge on a lone value would bias its share, so each goes midway between two neighbours.
    cuts = np.arange(1, parts) * len(ordered) // max(parts, 1)
    edges = (ordered[cuts - 1] + ordered[cuts]) / 2
    if step:
        edges = (np.floor(edges / step + 0.25) + 0.5) * step
    return np.unique(edges[(edges > ordered[0]) & (edges < ordered[-1])])
