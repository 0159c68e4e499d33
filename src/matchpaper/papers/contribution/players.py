"""Each player's contribution under every chain, its parts, and how the chains differ."""

import numpy as np
import pandas as pd

from matchpaper.models.possession.actions import PARTS
from matchpaper.models.possession.chain import lay_out
from matchpaper.models.possession.players import (
    by_person,
    contributions,
    nineties,
    rate_intervals,
    unnamed_share,
)
from matchpaper.models.possession.zones import Grid
from matchpaper.papers.contribution.comparison import (
    FEWEST_MATCHES,
    STUDY_FIRST,
    STUDY_SECOND,
    Key,
    leading_chain,
    match_weights,
    shrinkages,
)
from matchpaper.papers.contribution.paper import FULL, MERGED, Settings
from matchpaper.papers.interface import Tables
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import normal_intervals

FEWEST_PLAYERS = 8
CHANGES = {"study": STUDY_SECOND, "grid": (MERGED, 1), "order": (FULL, 2)}  # from STUDY_FIRST

_WHO = ["player_id", "player", "team", "minutes"]
_AGREEMENT = ["quantity", "value", "low", "high", "change"]


def value_players(
    actions: pd.DataFrame,
    appearances: pd.DataFrame,
    people: pd.DataFrame,
    chains: pd.DataFrame,
    settings: Settings,
    rng: np.random.Generator,
) -> Tables:
    """Value every player, refitting each chain to the same resamples of matches.

    `players` has each chain's `total` and `per_90`, in shots, and the interval of `per_90`.
    `player_parts` splits the leading chain's rate, and adds `threat` (in goals) and plain counts.
    `player_changes` has the ranked players' gain on the study's first chain from each of `CHANGES`,
    and `agreement` the share who gain and the rank correlation.
    """
    weights = match_weights(actions, rng, settings.refits)
    appearance, played = actions["appearance"].to_numpy(np.int64), nineties(appearances, weights)
    rates, tables = {}, {}
    for (grid, order), shrinkage in shrinkages(chains).items():
        chain = lay_out(actions, Grid.named(grid), order)
        values = chain.shot_chance(weights, shrinkage)
        totals = contributions(chain, values, appearance, appearances, weights)
        totals += unnamed_share(totals, played)
        rates[grid, order] = totals / played
        found = rate_intervals(rates[grid, order], people["matches"])
        table = people[_WHO].assign(grid=grid, order=order, total=totals[0]).join(found)
        tables[grid, order] = table.rename(columns={"value": "per_90"})

    (parts,) = measures(chains, actions, appearances, weights[:1])
    parts = people[["matches", "ranked"]].join(parts.drop(columns="per_90"))
    parts = tables[leading_chain(chains)].join(parts)
    return {
        "players": pd.concat(tables.values()),
        "player_parts": parts.sort_values("per_90", ascending=False, kind="stable"),
        "player_changes": _changes(rates, people),
        "agreement": _agreement(rates, people, weights.shape[1]),
    }


def measures(
    chains: pd.DataFrame, actions: pd.DataFrame, appearances: pd.DataFrame, weights: FloatArray
) -> list[pd.DataFrame]:
    """Return a table for each fit of the leading chain, with a row for each person.

    It has their contribution (`per_90`), its parts, threat and plain counts, all per 90 minutes.
    """
    grid, order = leading = leading_chain(chains)
    chain, shrinkage = lay_out(actions, Grid.named(grid), order), shrinkages(chains)[leading]
    appearance, part = actions["appearance"].to_numpy(np.int64), actions["part"].to_numpy()
    only = {name: np.where(part == code, appearance, -1) for code, name in enumerate(PARTS)}

    def added(values: FloatArray, credited: IntArray) -> FloatArray:
        return contributions(chain, values, credited, appearances, weights)

    def counted(credited: IntArray) -> FloatArray:
        counts = np.bincount(credited[credited >= 0], minlength=len(appearances))
        return by_person(counts.astype(float), appearances, weights)

    chances = chain.shot_chance(weights, shrinkage)
    parts = {name: added(chances, only[name]) for name in PARTS}
    threat = added(chain.threat(weights, shrinkage), appearance)
    played = nineties(appearances, weights)
    # The unnamed balance needs a part, and on real data it comes from lost balls.
    parts["losses"] += unnamed_share(np.sum(list(parts.values()), axis=0), played)
    totals = {
        "per_90": np.sum(list(parts.values()), axis=0),
        **parts,
        "threat": threat + unnamed_share(threat, played),
        "shots": counted(only["shooting"]),
        "goals": counted(appearance[actions["goal"]]),
        "passes": counted(only["passing"]),
    }
    rates = np.dstack(list(totals.values())) / played[..., None]
    return [pd.DataFrame(fit, columns=list(totals)) for fit in rates]


def _changes(rates: dict[Key, FloatArray], people: pd.DataFrame) -> pd.DataFrame:
    first = rates[STUDY_FIRST]
    return pd.concat(
        people[_WHO]
        .assign(change=name, before=first[0], after=rates[key][0])
        .join(rate_intervals(rates[key] - first, people["matches"]))[people["ranked"]]
        for name, key in CHANGES.items()
    )


def _agreement(rates: dict[Key, FloatArray], people: pd.DataFrame, matches: int) -> pd.DataFrame:
    ranked = people["ranked"].to_numpy()
    # Untuned, second order is shrunk so far that the two rankings could only agree.
    if ranked.sum() < FEWEST_PLAYERS or matches < FEWEST_MATCHES:
        return pd.DataFrame(columns=_AGREEMENT)
    first, tables = rates[STUDY_FIRST][:, ranked], []
    for name, key in CHANGES.items():
        other = rates[key][:, ranked]
        draws = {
            "share_gaining": (other > first).sum(axis=1) / np.isfinite(first).sum(axis=1),
            "rank_correlation": _rank_correlations(first, other),
        }
        found = normal_intervals(np.column_stack(list(draws.values())), np.array([0, -1]), 1)
        tables.append(found.assign(quantity=list(draws), change=name))
    return pd.concat(tables)[_AGREEMENT]


def _rank_correlations(one: FloatArray, other: FloatArray) -> pd.Series:
    """Return Spearman's correlation along each row. `corrwith` would loop over them in Python."""
    a, b = (pd.DataFrame(rates.T).rank() for rates in (one, other))
    a, b = a - a.mean(), b - b.mean()
    return (a * b).sum() / ((a**2).sum() * (b**2).sum()) ** 0.5
