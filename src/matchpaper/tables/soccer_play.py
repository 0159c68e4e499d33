"""Complete soccer events alike for every source: restarts, goals, sendings-off and carries."""

import numpy as np
import pandas as pd

from matchpaper.laws import HALF_LENGTH
from matchpaper.tables.events import POSITIONS
from matchpaper.tables.sides import sides
from matchpaper.tables.soccer_types import CHANGES, OFF_THE_BALL, PASSES, SHOTS

# Less is the error in placing two events. More, or a longer wait, means that events are missing.
CARRY_METRES = (3.0, 60.0)
CARRY_SECONDS = 15.0
KICK_OFF_METRES = 5.0
MATCHES_A_BATCH = 50

_PERIOD = ["match", "period"]
_GAINS = ("take_on", "tackle", "duel", "interception", "recovery", "touch", "keeper_claim")
_AFTER_A_CARRY = ("pass", "shot", "take_on", "miscontrol", "clearance", "touch")
# Metres from its own goal line at which an event is put, and beyond which it cannot be.
_NEAR_GOAL = {"goal_kick": (5.5, 16.5), "save": (1.0, 30.0)}


def batches(rows: pd.DataFrame) -> pd.Series:
    """Number runs of matches in order of date. Working on one at a time bounds the memory."""
    return rows.groupby(["date", "match"], dropna=False).ngroup() // MATCHES_A_BATCH


def complete(events: pd.DataFrame) -> pd.DataFrame:
    """Return the events, by date, with the rows and positions that sources leave out.

    Each added row is indexed between the positions of its neighbours, which puts it in order.
    """
    events = _placed(events.reset_index(drop=True))
    events = events.assign(type=events["type"].mask(_kick_offs(events), "kick_off"))
    added = [_goals(events), _sendings_off(events), _carries(events)]
    table = pd.concat([events, *(rows.astype(events.dtypes) for rows in added)])
    matches = table.groupby(["date", "match"], dropna=False).ngroup()
    order = np.lexsort([table.index, matches])
    order = order[~_idle_changes(table[["match", "team", "player_id", "type"]])[order]]
    return table.take(order).reset_index(drop=True)


def _placed(events: pd.DataFrame) -> pd.DataFrame:
    """Put goals on the goal line, and move placeholders to where such events happen."""
    side, x, y = sides(events), events["x"], events["y"]
    located = x.notna().groupby(events["match"]).transform("any")
    for kind, (usual, furthest) in _NEAR_GOAL.items():
        astray = located & (events["type"] == kind) & ~(side * x + HALF_LENGTH <= furthest)
        x, y = x.mask(astray, side * (usual - HALF_LENGTH)), y.mask(astray, 0.0)
    goal = located & (events["type"] == "goal")
    x, y = x.mask(goal, side * HALF_LENGTH), y.mask(goal, 0.0)
    # Some providers place an own goal as the side that gains by it would see it.
    own_goal = (events["outcome"].shift(-1) == "own_goal") & (side == -side.shift(-1))
    turned = own_goal & (side * x > HALF_LENGTH / 2)
    return events.assign(x=x.mask(turned, -x), y=y.mask(turned, 0 - y))


def _kick_offs(events: pd.DataFrame) -> pd.Series:
    """Find the passes from the centre that open a period or follow a goal."""
    play = events.loc[~events["type"].isin(OFF_THE_BALL), [*_PERIOD, "type", "outcome", "x", "y"]]
    before = play.shift()
    restarts = ~_same_period(play, before) | before[["type", "outcome"]].eq("goal").any(axis=1)
    central = np.hypot(play["x"], play["y"]) <= KICK_OFF_METRES
    return (restarts & central & (play["type"] == "pass")).reindex(events.index, fill_value=False)


def _goals(events: pd.DataFrame) -> pd.DataFrame:
    """Return a goal for each scoring shot in matches that log no goals but own goals."""
    logged = events.loc[(events["type"] == "goal") & (events["outcome"] != "own_goal"), "match"]
    shots = events[events["type"].isin(SHOTS) & (events["outcome"] == "goal")]
    shots = shots[~shots["match"].isin(logged)]
    line = (sides(shots) * HALF_LENGTH).where(shots["x"].notna())
    goals = shots.assign(type="goal", outcome=None, x=line, y=line.abs() * 0)
    return goals.assign(end_x=np.nan, end_y=np.nan).set_axis(shots.index + 0.25)


def _sendings_off(events: pd.DataFrame) -> pd.DataFrame:
    cards = events[events["type"] == "red_card"]
    rows = cards.assign(type="player_off", outcome=None, **dict.fromkeys(POSITIONS, np.nan))
    return rows[rows["player_id"].notna()].rename(index=lambda position: position + 0.25)


def _idle_changes(table: pd.DataFrame) -> np.ndarray:
    """Mark each `player_off` of a player who is not on: sent off twice over, or from the bench."""
    changes = table[table["type"].isin(CHANGES) & table["player_id"].notna()].sort_index()
    before = changes.groupby(["match", "team", "player_id"])["type"].shift()
    idle = changes.index[(changes["type"] == "player_off") & (before != "player_on")]
    return np.asarray(table.index.isin(idle))


def _carries(events: pd.DataFrame) -> pd.DataFrame:
    """Return a carry wherever a side's next action starts away from where its last one ended."""
    beaten = events["type"].isin(["tackle", "duel"]) & (events["outcome"] == "fail")
    logged = events["match"].isin(events.loc[events["type"] == "carry", "match"].unique())
    columns = [*_PERIOD, "seconds", "team", "player_id", "type", "outcome", *POSITIONS]
    play = events.loc[~(events["type"].isin(OFF_THE_BALL) | beaten | logged), columns]
    last = play.shift()
    passed = last["type"].isin(PASSES)
    x, y = (last[f"end_{axis}"].where(passed, last[axis]) for axis in "xy")
    same_player = (last["player_id"] == play["player_id"]) | last["player_id"].isna()
    found = (
        _same_period(play, last)
        & (play["team"] == last["team"])
        & (passed | (last["type"].isin(_GAINS) & same_player))
        & ~last["outcome"].isin(["fail", "offside"])
        & play["type"].isin(_AFTER_A_CARRY)
        & ((play["type"] != "touch") | (play["outcome"] != "fail"))
        & np.hypot(play["x"] - x, play["y"] - y).between(*CARRY_METRES)
        & (play["seconds"] - last["seconds"] <= CARRY_SECONDS)
    )
    ends = events.loc[play.index[found]]
    midway = ((play["seconds"] + last["seconds"]) / 2).round(3)[found]
    seconds = np.maximum(midway, events["seconds"].shift()[ends.index])
    carries = ends.assign(type="carry", outcome="success", seconds=seconds, x=x[found], y=y[found])
    return carries.assign(end_x=ends["x"], end_y=ends["y"]).set_axis(ends.index - 0.25)


def _same_period(rows: pd.DataFrame, others: pd.DataFrame) -> pd.Series:
    return (rows["match"] == others["match"]) & (rows["period"] == others["period"])
