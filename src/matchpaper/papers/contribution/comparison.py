"""Compare every grid and order on held-out matches."""

from typing import Any

import numpy as np
import pandas as pd

from matchpaper.models.possession.chain import START, Chain, lay_out
from matchpaper.models.possession.validation import cross_validate
from matchpaper.models.possession.zones import Grid
from matchpaper.papers.contribution.paper import FULL, MERGED, Settings
from matchpaper.papers.interface import Tables
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import percentile_intervals, resample_counts
from matchpaper.stats.scores import log_loss

FOLDS = 5
FEWEST_MATCHES = 10
UNTUNED_SHRINKAGE = 100

Key = tuple[str, int]  # a grid's name and an order
STUDY_FIRST, STUDY_SECOND = (FULL, 1), (MERGED, 2)
# Sums over the actions in each match and bin of the forecast, as [matches, bins], of 1 (`n`), the
# forecast `p`, the outcome `y`, their products `pp` and `py`, and the log `loss`.
Sums = dict[str, FloatArray]

_BIN_EDGES = (0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8)
_SCORES = ["grid", "order", "quantity", "value", "low", "high"]


def compare_chains(actions: pd.DataFrame, settings: Settings, rng: np.random.Generator) -> Tables:
    """Tune and score each chain.

    `chains` has each one's size and shrinkage, and marks as `leading` the one with the lowest
    held-out log loss. `chain_scores` has that loss in nats, its paired differences and two measures
    of calibration, and `calibration` the rate of shots in bins of the forecast. `without_carries`
    has second order's loss less first order's on 30 zones, once carries are left out. With too few
    matches those three are empty, and the study's first chain leads.
    """
    folds = rng.permutation(actions["match"].max() + 1) % FOLDS
    grids = sorted({FULL, MERGED, *settings.grids}, key=lambda name: (Grid.named(name).zones, name))
    rows, sums = {}, {}
    for key in ((grid, order) for grid in grids for order in (1, 2)):
        chain = lay_out(actions, Grid.named(key[0]), key[1])
        shrinkage: float = UNTUNED_SHRINKAGE if chain.order == 2 else 0
        if len(folds) >= FEWEST_MATCHES:
            sums[key], shrinkage = _held_out(chain, actions, folds)
        rows[key] = _size(key[0], chain) | {"shrinkage": shrinkage}
    leading = min(sums, key=lambda key: sums[key]["loss"].sum(), default=STUDY_FIRST)
    chains = pd.DataFrame([row | {"leading": key == leading} for key, row in rows.items()])
    if not sums:
        names = "chain_scores", "calibration", "without_carries"
        return {"chains": chains} | dict.fromkeys(names, pd.DataFrame(columns=_SCORES))
    weights = match_weights(actions, rng, settings.resamples)
    return {
        "chains": chains,
        "chain_scores": _scores(sums, leading, weights),
        "calibration": pd.concat(_curve(key, sums[key], weights) for key in sums),
        "without_carries": _without_carries(actions, folds, weights),
    }


def match_weights(actions: pd.DataFrame, rng: np.random.Generator, resamples: int) -> FloatArray:
    """Return how often each match counts as [fits, matches]: the whole sample, then resamples."""
    matches = int(actions["match"].max()) + 1
    return np.vstack([np.ones(matches), resample_counts(matches, rng, resamples)])


def shrinkages(chains: pd.DataFrame) -> dict[Key, float]:
    """Return the shrinkage of each chain."""
    return {(row["grid"], row["order"]): row["shrinkage"] for row in chains.to_dict("records")}


def leading_chain(chains: pd.DataFrame) -> Key:
    """Return the chain that the paper ranks players by."""
    row = chains[chains["leading"]].iloc[0]
    return row["grid"], row["order"]


def _size(name: str, chain: Chain) -> dict[str, Any]:
    grid = Grid.named(name)
    return {
        "grid": name,
        "order": chain.order,
        "zones": grid.zones,
        "possible_pairs": grid.states**2 if chain.order == 2 else 0,
        "pairs": (chain.previous != START).sum(),
        "parameters": len(chain.moves.targets) - np.count_nonzero(np.diff(chain.moves.move_starts)),
    }


def _held_out(chain: Chain, actions: pd.DataFrame, folds: IntArray) -> tuple[Sums, float]:
    """Return the sums of a chain's held-out forecasts, and its shrinkage."""
    match, outcome = actions["match"].to_numpy(np.int64), actions["ends_in_shot"].to_numpy()
    p, shrinkage = cross_validate(chain, match, outcome, folds)
    y, bins = outcome.astype(float), len(_BIN_EDGES) + 1
    terms = {"n": np.ones(len(p)), "p": p, "y": y, "pp": p * p, "py": p * y, "loss": log_loss(p, y)}
    cell = match * bins + np.digitize(p, _BIN_EDGES)
    sums = {name: np.bincount(cell, term, len(folds) * bins) for name, term in terms.items()}
    return {name: total.reshape(-1, bins).astype(float) for name, total in sums.items()}, shrinkage


def _means(sums: Sums, weights: FloatArray) -> dict[str, FloatArray]:
    """Return each term's mean over the actions in each resample."""
    actions = weights @ sums["n"].sum(axis=1)
    return {name: weights @ total.sum(axis=1) / actions for name, total in sums.items()}


def _scores(sums: dict[Key, Sums], leading: Key, weights: FloatArray) -> pd.DataFrame:
    """Compare losses, and regress outcomes on forecasts by least squares."""
    means, tables = {key: _means(sums[key], weights) for key in sums}, []
    for (grid, order), mean in means.items():
        loss, p, y = mean["loss"], mean["p"], mean["y"]
        with np.errstate(invalid="ignore"):
            slope = (mean["py"] - p * y) / (mean["pp"] - p * p)
        fits = {
            "log_loss": loss,
            "less_first_order": loss - means[grid, 1]["loss"],
            "less_study_first": loss - means[STUDY_FIRST]["loss"],
            "less_leading": loss - means[leading]["loss"],
            "shortfall": y - p,
            "slope": slope,
        }
        tables.append(_intervals((grid, order), fits))
    return pd.concat(tables)


def _without_carries(actions: pd.DataFrame, folds: IntArray, weights: FloatArray) -> pd.DataFrame:
    """Repeat the test of order on logged actions alone.

    An inferred carry cannot fail and is never followed by another, which second order can learn.
    """
    possession = actions["first"].cumsum()[~actions["carry"]]
    logged = actions[~actions["carry"]].assign(first=~possession.duplicated())
    first, second = (
        _means(_held_out(lay_out(logged, Grid.named(FULL), order), logged, folds)[0], weights)
        for order in (1, 2)
    )
    return _intervals((FULL, 2), {"less_first_order": second["loss"] - first["loss"]})


def _intervals(key: Key, fits: dict[str, FloatArray]) -> pd.DataFrame:
    values = np.column_stack(list(fits.values()))
    table = percentile_intervals(list(fits), values[0], values[1:])
    return table.assign(grid=key[0], order=key[1])[_SCORES]


def _curve(key: Key, sums: Sums, weights: FloatArray) -> pd.DataFrame:
    """Return the rate of shots, the mean `forecast` and the `actions` in each bin that has any."""
    used = np.flatnonzero(sums["n"].sum(axis=0))
    counts, forecasts, shots = (weights @ sums[name][:, used] for name in ("n", "p", "y"))
    rates = shots / np.where(counts > 0, counts, np.nan)
    table = percentile_intervals(list(used), rates[0], rates[1:]).drop(columns="quantity")
    return table.assign(
        forecast=forecasts[0] / counts[0], actions=counts[0].astype(int), grid=key[0], order=key[1]
    )
