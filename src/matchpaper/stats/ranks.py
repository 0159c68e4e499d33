"""Tests on ranks."""

import numpy as np

from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.significance import Result, chi_squared, untestable
from matchpaper.stats.tabulate import divide, tabulate


def rank_scores(values: FloatArray) -> FloatArray:
    """Return mid-ranks scaled to mean 0 and sample variance 1. Missing values stay missing."""
    known = ~np.isnan(values)
    _, position, ties = np.unique(values[known], return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - ties / 2 - known.sum() / 2)[position]
    scores = np.full(len(values), np.nan)
    scores[known] = divide(ranks, np.sqrt(np.square(ranks).sum() / max(len(ranks) - 1, 1)))
    return scores


def between_groups(sums: FloatArray, sizes: FloatArray) -> FloatArray:
    """Return sum(S² / n) over the last axis: Kruskal and Wallis's H, if S sums rank scores."""
    return np.asarray(divide(sums**2, sizes).sum(axis=-1))


def kruskal_wallis(values: FloatArray, groups: IntArray) -> Result:
    """Test whether groups share a distribution, allowing for ties and skipping missing values.

    The effect is (H - df) / (n - 1): epsilon squared, the share of the variance of ranks that
    lies between groups, less its expectation under the null.
    """
    return compare_scores(rank_scores(values), groups)


def compare_scores(scores: FloatArray, groups: IntArray) -> Result:
    """Return `kruskal_wallis` for values that are already `rank_scores`."""
    known = ~np.isnan(scores)
    scores, groups = scores[known], groups[known]
    sizes, n = tabulate([groups]), len(scores)
    df = int(np.count_nonzero(sizes)) - 1
    if not 0 < df < n - 1 or not scores.any():
        return untestable(n)
    statistic = float(between_groups(tabulate([groups], scores), sizes))
    return chi_squared(statistic, df, (statistic - df) / (n - 1), n)
