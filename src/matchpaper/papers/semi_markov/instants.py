"""How much of the memory in play comes from one touch being logged as two events."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import previous_states
from matchpaper.papers.semi_markov.dependence import order_tests
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.stats.ranks import kruskal_wallis

_NOTABLE_SHARE = 0.25  # of a state's transitions


def merge_instants(
    transitions: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Repeat two tests of memory without the instant visits to the state that has most of them.

    `without_instants` has one row: that `state`, the `share` of its transitions that take no time,
    the gain from second order in nats (`effect`, `low`, `high`), and `timing`, the share of the
    rank variance of its other times that the previous state explains. There is no table unless
    the share is notable.
    """
    instant = transitions["time"] == 0
    shares = instant.groupby(transitions["state"]).mean()
    if shares.max() <= _NOTABLE_SHARE:
        return {}
    state = shares.idxmax()
    play = _passing_over(transitions, instant & (transitions["state"] == state))
    order = order_tests(play, rng, settings.resamples, highest=2).iloc[-1]
    previous = previous_states(play)
    own = (play["state"] == state).to_numpy() & (previous >= 0)
    timing = kruskal_wallis(play["time"].to_numpy(float)[own], previous[own]).effect
    row = {"state": state, "share": shares.max(), **order[["effect", "low", "high"]]}
    return {"without_instants": pd.DataFrame([row | {"timing": timing}])}


def _passing_over(transitions: pd.DataFrame, skipped: pd.Series) -> pd.DataFrame:
    """Drop some transitions, and lead the one before each on to the state that followed."""
    runs = transitions.groupby([transitions["sequence"], (~skipped).cumsum()])
    return transitions.assign(next_state=runs["next_state"].transform("last"))[~skipped]
