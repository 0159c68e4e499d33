import numpy as np
import pytest
from scipy import stats

from matchpaper.stats.clustered import Resamples
from matchpaper.stats.ranks import kruskal_wallis, rank_scores

CLUSTERS = np.arange(100).repeat(30)


def test_a_mean_has_the_interval_of_its_clusters_and_not_of_its_rows():
    rng = np.random.default_rng(0)
    levels = rng.exponential(size=100)
    table = Resamples(CLUSTERS, rng, 2000).mean_and_skewness(levels[CLUSTERS], CLUSTERS)
    assert table["value"].tolist() == pytest.approx([levels.mean(), stats.skew(levels)])
    assert table["high"][0] - table["low"][0] == pytest.approx(3.92 * stats.sem(levels), rel=0.07)


def test_correlation_is_pearsons():
    rng = np.random.default_rng(1)
    x, noise = rng.normal(3, 2, (2, 3000))
    found = Resamples(CLUSTERS, rng, 9).correlation(x, x + noise, CLUSTERS)["value"][0]
    assert found == pytest.approx(stats.pearsonr(x, x + noise).statistic)


def test_the_interval_of_epsilon_squared_is_centred_on_it_despite_many_groups():
    rng = np.random.default_rng(2)
    groups = rng.integers(60, size=3000)
    values = rng.normal(0, 0.4, 60)[groups] + rng.normal(size=3000)
    table = Resamples(CLUSTERS, rng, 999).epsilon_squared(rank_scores(values), groups, CLUSTERS)
    _, value, low, high = table.iloc[0]
    assert value == pytest.approx(kruskal_wallis(values, groups).effect)
    assert (low + high) / 2 == pytest.approx(value, abs=0.005)  # The bias would be 0.02.
