"""Turn canonical soccer events into the marks and zones of the process."""

import numpy as np
import pandas as pd

from matchpaper.laws import HALF_LENGTH
from matchpaper.models.point_process.marks import TYPES
from matchpaper.stats.arrays import BoolArray
from matchpaper.stats.grouping import clock_tick
from matchpaper.tables.sides import sides
from matchpaper.tables.soccer_types import OFF_THE_BALL, PASSES, SHOTS

# A ball is out this long after its last touch, plus its flight to the line.
OUT_SECONDS, OUT_METRES_A_SECOND = 1.0, 15.0
# A video's frame. Finer digits are noise, for events are logged from video.
FINEST_RESOLUTION = 0.04

_PERIOD = ["match", "period"]
_OUTS = {"throw_in": "Out_Throw", "goal_kick": "Out_GK", "corner": "Out_Corner"}
_KINDS = {
    **dict.fromkeys(PASSES, "Pass_S"),
    **dict.fromkeys(SHOTS, "Shot"),
    "interception": "Win",
    "tackle": "Win",
    "take_on": "Dribble",
    "keeper_claim": "Keeper",
    "save": "Save",
    "clearance": "Clear",
    "miscontrol": "Lose",
    "goal": "Goal",
    "foul": "Foul",
}
_FAILED = {
    **dict.fromkeys(PASSES, "Pass_U"),
    **dict.fromkeys(("tackle", "take_on", "touch", "keeper_claim"), "Lose"),
}


def time_resolution(events: pd.DataFrame) -> float:
    """Return the coarsest step, in seconds, in which the clock of any match ticks."""
    ticks = events[_kinds(events).notna()].groupby("match")["seconds"].agg(clock_tick)
    return float(max([FINEST_RESOLUTION, *ticks]))


def marked(events: pd.DataFrame, resolution: float) -> pd.DataFrame:
    """Return the events that have a `mark`, in order, with the state of the match before each.

    `recorded` is the time of the row that the mark was read from. It is later than `seconds` only
    for a ball out of play that is inferred from its restart.
    """
    rows = events[[*_PERIOD, "seconds", "type", "outcome", "x", "y"]].assign(
        side=sides(events),
        kind=_kinds(events),
        recorded=events["seconds"],
    )
    rows = pd.concat([rows, _balls_out(rows, resolution)]).sort_index(ignore_index=True)
    rows = rows.join(_state_before(rows)).query("kind.notna() and side != 0")
    away = (rows["side"] < 0) ^ (rows["kind"] == "Foul")
    return rows.assign(
        seconds=rows.groupby(_PERIOD)["seconds"].cummax(),
        mark=pd.Index(TYPES).get_indexer(rows["kind"]) + len(TYPES) * away,
        zone=np.digitize(rows["x"], [-HALF_LENGTH / 3, HALF_LENGTH / 3]),
    )


def constructed_gaps(marks: pd.DataFrame) -> BoolArray:
    """Return whether the gap before each event comes from how we read it, and not from a clock.

    These are the gaps either side of an inferred ball out, and the zero gap after a `Win`, which is
    left where one logged action is read as winning the ball and playing it.
    """
    inferred = marks["recorded"] > marks["seconds"]
    after_win = (marks["mark"] % len(TYPES)).shift() == TYPES.index("Win")
    at_once = marks["seconds"].diff() == 0
    return np.asarray(inferred | inferred.shift(fill_value=False) | (after_win & at_once))


def _kinds(events: pd.DataFrame) -> pd.Series:
    """Name each event's type of mark. A goal is marked once, where its shot was taken."""
    kind, outcome = events["type"], events["outcome"]
    scored = kind.isin(SHOTS) & (outcome == "goal")
    last_shot_scored = scored.where(kind.isin([*PASSES, *SHOTS, "goal"])).ffill().shift() == 1
    kinds = kind.map(_KINDS).astype("str")
    return kinds.case_when(
        [
            ((outcome == "fail") & kind.isin(_FAILED), kind.map(_FAILED)),
            ((outcome == "offside") & kind.isin(PASSES), "Pass_O"),
            (kind == "ball_out", outcome.map(_OUTS)),
            (scored, "Goal"),
        ]
    ).mask((kind == "goal") & last_shot_scored)


def _balls_out(rows: pd.DataFrame, resolution: float) -> pd.DataFrame:
    """Infer from each restart when the ball went out, and index that just after its last touch."""
    play = rows[~rows["type"].isin(OFF_THE_BALL)]
    last = play.assign(position=play.index).groupby(_PERIOD).shift()
    dead = last["type"].isin(["goal", "ball_out"]) | last["kind"].isin(["Foul", "Pass_O"])
    found = play["type"].isin(_OUTS) & last["seconds"].notna() & ~dead
    restart, last = play[found], last[found]
    across = (restart["y"] - last["y"]).where(restart["type"] == "throw_in", 0)
    metres = pd.Series(np.hypot(restart["x"] - last["x"], across)).fillna(0)
    wait = (restart["seconds"] - last["seconds"]).clip(lower=0)
    flight = (OUT_SECONDS + metres / OUT_METRES_A_SECOND).clip(upper=wait / 2)
    return restart.assign(
        type="ball_out",
        kind=restart["type"].map(_OUTS),
        seconds=last["seconds"] + (flight / resolution).round() * resolution,
    ).set_axis(last["position"].to_numpy() + 0.5)


def _state_before(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the home side's goals, substitutions and red cards, less the away side's."""
    starter = (rows["period"] == 1) & (rows["seconds"] == 0)
    happens = {
        "lead": rows["kind"] == "Goal",
        "subs": (rows["type"] == "player_on") & ~starter,
        "reds": rows["type"] == "red_card",
    }
    changes = pd.DataFrame(happens).mul(rows["side"], axis=0)
    return changes.groupby(rows["match"]).cumsum() - changes
