"""The parametric bootstrap of a fit, beside `scipy.stats.goodness_of_fit`."""

from collections.abc import Iterator

import numpy as np
from scipy import stats

from benchmarks.timing import Comparison, fastest
from matchpaper.stats import families
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.families import Family
from matchpaper.stats.goodness_of_fit import Goodness, goodness_of_fit
from matchpaper.stats.grouping import choose_bins, count

VALUES = 2000
RESAMPLES = 99
PEERS = {
    families.DISPLACED_EXPONENTIAL: stats.expon,
    families.LOG_NORMAL: stats.lognorm,
    families.LOG_LOGISTIC: stats.fisk,
    families.GAMMA: stats.gamma,
    families.WEIBULL: stats.weibull_min,
}


def comparisons() -> Iterator[Comparison]:
    """Test each family on the same durations, rounded to whole seconds.

    A hopeless fit needs no refits, so the displaced exponential is also timed where it is true.
    """
    rng = np.random.default_rng(0)
    values = rng.gamma(2, 2.5, VALUES).round()
    for family, peer in PEERS.items():
        yield _compare(family, peer, values)
    own = _compare(
        families.DISPLACED_EXPONENTIAL, stats.expon, (1 + rng.exponential(4, VALUES)).round()
    )
    yield own._replace(task=f"{own.task}, where it is true")


@np.errstate(all="ignore")  # SciPy's fits overflow on tied values
def _compare(family: Family, peer: stats.rv_continuous, values: FloatArray) -> Comparison:
    """Time both, and score both fits by the chance that they give to the binned values."""

    def ours() -> Goodness:
        bins = choose_bins(values, step=1)
        rng = np.random.default_rng(1)
        return goodness_of_fit(family, count(values, bins), bins, rng, RESAMPLES)

    def theirs() -> object:
        return stats.goodness_of_fit(peer, values, n_mc_samples=RESAMPLES, rng=1)

    bins = choose_bins(values, step=1)
    mass = np.diff(peer.cdf(bins.edges, *peer.fit(values)), prepend=0, append=1)
    height = count(values, bins) @ np.log(mass)
    return Comparison(
        f"Bootstrap of a {family.name} fit, {VALUES:,} values, {RESAMPLES} resamples",
        fastest(ours),
        "scipy.stats.goodness_of_fit",
        fastest(theirs, 1),
        f"binned log likelihood {ours().log_likelihood:.1f} against {height:.1f}",
    )
