"""Set our results beside the few that the source study gave."""

import math

import pandas as pd

from matchpaper.papers.claims import compare, published
from matchpaper.papers.contribution.comparison import STUDY_SECOND
from matchpaper.papers.interface import Findings, Tables
from matchpaper.papers.verdicts import estimates, nest


def replicate(chains: pd.DataFrame, chain_scores: pd.DataFrame, agreement: pd.DataFrame) -> Tables:
    """Return the `replication` table. The study's matches are not known, so ours are other data."""
    study, (grid, order) = published("contribution"), STUDY_SECOND
    chain = nest(chains, ["grid", "order"])[grid][order]
    ours: Findings = {
        name: {"value": chain[name], "low": math.nan, "high": math.nan}
        for name in ("possible_pairs", "pairs")
    }
    if len(chain_scores):
        loss = nest(chain_scores, ["grid", "order", "quantity"])[grid][order]["less_first_order"]
        ends = {"value": "value", "low": "high", "high": "low"}
        ours["order matters"] = {end: -1000 * loss[other] for end, other in ends.items()}
    if len(agreement):
        ours |= estimates(agreement[agreement["change"] == "study"])
    return {"replication": compare(study["claims"], ours, same_data=False)}
