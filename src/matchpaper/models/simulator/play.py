"""Play whole matches, by drawing real moves until each period's live time is spent.

A side's edge tilts every draw: a move that adds a to the home side's expected margin is drawn
in proportion to 1 + tilt * a. To first order that shifts the mean margin by tilt times the
margin's variance, so an edge of e points is a tilt of e / variance.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit

from matchpaper.models.simulator.moves import Moves
from matchpaper.models.simulator.rewards import Chain
from matchpaper.stats.arrays import FloatArray, IntArray

_MOVE = np.dtype([("next_cell", "i4"), ("live", "f4"), ("points", "f4"), ("advantage", "f4")])
# A period in play. `row` is the move that its last draw made, or -1 if that made none.
_PLAY = np.dtype([("cell", "i4"), ("row", "i4"), ("left", "f8"), ("tilt", "f8"), ("margin", "f8")])
_MOST_DRAWS = 100_000  # Ends a period that is caught in a loop of moves that take no time.


class Played(NamedTuple):
    """Each match's home margin, and how often each of the moves' rows and periods was drawn."""

    margins: FloatArray
    row_counts: IntArray
    period_counts: IntArray


class Simulator:
    """Plays matches from `moves`. `variance` is that of the margin between even sides.

    Cell c has the `records` from `starts[c]` to `starts[c + 1]`, and `reach[c]` is the largest
    advantage, either way, among them.
    """

    def __init__(self, moves: Moves) -> None:
        chain = Chain(moves)
        rows = moves.rows.assign(advantage=chain.advantages())
        self.moves = moves
        self.variance = chain.scoring().variance
        self.records = np.rec.fromarrays([rows[name] for name in _MOVE.names or ()], dtype=_MOVE)
        self.starts = np.searchsorted(rows["cell"], np.arange(moves.cells + 1))
        self.reach = np.maximum.reduceat(np.abs(self.records["advantage"]), self.starts[:-1])

    def play(self, edges: FloatArray, rng: np.random.Generator) -> Played:
        """Play one match for each edge: the margin that the home side is expected to win by."""
        match, drawn = self.draw_periods(len(edges), rng)
        tilts = edges / self.variance if self.variance > 1e-9 else np.zeros(len(edges))
        counts = np.zeros(len(self.records), np.int64)
        *_, plays = self._rounds(drawn, tilts[match], counts, rng)
        margins = plays["margin"] + self.moves.periods["closing_points"].to_numpy()[drawn]
        lent = np.bincount(drawn, minlength=len(self.moves.periods))
        return Played(np.bincount(match, margins), counts, lent)

    def trace(self, rng: np.random.Generator) -> pd.DataFrame:
        """Return `seconds, period, x, y, lead` through one match between even sides.

        Seconds run from the start of the match, and through the breaks after scores.
        """
        drawn, parts = self.draw_periods(1, rng)[1], []
        rounds = self._rounds(drawn, np.zeros(len(drawn)), np.zeros(len(self.records), int), rng)
        paths = np.transpose([plays["row"].copy() for plays in rounds])
        for period, path in zip(self.moves.periods.iloc[drawn].itertuples(), paths, strict=True):
            rows = self.moves.rows.iloc[path[path >= 0]]
            steps = {
                "seconds": np.r_[0, rows["gap"], 0],
                "period": period.period,
                "x": np.r_[period.x, rows["next_x"], np.nan],
                "y": np.r_[period.y, rows["next_y"], np.nan],
                "lead": np.r_[0, rows["points"], period.closing_points],
            }
            parts.append(pd.DataFrame(steps))
        match = pd.concat(parts, ignore_index=True)
        return match.assign(seconds=match["seconds"].cumsum(), lead=match["lead"].cumsum())

    def draw_periods(self, matches: int, rng: np.random.Generator) -> tuple[IntArray, IntArray]:
        """Lend each match a real one's periods, each mirrored on the toss of a coin.

        Returns the simulated match and the row of the moves' `periods`, for every period.
        """
        real = len(self.moves.periods) // 2
        _, firsts, sizes = np.unique(
            self.moves.periods["match"].to_numpy()[:real], return_index=True, return_counts=True
        )
        lender = rng.integers(len(firsts), size=matches)
        match, nth = np.nonzero(np.arange(sizes.max()) < sizes[lender, None])
        return match, firsts[lender[match]] + nth + real * rng.integers(2, size=len(match))

    def _rounds(
        self, drawn: IntArray, tilts: FloatArray, counts: IntArray, rng: np.random.Generator
    ) -> Iterator[np.ndarray]:
        """Draw once for every unfinished period, yield the one array of plays, and repeat.

        Each cell's moves are a deck that is cut afresh for every round and dealt in order. For any
        one period that is a uniform draw, and it reads memory far faster than jumping about.
        """
        plays, going = np.zeros(len(drawn), _PLAY), np.arange(len(drawn))
        plays["cell"], plays["left"] = self.moves.periods[["cell", "live"]].to_numpy()[drawn].T
        plays["tilt"] = tilts
        tables, sizes = (np.asarray(self.records), self.starts, self.reach), np.diff(self.starts)
        for _ in range(_MOST_DRAWS):
            tops = self.starts[:-1] + (rng.random(len(sizes)) * sizes).astype(np.int64)
            going = going[: _deal(*tables, tops, plays, going, rng.random(len(going)), counts)]
            yield plays
            if not len(going):
                return


@njit(cache=True)
def _deal(
    records: np.ndarray,
    starts: IntArray,
    reach: np.ndarray,
    tops: IntArray,
    plays: np.ndarray,
    going: IntArray,
    uniforms: FloatArray,
    counts: IntArray,
) -> int:
    """Offer each play in `going` the move at the top of its cell, and reject some for its tilt.

    Lists the plays that go on at the front of `going`, and returns their number.
    """
    kept = 0
    for n in range(len(going)):
        play = plays[going[n]]
        cell, tilt = play["cell"], play["tilt"]
        row = tops[cell]
        tops[cell] = row + 1 if row + 1 < starts[cell + 1] else starts[cell]
        move = records[row]
        made = uniforms[n] * (1 + abs(tilt) * reach[cell]) <= 1 + tilt * move["advantage"]
        # The last move counts if most of it fits, so that on average the budget is just spent.
        if move["live"] / 2 > play["left"] and made:
            play["row"] = -1
            continue
        # Multiplying by `made` spares a branch that the processor could not predict.
        play["row"] = made * (row + 1) - 1
        play["cell"] += made * (move["next_cell"] - cell)
        play["left"] -= made * move["live"]
        play["margin"] += made * move["points"]
        counts[row] += made
        going[kept] = going[n]
        kept += 1
    return kept
