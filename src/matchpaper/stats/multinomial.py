"""Multinomial-logistic likelihood-ratio tests, from counts given as [context, group, outcome].

The null is always that the outcome depends on the context alone. An outcome never seen in a
context, whether it is impossible or only rare, has probability zero there and no parameter.
Effects are (G - df) / 2n: the gain in log likelihood beyond chance, in nats an observation.
"""

import numpy as np
from scipy.special import xlogy
from scipy.stats import random_table

from matchpaper.stats.arrays import BoolArray, FloatArray
from matchpaper.stats.significance import Result, chi_squared, monte_carlo_p, untestable
from matchpaper.stats.tabulate import divide

_SWEEPS = 20_000
_TOLERANCE = 1e-6


def saturated_test(counts: FloatArray) -> Result:
    """Test against a separate distribution for each group in each context: the G test."""
    groups, outcomes = (np.count_nonzero(counts.sum(axis=axis), axis=1) for axis in (2, 1))
    df = int(((groups - 1) * (outcomes - 1))[groups > 0].sum())
    return _likelihood_ratio(float(deviances(counts).sum()), df, counts)


def additive_test(counts: FloatArray) -> Result:
    """Test against log odds of a[context, outcome] + b[group, outcome].

    A fit that does not converge keeps its degrees of freedom but has no statistic.
    """
    possible = _expected(counts) > 0
    if not possible.any():
        return untestable(0)
    df = _parameters(possible, additive=True) - _parameters(possible, additive=False)
    return _likelihood_ratio(
        float(deviances(counts).sum()) - _additive_deviance(counts), df, counts
    )


def deviances(counts: FloatArray) -> FloatArray:
    """Return G = 2 sum(O log(O / E)) for each context. Leading axes are kept."""
    rows, columns = counts.sum(axis=-1), counts.sum(axis=-2)
    cells = _x_log_x(counts).sum(axis=(-2, -1)) + _x_log_x(rows.sum(axis=-1))
    return np.asarray(2 * (cells - _x_log_x(rows).sum(axis=-1) - _x_log_x(columns).sum(axis=-1)))


def additive_score(counts: FloatArray) -> FloatArray:
    """Return sum((O - E)² / E) over groups and outcomes, with O and E summed over contexts.

    It responds to the departures that the additive model fits, but needs no fit, so it suits
    permutation tests. Leading axes are kept.
    """
    pooled = counts.sum(axis=-2)
    chances = divide(pooled, pooled.sum(axis=-1, keepdims=True))
    expected = counts.sum(axis=-1).swapaxes(-1, -2) @ chances
    return np.asarray(divide((counts.sum(axis=-3) - expected) ** 2, expected).sum(axis=(-2, -1)))


def fixed_margins_p(counts: FloatArray, rng: np.random.Generator, resamples: int) -> float:
    """Return the G test's p-value among tables with the same margins, however sparse they are.

    This is the same as shuffling the outcomes within each context.
    """
    draws = np.zeros(resamples)
    for table in counts:
        table = table[np.ix_(table.any(axis=1), table.any(axis=0))]
        if min(table.shape) > 1:
            margins = table.sum(axis=1).astype(int), table.sum(axis=0).astype(int)
            draws += deviances(random_table.rvs(*margins, size=resamples, random_state=rng))
    return float(monte_carlo_p(deviances(counts).sum(), draws))


def _likelihood_ratio(statistic: float, df: int, counts: FloatArray) -> Result:
    n = int(counts.sum())
    return chi_squared(statistic, df, (statistic - df) / (2 * n), n) if df else untestable(n)


def _x_log_x(counts: FloatArray) -> FloatArray:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))


def _expected(counts: FloatArray) -> FloatArray:
    pooled = counts.sum(axis=1, keepdims=True)
    return counts.sum(axis=2, keepdims=True) * divide(pooled, pooled.sum(axis=2, keepdims=True))


def _additive_deviance(counts: FloatArray) -> float:
    """Fit by iterative proportional scaling, which empty cells do not upset."""
    margins = [counts.sum(axis=axis, keepdims=True) for axis in range(3)]
    fitted, best, last = _expected(counts), _x_log_x(counts).sum(), np.inf
    for _ in range(_SWEEPS):
        for axis, margin in enumerate(margins):
            fitted *= divide(margin, fitted.sum(axis=axis, keepdims=True))
        deviance = float(2 * (best - xlogy(counts, fitted).sum()))
        if last - deviance < _TOLERANCE:
            return deviance
        last = deviance
    return np.nan


def _parameters(possible: BoolArray, additive: bool) -> int:
    """Return the rank of the log-linear design on the possible cells.

    The terms that belong to one group are counted and projected out group by group, which leaves
    a small matrix for the terms that all groups share.
    """
    contexts, groups, outcomes = possible.shape
    by_group = possible.swapaxes(0, 1).reshape(groups, -1)
    own = np.repeat(np.eye(contexts), outcomes, axis=0)
    if additive:
        own = np.hstack([own, np.tile(np.eye(outcomes), (contexts, 1))])
    rank, shared = 0, np.zeros((len(own), len(own)))
    for cells, repeats in zip(*np.unique(by_group, axis=0, return_counts=True), strict=True):
        vectors, values, _ = np.linalg.svd(own[cells], full_matrices=False)
        basis = vectors[:, values > 1e-8]
        rank += repeats * basis.shape[1]
        shared[np.ix_(cells, cells)] += np.eye(len(basis)) - basis @ basis.T
    return int(rank + np.linalg.matrix_rank(shared, tol=1e-8, hermitian=True))
