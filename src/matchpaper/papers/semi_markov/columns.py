"""The transitions table as the plain arrays that the tests take."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.markov import lagged
from matchpaper.stats.ranks import rank_scores
from matchpaper.stats.tabulate import encode

MEASURES = ("time", "distance", "speed")
ALL = "all"
SHOWN_SHARE = 0.99  # of a measure's values, in figures


class Sample(NamedTuple):
    """One measure in one state: the positions of its rows, their values, and their rank scores."""

    measure: str
    state: str
    rows: IntArray
    values: FloatArray
    scores: FloatArray


def codes(transitions: pd.DataFrame, column: str) -> IntArray:
    """Number a column's values from 0. States keep their place in the mapping."""
    values = transitions[column]
    if isinstance(values.dtype, pd.CategoricalDtype):
        return np.asarray(values.cat.codes, dtype=np.int64)
    return encode(values.to_numpy())


def clusters(transitions: pd.DataFrame) -> IntArray:
    """Number the units to hold out and resample: matches, or the periods of a lone match."""
    matches = codes(transitions, "match")
    return matches if matches.any() else codes(transitions, "period")


def usual_periods(transitions: pd.DataFrame) -> int:
    """Return how many periods a typical match has, and so where extra time begins."""
    last = pd.Series(codes(transitions, "period")).groupby(transitions["match"].to_numpy()).max()
    return int(last.median()) + 1


def state_rows(transitions: pd.DataFrame) -> Iterator[tuple[str, IntArray]]:
    """Yield "all" with the position of every row, and then each state with those of its own."""
    states = codes(transitions, "state")
    yield ALL, np.arange(len(states))
    for code, state in enumerate(transitions["state"].cat.categories):
        yield state, np.flatnonzero(states == code)


def previous_states(transitions: pd.DataFrame, lag: int = 1) -> IntArray:
    """Number the state `lag` transitions earlier, or give -1 across a fault or a period's end."""
    return lagged(codes(transitions, "state"), transitions["sequence"].to_numpy(), lag)


def measure_samples(transitions: pd.DataFrame) -> list[Sample]:
    """Return a sample for each measure and state, "all" included."""
    states = list(state_rows(transitions))
    columns = {measure: transitions[measure].to_numpy(float) for measure in MEASURES}
    return [
        Sample(measure, state, rows, values[rows], rank_scores(values[rows]))
        for measure, values in columns.items()
        for state, rows in states
    ]
