"""Grids of zones, and the state in which each action starts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from matchpaper.laws import PITCH_LENGTH, PITCH_WIDTH
from matchpaper.models.possession.actions import SET_PIECES
from matchpaper.stats.arrays import FloatArray, IntArray


class Grid(NamedTuple):
    """Equal cells. If `merged`, each band across a side's own half is a single zone."""

    along: int
    across: int
    merged: bool = False

    @classmethod
    def named(cls, name: str) -> "Grid":
        """Return the grid of a name such as `6x5` or `6x5 merged`."""
        along, across = name.removesuffix(" merged").split("x")
        return cls(int(along), int(across), name.endswith(" merged"))

    @property
    def cells(self) -> IntArray:
        """The zone of each cell as [along, across], counted from the side's own goal."""
        opens_zone = np.ones((self.along, self.across), dtype=np.int64)
        if self.merged:
            opens_zone[: self.along // 2, 1:] = 0
        return opens_zone.cumsum().reshape(opens_zone.shape) - 1

    @property
    def zones(self) -> int:
        """The number of zones."""
        return int(self.cells.max()) + 1

    @property
    def states(self) -> int:
        """The number of states: the zones, and after them the set pieces."""
        return self.zones + len(SET_PIECES)

    def state_of(self, actions: pd.DataFrame) -> IntArray:
        """Return the state in which each action starts."""
        band = _slot(actions["x"].to_numpy() / PITCH_LENGTH, self.along)
        lane = _slot(actions["y"].to_numpy() / PITCH_WIDTH, self.across)
        set_piece = actions["set_piece"].to_numpy(np.int64)
        return np.where(set_piece < 0, self.cells[band, lane], self.zones + set_piece)


def _slot(from_centre: FloatArray, slots: int) -> IntArray:
    return np.clip((from_centre + 0.5) * slots, 0, slots - 1).astype(np.int64)
