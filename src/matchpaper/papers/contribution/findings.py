"""Every number and verdict in the contribution paper's text."""

import pandas as pd
from scipy.special import bdtrc

from matchpaper.models.possession.actions import SET_PIECES
from matchpaper.papers.claims import published, replication
from matchpaper.papers.contribution.comparison import FEWEST_MATCHES, FOLDS
from matchpaper.papers.contribution.pitch import FEWEST_TO_MAP, GRID
from matchpaper.papers.contribution.players import FEWEST_PLAYERS
from matchpaper.papers.contribution.reliability import ROLES, SPLITS
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.verdicts import direction, judged, nest
from matchpaper.papers.window import calendar_years

_LISTED, _MOVERS = 12, 4
_NEGLIGIBLE_SLOPE = 0.05
_TAIL = 0.025  # of a 95% interval


def findings(tables: Tables) -> Findings:
    """Gather the findings. A part that the data are too few for is empty."""
    chains = _chains(tables["chains"], tables["chain_scores"])
    ranked = tables["player_parts"].query("ranked")
    origins = tables["origins"].query(f"actions >= {FEWEST_TO_MAP}")
    return {
        "data": _data(tables),
        "design": {
            "folds": FOLDS,
            "fewest_matches": FEWEST_MATCHES,
            "fewest_to_map": FEWEST_TO_MAP,
            "splits": SPLITS,
            "roles": ROLES,
            "negligible_slope": _NEGLIGIBLE_SLOPE,
        },
        "chains": chains,
        "leading": next(chain for chain in chains if chain["leading"]),
        "compared": not tables["chain_scores"].empty,
        "checks": nest(judged(_thousandths(tables["checks"])), ["quantity"]),
        "states": _states(tables["states"]),
        "origins": nest(judged(origins), ["origin"]),
        "players": _players(ranked),
        "movers": _movers(tables["player_changes"].query("change == 'study'")),
        "agreement": _agreement(tables["agreement"]),
        "reliability": nest(tables["reliability"].dropna(), ["among", "measure"]),
        "replication": replication(tables["replication"], published("contribution")["claims"]),
    }


def _thousandths(estimates: pd.DataFrame) -> pd.DataFrame:
    return estimates.assign(**1000 * estimates[["value", "low", "high"]])


def _data(tables: Tables) -> Findings:
    actions, people, matches = tables["actions"], tables["people"], tables["matches"]
    return {
        "matches": len(matches),
        "first_day": matches["date"].min(),
        "last_day": matches["date"].max(),
        "years": calendar_years(matches),
        "teams": sorted(people["team"].unique()),
        "actions": len(actions),
        "possessions": actions["first"].sum(),
        "shots": actions["shot"].sum(),
        "goals": actions["goal"].sum(),
        "carries": actions["carry"].sum(),
        "uncredited": (actions["appearance"] < 0).sum(),
        "players": len(people),
        "threshold": tables["threshold"]["minutes"].iloc[0],
    }


def _chains(chains: pd.DataFrame, scores: pd.DataFrame) -> list[Findings]:
    """Return each chain with its scores, and with its differences in thousandths of a nat."""
    rows: list[Findings] = [dict(row) for _, row in chains.iterrows()]
    if scores.empty:
        return rows
    is_difference = scores["quantity"].str.startswith("less_")
    scores = pd.concat([scores[~is_difference], _thousandths(scores[is_difference])])
    nested = nest(judged(scores), ["grid", "order", "quantity"])
    for row in rows:
        row.update(nested[row["grid"]][row["order"]])
        row["slope"]["verdict"] = direction(row["slope"], 1, _NEGLIGIBLE_SLOPE)
    return rows


def _states(states: pd.DataFrame) -> Findings:
    """Return the best and worst zones and the set pieces, of those with enough actions."""
    common = states[states["actions"] >= FEWEST_TO_MAP]
    zones = common[common.index < GRID.zones].sort_values("value").to_dict("records")
    return {
        "best": zones[-1] if len(zones) > 1 else None,
        "worst": zones[0] if len(zones) > 1 else None,
        "set_pieces": common[common["state"].isin(SET_PIECES[:-1])],
    }


def _players(ranked: pd.DataFrame) -> Findings:
    ranks = ranked[["per_90", "shots", "threat"]].rank().corr()["per_90"]
    above, judged = (ranked["low"] > 0).sum(), ranked["low"].count()
    return {
        "all": ranked,
        "top": ranked.head(_LISTED),
        "above": above,
        "below": (ranked["high"] < 0).sum(),
        "by_chance": _TAIL * judged,
        "more_than_chance": bdtrc(above - 1, judged, _TAIL) < _TAIL,
        "best_by": {
            measure: ranked.loc[ranked[measure].idxmax()]
            for measure in ("total", "passing", "carrying", "shooting", "threat")
            if len(ranked)
        },
        "follows": ranks.dropna() if len(ranked) >= FEWEST_PLAYERS else {},
    }


def _movers(changes: pd.DataFrame) -> Findings:
    changes = changes.sort_values("value", ascending=False, kind="stable")
    ranks = changes[["before", "after"]].rank()
    return {
        "slope": changes["after"].cov(changes["before"]) / changes["before"].var()
        if len(changes) >= FEWEST_PLAYERS
        else None,
        "places": (ranks["after"] - ranks["before"]).abs().median(),
        "gain": changes[changes["value"] > 0].head(_MOVERS),
        "lose": changes[changes["value"] < 0].tail(_MOVERS),
    }


def _agreement(agreement: pd.DataFrame) -> Findings:
    found = nest(agreement, ["change", "quantity"])
    for change in found.values():
        change["share_gaining"]["verdict"] = direction(change["share_gaining"], 0.5)
    return found
