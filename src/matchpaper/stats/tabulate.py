"""From rows of integer codes to arrays of counts and sums."""

import math
from collections.abc import Sequence
from typing import SupportsInt

import numpy as np

from matchpaper.stats.arrays import FloatArray, IntArray


def encode(codes: IntArray) -> IntArray:
    """Number the distinct values of a non-negative code from 0, in order."""
    return np.asarray(np.cumsum(np.bincount(codes) > 0)[codes] - 1)


def combine(first: IntArray, second: IntArray) -> IntArray:
    """Number the distinct pairs of two non-negative codes from 0."""
    return encode(first * (second.max(initial=0) + 1) + second)


def tabulate(
    codes: Sequence[IntArray], weights: FloatArray | None = None, shape: Sequence[SupportsInt] = ()
) -> FloatArray:
    """Count rows, or sum their weights, in an array with one axis for each code."""
    sizes = tuple(map(int, shape or (code.max(initial=0) + 1 for code in codes)))
    cells = np.ravel_multi_index(tuple(codes), sizes)
    return np.bincount(cells, weights, math.prod(sizes)).reshape(sizes).astype(float)


def divide(top: FloatArray, bottom: FloatArray) -> FloatArray:
    """Return top / bottom for a non-negative bottom, and 0 for an empty cell."""
    return np.asarray(top / np.where(bottom > 0, bottom, np.inf))
