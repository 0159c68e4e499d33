"""Means over events, with intervals that resample matches and are withheld if those are few."""

import numpy as np
import pandas as pd

from matchpaper.stats.resample import ratio_intervals

FEWEST_MATCHES = 5  # below this, resampling matches understates the uncertainty


def means_by_match(
    values: pd.DataFrame, match: pd.Series | pd.Index, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return each column's mean, with an interval if enough matches have a value for it."""
    by_match = values.groupby(match)
    return ratios_by_match(by_match.sum(), by_match.count(), rng, resamples)


def ratios_by_match(
    sums: pd.DataFrame, counts: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return `ratio_intervals` and their `matches`, with no interval where those are too few."""
    means = ratio_intervals(sums, counts, rng, resamples)
    means["matches"] = (counts > 0).sum().to_numpy()
    means.loc[means["matches"] < FEWEST_MATCHES, ["low", "high"]] = np.nan
    return means
