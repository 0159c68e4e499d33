"""Soccer's pitch and types of event, and how to tell its events from the AFL's."""

import pandas as pd

SHOOT_OUT = 5
POINTS = {"goal": 1}

RESTARTS = ("kick_off", "throw_in", "goal_kick", "corner", "free_kick")
PASSES = ("pass", *RESTARTS)
SHOTS = ("shot", "free_kick_shot", "penalty")
CHANGES = ("player_on", "player_off")
OFF_THE_BALL = (*CHANGES, "yellow_card", "red_card")

_ONLY_SOCCER = ("pass", "cross", "carry", "take_on", "kick_off", "goal_kick", "corner", *SHOTS)
_ONLY_AFL = ("kick", "handball", "behind", "mark", "centre_bounce", "ball_up", "kick_in")


def sport_of(types: pd.Series) -> str | None:
    """Return the sport whose own types of event are commoner, or None if neither's are."""
    lead = types.isin(_ONLY_SOCCER).sum() - types.isin(_ONLY_AFL).sum()
    return None if lead == 0 else "soccer" if lead > 0 else "afl"
