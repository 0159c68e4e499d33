"""Test the model's assumptions about each match's own expectation, which the study left undone."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import kstest, normaltest, zscore

from matchpaper.models.scoring import margin_distribution
from matchpaper.papers.interface import Tables
from matchpaper.papers.scoring.paper import Settings
from matchpaper.papers.scoring.study_model import fitted_model
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.copula import STRONGEST_CORRELATION
from matchpaper.stats.counts import count_log_mass
from matchpaper.stats.moments import moments
from matchpaper.stats.resample import bootstrap, mean_intervals, ratio_intervals

FEWEST_MATCHES = 100
_GROUPS = 8
_SHOTS = ["home_shots", "away_shots"]
_EXPECTED = ["expected_home_shots", "expected_away_shots"]


def check_assumptions(
    matches: pd.DataFrame, shot_model: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Test the Poisson variance, the correlation, and the Normality of adjusted margins."""
    settled = matches[matches["settled"]]
    if len(settled) < FEWEST_MATCHES:
        return {}
    spread = _spread_about_expectation(settled, rng, settings.resamples)
    adjusted = _adjusted_margins(settled)
    return {
        "shot_assumptions": spread,
        "shot_variance": _variance_by_expectation(settled, rng, settings.resamples),
        "implied_spread": _implied_spread(
            settled, shot_model, spread.set_index("quantity")["value"]
        ),
        "margin_spread": _margin_spread(settled, shot_model, rng, settings.resamples),
        "normality": pd.concat(
            _normality(rows["residual"].to_numpy(), rng, settings.resamples).assign(handicap=name)
            for name, rows in adjusted.groupby("handicap", sort=False)
        ),
        "_adjusted_margins": adjusted,
    } | _better_marginal(settled, rng, settings.resamples)


def _spread_about_expectation(
    matches: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return the dispersion and correlation of shots, before and after removing rating error."""
    expected = matches[_EXPECTED].to_numpy()
    residuals = (matches[_SHOTS].to_numpy() - expected) / np.sqrt(expected)
    total, difference = matches[["total_uncertainty", "difference_uncertainty"]].to_numpy().T
    parts = np.column_stack(
        [
            (residuals**2).mean(axis=1),
            residuals.prod(axis=1),
            (total + difference) / 4 * (1 / expected).mean(axis=1),
            (total - difference) / 4 / np.sqrt(expected.prod(axis=1)),
        ]
    )

    def statistics(rows: IntArray) -> dict[str, float]:
        variance, covariance, rating_variance, rating_covariance = parts[rows].mean(axis=0)
        return {
            "dispersion": variance,
            "correlation": covariance / variance,
            "net_dispersion": variance - rating_variance,
            "net_correlation": (covariance - rating_covariance) / (variance - rating_variance),
        }

    return bootstrap(statistics, len(matches), rng, resamples)


def _variance_by_expectation(
    matches: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return the mean squared error of shots in equal groups by expected shots."""
    expected = matches[_EXPECTED].to_numpy().ravel()
    sides = pd.DataFrame(
        {
            "match": np.repeat(range(len(matches)), 2),
            "group": pd.qcut(expected, _GROUPS, labels=False, duplicates="drop"),
            "expected": expected,
            "square": (matches[_SHOTS].to_numpy().ravel() - expected) ** 2,
        }
    )
    cells = sides.pivot_table("square", "match", "group", ["sum", "count"], fill_value=0)
    variances = ratio_intervals(cells["sum"], cells["count"], rng, resamples).drop(
        columns="quantity"
    )
    return variances.assign(expected_shots=sides.groupby("group")["expected"].mean().to_numpy())


def _better_marginal(matches: pd.DataFrame, rng: np.random.Generator, resamples: int) -> Tables:
    """Fit the dispersion before the test period, and score it against the Poisson within it."""
    tested = matches["tested"].to_numpy()
    if min(tested.sum(), (~tested).sum()) < FEWEST_MATCHES / 2:
        return {}
    shots, expected = matches[_SHOTS].to_numpy(), matches[_EXPECTED].to_numpy()
    index = pd.Series(((shots - expected) ** 2 / expected).mean(axis=1))
    periods = pd.DataFrame({"earlier": index.mask(tested), "later": index.where(tested)})
    dispersion = float(periods["earlier"].mean())
    held_out = shots[tested], expected[tested]
    gain = count_log_mass(*held_out, dispersion) - count_log_mass(*held_out)
    table = mean_intervals(pd.DataFrame({"log_score_gain": gain.mean(axis=1)}), rng, resamples)
    return {
        "better_marginal": table,
        "dispersion_by_period": mean_intervals(periods, rng, resamples),
    }


def _implied_spread(
    matches: pd.DataFrame, shot_model: pd.DataFrame, found: pd.Series
) -> pd.DataFrame:
    """Return the margin's sd as the study's two assumptions are corrected in turn."""
    study = fitted_model(shot_model).expecting(*matches[_EXPECTED].mean())
    correlation = np.clip(found["correlation"], -STRONGEST_CORRELATION, STRONGEST_CORRELATION)
    corrected = replace(study, correlation=correlation)
    models = {
        "study": study,
        "correlation": corrected,
        "both": replace(corrected, shot_dispersion=found["dispersion"]),
    }
    return pd.DataFrame(
        (name, margin_distribution(model).summary()["sd"]) for name, model in models.items()
    ).set_axis(["model", "margin_sd"], axis=1)


def _margin_spread(
    matches: pd.DataFrame, shot_model: pd.DataFrame, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return the root mean square of margins about each handicap, best first, in points.

    `study` is the sd that the study's model gives for the same matches.
    """
    handicaps = _handicaps(matches)
    squares = handicaps.rsub(matches["margin"], axis=0) ** 2
    table = mean_intervals(squares, rng, resamples).set_index("quantity") ** 0.5
    model = fitted_model(shot_model)
    shots = (matches.loc[handicaps[name].notna(), _EXPECTED].mean() for name in handicaps)
    implied = [margin_distribution(model.expecting(*pair)).summary()["sd"] for pair in shots]
    return table.assign(study=implied).reset_index(names="handicap")


def _handicaps(matches: pd.DataFrame) -> pd.DataFrame:
    """Return the expected margins of each forecaster that has enough of them."""
    both = {"bookmakers": matches["market_margin"], "ratings": matches["expected_margin"]}
    return pd.DataFrame(both).dropna(axis=1, thresh=FEWEST_MATCHES)


def _adjusted_margins(matches: pd.DataFrame) -> pd.DataFrame:
    """Return margins less each handicap, rescaled to the usual length of a match."""
    scale = np.sqrt(matches["length"].median() / matches["length"])
    return pd.concat(
        pd.DataFrame(
            {"handicap": name, "residual": (matches["margin"] - handicap) * scale}
        ).dropna()
        for name, handicap in _handicaps(matches).items()
    )


def _normality(residuals: FloatArray, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    def statistics(rows: IntArray) -> dict[str, float]:
        shape = moments(residuals[rows])
        beyond = np.abs(residuals[rows] - shape["mean"]) > ndtri(0.995) * shape["sd"]
        return shape | {"beyond_99": float(beyond.mean())}

    return bootstrap(statistics, len(residuals), rng, resamples).assign(
        matches=len(residuals),
        p_value=normaltest(residuals).pvalue,
        largest_gap=kstest(zscore(residuals), "norm").statistic,
    )
