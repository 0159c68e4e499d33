"""Set our estimates beside the source study's."""

import pandas as pd

from matchpaper.papers.claims import compare, published
from matchpaper.papers.interface import Tables
from matchpaper.papers.verdicts import estimates

_ODDS_GAIN = (
    "contrast == 'less_ratings' and part == 'match' and model == 'quantile' and score == 'crps'"
)


def replicate(tables: Tables, model_scores: pd.DataFrame) -> Tables:
    """Return the `replication` table. The odds' gain is held out, as in sample they cannot lose."""
    ours = estimates(tables["_in_sample_estimates"].dropna())
    for gain in model_scores.query(_ODDS_GAIN).itertuples():
        # CRPS is twice the check loss.
        ours["odds gain"] = {"value": -gain.value / 2, "low": -gain.high / 2, "high": -gain.low / 2}
    same_data = bool(tables["_study_sample"]["same_data"].iloc[0])
    return {"replication": compare(published("in-running")["claims"], ours, same_data)}
