"""Views of the forecasts that the walk forward leaves for later steps."""

import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.shared.progressions import PRIORS
from matchpaper.stats.scores import home_result


def gather(tables: Tables, name: str) -> pd.DataFrame:
    """Stack one of the walk's tables over the priors that have it.

    `paths` has the best model for every match, `rivals` the others for tested matches, `losses`
    every model's held-out means by twentieth of a match, and `choices` each season's best.
    """
    found = (prior for prior in PRIORS if f"_{prior}_{name}" in tables)
    return pd.concat(
        (tables[f"_{prior}_{name}"].assign(prior=prior) for prior in found), ignore_index=True
    )


def leading_prior(model_scores: pd.DataFrame) -> str:
    """Return the prior that the paper leads with: the odds, if they cover half the test."""
    matches = model_scores.groupby("prior")["matches"].max()
    return "odds" if 2 * matches.get("odds", 0) >= matches["ratings"] else "ratings"


def preferred_paths(paths: pd.DataFrame) -> pd.DataFrame:
    """Return one path for each match: held out if possible, and then with odds if possible."""
    ranked = paths[paths["step"] == 0].sort_values(["held_out", "prior"], ascending=[False, True])
    chosen = ranked.drop_duplicates("match")[["match", "prior"]].sort_values("match")
    return chosen.merge(paths)


def for_side(paths: pd.DataFrame, sign: pd.Series) -> pd.DataFrame:
    """Turn paths to the view of the side with this sign: 1 for home and -1 for away."""
    return paths.assign(
        chance=0.5 + sign * (paths["p_home"] - 0.5),
        lead=sign * paths["lead"],
        won=home_result(sign * paths["final_margin"]),
    )
