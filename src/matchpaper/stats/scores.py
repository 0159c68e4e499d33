"""Scores and calibration of probability forecasts. An outcome may be 0, 1, or 0.5 for a tie."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import ratio_intervals

PROBABILITY_FLOOR = 1e-4


def home_result(margin: FloatArray) -> FloatArray:
    """Return the outcome of a home margin: 1 for a win, 0 for a loss and 0.5 for a draw."""
    return np.asarray((np.sign(margin) + 1) / 2)


def brier(probability: FloatArray, outcome: FloatArray) -> FloatArray:
    """Return (p - y)^2."""
    return np.asarray((probability - outcome) ** 2)


def log_loss(probability: FloatArray, outcome: FloatArray) -> FloatArray:
    """Return -[y log p + (1 - y) log(1 - p)] in nats, with p kept 1e-4 from certainty."""
    p = np.clip(probability, PROBABILITY_FLOOR, 1 - PROBABILITY_FLOOR)
    return np.asarray(-(outcome * np.log(p) + (1 - outcome) * np.log1p(-p)))


def calibration_line(probability: FloatArray, outcome: FloatArray) -> dict[str, float]:
    """Fit logit P(y) = intercept + slope * logit(p). Calibrated forecasts have 0 and 1.

    A very weak pull toward 0 and 1 keeps the fit finite when a small sample is separable.
    """
    log_odds = logit(np.clip(probability, PROBABILITY_FLOOR, 1 - PROBABILITY_FLOOR))
    design = np.column_stack([np.ones(len(log_odds)), log_odds])
    pull, shift = 0.01, np.zeros(2)
    for _ in range(50):
        fitted = expit(log_odds + design @ shift)
        information = (design.T * (fitted * (1 - fitted))) @ design + pull * np.eye(2)
        step = np.linalg.solve(information, design.T @ (outcome - fitted) - pull * shift)
        shift += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-8:
            break
    return {"intercept": float(shift[0]), "slope": float(1 + shift[1])}


def reliability(
    probability: FloatArray,
    outcome: FloatArray,
    match: IntArray,
    groups: int,
    rng: np.random.Generator,
    resamples: int,
) -> pd.DataFrame:
    """Return `forecast, count, value, low, high`: the outcome rate in equal groups of forecasts.

    Equal forecasts stay in one group, and the intervals resample each `match` whole.
    """
    rows = pd.DataFrame({"match": match, "forecast": probability, "outcome": outcome})
    rows["group"] = (rows["forecast"].rank(method="min") - 1) * groups // len(rows)
    cells = rows.groupby(["match", "group"])["outcome"]
    sums, counts = (total.unstack(fill_value=0) for total in (cells.sum(), cells.size()))
    rates = ratio_intervals(sums, counts, rng, resamples).drop(columns="quantity")
    sizes = rows.groupby("group")["forecast"].agg(forecast="mean", count="size")
    return sizes.reset_index(drop=True).join(rates)


def check_loss(quantiles: FloatArray, levels: FloatArray, y: FloatArray) -> FloatArray:
    """Return u (level - [u < 0]) with u = y - quantile, as [rows, levels]."""
    error = y[:, None] - quantiles
    return np.asarray(error * levels - np.minimum(error, 0))


def crps(quantiles: FloatArray, levels: FloatArray, y: FloatArray) -> FloatArray:
    """Return the continuous ranked probability score, in y's units, from evenly spaced levels."""
    return np.asarray(2 * check_loss(quantiles, levels, y).mean(axis=1))
