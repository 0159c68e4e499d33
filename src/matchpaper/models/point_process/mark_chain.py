"""Markov chains of marks, as the baselines that excitation has to beat."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from matchpaper.models.point_process.marks import MARKS, follows
from matchpaper.models.point_process.rules import SHAPE, mirror
from matchpaper.models.point_process.times import gaps_before
from matchpaper.stats.arrays import FloatArray, IntArray

# Seconds. The first bin is for events logged at one instant.
GAP_EDGES = np.array([0.02, 0.5, 1, 1.5, 2, 3, 5, 8, 15, 30])
_SHAPE = (*SHAPE, len(GAP_EDGES) + 1)
_UNIFORM = 1 / len(MARKS)


class MarkChain(NamedTuple):
    """The chance [previous mark, zone, mark, gap's bin] of each mark, and how many are free."""

    chances: FloatArray
    parameters: int

    def log_densities(self, marks: pd.DataFrame) -> FloatArray:
        """Return the log probability of each event's mark, or NaN for the first of a half."""
        chances = self.chances[_moves(marks)]
        return np.where(follows(marks), np.log(chances), np.nan)


def fit_chains(marks: pd.DataFrame, *, neutral: bool = False) -> dict[str, MarkChain]:
    """Return chains on the previous mark: alone, with the zone, and with the zone and the gap.

    Each row is a posterior mean, (n + 30 prior) / (row total + 30). The prior is uniform, except
    that the chain with the gap has the chain with the zone for its prior. With `neutral`, each move
    also counts as its mirror image.
    """
    cells = np.ravel_multi_index(_moves(marks), _SHAPE)[follows(marks)]
    counts = np.bincount(cells, minlength=np.prod(_SHAPE)).reshape(_SHAPE)
    if neutral:
        counts = counts + mirror(counts)
    zoned = _means(counts.sum(axis=3, keepdims=True))
    tables = {
        "markov": _means(counts.sum(axis=(1, 3), keepdims=True)),
        "markov_zone": zoned,
        "markov_gap": _means(counts, zoned),
    }
    return {
        name: MarkChain(np.broadcast_to(means, _SHAPE), means[:, :, 1:].size // (1 + neutral))
        for name, means in tables.items()
    }


def _means(counts: IntArray, prior: FloatArray | float = _UNIFORM) -> FloatArray:
    seen = counts + len(MARKS) * prior
    return np.asarray(seen / seen.sum(axis=2, keepdims=True))


def _moves(marks: pd.DataFrame) -> tuple[IntArray, ...]:
    mark, zone = marks["mark"].to_numpy(), marks["zone"].to_numpy()
    # Rounded, so that a gap on an edge does not fall either side of it by an error of subtraction.
    return np.roll(mark, 1), zone, mark, np.digitize(gaps_before(marks).round(6), GAP_EDGES)
