"""Bootstrap intervals. Rows are the independent units: reduce each match to one row first."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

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
    return percentile_intervals(list(whole), np.array(list(whole.values())), np.array(draws))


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
    return percentile_intervals(list(sums.columns), ratios[0], ratios[1:])


def percentile_intervals(
    names: list[object], values: FloatArray, draws: FloatArray
) -> pd.DataFrame:
    """Tabulate values beside the middle 95% of their draws, given as [resamples, quantities]."""
    low, high = pd.DataFrame(draws).quantile([0.025, 0.975]).to_numpy()
    return pd.DataFrame({"quantity": names, "value": values, "low": low, "high": high})


def wilson_interval(successes: float, trials: int) -> dict[str, float]:
    """Return a share with its 95% score interval, which unlike a bootstrap has width at 0 and 1."""
    share, spread = successes / trials, NORMAL_95**2 / trials
    centre = (share + spread / 2) / (1 + spread)
    reach = float(np.sqrt(spread * (share * (1 - share) + spread / 4))) / (1 + spread)
    # At 0 and 1 the interval ends at the share itself, which rounding must not leave outside.
    low, high = np.clip([centre - reach, centre + reach], [0, share], [share, 1]).tolist()
    return {"value": share, "low": low, "high": high}
