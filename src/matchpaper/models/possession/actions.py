"""Cut soccer events into possessions, each a run of one side's actions on the ball."""

import numpy as np
import pandas as pd

SET_PIECES = ("corner", "free_kick", "throw_in", "penalty")
PARTS = ("passing", "carrying", "shooting", "losses")

_SHOTS = ("shot", "free_kick_shot", "penalty")
_FRESH_STARTS = ("kick_off", "goal_kick")
_PASSES = ("pass", "corner", "free_kick", "throw_in", "clearance", *_FRESH_STARTS)
_ON_RECEIPT = ("clearance", "touch", "duel")
_TYPES = (*_SHOTS, *_PASSES, *_ON_RECEIPT, "carry", "take_on", "miscontrol")


def on_the_ball(events: pd.DataFrame) -> pd.Series:
    """Mark the events in which a side that has the ball plays it.

    A clearance, touch or duel counts only straight after the same side's successful action. So
    whoever receives the ball answers for losing it, and a mere deflection ends no possession.
    """
    rows = events.loc[events["type"].isin(_TYPES), ["match", "period", "team", "type", "outcome"]]
    had_ball = ~rows["type"].isin(_ON_RECEIPT) & (rows["outcome"] == "success")
    received = _same_side(rows) & had_ball.shift(fill_value=False)
    played = rows["team"].notna() & (received | ~rows["type"].isin(_ON_RECEIPT))
    return played.reindex(events.index, fill_value=False)


def cut_possessions(played: pd.DataFrame) -> pd.DataFrame:
    """Return one row an action, from the events on the ball in order of play.

    A possession ends with a shot, or is lost when the other side plays the ball, the period ends or
    a kick-off or goal kick follows. The columns are `x, y` (metres, attacking +x), `set_piece` (its
    place in `SET_PIECES`, or -1), `part` (its place in `PARTS`), and whether the action is the
    `first` of its possession, is a `carry`, `shot` or `goal`, or is in one that `ends_in_shot`.
    """
    kind = played["type"]
    shot = kind.isin(_SHOTS)
    first = ~_same_side(played) | shot.shift(fill_value=True) | kind.isin(_FRESH_STARTS)
    last = first.shift(-1, fill_value=True)
    forward = np.where(played["team"] == played["home"], 1, -1)
    parts = {"shooting": shot, "losses": last, "passing": kind.isin(_PASSES)}
    return pd.DataFrame(
        {
            "x": played["x"] * forward,
            "y": played["y"] * forward,
            "set_piece": pd.Index(SET_PIECES).get_indexer(
                kind.replace("free_kick_shot", "free_kick")
            ),
            "part": np.select(
                list(parts.values()), list(map(PARTS.index, parts)), PARTS.index("carrying")
            ),
            "first": first,
            "carry": kind == "carry",
            "shot": shot,
            "goal": shot & (played["outcome"] == "goal"),
            "ends_in_shot": shot.groupby(first.cumsum()).transform("last"),
        }
    )


def _same_side(rows: pd.DataFrame) -> pd.Series:
    """Mark the rows that follow one of the same team in the same period."""
    keys = rows[["match", "period", "team"]]
    return keys.eq(keys.shift()).all(axis=1)
