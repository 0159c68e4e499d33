"""Bootstrap intervals for statistics of many rows, from sums over the clusters that they are in."""

import numpy as np
import pandas as pd

from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.ranks import between_groups
from matchpaper.stats.resample import bootstrap_weights, named_intervals
from matchpaper.stats.tabulate import tabulate


class Resamples:
    """One set of resamples of the clusters. Each method returns `quantity, value, low, high`."""

    def __init__(self, clusters: IntArray, rng: np.random.Generator, resamples: int) -> None:
        self._size = size = int(clusters.max(initial=0)) + 1
        self._weights = bootstrap_weights(size, rng, resamples)

    @np.errstate(divide="ignore", invalid="ignore")
    def mean_and_skewness(self, values: FloatArray, clusters: IntArray) -> pd.DataFrame:
        """Return the mean, and the skewness m3 / m2^1.5."""
        x = values - values.mean()
        first, second, third = self._means(clusters, x, x * x, x * x * x)
        skewness = (third - 3 * first * second + 2 * first**3) / (second - first**2) ** 1.5
        return named_intervals({"mean": first + values.mean(), "skewness": skewness})

    @np.errstate(divide="ignore", invalid="ignore")
    def correlation(self, x: FloatArray, y: FloatArray, clusters: IntArray) -> pd.DataFrame:
        """Return Pearson's correlation, which for rank scores is Spearman's."""
        mean_x, mean_y, xx, yy, xy = self._means(clusters, x, y, x * x, y * y, x * y)
        spread = np.sqrt((xx - mean_x**2) * (yy - mean_y**2))
        return named_intervals({"correlation": (xy - mean_x * mean_y) / spread})

    @np.errstate(divide="ignore", invalid="ignore")
    def epsilon_squared(
        self, scores: FloatArray, groups: IntArray, clusters: IntArray
    ) -> pd.DataFrame:
        """Return (H - df) / (n - 1) for rank scores. A resample has df too much H, which goes."""
        shape = self._size, int(groups.max()) + 1
        sums, sizes = (
            self._weights @ tabulate([clusters, groups], part, shape) for part in (scores, None)
        )
        n, df = sizes.sum(axis=1), np.count_nonzero(sizes[0]) - 1
        excess = between_groups(sums, sizes) - sums.sum(axis=1) ** 2 / n - df
        excess[1:] -= df
        return named_intervals({"epsilon_squared": excess / (n - 1)})

    def _means(self, clusters: IntArray, *columns: FloatArray) -> FloatArray:
        """Return each column's mean in the sample and then in each resample."""
        sizes, *sums = (np.bincount(clusters, column, self._size) for column in (None, *columns))
        return np.asarray(np.array(sums) @ self._weights.T / (self._weights @ sizes))
