"""Ask whether event times cluster, on the real clock, in live play and on the study's clock."""

import numpy as np
import pandas as pd

from matchpaper.models.point_process.marks import RESTARTS, TYPES
from matchpaper.models.point_process.times import gaps_before
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.point_process.paper import Settings
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.by_match import means_by_match
from matchpaper.stats.gaps import fit_gamma, gamma_log_density, tally
from matchpaper.stats.hawkes import Sequences, fit_hawkes
from matchpaper.stats.ripley import excess_k, poisson_envelope

CLOCKS = ("real", "live", "study")
LAGS = np.array([1.0, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 60, 80, 100])
QUOTED_LAGS = {"short": 1, "middle": 20, "long": 100}
FITTED_MATCHES = 40
# Excitation lasts from 1 s to 5 minutes: two marks logged at one instant are not a cluster.
_DECAYS, _FIRST_DECAYS = (1 / 300, 1.0), (0.02, 0.5)
_STUDY_GAPS = (1, 10)
_STOPPAGES = [TYPES.index(kind) for kind in RESTARTS if kind != "Keeper"]
_GAP_EDGES = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 30, 40, 50, 60])


def measure_clustering(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    settings: Settings,
    rng: np.random.Generator,
    remember: Remember,
) -> Tables:
    """Describe the times of the training matches on each clock.

    `ripley_k` has the mean over matches of K(t) - 2t in seconds, and the first match's own curve
    with its Poisson envelope. `clustering` has means over matches of fits to each one, for at most
    `FITTED_MATCHES`. `gap_densities` has the pooled gaps beside their Poisson and Gamma fits.
    """
    trained = matches.loc[~matches["tested"], "match"].to_numpy()
    fitted = trained[np.unique(np.linspace(0, len(trained) - 1, FITTED_MATCHES).astype(int))]
    parts: dict[str, dict[str, pd.DataFrame]] = {}
    for clock in CLOCKS:
        gaps = on_clock(marks[marks["match"].isin(trained)], clock)
        step = 1.0 if clock == "study" else float(matches["time_resolution"].max())
        fits = remember(fit_each_match, gaps[gaps["match"].isin(fitted)], step)["fits"]
        parts[clock] = {
            "ripley_k": _ripley(gaps, step, rng, settings.resamples),
            "clustering": means_by_match(fits, fits.index, rng, settings.resamples),
            "gap_densities": _densities(gaps["gap"].dropna().to_numpy(), step),
        }
    return {
        name: pd.concat({clock: parts[clock][name] for clock in CLOCKS}, names=["clock"])
        .reset_index("clock")
        .reset_index(drop=True)
        for name in parts["real"]
    }


def on_clock(marks: pd.DataFrame, clock: str) -> pd.DataFrame:
    """Return the `match`, `sequence` and `gap` of each event, with NaN for a sequence's first.

    The live clock stops with play, so a stoppage and its restart are one event. The study's clock
    gives a stoppage 1 s, and forces every other gap to a whole number of seconds from 1 to 10.
    """
    rows = marks[["match", "sequence"]].assign(gap=gaps_before(marks))
    dead = (marks["mark"].shift() % len(TYPES)).isin(_STOPPAGES) & rows["gap"].notna()
    if clock == "study":
        return rows.assign(gap=rows["gap"].round().mask(dead, 0).clip(*_STUDY_GAPS))
    return rows[~dead] if clock == "live" else rows


def fit_each_match(gaps: pd.DataFrame, resolution: float) -> Tables:
    """Return `fits`, with a row a match. Gains are in log density a gap, over a Poisson process."""
    rows = [
        _fit(match.to_numpy(copy=True), resolution) for _, match in gaps.groupby("match")["gap"]
    ]
    return {"fits": pd.DataFrame(rows)}


def _fit(gaps: FloatArray, resolution: float) -> dict[str, float]:
    events = Sequences(gaps, np.zeros(len(gaps), np.int64), resolution)
    values, counts = tally(gaps[~np.isnan(gaps)], resolution)
    seconds, size = float(counts @ values), counts.sum()
    fits = dict.fromkeys(["excitation", "hawkes_gain", "shape", "gamma_gain"], np.nan)
    if seconds > 0:
        poisson = float(counts @ gamma_log_density(values, 1.0, size / seconds, resolution)) / size
        tried = [fit_hawkes(events, 1, _DECAYS, start) for start in _FIRST_DECAYS]
        if found := [
            (np.nanmean(fit.log_density(events)[0]) - poisson, fit.excitation)
            for fit in tried
            if fit.converged
        ]:
            fits["hawkes_gain"], fits["excitation"] = max(found)
        if (gamma := fit_gamma(values, counts, resolution)).converged:
            density = counts @ gamma_log_density(values, gamma.shape, gamma.rate, resolution)
            fits["gamma_gain"], fits["shape"] = float(density) / size - poisson, gamma.shape
    return {"minutes": seconds / 60, **fits}


def _ripley(
    gaps: pd.DataFrame, resolution: float, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    # Half a step further, a lag takes in as many whole steps as its length deserves.
    lags = LAGS + resolution / 2
    timed = gaps.assign(time=gaps["gap"].fillna(0).groupby(gaps["sequence"]).cumsum())
    matches = [
        [times.to_numpy() for _, times in match.groupby("sequence")["time"]]
        for _, match in timed.groupby("match")
    ]
    curves = pd.DataFrame([excess_k(match, lags) for match in matches], columns=LAGS)
    low, high = poisson_envelope(matches[0], lags, rng)
    return (
        means_by_match(curves, curves.index, rng, resamples)
        .rename(columns={"quantity": "lag_seconds"})
        .assign(first_match=curves.iloc[0].to_numpy(), envelope_low=low, envelope_high=high)
    )


def _densities(gaps: FloatArray, resolution: float) -> pd.DataFrame:
    """Return the observed and fitted share of gaps a second, in bins that widen with the gap."""
    values, counts = tally(gaps, resolution)
    gamma = fit_gamma(values, counts, resolution)
    steps = np.arange(round(_GAP_EDGES[-1] / resolution)) * resolution
    rate = (len(gaps) + 1) / (gaps.sum() + resolution)

    def binned(at: FloatArray, shares: FloatArray) -> FloatArray:
        totals = np.histogram(at + resolution / 2, _GAP_EDGES, weights=shares)[0]
        return np.asarray(totals / np.diff(_GAP_EDGES))

    def fitted(shape: float, rate: float) -> FloatArray:
        return binned(steps, resolution * np.exp(gamma_log_density(steps, shape, rate, resolution)))

    return pd.DataFrame(
        {
            "from_seconds": _GAP_EDGES[:-1],
            "to_seconds": _GAP_EDGES[1:],
            "observed": binned(values, counts / len(gaps)),
            "poisson": fitted(1.0, rate),
            "gamma": fitted(gamma.shape, gamma.rate) if gamma.converged else np.nan,
        }
    )
