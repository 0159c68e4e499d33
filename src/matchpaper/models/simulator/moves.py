"""The simulator's tables: real transitions, filed by state, side and zone of the ground.

A cell is a state, the side that has the ball, and a zone. Play moves on by drawing one real
transition from its cell, so the next state, side, position, time and score are drawn jointly.
Every transition is also filed as its mirror image, with the sides and the ends swapped, which
makes the two sides exactly even until one is given an edge.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from matchpaper.stats.arrays import FloatArray, IntArray

BANDS, LANES = 9, 3  # Zones along and across the ground: odd, so that one is central.
FEWEST_MOVES = 10
_ZONES = BANDS * LANES
# Only what play needs, in small types: a season of soccer has a million moves with their images.
_KEPT = (
    dict.fromkeys(["state", "next_state"], "category")
    | dict.fromkeys(["side", "next_side", "points"], "int16")
    | dict.fromkeys(["x", "y", "next_x", "next_y", "gap"], "float32")
    | {"match": "int32", "live": "float64"}
)
_SIGNED = ("side", "next_side", "x", "y", "next_x", "next_y", "points", "closing_points")


@dataclass(frozen=True)
class Moves:
    """What the simulator draws from.

    `rows` are transitions and their mirror images, sorted by `cell`, with their `next_cell`,
    `next_zone` and `live` seconds. `periods` are the real periods and then their mirror images,
    with the `cell` that each opens in and its budget of `live` seconds.
    """

    rows: pd.DataFrame
    periods: pd.DataFrame

    @property
    def cells(self) -> int:
        """The number of cells."""
        return int(self.rows["cell"].iloc[-1]) + 1


def file_moves(transitions: pd.DataFrame, periods: pd.DataFrame) -> Moves | None:
    """File transitions by cell, or return None if they are too few for play to go on.

    Breaks after scores are not live time: a period's clock runs through them, so its length
    depends on its scores, while its live time does not.
    """
    rows = _without_dead_ends(transitions.assign(live=transitions["gap"] * ~transitions["dead"]))
    budgets = rows.groupby(["match", "period"], as_index=False)["live"].sum()
    periods = periods.merge(budgets[budgets["live"] > 0], on=["match", "period"])
    if periods.empty:
        return None
    reach = rows[["x", "y"]].abs().quantile(0.995).fillna(0).clip(lower=1).to_numpy()
    rows = _mirrored(rows[list(_KEPT)].astype(_KEPT))
    periods = _mirrored(periods.sort_values(["match", "period"]))
    keys = _keys(rows, reach)
    cell_of = _cells(keys, len(rows["state"].cat.categories))
    next_keys = _keys(rows, reach, "next_")
    places = {
        "cell": cell_of[keys],
        "next_cell": cell_of[next_keys],
        "next_zone": next_keys % _ZONES,
    }
    rows = rows.assign(**{name: values.astype("int16") for name, values in places.items()})
    openings = cell_of[_keys(periods.astype({"state": rows["state"].dtype}), reach)]
    return Moves(
        rows.sort_values("cell", kind="stable", ignore_index=True),
        periods.assign(cell=np.where(openings < 0, np.bincount(rows["cell"]).argmax(), openings)),
    )


def _without_dead_ends(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop moves to a state that play was never seen to leave."""
    while True:
        kinds, next_kinds = (
            2 * rows[f"{at}state"].cat.codes.to_numpy(int) + (rows[f"{at}side"].to_numpy() != 0)
            for at in ("", "next_")
        )
        onward = np.isin(next_kinds, kinds)
        if onward.all():
            return rows
        rows = rows[onward]


def _mirrored(rows: pd.DataFrame) -> pd.DataFrame:
    images = rows.assign(**{name: -rows[name] for name in _SIGNED if name in rows})
    return pd.concat([rows, images], ignore_index=True)


def _keys(rows: pd.DataFrame, reach: FloatArray, at: str = "") -> IntArray:
    """Number each row's state, side and zone. An unknown position counts as central."""
    band, lane = (
        np.rint(np.nan_to_num(rows[at + axis].to_numpy("f4")) * np.float32(parts / 2 / length))
        .clip(-(parts // 2), parts // 2)
        .astype(np.int64)
        for axis, parts, length in zip("xy", (BANDS, LANES), reach, strict=True)
    )
    kind = 3 * rows[f"{at}state"].cat.codes.to_numpy(int) + rows[f"{at}side"].to_numpy(int) + 1
    return np.asarray(kind * _ZONES + _ZONES // 2 + band * LANES + lane)


def _cells(keys: IntArray, states: int) -> IntArray:
    """Return the cell of every possible key, or -1 if its state and side were never seen.

    A zone with too few moves joins the nearest with enough, for the same state and side.
    """
    counts = np.bincount(keys, minlength=3 * states * _ZONES).reshape(-1, _ZONES)
    band, lane = np.divmod(np.arange(_ZONES), LANES)
    distance = np.hypot(band[:, None] - band, lane[:, None] - lane)
    ahead = np.arange(_ZONES) - _ZONES // 2
    homes = np.full(counts.shape, -1)
    for kind in np.flatnonzero(counts.any(axis=1)):
        enough = counts[kind] >= min(FEWEST_MOVES, counts[kind].max())
        # Ties break the opposite way in the mirror image, so that the sides stay even.
        facing = kind % 3 - 1 or np.sign(ahead)[:, None]
        cost = np.where(enough, distance + 1e-4 * facing * ahead, np.inf)
        homes[kind] = kind * _ZONES + cost.argmin(axis=1)
    return np.where(homes < 0, -1, np.searchsorted(np.unique(homes[homes >= 0]), homes)).ravel()
