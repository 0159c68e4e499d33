"""Whether play changes at some unknown time that the matches have in common."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import (
    clusters,
    codes,
    previous_states,
    state_rows,
    usual_periods,
)
from matchpaper.papers.semi_markov.dependence import mean_gain
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.stats.change_points import Change, categorical_change, level_change
from matchpaper.stats.markov import held_out_losses
from matchpaper.stats.ranks import rank_scores
from matchpaper.stats.significance import Result, enough_draws, holm
from matchpaper.stats.tabulate import tabulate

BINS = 40
EDGE_SECONDS = 60
_SEARCHES = 4  # two clocks and two targets
_CHANGE = ["clock", "target", *Result._fields, "location", "abrupt_evidence"]
_PHASE = ["phase", "state", "transitions", "share", "median_time", "effect", "low", "high"]


def find_change_points(
    transitions: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Search for a change that matches share, and analyse the phases of the strongest apart.

    `change_points` has a row for each `clock` (match or period) and `target` (transitions or time).
    `location` is a share of that clock, `shape` is abrupt, gradual or none, and `smallest_p` is the
    least that the search could give. `phases` describes each `state` before and after the
    `strongest` change, significant or not; its `effect`, `low` and `high` give the gain of second
    order over first.
    """
    play = _settled_play(transitions)
    draws = enough_draws(settings.resamples, _SEARCHES, settings.alpha)
    smallest_p = max(2.0 ** (1 - play["match"].nunique()), 1 / (1 + draws))
    table = _change_table(_search(play, rng, draws), smallest_p, settings.alpha)
    phases = [
        {"phase": "after" if late else "before"} | row
        for best in table[table["strongest"]].itertuples()
        for late, rows in play.groupby(play[f"{best.clock}_clock"] >= best.location)
        for row in _describe(rows, rng, settings.resamples)
    ]
    return {
        "change_points": table,
        "phases": pd.DataFrame(phases, columns=_PHASE),
    }


def _settled_play(transitions: pd.DataFrame) -> pd.DataFrame:
    """Add the two clocks and the previous state, and drop extra time and each period's edges.

    A period always opens with the same restart, and closes by cutting off a long transition more
    often than a short one. Neither is a change in the process.
    """
    seconds, period = transitions["seconds"], codes(transitions, "period")
    periods = usual_periods(transitions)
    length = transitions.groupby(["match", "period"])["seconds"].transform("max")
    return transitions[["match", "period", "state", "next_state", "time"]].assign(
        period_clock=seconds / length,
        match_clock=(period + seconds / length) / periods,
        previous=previous_states(transitions),
    )[seconds.between(EDGE_SECONDS, length - EDGE_SECONDS) & (period < periods)]


def _search(
    play: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> dict[tuple[str, str], Change]:
    """Search each clock for each target. A lone match cannot show what matches have in common."""
    if play["match"].nunique() < 2:
        return {}
    match, state, following = (codes(play, name) for name in ("match", "state", "next_state"))
    shape = (match.max() + 1, BINS, len(play["state"].cat.categories))
    scores = play.groupby("state")["time"].transform(lambda time: rank_scores(time.to_numpy()))
    changes = {}
    for clock in ("match", "period"):
        cells = [match, (play[f"{clock}_clock"].to_numpy() * BINS).astype(np.int64), state]
        counts = tabulate([*cells, following], shape=(*shape, shape[-1]))
        changes[clock, "transitions"] = categorical_change(counts, rng, resamples)
        sums, sizes = (tabulate(cells, part, shape) for part in (scores.fillna(0), scores.notna()))
        if sums.any():
            changes[clock, "time"] = level_change(sums, sizes, rng, resamples)
    return changes


def _change_table(
    changes: dict[tuple[str, str], Change], smallest_p: float, alpha: float
) -> pd.DataFrame:
    table = pd.DataFrame(
        [(*key, *c.test, c.location, c.abrupt_evidence) for key, c in changes.items()],
        columns=_CHANGE,
    )
    adjusted = holm(table["p_value"].to_numpy(float))
    shape = np.where(table["abrupt_evidence"] > 0, "abrupt", "gradual")
    ranked = table.sort_values(["p_value", "effect"], ascending=[True, False])
    return table.assign(
        p_holm=adjusted,
        smallest_p=smallest_p,
        shape=np.where(adjusted <= alpha, shape, "none"),
        strongest=table.index.isin(ranked.index[:1]),
    )


def _describe(
    phase: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> list[dict[str, object]]:
    """Summarise each state of a phase, and all of them together."""
    phase = phase[phase["previous"] >= 0]
    history, units = [codes(phase, "state"), codes(phase, "previous")], clusters(phase)
    losses = held_out_losses(history, codes(phase, "next_state"), units)
    return [
        {
            "state": state,
            "transitions": len(rows),
            "share": len(rows) / len(phase),
            "median_time": phase["time"].iloc[rows].dropna().median(),
            **mean_gain(losses[1, rows] - losses[2, rows], units[rows], rng, resamples),
        }
        for state, rows in state_rows(phase)
        if len(rows)
    ]
