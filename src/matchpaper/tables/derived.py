"""Quantities that follow from the columns of the canonical tables."""

import pandas as pd

from matchpaper.laws import GOAL_POINTS
from matchpaper.stats.scores import home_result


def with_outcomes(played: pd.DataFrame) -> pd.DataFrame:
    """Add each side's scoring shots, the home margin, and `outcome`: 1, 0, or 0.5 for a draw."""
    home, away = (
        played[[f"{side}_goals", f"{side}_behinds"]].to_numpy("int64") for side in ("home", "away")
    )
    margin = (home - away) @ [GOAL_POINTS, 1]
    shots = {"home_shots": home.sum(axis=1), "away_shots": away.sum(axis=1)}
    return played.assign(**shots, margin=margin, outcome=home_result(margin))


def market_view(odds: pd.DataFrame) -> pd.DataFrame:
    """Return the bookmakers' `market_p_home` and `market_margin`, missing where not quoted.

    The chance is the away price over the sum of the two, which shares the overround in
    proportion. It uses closing prices where there are some, and average prices otherwise. The
    margin is home less away, in points.
    """
    closing = odds["away_close"] / (odds["home_close"] + odds["away_close"])
    average = odds["away_price"] / (odds["home_price"] + odds["away_price"])
    return pd.DataFrame(
        {"market_p_home": closing.fillna(average), "market_margin": -odds["home_line"]}
    )
