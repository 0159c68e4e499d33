"""Calibration of the recommended model, beside what a perfect forecaster would show."""

import numpy as np
import pandas as pd

from matchpaper.laws import QUARTERS
from matchpaper.models.in_running.forecast import STEPS, STEPS_A_QUARTER
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.in_running.paths import gather
from matchpaper.papers.interface import Tables
from matchpaper.stats import calibration
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.resample import percentile_intervals, ratio_intervals
from matchpaper.stats.scores import home_result
from matchpaper.stats.significance import monte_carlo_p

PARTS = {"match": slice(None)} | {
    f"quarter {q + 1}": slice(q * STEPS_A_QUARTER, (q + 1) * STEPS_A_QUARTER)
    for q in range(QUARTERS)
}
_POOL_MATCHES = 10_000


def calibrate(tables: Tables, settings: Settings, rng: np.random.Generator) -> Tables:
    """Bin the tested forecasts of each prior, overall and by quarter."""
    by_prior = {
        prior: _calibrate(rows, rng, settings.resamples)
        for prior, rows in gather(tables, "paths").query("tested").groupby("prior")
    }
    return {
        name: pd.concat(own[name].assign(prior=prior) for prior, own in by_prior.items())
        for name in next(iter(by_prior.values()))
    }


def _calibrate(paths: pd.DataFrame, rng: np.random.Generator, resamples: int) -> Tables:
    chances, lead, final = (
        paths[name].to_numpy().reshape(-1, STEPS) for name in ("p_home", "lead", "final_margin")
    )
    outcomes, moves = home_result(final[:, 0]), np.diff(lead, append=final[:, :1])
    ideal, ideal_outcomes = calibration.perfect_forecasts(chances[:, 0], moves, _POOL_MATCHES, rng)
    curves, errors = [], []
    for part, steps in PARTS.items():
        binned = calibration.bin_forecasts(chances[:, steps], outcomes)
        pool = calibration.bin_forecasts(ideal[:, steps], ideal_outcomes)
        perfect = calibration.perfect_samples(pool, len(chances), rng, resamples)
        curve = calibration.reliability_curve(binned, rng, resamples)
        curves.append(curve.join(_band(perfect), on="bin").assign(part=part))
        errors.append({"part": part, **_error(binned, perfect)})
    parts = calibration.brier_decomposition(chances.ravel(), outcomes.repeat(STEPS))
    return {
        "calibration": pd.concat(curves),
        "calibration_error": pd.DataFrame(errors),
        "brier_decomposition": pd.DataFrame([parts]),
        "home_pessimism": pessimism(chances, outcomes, rng, resamples),
    }


def pessimism(
    chances: FloatArray, outcomes: FloatArray, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return the home win rate less the forecast, where the forecast was from 15% to 40%."""
    inside = (chances >= 0.15) & (chances <= 0.40)
    gaps = (outcomes[:, None] - chances) * inside
    sums, counts = (
        pd.DataFrame({part: values[:, steps].sum(axis=1) for part, steps in PARTS.items()})
        for values in (gaps, inside)
    )
    return ratio_intervals(sums, counts, rng, resamples)


def _band(perfect: calibration.Binned) -> pd.DataFrame:
    """Return the middle 95% of a perfect forecaster's isotonic curves."""
    curves = calibration.isotonic_curves(perfect.counts, perfect.outcomes).clip(0, 1)
    bands = percentile_intervals(np.vstack([curves[0], curves]))
    return bands[["low", "high"]].add_prefix("perfect_")


def _error(binned: calibration.Binned, perfect: calibration.Binned) -> dict[str, float]:
    ours = float(calibration.calibration_error(binned.pooled(np.ones(len(binned.counts)))))
    noise = calibration.calibration_error(perfect)
    return {
        "error": ours,
        "perfect_median": float(np.median(noise)),
        "perfect_95": float(np.quantile(noise, 0.95)),
        "p_value": float(monte_carlo_p(ours, noise)),
    }
