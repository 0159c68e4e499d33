"""Reduce events to a sequence of states, and measure each step from one state to the next.

Events come in order of play, with `match`, `period`, `seconds`, `side`, `x` and `y`, and:

- `state`: a Categorical, missing for events that are passed over;
- `points`: what the event scores, signed for the home side;
- `pauses`: whether a break follows it that is no part of play;
- `whistled`: whether it is timed before the ball moves;
- `placed`: whether the ball was fetched and placed for it.
"""

import numpy as np
import pandas as pd

PERIOD = ["match", "period"]
COLUMNS = [
    *PERIOD,
    *["seconds", "sequence", "state", "next_state", "side", "next_side"],
    *["x", "y", "next_x", "next_y", "gap", "points", "dead", "time", "distance", "speed"],
]
_PLACE = ["state", "side", "x", "y"]


def steps(events: pd.DataFrame, top_speed: float) -> pd.DataFrame:
    """Return a row for each state that has a successor in its period, with its event's index.

    `points` are scored after the state, up to and including the next. A step is `dead` if play
    stops for a score during it. `time` (s) leaves out breaks, and steps to a goal that has only
    its shot's time. `distance` (m, in a straight line) leaves out dead steps and those in which the
    ball is placed, and `speed` (m/s) also those that take no time, start at a whistle or would be
    over `top_speed`.
    """
    states = events[events["state"].notna()]
    following = states.shift(-1)
    gap = following["seconds"] - states["seconds"]
    dead = during(events, events["points"] != 0)
    placed = during(events, events["placed"].shift(-1, fill_value=False))
    line = np.hypot(following["x"] - states["x"], following["y"] - states["y"])
    distance = line.mask(dead | placed)
    speed = distance / gap.where((gap > 0) & ~states["whistled"])
    same_stamp = (gap == 0) & states["pauses"].shift(-1, fill_value=False)
    scored = events["points"].cumsum().loc[states.index]
    rows = states[[*PERIOD, "seconds", *_PLACE]].assign(
        **following[_PLACE].add_prefix("next_"),
        gap=gap,
        points=scored.shift(-1) - scored,
        dead=dead,
        time=gap.mask(during(events, events["pauses"]) | same_stamp),
        distance=distance,
        speed=speed.mask(speed > top_speed),
    )
    continues = states[PERIOD].eq(following[PERIOD]).all(axis=1)
    return rows[continues].astype({"next_side": "int64", "points": "int64"})


def during(events: pd.DataFrame, marked: pd.Series) -> pd.Series:
    """Return, for each state, whether it or an event before the next state is marked."""
    is_state = events["state"].notna()
    return marked.groupby(is_state.cumsum()).transform("any")[is_state]


def transitions(steps: pd.DataFrame, sound: pd.Series) -> pd.DataFrame:
    """Return the sound steps, numbering each `sequence` that no fault or period's end breaks."""
    opens = steps[PERIOD].ne(steps[PERIOD].shift()).any(axis=1) | ~sound.shift(fill_value=True)
    rows = steps[sound].assign(sequence=opens[sound].cumsum() - 1)
    return rows[COLUMNS].reset_index(drop=True)


def close_up(events: pd.DataFrame, longest: float) -> pd.DataFrame:
    """Take waits of over `longest` seconds off the clock, and mark play before them `suspended`."""
    wait = events.groupby(PERIOD)["seconds"].diff()
    lost = events.assign(wait=wait.where(wait > longest, 0.0)).groupby(PERIOD)["wait"].cumsum()
    return events.assign(seconds=events["seconds"] - lost, suspended=wait.shift(-1) > longest)


def periods(events: pd.DataFrame) -> pd.DataFrame:
    """Return each period's length in `seconds`, and the `state`, `side`, `x` and `y` that open it.

    Its `closing_points` are those scored after its last state, and so in no transition.
    """
    is_state = events["state"].notna()
    position = events.assign(last=events.index.where(is_state)).groupby(PERIOD)["last"]
    closing = events["points"].where(events.index > position.transform("max"), 0)
    totals = (
        events.assign(closing=closing)
        .groupby(PERIOD)
        .agg(seconds=("seconds", "max"), closing_points=("closing", "sum"))
    )
    openings = events[is_state].drop_duplicates(PERIOD)[[*PERIOD, *_PLACE]]
    return totals.reset_index().merge(openings, on=PERIOD)
