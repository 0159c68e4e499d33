"""Which distributions describe the time, distance and speed of each state's transitions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import MEASURES, SHOWN_SHARE, state_rows
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.stats import families
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.goodness_of_fit import Goodness, goodness_of_fit
from matchpaper.stats.grouped_fit import fit, masses
from matchpaper.stats.grouping import Bins, choose_bins, count

FEWEST_VALUES = 30
_MOST_MATCHES = 60
_CURVE_POINTS = 60
_KEYS = {"state": str, "measure": str, "family": str}
_FITS = _KEYS | {
    "n": int,
    "parameters": str,
    **dict.fromkeys(["log_likelihood", "aic", "anderson_darling"], float),
    "rank": "Int64",
    **dict.fromkeys(["p_value", "largest_gap"], float),
    **dict.fromkeys(["at_bound", "converged"], bool),
}
_CURVES = _KEYS | dict.fromkeys(
    ["x", "width", "observed", "fitted", "observed_cumulative", "fitted_cumulative"], float
)
_BY_MATCH = {"match": int, "measure": str, "x": float, "density": float}


class _Result(NamedTuple):
    keys: dict[str, str]
    bins: Bins
    counts: FloatArray
    goodness: Goodness


def fit_distributions(
    transitions: pd.DataFrame, matches: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Fit every family to each state and measure that has 30 values and some spread.

    `distribution_fits` has each fit and its test, ranked by Anderson-Darling within the state and
    measure. A fit that did not converge, or had too few bins, has no numbers.
    `_fitted_curves` has, for each bin but the open last one, its upper edge `x`, its `width`,
    and its observed and fitted mass and cumulative share. The first bin starts at 0, or half a
    tick below for clock times. `_curves_by_match` has the density of the log-logistic fitted to
    each of up to 60 matches, with all states pooled.
    """
    resolution = float(matches["time_resolution"].max())
    results = [
        _Result(
            {"state": state, "measure": measure, "family": family.name},
            bins,
            counts,
            goodness_of_fit(family, counts, bins, rng, settings.fit_resamples),
        )
        for state, measure, bins, counts in _binned(transitions, MEASURES, resolution)
        for family in families.FAMILIES
    ]
    curves = [_curve(result) for result in results if result.goodness.converged]
    by_match = [c for measure in MEASURES for c in _match_curves(transitions, measure, resolution)]
    return {
        "distribution_fits": _ranked(results),
        "_fitted_curves": _stack(curves, _CURVES),
        "_curves_by_match": _stack(by_match, _BY_MATCH),
    }


def exponential_p_values(
    transitions: pd.DataFrame, resolution: float, rng: np.random.Generator, resamples: int
) -> pd.Series:
    """Test the times of each state that has enough of them against the exponential."""
    p_values = {
        state: goodness_of_fit(families.EXPONENTIAL, counts, bins, rng, resamples).p_value
        for state, _, bins, counts in _binned(transitions, ["time"], resolution)
    }
    return pd.Series(p_values, dtype=float).dropna()


def _binned(
    transitions: pd.DataFrame, measures: Sequence[str], resolution: float
) -> Iterator[tuple[str, str, Bins, FloatArray]]:
    """Yield each state and measure that can be fitted, with its bins and their counts."""
    _, *states = state_rows(transitions)
    for (state, rows), measure in product(states, measures):
        values = transitions[measure].to_numpy(float)[rows]
        if _enough(values := values[~np.isnan(values)]):
            bins = _bins(values, measure, resolution)
            yield state, measure, bins, count(values, bins)


def _enough(values: FloatArray) -> bool:
    return len(values) >= FEWEST_VALUES and bool(np.ptp(values) > 0)


def _bins(values: FloatArray, measure: str, resolution: float) -> Bins:
    """Choose bins no finer than the measure was recorded."""
    if measure == "time":
        return choose_bins(values, resolution, clock=True)
    # Between whole-metre positions a squared distance is whole, and rings a metre wide hold
    # grid points nearly in proportion to their area.
    if measure == "distance" and np.allclose(values**2, np.round(values**2), rtol=0, atol=0.01):
        return choose_bins(values, step=1)
    return choose_bins(values, most=30)


def _ranked(results: list[_Result]) -> pd.DataFrame:
    rows = [
        keys
        | goodness._asdict()
        | {
            "n": counts.sum(),
            "parameters": ", ".join(f"{k} {v:.3g}" for k, v in goodness.parameters.items()),
        }
        for keys, _, counts, goodness in results
    ]
    table = pd.DataFrame(rows, columns=list(_FITS)).astype(_FITS)
    ranks = table.groupby(["state", "measure"])["anderson_darling"].rank(method="first")
    return table.assign(rank=ranks.astype("Int64"))


def _curve(result: _Result) -> dict[str, object]:
    edges = result.bins.edges
    observed, fitted = result.counts[:-1] / result.counts.sum(), result.goodness.mass[:-1]
    return result.keys | {
        "x": edges,
        "width": np.diff(edges, prepend=-result.bins.tick / 2),
        "observed": observed,
        "fitted": fitted,
        "observed_cumulative": observed.cumsum(),
        "fitted_cumulative": fitted.cumsum(),
    }


def _match_curves(
    transitions: pd.DataFrame, measure: str, resolution: float
) -> Iterator[dict[str, object]]:
    """Fit matches in shared bins, and give each mean density over short equal intervals."""
    family, known = families.LOG_LOGISTIC, transitions[measure].dropna()
    by_match = ((match, v.to_numpy(float)) for match, v in known.groupby(transitions["match"]))
    samples = [(match, values) for match, values in by_match if _enough(values)]
    if not samples or len((bins := _bins(known.to_numpy(float), measure, resolution)).edges) <= 3:
        return
    chosen = np.linspace(0, len(samples) - 1, min(len(samples), _MOST_MATCHES)).round().astype(int)
    fits = fit(family, np.array([count(samples[i][1], bins) for i in chosen]), bins)
    grid, width = np.linspace(0, known.quantile(SHOWN_SHARE), _CURVE_POINTS + 1, retstep=True)
    densities = masses(family, fits.points, Bins(grid, bins.unit))[0][:, 1:-1] / width
    for i, density in zip(chosen[fits.converged], densities[fits.converged], strict=True):
        yield {
            "match": samples[i][0],
            "measure": measure,
            "x": grid[1:] - width / 2,
            "density": density,
        }


def _stack(curves: list[dict[str, object]], types: Mapping[str, object]) -> pd.DataFrame:
    """Return a row for each point of each curve."""
    points = [name for name, kind in types.items() if kind is float]
    return (
        pd.DataFrame(curves, columns=list(types)).explode(points, ignore_index=True).astype(types)
    )
