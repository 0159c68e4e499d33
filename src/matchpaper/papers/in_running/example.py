"""The source study's worked example: one match at quarter time, with its team taken as at home."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from matchpaper.models.in_running.forecast import STEPS, STEPS_A_QUARTER, States
from matchpaper.models.in_running.quantiles import (
    features,
    nearest_percentile_chance,
    predict_quantiles,
)
from matchpaper.papers.in_running.one_season import FAN
from matchpaper.papers.interface import Findings
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.quantile_regression import fit_quantiles
from matchpaper.stats.resample import normal_intervals

_REFITS, _THINNING = 50, 10
_FAN_LEVELS = np.array([0.05, 0.25, 0.5, 0.75, 0.95])
_ONE_SIDED = ("lead", "shot_lead", "run", "prior_margin", "expected_margin")


def example_state(matches: pd.DataFrame, states: States, example: Findings) -> States | None:
    """Return the example's state from its team's side, or None if the match is not here."""
    if not (found := _locate(matches, example)):
        return None
    row, sign = found[0] * STEPS + STEPS_A_QUARTER, found[1]
    return {name: own[[row]] * (sign if name in _ONE_SIDED else 1) for name, own in states.items()}


def opening_chances(matches: pd.DataFrame, example: Findings) -> Findings:
    """Return the team's pre-game chance by each prior, or nothing if the match is not here."""
    if not (found := _locate(matches, example)):
        return {}
    match, sign = matches.iloc[found[0]], found[1]
    home = {
        "odds": match["market_p_home"],
        "ratings": ndtr(match["expected_margin"] / match["margin_sd"]),
    }
    return {f"opening_{prior}": 0.5 + sign * (p - 0.5) for prior, p in home.items()}


def example_estimates(
    state: States, coefficients: FloatArray, states: States, rng: np.random.Generator
) -> pd.DataFrame:
    """Return the chance and the fan, each within 1.96 bootstrap standard deviations."""
    quantiles = predict_quantiles(coefficients, state)
    values = np.append(nearest_percentile_chance(quantiles), quantiles[0, list(FAN.values())])
    fits = np.vstack([values, _refits(state, states, rng)])
    margins = np.full(len(FAN), np.inf)
    table = normal_intervals(fits, least=np.append(0, -margins), most=np.append(1, margins))
    return table.assign(quantity=[f"example {name}" for name in ("chance", *FAN)])


def _locate(matches: pd.DataFrame, example: Findings) -> tuple[int, int] | None:
    """Return the match's position, and 1 if the example's team is at home or else -1."""
    is_home, is_away = (matches[side] == example["team"] for side in ("home", "away"))
    found = np.flatnonzero((matches["date"] == pd.Timestamp(example["date"])) & (is_home | is_away))
    return (found[0], 1 if is_home.iloc[found[0]] else -1) if found.size else None


def _refits(state: States, states: States, rng: np.random.Generator) -> FloatArray:
    """Resample whole matches, and refit the fan's levels on every tenth state."""
    thinned = {name: values[::_THINNING] for name, values in states.items()}
    design, margin = features(thinned), thinned["final_margin"]
    by_match = np.arange(len(margin)).reshape(-1, STEPS // _THINNING)

    def refit(rows: IntArray) -> FloatArray:
        fan = predict_quantiles(fit_quantiles(design[rows], margin[rows], _FAN_LEVELS), state)[0]
        return np.append(1 - np.interp(0, fan, _FAN_LEVELS), fan)

    return np.array([refit(rng.choice(by_match, len(by_match)).ravel()) for _ in range(_REFITS)])
