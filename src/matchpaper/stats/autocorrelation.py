"""Autocorrelation in many short sequences, grouped in clusters that may differ in level."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from matchpaper.stats.arrays import BoolArray, FloatArray, IntArray
from matchpaper.stats.significance import Result, chi_squared, untestable
from matchpaper.stats.tabulate import divide


class LagSums(NamedTuple):
    """Each cluster's sum of lagged products, number of pairs and variance."""

    products: FloatArray
    pairs: FloatArray
    variances: FloatArray

    @property
    def scale(self) -> FloatArray:
        """What the products would sum to if the correlation were 1."""
        return self.pairs * self.variances


def lag_sums(
    values: FloatArray, sequences: IntArray, clusters: IntArray, lags: Iterable[int], size: int
) -> list[LagSums]:
    """Sum, for each lag and each of `size` clusters, products of values in one sequence.

    Values are centred on their cluster's mean. That gives each product an expectation of -s² / n
    under independence, which is added back. A missing value keeps its place but joins no pair.
    """
    known, runs = ~np.isnan(values), np.flatnonzero(np.diff(clusters, prepend=-1))

    def total(terms: FloatArray | BoolArray) -> FloatArray:
        # Adding up each run first is several times faster than bincount alone.
        return np.bincount(clusters[runs], np.add.reduceat(terms, runs), size).astype(float)

    values, counts = np.where(known, values, 0), total(known)
    centred = (values - divide(total(values), counts)[clusters]) * known
    variances, sums = divide(total(centred**2), counts - 1), []
    for lag in lags:
        paired, products = np.zeros(len(values), bool), np.zeros(len(values))
        paired[lag:] = (sequences[lag:] == sequences[:-lag]) & known[lag:] & known[:-lag]
        np.multiply(centred[lag:], centred[:-lag], products[lag:], where=paired[lag:])
        pairs = total(paired)
        sums.append(LagSums(total(products) + pairs * divide(variances, counts), pairs, variances))
    return sums


def autocorrelation_test(sums: LagSums, fewest_pairs: int = 10) -> Result:
    """Test for independence within clusters. The effect is the correlation, and n counts pairs.

    The statistic is (sum of products)² / sum(pairs × variance²), on one degree of freedom.
    """
    n, total = int(sums.pairs.sum()), float(sums.products.sum())
    if n < fewest_pairs or not sums.scale.any():
        return untestable(n)
    statistic = total**2 / float(sums.scale @ sums.variances)
    return chi_squared(statistic, 1, total / float(sums.scale.sum()), n)
