"""Solve an absorbing chain for many weightings of the matches at once.

Nodes are grouped by state. From a node that n actions left, the mean value of where they led is m.
With shrinkage a, its credibility is z = n / (n + a) and its value is z m + (1 - z) u, where u is
the mean of m over the state's nodes, weighted by z. A state of one node is therefore not shrunk.
"""

from itertools import count
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from matchpaper.stats.arrays import FloatArray, IntArray

TOLERANCE = 1e-9
_LEAPS = (7, 14, 21)  # the sweeps after which to extrapolate


class Moves(NamedTuple):
    """The distinct moves between nodes, in order of the node that they leave."""

    node_starts: IntArray  # [states + 1]: where each state's nodes begin
    move_starts: IntArray  # [transient nodes + 1]: where each node's moves begin
    targets: IntArray  # the node that each move leads to
    made: sparse.csr_array  # [moves, matches]
    left: sparse.csr_array  # [transient nodes, matches]


def absorption(
    moves: Moves, weights: FloatArray, shrinkage: FloatArray, ends: FloatArray, unseen: FloatArray
) -> FloatArray:
    """Return the values v = Q v + r as [nodes, fits], by Gauss-Seidel sweeps.

    Each fit has its `weights` as [matches, fits], its `shrinkage`, the values of the absorbing
    nodes as [ends, fits], and the value of a state that no counted action left. Every possession
    ends, so the sweeps converge from any start.
    """
    counts = moves.made @ weights.astype(np.float32)  # whole numbers, in half the memory
    left = moves.left @ weights
    scale = 1 / np.where(left > 0, left + shrinkage, np.inf)
    credibility = left * scale
    running = np.vstack([np.zeros(len(unseen)), credibility.cumsum(axis=0)])
    total = np.diff(running[moves.node_starts], axis=0)
    share, floor = 1 / np.where(total > 0, total, np.inf), np.where(total > 0, 0, unseen)

    values, own = np.vstack([np.zeros_like(left), ends]), np.empty_like(left)
    pooled, step = np.zeros_like(total), np.ones_like(total)
    for sweep in count(1):
        earlier = values.copy() if sweep in _LEAPS else None
        last_pooled, last_step, pooled = pooled, step, floor.copy()
        _sweep(*moves[:3], counts, scale, credibility, share, own, pooled, values)
        step = pooled - last_pooled
        if earlier is not None:
            values += (values - earlier) * _steps_to_come(step, last_step)
        elif not np.abs(step).max() > TOLERANCE:
            break
    return values.clip(0, 1)


def _steps_to_come(step: FloatArray, last_step: FloatArray) -> FloatArray:
    """Return r + r² + ... for each fit whose steps shrink by a ratio r: Aitken's extrapolation."""
    ratio = (step * last_step).sum(axis=0) / (last_step**2).sum(axis=0).clip(TOLERANCE**2)
    return np.asarray(1 / (1 - ratio.clip(0, 0.99)) - 1)


@numba.njit(cache=True)
def _sweep(
    node_starts: IntArray,
    move_starts: IntArray,
    targets: IntArray,
    counts: NDArray[np.float32],
    scale: FloatArray,
    credibility: FloatArray,
    share: FloatArray,
    own: FloatArray,
    pooled: FloatArray,
    values: FloatArray,
) -> None:
    """Update each node's `own` z m, its state's `pooled` u, and its value.

    States go from last to first, against the flow of play, which saves sweeps.
    """
    fits = values.shape[1]
    for state in range(len(pooled) - 1, -1, -1):
        for node in range(node_starts[state], node_starts[state + 1]):
            for fit in range(fits):
                own[node, fit] = 0
            for move in range(move_starts[node], move_starts[node + 1]):
                target = targets[move]
                for fit in range(fits):
                    own[node, fit] += counts[move, fit] * values[target, fit]
            for fit in range(fits):
                own[node, fit] *= scale[node, fit]
                pooled[state, fit] += own[node, fit] * share[state, fit]
        for node in range(node_starts[state], node_starts[state + 1]):
            for fit in range(fits):
                rest = 1 - credibility[node, fit]
                values[node, fit] = own[node, fit] + rest * pooled[state, fit]
