"""Describe the transitions: their matrix, their measures, and their rhythm through a match."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import (
    MEASURES,
    SHOWN_SHARE,
    clusters,
    codes,
    state_rows,
    usual_periods,
)
from matchpaper.papers.settings import PaperSettings
from matchpaper.stats.arrays import IntArray
from matchpaper.stats.clustered import Resamples
from matchpaper.stats.ranks import rank_scores
from matchpaper.stats.resample import ratio_intervals
from matchpaper.stats.tabulate import tabulate

_SLICES, _SHOWN_MATCHES, _FEWEST_ROWS = 24, 4, 30
_SUMMARY = [
    *["quantity", "value", "low", "high"],
    *["state", "measure", "n", "median", "outliers", "largest"],
]
_CORRELATION = ["state", "pair", "value", "low", "high"]


def describe(
    transitions: pd.DataFrame,
    allowed: pd.DataFrame,
    settings: PaperSettings,
    rng: np.random.Generator,
) -> Tables:
    """Tabulate the transition matrix, and each measure's moments, correlations and outliers."""
    units = clusters(transitions)
    resamples = Resamples(units, rng, settings.resamples)
    matrix = _matrix(transitions, allowed, rng, settings.resamples)
    every, *each = state_rows(transitions)
    states = dict([*each, every])
    gaps = {
        "transitions": len(transitions),
        "periods": transitions["period"].nunique(),
        "zero": (transitions["time"] == 0).sum(),
        "dead": transitions["dead"].sum(),
    }
    measured = [transitions[measure] for measure in MEASURES if transitions[measure].count()]
    return {
        "transitions": matrix[["from", "to", "count", "probability"]],
        "transition_intervals": matrix,
        "measures": pd.DataFrame(
            _summaries(transitions, states, units, resamples), columns=_SUMMARY
        ),
        "correlations": pd.DataFrame(
            _correlations(transitions, states, units, resamples), columns=_CORRELATION
        ),
        "gaps": pd.DataFrame([gaps]),
        "_histograms": pd.concat(map(_histogram, measured)),
        "_time_plot": _time_plot(transitions),
    }


def _summaries(
    transitions: pd.DataFrame, states: dict[str, IntArray], units: IntArray, resamples: Resamples
) -> Iterator[tuple[object, ...]]:
    """Yield the mean and skewness of each measure, with its median and count of outliers.

    An outlier lies more than three interquartile ranges above the upper quartile.
    """
    for (state, rows), measure in product(states.items(), MEASURES):
        if not len(rows := _measured(transitions, rows, [measure])):
            continue
        values = transitions[measure].to_numpy(float)[rows]
        lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75])
        outliers = (values > upper + 3 * (upper - lower)).sum()
        for moment in resamples.mean_and_skewness(values, units[rows]).to_numpy():
            yield *moment, state, measure, len(rows), median, outliers, values.max()


def _correlations(
    transitions: pd.DataFrame, states: dict[str, IntArray], units: IntArray, resamples: Resamples
) -> Iterator[tuple[object, ...]]:
    """Yield Spearman correlations. The resamples keep the whole sample's ranks."""
    for (state, rows), pair in product(states.items(), combinations(MEASURES, 2)):
        if len(rows := _measured(transitions, rows, pair)):
            x, y = (rank_scores(transitions[measure].to_numpy(float)[rows]) for measure in pair)
            yield state, " and ".join(pair), *resamples.correlation(x, y, units[rows]).iloc[0, 1:]


def _measured(transitions: pd.DataFrame, rows: IntArray, measures: Sequence[str]) -> IntArray:
    """Return the rows that have these measures, or none if they are too few or never vary."""
    values = np.array([transitions[measure].to_numpy(float)[rows] for measure in measures])
    known = ~np.isnan(values).any(axis=0)
    enough = known.sum() >= _FEWEST_ROWS and all(np.ptp(column[known]) for column in values)
    return rows[known & enough]


def _matrix(
    transitions: pd.DataFrame, allowed: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    states, units = transitions["state"].cat.categories, clusters(transitions)
    cells = [units, codes(transitions, "state"), codes(transitions, "next_state")]
    counts = tabulate(cells, shape=(units.max() + 1, len(states), len(states)))
    totals = counts.sum(axis=2).repeat(len(states), axis=1)
    counts = counts.reshape(totals.shape)
    shares = ratio_intervals(pd.DataFrame(counts), pd.DataFrame(totals), rng, resamples)
    pairs = pd.MultiIndex.from_product([states, states], names=["from", "to"])
    return pairs.to_frame(index=False).assign(
        count=counts.sum(axis=0).astype(int),
        probability=shares["value"],
        possible=pairs.isin(pd.MultiIndex.from_frame(allowed.astype(str))),
        low=shares["low"],
        high=shares["high"],
    )


def _histogram(measure: pd.Series) -> pd.DataFrame:
    """Bin from 0 to the 99th percentile, at a width that suits whole numbers."""
    values = measure.dropna().to_numpy(float)
    top = np.quantile(values, SHOWN_SHARE)
    width = max(np.ceil(top / 45), 1)
    counts = np.bincount((values[values <= top] / width).astype(int))
    return pd.DataFrame(
        {
            "measure": measure.name,
            "whole": (values == np.rint(values)).all(),
            "end": width * np.arange(1, len(counts) + 1),
            "density": counts / len(values) / width,
        }
    )


def _time_plot(rows: pd.DataFrame) -> pd.DataFrame:
    """Count each state in equal slices of the clock, in the first matches and on average."""
    length = rows.groupby(["match", "period"])["seconds"].transform("max") + 1
    periods = usual_periods(rows)
    position = (codes(rows, "period") + rows["seconds"] / length) / periods
    sliced = rows[["state", "match"]].assign(slice=(position * _SLICES).astype(int))[position < 1]
    counts = sliced.groupby(["state", "slice", "match"]).size().unstack("match", fill_value=0)
    every = [counts.index.unique("state"), range(_SLICES)]
    counts = counts.reindex(pd.MultiIndex.from_product(every, names=counts.index.names)).fillna(0)
    shown = counts.iloc[:, :_SHOWN_MATCHES].rename(columns=str).assign(mean=counts.mean(axis=1))
    table = shown.melt(ignore_index=False, value_name="count").reset_index()
    return table.assign(period=1 + periods * (table.pop("slice") + 0.5) / _SLICES)
