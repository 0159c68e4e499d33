"""Exact descent over the vertices of the check loss: a simplex method with long steps.

A vertex is a fit through as many rows as there are columns: the basis. An edge frees one of them,
and the step along it passes any number of other rows, to the one where the loss stops falling.
Designs here are [columns, rows]. Plain loops compile far sooner than array expressions.
"""

import numpy as np
from numba import njit
from numba.extending import register_jitable

from matchpaper.stats.arrays import FloatArray, IntArray

FREE = -1  # a place in the basis that no row has taken yet
FLAT = 1e-8  # a slope smaller than this, in rows, is rounding error
PARALLEL = 1e-10  # a row nearing the fit more slowly than this would make the basis singular
PIVOTS_PER_COLUMN = 1000


def descend(x: FloatArray, residual: FloatArray, pull: FloatArray) -> IntArray | None:
    """Return the basis that minimises the loss, or None if these rows reach no minimum.

    The start is any fit, given by its residuals and by `pull`, the sum of (level - [r < 0]) x.
    That sum may include rows that are not in `x`, which are then taken to keep their signs.
    """
    columns, rows = x.shape
    basis, side = np.full(columns, FREE), np.where(residual < 0, -1.0, 1.0)
    scratch = np.empty(rows), np.empty(rows), np.empty(rows, np.int64)
    pull = pull.copy()
    solved = _descend(x, residual.copy(), side, pull, basis, np.eye(columns), *scratch)
    return basis if solved and _is_minimum(x, residual, side, pull, basis) else None


def _is_minimum(
    x: FloatArray, start: FloatArray, side: FloatArray, pull: FloatArray, basis: IntArray
) -> bool:
    """Check the vertex afresh, since the pivots accumulate rounding error."""
    corner = x[:, basis]
    residual = start - np.einsum("j,ji", np.linalg.solve(corner.T, start[basis]), x)
    duals = np.linalg.solve(corner, pull)
    misplaced = np.maximum(-side * residual, 0).sum()
    return bool(np.abs(duals - 0.5).max() <= 0.5 + 1e-6 and misplaced <= 1e-9 * np.abs(start).sum())


@njit(cache=True, error_model="numpy")
def _descend(
    x: FloatArray,
    residual: FloatArray,
    side: FloatArray,
    pull: FloatArray,
    basis: IntArray,
    edges: FloatArray,
    rate: FloatArray,
    distance: FloatArray,
    met: IntArray,
) -> bool:
    """Pivot until no edge descends. `edges[k]` lifts the fit by 1 at basis row k, 0 at the rest.

    `side` is kept apart from the residuals so that rounding cannot flip it. Basis rows count as
    above the fit.
    """
    stride = 0.0  # how far the fit has lately moved for each unit of slope
    for _ in range(PIVOTS_PER_COLUMN * len(basis)):
        k, sign, fall, length = _steepest_edge(edges, pull, basis)
        if k < 0:
            return True
        _rates(x, edges[k], sign, basis, rate)
        # Most steps are short, and ordering every row would be most of the work.
        reach = 4 * stride * (fall / length + 1) / length
        for limit in (reach, 16 * reach, np.inf):
            count = _rows_ahead(residual, side, rate, limit, distance, met)
            passed = _line_search(distance, met, rate, count, fall - FLAT / 2)
            if passed < count:
                break
        else:
            return False
        entering, step = met[passed], distance[passed]
        stride = max(step * length / (fall / length + 1), 0.8 * stride)
        for i in range(len(residual)):
            residual[i] -= step * rate[i]
        for n in range(passed + (side[entering] < 0)):
            _cross(x, side, pull, met[n])
        if basis[k] != FREE:
            residual[basis[k]] = -step * sign
            if sign > 0:
                _cross(x, side, pull, basis[k])
        basis[k] = entering
        _exchange(edges, k, x, entering)
    return False


@register_jitable(error_model="numpy")
def _rates(x: FloatArray, edge: FloatArray, sign: float, basis: IntArray, rate: FloatArray) -> None:
    """Store how fast the fit rises at each row along an edge."""
    for i in range(len(rate)):
        rate[i] = 0.0
    for j in range(len(edge)):
        weight = sign * edge[j]
        for i in range(len(rate)):
            rate[i] += weight * x[j, i]
    for row in basis:
        if row != FREE:
            rate[row] = 0.0


@register_jitable(error_model="numpy")
def _rows_ahead(
    residual: FloatArray,
    side: FloatArray,
    rate: FloatArray,
    limit: float,
    distance: FloatArray,
    met: IntArray,
) -> int:
    """List the rows that a step of `limit` would meet, with their distances, and count them."""
    count = 0
    for i in range(len(rate)):
        if abs(residual[i]) <= limit * abs(rate[i]) and side[i] * rate[i] > PARALLEL:
            met[count], distance[count] = i, residual[i] / rate[i]
            count += 1
    return count


@register_jitable(error_model="numpy")
def _steepest_edge(
    edges: FloatArray, pull: FloatArray, basis: IntArray
) -> tuple[int, float, float, float]:
    """Return an edge (-1 at the minimum), the way along it, the fall in loss and its length."""
    best, steepest = (-1, 0.0, 0.0, 0.0), -1.0
    for k in range(len(basis)):
        dual, length = 0.0, 0.0
        for j in range(len(basis)):
            dual += edges[k, j] * pull[j]
            length += edges[k, j] ** 2
        fall = dual - (basis[k] != FREE) if dual > 0 else -dual
        length = length**0.5
        if (fall > FLAT or basis[k] == FREE) and fall / length > steepest:
            best, steepest = (k, 1.0 if dual > 0 else -1.0, fall, length), fall / length
    return best


@register_jitable(error_model="numpy")
def _line_search(
    distance: FloatArray, met: IntArray, rate: FloatArray, count: int, fall: float
) -> int:
    """Move the rows that a step passes to the front and return their number, by quickselect.

    Passing a row takes |rate| off the fall. The row that ends the fall comes next.
    """
    low, high = 0, count
    while low < high:
        middle, last = (low + high) // 2, high - 1
        pivot, row = distance[middle], met[middle]
        distance[middle], met[middle] = distance[last], met[last]
        split, weight = low, 0.0
        for n in range(low, last):
            if distance[n] < pivot:
                weight += abs(rate[met[n]])
                distance[n], distance[split] = distance[split], distance[n]
                met[n], met[split] = met[split], met[n]
                split += 1
        distance[last], met[last] = distance[split], met[split]
        distance[split], met[split] = pivot, row
        if split > low and weight >= fall:
            high = split
        elif weight + abs(rate[row]) >= fall:
            return split
        else:
            low, fall = split + 1, fall - weight - abs(rate[row])
    return low


@register_jitable(error_model="numpy")
def _cross(x: FloatArray, side: FloatArray, pull: FloatArray, row: int) -> None:
    side[row] = -side[row]
    for j in range(len(pull)):
        pull[j] += side[row] * x[j, row]


@register_jitable(error_model="numpy")
def _exchange(edges: FloatArray, k: int, x: FloatArray, row: int) -> None:
    """Update the edges for `row` taking place k of the basis, by Gauss-Jordan elimination."""
    columns = len(edges)
    for offset in range(columns):
        edge, lift = (k + offset) % columns, 0.0
        for j in range(columns):
            lift += edges[edge, j] * x[j, row]
        for j in range(columns):
            if edge == k:
                edges[k, j] /= lift
            else:
                edges[edge, j] -= lift * edges[k, j]
