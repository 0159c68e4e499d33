"""Calibration of many forecasts for each match, with intervals that resample whole matches."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import isotonic_regression
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.resample import bootstrap_weights, percentile_intervals
from matchpaper.stats.scores import brier, home_result

BINS = 100


class Binned(NamedTuple):
    """The count, summed forecasts and summed outcomes in each 1% bin, as [matches, bins]."""

    counts: FloatArray
    forecasts: FloatArray
    outcomes: FloatArray

    def pooled(self, weights: FloatArray) -> "Binned":
        """Add up the matches with each row of weights."""
        return Binned(*(weights @ part for part in self))


def bin_forecasts(probability: FloatArray, outcome: FloatArray) -> Binned:
    """Bin forecasts given as [matches, moments], with one outcome for each match."""
    matches = len(probability)
    cell = (
        np.minimum(probability * BINS, BINS - 1).astype(np.int64)
        + BINS * np.arange(matches)[:, None]
    )
    counts, forecasts = (
        np.bincount(cell.ravel(), weights, matches * BINS).reshape(matches, BINS).astype(float)
        for weights in (None, probability.ravel())
    )
    return Binned(counts, forecasts, counts * outcome[:, None])


def calibration_error(pooled: Binned) -> FloatArray:
    """Return the mean absolute gap between outcome rate and forecast, over bins weighted by use."""
    return np.asarray(np.abs(pooled.outcomes - pooled.forecasts).sum(-1) / pooled.counts.sum(-1))


def isotonic_curves(counts: FloatArray, outcomes: FloatArray) -> FloatArray:
    """Return the rising outcome rate that best fits each row of bins, and NaN for an empty bin."""
    used, curves = counts > 0, np.full(counts.shape, np.nan)
    # Lifting each row clear of the one before lets one regression fit them all.
    rates = outcomes[used] / counts[used]
    lift = (1 + np.ptp(rates)) * np.nonzero(used)[0]
    curves[used] = isotonic_regression(rates + lift, weights=counts[used]).x - lift
    return curves


def reliability_curve(binned: Binned, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    """Return each bin's `forecast, count, observed`, and the isotonic `value, low, high`."""
    matches = len(binned.counts)
    pooled = binned.pooled(bootstrap_weights(matches, rng, resamples))
    curves = isotonic_curves(pooled.counts, pooled.outcomes)
    table = percentile_intervals(curves, range(BINS))
    count = pd.Series(pooled.counts[0]).replace(0, np.nan)
    rates = {"forecast": pooled.forecasts[0] / count, "observed": pooled.outcomes[0] / count}
    return (
        table.rename(columns={"quantity": "bin"})
        .assign(count=count, **rates)
        .dropna(subset="count")
    )


def brier_decomposition(probability: FloatArray, outcome: FloatArray) -> dict[str, float]:
    """Split the Brier score into miscalibration - discrimination + uncertainty.

    These are the gaps between the scores of the forecast, its isotonic recalibration, and the
    base rate.
    """
    _, level = np.unique(probability, return_inverse=True)
    counts, outcomes = np.array([np.bincount(level), np.bincount(level, outcome)])[:, None]
    recalibrated = isotonic_curves(counts, outcomes)[0, level]
    score, best = (float(brier(p, outcome).mean()) for p in (probability, recalibrated))
    uncertainty = float(outcome.var())
    return {
        "brier": score,
        "miscalibration": score - best,
        "discrimination": uncertainty - best,
        "uncertainty": uncertainty,
    }


def perfect_forecasts(
    opening: FloatArray, moves: FloatArray, matches: int, rng: np.random.Generator
) -> tuple[FloatArray, FloatArray]:
    """Simulate random walks, and return their chances as [matches, moments] and their outcomes.

    `moves` holds real changes in the lead as [matches, moments]. The walks take their sizes, with
    signs tilted to give the `opening` chances. A chance that jumps visits fewer bins than one
    that glides, so smooth walks would understate the noise in calibration by a third.
    """
    moments, sizes = moves.shape[1], np.abs(moves).ravel()
    sd = np.sqrt(moments * np.mean(sizes**2))
    expected = sd * ndtri(np.clip(rng.choice(opening, (matches, 1)), 1e-4, 1 - 1e-4))
    upward = rng.random((matches, moments)) < (1 + expected / (moments * sizes.mean())) / 2
    steps = rng.choice(sizes, upward.shape) * (2.0 * upward - 1)
    lead, left = steps.cumsum(axis=1), 1 - np.arange(moments) / moments
    chances = ndtr((lead - steps + expected * left) / (sd * np.sqrt(left)))
    return chances, home_result(lead[:, -1])


def perfect_samples(pool: Binned, matches: int, rng: np.random.Generator, resamples: int) -> Binned:
    """Draw samples from a pool of matches, each summed into one row of bins.

    Outcomes are shifted so that every bin of the pool is exactly calibrated. That removes both the
    pool's own luck and any approximation in its chances.
    """
    drawn = rng.integers(len(pool.counts), size=resamples * matches)
    starts, shape = matches * np.arange(resamples + 1), (resamples, len(pool.counts))
    samples = csr_array((np.ones(len(drawn), np.float32), drawn, starts), shape)
    # Single precision holds these whole and half numbers exactly, and is twice as fast.
    counts, outcomes = (samples @ part.astype(np.float32) for part in (pool.counts, pool.outcomes))
    forecast, rate = (part.sum(0) / np.maximum(pool.counts.sum(0), 1) for part in pool[1:])
    return Binned(counts.astype(float), forecast * counts, outcomes + (forecast - rate) * counts)
