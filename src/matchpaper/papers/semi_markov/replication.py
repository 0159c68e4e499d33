"""Compare with the source study: figures for each event, and conclusions from four matches."""

import numpy as np
import pandas as pd

from matchpaper.papers.claims import compare, published
from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import ALL
from matchpaper.papers.semi_markov.paper import STUDY_MATCHES, Settings
from matchpaper.papers.semi_markov.states import AFL
from matchpaper.papers.settings import League
from matchpaper.papers.verdicts import direction, estimates
from matchpaper.stats.arrays import IntArray
from matchpaper.stats.resample import bootstrap

_FEWEST_SAMPLES = 10


def replicate(
    tables: Tables,
    matches: pd.DataFrame,
    settings: Settings,
    league: League,
    rng: np.random.Generator,
) -> Tables:
    """Return the replication table, which is empty for fewer matches than the study had.

    The study's estimates belong to its sport and to its states. Its conclusions might carry over.
    """
    study = published("semi-markov")
    fours = tables["by_sample_size"].query(f"matches == {STUDY_MATCHES}")
    ours, claims = estimates(fours.assign(quantity=fours["test"])), study["conclusions"]
    for name in claims.keys() & ours.keys():
        if direction(ours[name], 0.5) == "unclear":
            claims[name]["widest"] = 0  # Samples that may split evenly confirm nothing.
    if league.sport == "afl" and len(matches) >= STUDY_MATCHES:
        comparable = {"portable": settings.states in (None, AFL.default_states)}
        claims |= {name: claim | comparable for name, claim in study["estimates"].items()}
        ours |= estimates(_estimates(tables).dropna(subset=["value", "low"]))
        if len(skews := tables["_skewness_in_fours"]) >= _FEWEST_SAMPLES:
            ours |= estimates(_typical_skewness(skews, rng, settings.resamples).dropna())
    return {"replication": compare(claims, ours, same_data=False)}


def _typical_skewness(
    skews: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return the median over samples of four. A whole season's turns on a few rare, long waits."""
    names, values = [f"skewness of {measure}" for measure in skews], skews.to_numpy()

    def medians(rows: IntArray) -> dict[str, float]:
        return dict(zip(names, np.median(values[rows], axis=0), strict=True))

    return bootstrap(medians, len(values), rng, resamples)


def _estimates(tables: Tables) -> pd.DataFrame:
    """Return every estimate of the kinds that the study gave, named as its claims are."""
    moves = tables["transition_intervals"]
    skewness = tables["measures"].query(f"state == '{ALL}' and quantity == 'skewness'")
    ranks = tables["correlations"]
    serial = tables["autocorrelation"].query("scale == 'values'")
    lags = serial["state"] + " " + serial["measure"] + " lag " + serial["lag"].astype(str)
    return pd.concat(
        [
            moves.assign(quantity=moves["from"] + " to " + moves["to"], value=moves["probability"]),
            skewness.assign(quantity="skewness of " + skewness["measure"].astype(str)),
            ranks.assign(quantity=ranks["state"] + " " + ranks["pair"]),
            serial.assign(quantity=lags, value=serial["effect"]),
        ]
    )
