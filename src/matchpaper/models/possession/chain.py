"""An absorbing chain of first or second order, laid out once and refitted for any match weights.

A chain's nodes are, in order: the states, or for second order the pairs of states that occur; a
shot from each state; and the loss. `weights` say how many times each match counts in each fit, as
[fits, matches], and values come back as [fits, nodes].
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from matchpaper.models.possession.solve import Moves, absorption
from matchpaper.models.possession.zones import Grid
from matchpaper.stats.arrays import FloatArray, IntArray

START = -1
PRIOR_SHOTS = 5
_FITS_AT_ONCE = 32


@dataclass(frozen=True)
class Chain:
    """The moves that some actions make between nodes, tallied by match."""

    order: int
    state: IntArray  # of each transient node
    previous: IntArray  # the state before it, or START; always START in first order
    before: IntArray  # each action's node
    after: IntArray  # the node that each action leads to
    moves: Moves
    actions: IntArray  # in each match
    shots: FloatArray  # [matches, states]
    goals: FloatArray

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return len(self.state) + len(self.moves.node_starts)

    def shot_chance(self, weights: FloatArray, shrinkage: float | FloatArray = 0) -> FloatArray:
        """Return each node's chance of ending in a shot. Each fit may have its own shrinkage.

        From the pair (i, j), P(k) = (n_ijk + a P(k | j)) / (n_ij + a) for a shrinkage a. The
        first-order P(k | j) weights each action by 1 / (n_ij + a), as credibility theory does. With
        equal weights, shrinking would add a bias to the contributions, which should sum to zero.
        """
        return self._values(weights, shrinkage, np.ones((len(weights), self.shots.shape[1])))

    def threat(self, weights: FloatArray, shrinkage: float = 0) -> FloatArray:
        """Return each node's expected goals, with a shot worth its state's rate of scoring.

        Each rate is steadied by `PRIOR_SHOTS` shots at the overall rate.
        """
        shots, goals = weights @ self.shots, weights @ self.goals
        overall = goals.sum(axis=1, keepdims=True) / shots.sum(axis=1, keepdims=True).clip(1)
        rates = (goals + PRIOR_SHOTS * overall) / (shots + PRIOR_SHOTS)
        return self._values(weights, shrinkage, rates)

    def _values(
        self, weights: FloatArray, shrinkage: float | FloatArray, payoffs: FloatArray
    ) -> FloatArray:
        """Solve the chain. A state that no counted action left gets the average action's exit."""
        unseen = (weights @ self.shots * payoffs).sum(axis=1) / (weights @ self.actions)
        ends = np.column_stack([payoffs, np.zeros(len(weights))])
        each = weights, np.broadcast_to(shrinkage, len(weights)), ends, unseen
        solved = [
            absorption(self.moves, *(np.ascontiguousarray(part[fits].T) for part in each))
            for fits in batches(len(weights))
        ]
        return np.hstack(solved).T


def batches(fits: int) -> list[IntArray]:
    """Split the fits into runs that are long enough to vectorise and short enough to be held."""
    return np.array_split(np.arange(fits), max(fits // _FITS_AT_ONCE, 1))


def lay_out(actions: pd.DataFrame, grid: Grid, order: int) -> Chain:
    """Return the chain of `cut_possessions`' actions, whose `match` is numbered from 0."""
    state, match = grid.state_of(actions), actions["match"].to_numpy(np.int64)
    first, shot = actions["first"].to_numpy(), actions["shot"].to_numpy()
    states, base = grid.states, grid.states + 1
    before, codes = state, np.arange(states) * base
    if order == 2:
        previous = np.where(first, START, np.roll(state, 1))
        before, codes = pd.factorize(state * base + previous - START, sort=True)
    after = np.where(np.roll(first, -1), len(codes) + states, np.roll(before, -1))
    after[shot] = len(codes) + state[shot]

    shots, goals = np.zeros((2, match.max() + 1, states))
    np.add.at(shots, (match[shot], state[shot]), 1)
    np.add.at(goals, (match[shot], state[shot]), actions["goal"].to_numpy()[shot])
    moves = _tally(before, after, match, np.searchsorted(codes // base, np.arange(base)))
    nodes = codes // base, codes % base + START
    return Chain(order, *nodes, before, after, moves, np.bincount(match), shots, goals)


def _tally(before: IntArray, after: IntArray, match: IntArray, node_starts: IntArray) -> Moves:
    """Count each distinct move, and the departures from each node, in each match."""
    transient, base, ones = node_starts[-1], after.max() + 1, np.ones(len(match), np.float32)
    move, codes = pd.factorize(before * base + after, sort=True)
    move_starts = np.searchsorted(codes // base, np.arange(transient + 1))
    made = sparse.csr_array((ones, (move, match)))
    left = sparse.csr_array((ones, (before, match)), (transient, made.shape[1]))
    return Moves(node_starts, move_starts, codes % base, made, left)
