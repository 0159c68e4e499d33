"""Compare every grid and order on held-out matches."""

from typing import Any

import numpy as np
import pandas as pd

from matchpaper.models.possession.chain import START, Chain, lay_out
from matchpaper.models.possession.validation import state_rates
from matchpaper.models.possession.zones import Grid
from matchpaper.papers.contribution.held_out import Sums, curve, forecast, means, sums_of
from matchpaper.papers.contribution.paper import FULL, MERGED, Settings
from matchpaper.papers.interface import Tables
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import bootstrap_weights, named_intervals

FOLDS = 5
FEWEST_MATCHES = 10
UNTUNED_SHRINKAGE = 100

Key = tuple[str, int]  # a grid's name and an order
STUDY_FIRST, STUDY_SECOND = (FULL, 1), (MERGED, 2)

_SCORES = ["grid", "order", "quantity", "value", "low", "high"]


def compare_chains(actions: pd.DataFrame, settings: Settings, rng: np.random.Generator) -> Tables:
    """Tune and score each chain.

    `chains` has each one's size and shrinkage, and marks as `leading` the one with the lowest
    held-out log loss. `chain_scores` has that loss in nats, its paired differences and two measures
    of calibration, and `calibration` the rate of shots in bins of the forecast. `checks` has
    differences in loss from a plain table of each state's rate of shots and without
    carries. With too few matches those three are empty, and the study's first chain leads.
    """
    folds = rng.permutation(actions["match"].max() + 1) % FOLDS
    grids = sorted({FULL, MERGED, *settings.grids}, key=lambda name: (Grid.named(name).zones, name))
    rows, sums = {}, {}
    for key in ((grid, order) for grid in grids for order in (1, 2)):
        chain = lay_out(actions, Grid.named(key[0]), key[1])
        shrinkage: float = UNTUNED_SHRINKAGE if chain.order == 2 else 0
        if len(folds) >= FEWEST_MATCHES:
            sums[key], shrinkage = forecast(chain, actions, folds)
        rows[key] = _size(key[0], chain) | {"shrinkage": shrinkage}
    leading = min(sums, key=lambda key: sums[key]["loss"].sum(), default=STUDY_FIRST)
    chains = pd.DataFrame([row | {"leading": key == leading} for key, row in rows.items()])
    if not sums:
        names = "chain_scores", "calibration", "checks"
        return {"chains": chains} | dict.fromkeys(names, pd.DataFrame(columns=_SCORES))
    weights = match_weights(actions, rng, settings.resamples)
    return {
        "chains": chains,
        "chain_scores": _scores(sums, leading, weights),
        "calibration": pd.concat(
            curve(sums[key], weights).assign(grid=key[0], order=key[1]) for key in sums
        ),
        "checks": _checks(actions, sums, leading, folds, weights),
    }


def match_weights(actions: pd.DataFrame, rng: np.random.Generator, resamples: int) -> FloatArray:
    """Return how often each match counts as [fits, matches]: the whole sample, then resamples."""
    matches = int(actions["match"].max()) + 1
    return bootstrap_weights(matches, rng, resamples)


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


def _scores(sums: dict[Key, Sums], leading: Key, weights: FloatArray) -> pd.DataFrame:
    """Compare losses, and regress outcomes on forecasts by least squares."""
    found, tables = {key: means(sums[key], weights) for key in sums}, []
    for (grid, order), mean in found.items():
        loss, p, y = mean["loss"], mean["p"], mean["y"]
        with np.errstate(invalid="ignore"):
            slope = (mean["py"] - p * y) / (mean["pp"] - p * p)
        fits = {
            "log_loss": loss,
            "less_first_order": loss - found[grid, 1]["loss"],
            "less_study_first": loss - found[STUDY_FIRST]["loss"],
            "less_leading": loss - found[leading]["loss"],
            "shortfall": y - p,
            "slope": slope,
        }
        tables.append(named_intervals(fits).assign(grid=grid, order=order))
    return pd.concat(tables)[_SCORES]


def _checks(
    actions: pd.DataFrame, sums: dict[Key, Sums], leading: Key, folds: IntArray, weights: FloatArray
) -> pd.DataFrame:
    """Ask whether second order's gain needs the ball's origin, or inferred carries."""
    grid, fold = Grid.named(FULL), folds[actions["match"]]

    def loss(scored: Sums) -> FloatArray:
        return means(scored, weights)["loss"]

    def plain_table(name: str) -> FloatArray:
        states = Grid.named(name).state_of(actions)
        rates = state_rates(states, actions["ends_in_shot"].to_numpy(), fold)
        return loss(sums_of(rates, actions, len(folds)))

    possession = actions["first"].cumsum()[~actions["carry"]]
    logged = actions[~actions["carry"]].assign(first=~possession.duplicated())
    first, second = (loss(forecast(lay_out(logged, grid, n), logged, folds)[0]) for n in (1, 2))
    table = plain_table(FULL)
    return named_intervals(
        {
            "rates_less_first_order": table - loss(sums[FULL, 1]),
            "second_order_less_rates": loss(sums[FULL, 2]) - table,
            "leading_less_rates": loss(sums[leading]) - plain_table(leading[0]),
            "without_carries": second - first,
        }
    )
