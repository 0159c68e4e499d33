"""Bootstrap intervals. Rows are the independent units: reduce each match to one row first."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from matchpaper.stats.arrays import FloatArray, IntArray

NORMAL_95 = 1.959963984540054  # standard deviations either side that hold 95% of a Normal


def bootstrap(
    statistics: Callable[[IntArray], Mapping[str, float]],
    rows: int,
    rng: np.random.Generator,
    resamples: int,
) -> pd.DataFrame:
    """Return `quantity, value, low, high` for each statistic, with 95% percentile intervals.

    `statistics` takes the positions of the rows in one sample and returns named numbers.
    """
    whole = statistics(np.arange(rows))
    draws = [list(statistics(rng.integers(rows, size=rows)).values()) for _ in range(resamples)]
    return percentile_intervals(np.array([list(whole.values()), *draws]), whole)


def resample_counts(rows: int, rng: np.random.Generator, resamples: int) -> FloatArray:
    """Return how often each row is drawn in each bootstrap sample, as [resamples, rows]."""
    drawn = rng.integers(rows, size=(resamples, rows)) + rows * np.arange(resamples)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=resamples * rows)
    return counts.reshape(resamples, rows).astype(float)


def bootstrap_weights(rows: int, rng: np.random.Generator, resamples: int) -> FloatArray:
    """Return how often each row counts, as [1 + resamples, rows]: the whole sample comes first."""
    return np.vstack([np.ones(rows), resample_counts(rows, rng, resamples)])


def mean_intervals(values: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    """Return `quantity, value, low, high` for the mean of each column, skipping missing values."""
    return ratio_intervals(values.astype(float).fillna(0), values.notna(), rng, resamples)


def ratio_intervals(
    sums: pd.DataFrame, counts: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return `quantity, value, low, high` for sum(sums) / sum(counts), column by column.

    This is a mean over observations that come in clusters, with one row for each cluster.
    """
    weights = bootstrap_weights(len(sums), rng, resamples)
    with np.errstate(invalid="ignore"):
        ratios = (weights @ sums.to_numpy(float)) / (weights @ counts.to_numpy(float))
    return percentile_intervals(ratios, sums.columns)


def percentile_intervals(fits: FloatArray, names: Iterable[object] | None = None) -> pd.DataFrame:
    """Return `value, low, high`: each estimate and the middle 95% of its resamples.

    `fits` is [1 + resamples, quantities], with the whole sample first. `names` add a `quantity`.
    """
    low, high = pd.DataFrame(fits[1:]).quantile([0.025, 0.975]).to_numpy()
    named = {} if names is None else {"quantity": list(names)}
    return pd.DataFrame(named | {"value": fits[0], "low": low, "high": high})


def named_intervals(fits: Mapping[str, FloatArray]) -> pd.DataFrame:
    """Return `percentile_intervals` for quantities that are each given as [1 + resamples]."""
    return percentile_intervals(np.column_stack(list(fits.values())), fits)


def normal_intervals(
    fits: FloatArray, least: float | FloatArray = -np.inf, most: float | FloatArray = np.inf
) -> pd.DataFrame:
    """Return `value, low, high` as each estimate ± 1.96 sd of its resamples, within its bounds.

    Unlike percentiles, these hold the estimate even where resampling shifts a statistic.
    """
    value, reach = fits[0], NORMAL_95 * pd.DataFrame(fits[1:]).std().to_numpy()
    low, high = np.clip([value - reach, value + reach], least, most)
    return pd.DataFrame({"value": value, "low": low, "high": high})


def widened(intervals: pd.DataFrame, units: float | FloatArray) -> pd.DataFrame:
    """Stretch intervals from n resampled `units` by sqrt(n / (n - 1)) t(n - 1) / z, as few need."""
    stretch = np.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.975) / NORMAL_95
    low, high = intervals["low"], intervals["high"]
    extra = (stretch - 1) * (high - low) / 2
    return intervals.assign(low=low - extra, high=high + extra)


def wilson_interval(successes: float, trials: int) -> dict[str, float]:
    """Return a share with its 95% score interval, which unlike a bootstrap has width at 0 and 1."""
    share, spread = successes / trials, NORMAL_95**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    reach = float(np.sqrt(spread * (share * (1 - share) + spread / 4))) / (1 + spread)
    # At 0 and 1 the interval ends at the share itself, which rounding must not leave outside.
    low, high = np.clip([centre - reach, centre + reach], [0, share], [share, 1]).tolist()
    return {"value": share, "low": low, "high": high}
