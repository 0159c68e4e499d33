"""Long-run scoring of a chain of cells, by linear algebra instead of simulation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from matchpaper.models.simulator.moves import Moves
from matchpaper.stats.arrays import BoolArray, FloatArray, IntArray
from matchpaper.stats.tabulate import combine

# A chance of restarting anywhere keeps the equations solvable when some cells cannot be reached.
_RESTART = 1e-7


class Scoring(NamedTuple):
    """A match's expected total and home margin in points, and the margin's variance."""

    total: float
    margin: float
    variance: float


class Change(NamedTuple):
    """Factors on the `odds` of a chain's edges, and on the `length` of its periods."""

    odds: FloatArray | None = None
    length: float = 1


class Chain:
    """Moves merged into edges that share their two cells and their points.

    The edges keep each match's counts and live seconds apart, so matches can be reweighted.
    """

    def __init__(self, moves: Moves) -> None:
        rows = moves.rows
        cell, next_cell, points = rows[["cell", "next_cell", "points"]].to_numpy(np.int64).T
        self.edge_of_row = combine(combine(cell, next_cell), points - points.min())
        firsts = pd.Series(self.edge_of_row).drop_duplicates().sort_values().index
        self.edges = rows.iloc[firsts].reset_index(drop=True)
        match, self.matches = pd.factorize(rows["match"], sort=True)
        at = self.edge_of_row, match
        self._counts = sparse.csr_array((np.ones(len(rows)), at))
        self._seconds = sparse.csr_array((rows["live"].to_numpy(), at))
        closing = moves.periods["closing_points"].astype(float)
        sums = pd.DataFrame({"live": moves.periods["live"], "total": closing.abs()})
        sums = sums.assign(variance=closing**2).groupby(moves.periods["match"]).sum()
        self._period_sums = sums.reindex(self.matches, fill_value=0).to_numpy() / 2
        self._cells = moves.cells
        self._cell, self._next_cell = self.edges[["cell", "next_cell"]].to_numpy(np.int64).T
        self._points = self.edges["points"].to_numpy(float)
        self._choice, self._chosen = _choices(self.edges)

    def odds(self, factors: Mapping[str, float], side: int) -> FloatArray:
        """Return each edge's factor, given those of next states, for one side or both (0).

        A move belongs to the side that acts next or, if it leads to an umpire, that acted last.
        """
        by_edge = self.edges["next_state"].astype(str).map(dict(factors)).astype(float).fillna(1)
        owner = self.edges["next_side"].where(self.edges["next_side"] != 0, self.edges["side"])
        return np.where((owner == side) | (side == 0), by_edge, 1.0)

    def advantages(self) -> FloatArray:
        """Return what each of the moves' rows adds to the home side's expected final margin."""
        _, gains = self._solve(self._counts.sum(axis=1))
        return gains[self.edge_of_row]

    def scoring(self) -> Scoring:
        """Return the scoring of a match between even sides."""
        return self.scorings([Change()], np.ones(len(self.matches)))[0]

    def scorings(self, changes: Sequence[Change], weights: FloatArray) -> list[Scoring]:
        """Return the scoring of a match after each change, given weights of `matches`.

        With f the long-run share of each edge, a match has n = length * live / sum(f t) moves,
        and by the central limit theorem for Markov rewards its margin has mean n sum(f points)
        and variance n sum(f gain^2). Scores after a period's last move are added as they are.
        """
        points, (_, total, variance) = self._points, self._period_means(weights)
        return [
            Scoring(uses @ abs(points) + total, uses @ points, uses @ gains**2 + variance)
            for uses, gains in self._long_run(changes, weights)
        ]

    def growth(self, change: Change, state: str, side: int) -> float:
        """Return the relative change in how often one side, or both (0), moves to a state."""
        counted = self.odds({state: 0}, side) == 0
        runs = self._long_run([Change(), change], np.ones(len(self.matches)))
        before, after = (uses[counted].sum() for uses, _ in runs)
        return float(after / before - 1) if before else np.nan

    def _long_run(
        self, changes: Sequence[Change], weights: FloatArray
    ) -> Iterator[tuple[FloatArray, FloatArray]]:
        """Yield each edge's expected uses in a match, and its gain, after each change."""
        live = self._period_means(weights)[0]
        weights = weights + 1e-6  # A cell that a resample leaves empty falls back on every match.
        counts = self._counts @ weights
        seconds, unchanged = self._seconds @ weights / counts, self._solve(counts)
        for odds, length in changes:
            shares, gains = unchanged if odds is None else self._solve(self._tilted(counts, odds))
            yield shares * length * live / (shares @ seconds), gains

    def _period_means(self, weights: FloatArray) -> FloatArray:
        return np.asarray(weights @ self._period_sums / weights.sum())

    def _tilted(self, counts: FloatArray, odds: FloatArray) -> FloatArray:
        """Apply the factors. What a side does with the ball must not change who gets it, or where.

        So its actions trade only with its other actions in that zone, while scores and umpires'
        events trade with everything that could follow.
        """
        before, after = (
            np.bincount(self._choice, values * self._chosen)[self._choice]
            for values in (counts, counts * odds)
        )
        kept = np.divide(before, after, out=np.ones(len(odds)), where=self._chosen)
        return np.asarray(counts * odds * kept)

    def _solve(self, counts: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return each edge's long-run share, and its gain: points + v(next cell) - v(cell) - g.

        The values v solve (I - P) v = r - g, with r a cell's expected points and g their mean.
        """
        cell, next_cell, size = self._cell, self._next_cell, self._cells
        chances = counts / np.bincount(cell, counts)[cell]
        matrix = np.bincount(next_cell * size + cell, (_RESTART - 1) * chances, size**2)
        matrix[:: size + 1] += 1
        # Filled by columns, as LAPACK wants it, so that nothing is copied.
        factored = linalg.lu_factor(matrix.reshape(size, size).T, overwrite_a=True)
        shares = linalg.lu_solve(factored, np.ones(size), trans=1)[cell] * chances
        shares /= shares.sum()
        excess = self._points - shares @ self._points
        values = linalg.lu_solve(factored, np.bincount(cell, chances * excess))
        return shares, excess + values[next_cell] - values[cell]


def _choices(edges: pd.DataFrame) -> tuple[IntArray, BoolArray]:
    """Group edges that differ only in their next state, and mark those where a side picks it.

    Nobody picks an umpire's event, or a state that is only ever reached by scoring.
    """
    groups = edges.groupby(["cell", "next_side", "next_zone", "points"]).ngroup()
    is_score = (edges["points"] != 0).groupby(edges["next_state"]).transform("all")
    return groups.to_numpy(), ((edges["next_side"] != 0) & ~is_score).to_numpy()
