"""Reduce held-out forecasts to sums by match, from which every score can be resampled."""

import numpy as np
import pandas as pd

from matchpaper.models.possession.chain import Chain
from matchpaper.models.possession.validation import cross_validate
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import percentile_intervals
from matchpaper.stats.scores import log_loss

# Sums over the actions in each match and bin of the forecast, as [matches, bins], of 1 (`n`), the
# forecast `p`, the outcome `y`, their products `pp` and `py`, and the log `loss`.
Sums = dict[str, FloatArray]

_BIN_EDGES = (0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8)


def forecast(chain: Chain, actions: pd.DataFrame, folds: IntArray) -> tuple[Sums, float]:
    """Return the sums of a chain's held-out forecasts, and its shrinkage."""
    match, outcome = actions["match"].to_numpy(np.int64), actions["ends_in_shot"].to_numpy()
    chances, shrinkage = cross_validate(chain, match, outcome, folds)
    return sums_of(chances, actions, len(folds)), shrinkage


def sums_of(p: FloatArray, actions: pd.DataFrame, matches: int) -> Sums:
    """Return the sums of a forecast for each action."""
    y, bins = actions["ends_in_shot"].to_numpy(float), len(_BIN_EDGES) + 1
    terms = {"n": np.ones(len(p)), "p": p, "y": y, "pp": p * p, "py": p * y, "loss": log_loss(p, y)}
    cell = actions["match"].to_numpy() * bins + np.digitize(p, _BIN_EDGES)
    sums = {name: np.bincount(cell, term, matches * bins) for name, term in terms.items()}
    return {name: total.reshape(matches, bins).astype(float) for name, total in sums.items()}


def means(sums: Sums, weights: FloatArray) -> dict[str, FloatArray]:
    """Return each term's mean over the actions in each resample."""
    actions = weights @ sums["n"].sum(axis=1)
    return {name: weights @ total.sum(axis=1) / actions for name, total in sums.items()}


def curve(sums: Sums, weights: FloatArray) -> pd.DataFrame:
    """Return the rate of shots, the mean `forecast` and the `actions` in each bin that has any."""
    used = np.flatnonzero(sums["n"].sum(axis=0))
    counts, forecasts, shots = (weights @ sums[name][:, used] for name in ("n", "p", "y"))
    rates = shots / np.where(counts > 0, counts, np.nan)
    table = percentile_intervals(rates)
    return table.assign(forecast=forecasts[0] / counts[0], actions=counts[0].astype(int))
