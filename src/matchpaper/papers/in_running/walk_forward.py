"""Forecast each season from models fitted to the seasons before it."""

import pandas as pd

from matchpaper.papers.in_running.one_season import fit_models, forecast_season
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.shared.progressions import (
    FEWEST_TRAINING_MATCHES,
    scores_of,
    with_prior,
)

# The first is used until there is a record to choose by. No probit is among them: it is
# fitted to winners alone, so its ranges of margins can be far too narrow.
CANDIDATES = ["shots", "blend", "quantile"]


def forecast_from_odds(
    matches: pd.DataFrame, scores: pd.DataFrame, settings: Settings, remember: Remember
) -> Tables:
    """Walk forward with the bookmakers' prices as the prior."""
    return _walk_forward("odds", matches, scores, settings, remember)


def forecast_from_ratings(
    matches: pd.DataFrame, scores: pd.DataFrame, settings: Settings, remember: Remember
) -> Tables:
    """Walk forward with the competition's ratings as the prior."""
    return _walk_forward("ratings", matches, scores, settings, remember)


def _walk_forward(
    prior: str, matches: pd.DataFrame, scores: pd.DataFrame, settings: Settings, remember: Remember
) -> Tables:
    rows = with_prior(matches, prior).assign(tested=matches["tested"])
    fits = _fits(rows, scores, settings.training_seasons, remember)
    if not (rows["tested"] & rows["season"].isin(list(fits))).any():
        return {}
    seasons, choices, record = [], [], pd.Series(0.0, CANDIDATES)
    for season, own in rows.groupby("season"):
        held_out, best = season in fits, record.idxmin()
        # A season with nothing before it is still charted, from the earliest fit, but never scored.
        fit = fits.get(season, next(iter(fits.values())))
        seasons.append(remember(forecast_season, fit, own, scores_of(own, scores), best, held_out))
        choices.append((season, best, held_out))
        losses = seasons[-1]["losses"].groupby("model")["log_loss"].sum()
        record += losses.reindex(CANDIDATES, fill_value=0)
    stacked = {name: pd.concat(season[name] for season in seasons) for name in seasons[0]}
    stacked["choices"] = pd.DataFrame(choices, columns=["season", "best", "held_out"])
    return {f"_{prior}_{name}": table for name, table in stacked.items()}


def _fits(
    rows: pd.DataFrame, scores: pd.DataFrame, training_seasons: int, remember: Remember
) -> dict[int, pd.DataFrame]:
    """Return the fit for each season that has enough matches before it."""
    fits = {}
    for season in sorted(rows["season"].unique()):
        earlier = rows["season"].between(season - training_seasons, season - 1)
        if earlier.sum() >= FEWEST_TRAINING_MATCHES:
            training = rows[earlier].drop(columns="tested")
            fits[season] = remember(fit_models, training, scores_of(training, scores))["fit"]
    return fits
