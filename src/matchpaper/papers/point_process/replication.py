"""Compare with the source study, whose season and provider were not ours."""

import pandas as pd

from matchpaper.papers.claims import compare, published
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.point_process.abilities import corner_decays
from matchpaper.papers.point_process.clustering import QUOTED_LAGS
from matchpaper.papers.verdicts import estimates, nest


def replicate(tables: Tables) -> Tables:
    """Return the replication table, for the claims that we can put an interval on."""
    ours = _times(tables) | _marks(tables) | _shots(tables["shot_scores"])
    judged = {name: estimate for name, estimate in ours.items() if pd.notna(estimate["low"])}
    return {"replication": compare(published("point-process")["claims"], judged, same_data=False)}


def _times(tables: Tables) -> Findings:
    fits, ripley = nest(tables["clustering"], ["clock", "quantity"]), tables["ripley_k"]
    excess = nest(ripley[ripley["lag_seconds"] == QUOTED_LAGS["middle"]], ["clock"])
    return {
        "excitation on the study's clock": fits["study"]["excitation"],
        "ripley on the study's clock": excess["study"],
    }


def _marks(tables: Tables) -> Findings:
    groups = {
        "gain": estimates(tables["model_contrasts"]) | estimates(tables["clock_contrasts"]),
        "home": nest(tables["home_advantage"], ["move"]),
        "corner to": corner_decays(tables["decay_rates"]),
    }
    found = {f"{group} {name}": row for group, rows in groups.items() for name, row in rows.items()}
    return found | estimates(tables["excitation_strength"].assign(quantity="alpha"))


def _shots(scores: pd.DataFrame) -> Findings:
    home = scores.query("side == 'home' and quantity == 'auc'")
    names = "shot area " + home["model"] + (" less " + home["less"]).replace(" less nothing", "")
    return estimates(home.assign(quantity=names))
