"""What every hypothesis test returns, and p-values that belong to no test in particular."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from matchpaper.stats.arrays import BoolArray, FloatArray

_BATCH_CELLS = 2**18  # enough to spread the cost of a call, and few enough to stay in the cache
_MOST_DRAWS = 100_000


class Result(NamedTuple):
    """A test of `n` observations. Each test says what its `effect` measures."""

    statistic: float
    df: int
    p_value: float
    effect: float
    n: int


def untestable(n: int) -> Result:
    """Return the result of a test that its data cannot support."""
    return Result(np.nan, 0, np.nan, np.nan, n)


def chi_squared(statistic: float, df: int, effect: float, n: int) -> Result:
    """Refer a statistic to the chi-squared distribution."""
    statistic = max(statistic, 0.0)  # rounding can leave a perfect fit just below zero
    return Result(statistic, df, float(chdtrc(df, statistic)), effect, n)


def holm(p_values: FloatArray) -> FloatArray:
    """Return Holm's step-down adjusted p-values. Missing ones stay so, and are not counted."""
    order = np.argsort(p_values)[: np.isfinite(p_values).sum()]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return adjusted.clip(max=1)


def enough_draws(wanted: int, tests: int, alpha: float) -> int:
    """Return `wanted`, or as many more as let one of some adjusted Monte Carlo tests reject."""
    return max(wanted, min(math.ceil(2 * tests / alpha), _MOST_DRAWS))


def monte_carlo_p(observed: FloatArray | float, draws: FloatArray) -> FloatArray:
    """Return (1 + draws at least as large) / (1 + draws), with the draws along the first axis."""
    if len(draws) == 0:
        return np.full(np.shape(observed), np.nan)
    # A draw that ties with the data must count, whatever order its terms were added in.
    as_large = draws >= observed - 1e-9 * (1 + np.abs(observed))
    return np.asarray((1 + as_large.sum(axis=0)) / (1 + len(draws)))


def block_permutation_p(
    statistics: Callable[[FloatArray], FloatArray],
    blocks: FloatArray,
    present: BoolArray,
    rng: np.random.Generator,
    resamples: int,
) -> FloatArray:
    """Return p-values for differences between groups, by shuffling whole blocks within strata.

    `blocks` is [stratum, group, ...] of sums, and `present` says which blocks exist. `statistics`
    takes the groups' totals as [shuffle, group, ...]. Observations may depend on each other in any
    way inside a block, and strata may differ. A single stratum gives no test, since shuffling only
    renames its groups.
    """
    observed = statistics(blocks.sum(axis=0)[None])
    strata, slots = np.arange(len(blocks))[:, None], np.argsort(~present, axis=1, kind="stable")
    batch, draws = max(_BATCH_CELLS // blocks.size, 1), [observed[:0]]
    for done in range(0, resamples if len(blocks) > 1 else 0, batch):
        keys = rng.random((min(batch, resamples - done), *present.shape)) + ~present
        source = np.empty(keys.shape, int)
        source[:, strata, slots] = np.argsort(keys, axis=2)
        draws.append(statistics(blocks[strata, source].sum(axis=1)))
    return monte_carlo_p(observed[0], np.concatenate(draws))
