"""Repeat the source study as it was done: in sample, with the percentile nearest zero."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from matchpaper.models.in_running.forecast import LEVELS, STEPS, States, batches
from matchpaper.models.in_running.quantiles import (
    fit_margin_quantiles,
    nearest_percentile_chance,
    predict_quantiles,
)
from matchpaper.papers.claims import published
from matchpaper.papers.in_running.calibration import PARTS, pessimism
from matchpaper.papers.in_running.example import example_estimates, example_state, opening_chances
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.interface import Findings, Remember, Tables
from matchpaper.papers.shared.progressions import FEWEST_TRAINING_MATCHES, scores_of, states_of
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.calibration import bin_forecasts
from matchpaper.stats.scores import check_loss, home_result
from matchpaper.tables.names import known_teams


class _Fit(NamedTuple):
    """A quantile regression, scored on the matches that it was fitted to."""

    states: States
    coefficients: FloatArray
    chances: FloatArray  # [matches, steps]
    losses: FloatArray  # mean check loss as [matches, levels]


def refit_in_sample(
    matches: pd.DataFrame,
    scores: pd.DataFrame,
    settings: Settings,
    rng: np.random.Generator,
    remember: Remember,
) -> Tables:
    """Refit on the study's seasons if the data hold them, or else on those before the test."""
    study = published("in-running")
    rows = matches[
        matches["season"].between(*study["sample"]["seasons"]) & matches["home"].isin(known_teams())
    ]
    same_data = 0.95 <= len(rows) / study["sample"]["matches"] <= 1
    if not same_data:
        first = matches.loc[matches["tested"], "season"].min()
        rows = matches[matches["season"].between(first - settings.training_seasons, first - 1)]
    rows, seed = rows.drop(columns="tested"), int(rng.integers(2**32))
    found = remember(
        _in_sample, rows, scores_of(rows, scores), study["example"], seed, settings.resamples
    )
    sample = {"matches": len(rows), "first": rows["season"].min(), "last": rows["season"].max()}
    openings = opening_chances(rows, study["example"])
    return found | {"_study_sample": pd.DataFrame([sample | {"same_data": same_data} | openings])}


def _in_sample(
    matches: pd.DataFrame, scores: pd.DataFrame, example: Findings, seed: int, resamples: int
) -> Tables:
    rng = np.random.default_rng(seed)
    priced = matches.dropna(subset="market_p_home")
    samples = {"ratings": matches}
    if len(priced) >= FEWEST_TRAINING_MATCHES:
        samples["odds"] = priced
    fits = {prior: _fit(states_of(rows, scores, prior)) for prior, rows in samples.items()}
    found, bins = [], []
    for prior, fit in fits.items():
        outcomes = home_result(fit.states["final_margin"][::STEPS])
        gaps = pessimism(fit.chances, outcomes, rng, resamples)
        own = [gaps.assign(quantity="pessimism " + gaps["quantity"])]
        if state := example_state(samples[prior], fit.states, example):
            own.append(example_estimates(state, fit.coefficients, fit.states, rng))
        found += [table.assign(quantity=f"{prior} " + table["quantity"]) for table in own]
        bins.append(_bins(fit.chances, outcomes).assign(prior=prior))
    tables = {"in_sample_calibration": pd.concat(bins)}
    if "odds" in fits:
        if len(priced) < len(matches):
            fits["ratings"] = _fit(states_of(priced, scores, "ratings"))
        criteria = {prior: _aic(fits[prior]) for prior in fits}
        tables["aic"] = pd.DataFrame({"level": LEVELS, **criteria, "matches": len(priced)})
    return tables | {"_in_sample_estimates": pd.concat(found)}


def _fit(states: States) -> _Fit:
    coefficients, chances, losses = fit_margin_quantiles(states), [], []
    for batch in batches(states):
        quantiles = predict_quantiles(coefficients, batch)
        chances.append(nearest_percentile_chance(quantiles).reshape(-1, STEPS))
        loss = check_loss(quantiles, LEVELS, batch["final_margin"])
        losses.append(loss.reshape(-1, STEPS, len(LEVELS)).mean(axis=1))
    return _Fit(states, coefficients, np.vstack(chances), np.vstack(losses))


def _aic(fit: _Fit) -> FloatArray:
    """Return 2k - 2n (log(level (1 - level) / mean loss) - 1), from the asymmetric Laplace."""
    terms = fit.coefficients.any(axis=0).sum()
    log_density = np.log(LEVELS * (1 - LEVELS) / fit.losses.mean(axis=0)) - 1
    return np.asarray(2 * terms - 2 * fit.chances.size * log_density)


def _bins(chances: FloatArray, outcomes: FloatArray) -> pd.DataFrame:
    tables = []
    for part, steps in PARTS.items():
        # These chances are whole percentages, so each is nudged clear of its bin's edge.
        pooled = bin_forecasts(chances[:, steps] + 1e-9, outcomes).pooled(np.ones(len(outcomes)))
        used = np.flatnonzero(pooled.counts)
        count, wins = pooled.counts[used], pooled.outcomes[used]
        columns = {"part": part, "count": count, "forecast": used / 100, "observed": wins / count}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables)
