"""The zone part: an event's third of the pitch, given the previous event's third and mark."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from matchpaper.models.point_process.marks import MARKS, OTHER_SIDE, ZONES, follows
from matchpaper.stats.arrays import FloatArray, IntArray

_SHAPE = (ZONES, len(MARKS), ZONES)


@dataclass(frozen=True)
class Zones:
    """The `probabilities` of each zone, as [previous zone, previous mark, zone]."""

    probabilities: FloatArray
    parameters: int = ZONES * len(MARKS) * (ZONES - 1)

    def log_density(self, marks: pd.DataFrame) -> FloatArray:
        """Return the log probability of each event's zone. A sequence's first has NaN."""
        chances = self.probabilities.ravel()[_cells(marks)]
        return np.where(follows(marks), np.log(chances), np.nan)


def fit_zones(marks: pd.DataFrame, *, neutral: bool = False) -> Zones:
    """Return the posterior means under Dirichlet(1) rows: (n + 1) / (row total + 3).

    With `neutral`, each move also counts as its mirror image, with sides and ends swapped.
    """
    cells = _cells(marks)[follows(marks)]
    counts = np.bincount(cells, minlength=np.prod(_SHAPE)).reshape(_SHAPE) + 0.0
    if neutral:
        counts += counts[::-1, OTHER_SIDE, ::-1]
    means = (counts + 1) / (counts + 1).sum(axis=2, keepdims=True)
    return Zones(means, Zones.parameters // (2 if neutral else 1))


def _cells(marks: pd.DataFrame) -> IntArray:
    zone, mark = marks["zone"].to_numpy(), marks["mark"].to_numpy()
    return np.asarray(np.ravel_multi_index((np.roll(zone, 1), np.roll(mark, 1), zone), _SHAPE))
