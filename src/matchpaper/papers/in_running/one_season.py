"""Fit every model to some seasons, and forecast and score one season from that fit."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from matchpaper.models.in_running.baseline import fit_baseline, forecast_baseline
from matchpaper.models.in_running.forecast import (
    LEVELS,
    STEPS,
    Forecast,
    States,
    batches,
    blend,
)
from matchpaper.models.in_running.quantiles import fit_margin_quantiles, forecast_quantiles
from matchpaper.models.in_running.shots import ShotModel, fit_shot_model, forecast_shots
from matchpaper.models.in_running.states import match_states
from matchpaper.papers.interface import Tables
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.scores import brier, crps, home_result, log_loss

FAN = {"q05": 4, "q25": 24, "q50": 49, "q75": 74, "q95": 94}  # places in LEVELS
SEGMENT_STEPS = 10


def fit_models(matches: pd.DataFrame, scores: pd.DataFrame) -> Tables:
    """Return `fit`: one row, with each model as JSON."""
    states = match_states(matches, scores)
    fitted = {
        "baseline": fit_baseline(states).tolist(),
        "informed": fit_baseline(states, informed=True).tolist(),
        "quantile": fit_margin_quantiles(states).tolist(),
        "shots": asdict(fit_shot_model(states)),
        "live": asdict(fit_shot_model(states, live=True)),
    }
    return {"fit": pd.DataFrame({name: [json.dumps(model)] for name, model in fitted.items()})}


def forecast_season(
    fit: pd.DataFrame, matches: pd.DataFrame, scores: pd.DataFrame, best: str, held_out: bool
) -> Tables:
    """Return the `paths` of the `best` model, its `rivals` where tested, and held-out `losses`."""
    states = match_states(matches, scores)
    match, step = matches["match"].to_numpy().repeat(STEPS), states["step"].astype(np.int16)
    rows = {
        name: summary.assign(match=match, step=step)
        for name, summary in _summaries(fit, states).items()
    }
    losses = {name: _losses(own, states["final_margin"]) for name, own in rows.items()}
    scored = _stack(losses | {"best": losses[best]})
    shown = ["match", "step", "p_home", *FAN]
    tested = matches["tested"].to_numpy().repeat(STEPS) & held_out
    context = {"lead": states["lead"], "final_margin": states["final_margin"], "held_out": held_out}
    return {
        "paths": rows[best][shown].assign(model="best", tested=tested, **context),
        "rivals": _stack({name: own.loc[tested, shown] for name, own in rows.items()}),
        "losses": scored if held_out else scored.head(0),
    }


def _stack(by_model: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(
        (rows.assign(model=name) for name, rows in by_model.items()), ignore_index=True
    )


def _summaries(fit: pd.DataFrame, states: States) -> dict[str, pd.DataFrame]:
    """Return each model's chance, fan and CRPS at every state."""
    fitted = {name: json.loads(model) for name, model in fit.iloc[0].items()}
    fitted["quantile"] = np.array(fitted["quantile"])
    parts: dict[str, list[FloatArray]] = {}
    for batch in batches(states):
        for name, (p_home, quantiles) in _forecasts(fitted, batch).items():
            score = crps(quantiles, LEVELS, batch["final_margin"])
            fan = quantiles[:, list(FAN.values())].round(2)
            parts.setdefault(name, []).append(np.vstack([p_home.round(6), score, fan.T]))
    types = {"p_home": np.float64, "crps": np.float64} | dict.fromkeys(FAN, np.float32)
    return {
        name: pd.DataFrame(np.hstack(own).T, columns=list(types)).astype(types)
        for name, own in parts.items()
    }


def _forecasts(fitted: dict[str, Any], states: States) -> dict[str, Forecast]:
    forecasts = {
        "baseline": forecast_baseline(np.array(fitted["baseline"]), states),
        "informed": forecast_baseline(np.array(fitted["informed"]), states),
        "quantile": forecast_quantiles(fitted["quantile"], states),
        "shots": forecast_shots(ShotModel(**fitted["shots"]), states),
        "live": forecast_shots(ShotModel(**fitted["live"]), states),
    }
    return forecasts | {"blend": blend(forecasts["quantile"], forecasts["shots"])}


def _losses(rows: pd.DataFrame, margin: FloatArray) -> pd.DataFrame:
    """Return the mean of each score over each twentieth of each match."""
    own, outcome = {name: column.to_numpy() for name, column in rows.items()}, home_result(margin)
    losses = {
        "log_loss": log_loss(own["p_home"], outcome),
        "brier": brier(own["p_home"], outcome),
        "crps": own["crps"],
        "coverage_50": (own["q25"] <= margin) & (margin <= own["q75"]),
        "coverage_90": (own["q05"] <= margin) & (margin <= own["q95"]),
    }
    means = {name: loss.reshape(-1, SEGMENT_STEPS).mean(axis=1) for name, loss in losses.items()}
    return pd.DataFrame({key: own[key][::SEGMENT_STEPS] for key in ("match", "step")} | means)
