"""Climb a log density by L-BFGS, with a rough covariance that is renewed on the way.

SciPy's L-BFGS takes no preconditioner. Restarting it in new coordinates loses its memory, and takes
about twice the gradients where the curvature changes as much as a mark model's.
"""

from collections import deque
from collections.abc import Callable

import numpy as np
from scipy import sparse

from matchpaper.stats.arrays import FloatArray

Density = Callable[[FloatArray], tuple[float, FloatArray]]

_MOST_STEPS, _MEMORY, _RENEWAL, _TRIALS = 600, 10, 10, 20
_LONGEST_STEP = 2.0  # in any one coordinate


def ascend(
    density: Density,
    covariance: Callable[[FloatArray], sparse.csr_array],
    place: FloatArray,
    tolerance: float,
) -> tuple[FloatArray, bool]:
    """Return a local maximum of `density`, a log density with its gradient, and if it was reached.

    The search ends when a Newton step with `covariance(place)` as the inverse curvature, C, would
    gain less than `tolerance`: g' C g / 2.
    """
    height, slope = density(place)
    history: deque[tuple[FloatArray, FloatArray]] = deque(maxlen=_MEMORY)
    for count in range(_MOST_STEPS):
        if count % _RENEWAL == 0:
            rough = covariance(place)
        if slope @ (rough @ slope) / 2 < tolerance:
            return place, True
        direction = _direction(slope, rough, history)
        if not (found := _backtrack(density, place, height, slope, direction)):
            break
        step, height, later = found
        if step @ (slope - later) > 0:
            history.append((step, slope - later))
        place, slope = place + step, later
    return place, False


def _direction(
    slope: FloatArray, rough: sparse.csr_array, history: deque[tuple[FloatArray, FloatArray]]
) -> FloatArray:
    """Apply the two-loop recursion, given past steps and the fall in the slope over each."""
    sizes = []
    for step, fall in reversed(history):
        sizes.append(step @ slope / (step @ fall))
        slope = slope - sizes[-1] * fall
    direction: FloatArray = rough @ slope
    if history:
        step, fall = history[-1]
        direction *= step @ fall / (fall @ (rough @ fall))
    for step, fall in history:
        direction += (sizes.pop() - fall @ direction / (step @ fall)) * step
    return direction


def _backtrack(
    density: Density, place: FloatArray, height: float, slope: FloatArray, direction: FloatArray
) -> tuple[FloatArray, float, FloatArray] | None:
    """Return the first ever shorter step that gains enough, with the height and slope there."""
    step = direction * min(1, _LONGEST_STEP / np.abs(direction).max())
    for _ in range(_TRIALS):
        higher, later = density(place + step)
        if higher - height > 1e-4 * (slope @ step):
            return step, higher, later
        step = step / 3
    return None
