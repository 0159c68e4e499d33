"""What each part of the pitch is worth, and how that depends on where the ball came from."""

import numpy as np
import pandas as pd

from matchpaper.models.possession.actions import SET_PIECES
from matchpaper.models.possession.chain import START, lay_out
from matchpaper.models.possession.zones import Grid
from matchpaper.papers.contribution.comparison import match_weights, shrinkages
from matchpaper.papers.contribution.paper import FULL, Settings
from matchpaper.papers.interface import Tables
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import percentile_intervals

ORIGINS = ("possession start", "set piece", "behind", "same zone", "beside", "ahead")
GRID = Grid.named(FULL)
FEWEST_TO_MAP = 30  # actions


def map_pitch(
    actions: pd.DataFrame, chains: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Value the 30 zones and the set pieces, with intervals from refits.

    `states` has each one's first-order shot chance and `threat`, and the `observed` share of its
    actions that led to a shot. `origins` has the second-order chance less its zone's average by the
    ball's origin, and `origin_zones` the same in each zone.
    """
    first, second = (lay_out(actions, GRID, order) for order in (1, 2))
    weights = match_weights(actions, rng, settings.refits)
    plain = first.shot_chance(weights)[:, : GRID.states]
    uses, state = np.bincount(second.before), second.state
    chances = second.shot_chance(weights, shrinkages(chains)[FULL, 2])[:, : len(state)]
    means = np.array([np.bincount(state, uses * row)[state] for row in chances])
    gaps = chances - means / np.bincount(state, uses)[state]

    names = [*(f"zone {zone + 1}" for zone in range(GRID.zones)), *SET_PIECES]
    states = percentile_intervals(plain, names).assign(
        threat=first.threat(weights[:1])[0, : GRID.states],
        observed=actions["ends_in_shot"].groupby(first.before).mean(),
        actions=np.bincount(first.before, minlength=GRID.states),
    )
    states.loc[states["actions"] == 0, ["value", "low", "high", "threat"]] = np.nan
    pairs = pd.DataFrame(
        {"origin": _origins(second.previous, state), "zone": state + 1, "actions": uses}
    ).query(f"zone <= {GRID.zones}")
    return {
        "states": states.rename(columns={"quantity": "state"}),
        "origins": _mean_gaps(pairs, gaps, ["origin"]),
        "origin_zones": _mean_gaps(pairs, gaps, ["origin", "zone"]),
    }


def _origins(previous: IntArray, current: IntArray) -> list[str]:
    advance = current // GRID.across - previous // GRID.across
    cases = (
        previous == START,
        previous >= GRID.zones,
        advance > 0,
        previous == current,
        advance == 0,
    )
    return list(np.select(cases, ORIGINS[:-1], ORIGINS[-1]))


def _mean_gaps(pairs: pd.DataFrame, gaps: FloatArray, keys: list[str]) -> pd.DataFrame:
    """Average the gaps, given as [fits, pairs], over the actions of each group of pairs."""
    counts = pairs.groupby(keys)["actions"].sum()
    weighted = pd.DataFrame(gaps.T[pairs.index], pairs.index).mul(pairs["actions"], axis=0)
    means = weighted.groupby([pairs[key] for key in keys]).sum().div(counts, axis=0).to_numpy().T
    return counts.reset_index().join(percentile_intervals(means))
