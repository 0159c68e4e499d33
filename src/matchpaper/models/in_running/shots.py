"""The rest of the match as scoring shots, with each side's rate updated by the match so far."""

from dataclasses import dataclass

import numpy as np

from matchpaper.laws import QUARTERS
from matchpaper.models.in_running.forecast import Forecast, States
from matchpaper.models.in_running.remainder import forecast_remainder
from matchpaper.stats.arrays import FloatArray

_CLOCK_SECONDS = np.arange(0, 2701, 30.0)
_FEWEST_SHOTS = 0.01


@dataclass(frozen=True)
class ShotModel:
    """Fitted coefficients, as plain lists so that the model can be stored as JSON."""

    live: bool  # whether it reads the clock, or the share of the quarter's final length
    to_come: list[list[float]]  # share of the shots still to come, by step or by quarter and clock
    pace: list[float]
    drift: list[float]
    conversion: float
    effective_shots: float  # scales the count so that the margin's variance is right
    tilt_sd: float


def fit_shot_model(states: States, live: bool = False) -> ShotModel:
    """Fit by least squares, in turn, the shots to come, the margin to come, and its variance."""
    remaining = states["final_shots"] - states["shots"]
    to_come = _scoring_profile(states, remaining, live)
    left = _share_left(to_come, states, live)
    pace_terms, drift_terms = _pace_terms(states, left), _drift_terms(states, left)
    pace = _regress(pace_terms, remaining, left)
    shots = np.maximum(pace @ pace_terms, _FEWEST_SHOTS)
    swing = states["final_margin"] - states["lead"]
    drift = _regress(drift_terms, swing, shots)
    squares = (swing - drift @ drift_terms) ** 2
    per_shot, per_square = _regress(np.array([shots, shots**2]), squares, (1 + shots) ** 2)
    conversion = float((states["points"].sum() / states["shots"].sum() - 1) / 5)
    worth, mean_square = _shot_moments(conversion)
    effective = float(np.clip(per_shot / mean_square, 0.5, 2))
    tilt_sd = float(np.sqrt(max(per_square, 0)) / (effective * worth))
    return ShotModel(live, to_come, pace.tolist(), drift.tolist(), conversion, effective, tilt_sd)


def forecast_shots(model: ShotModel, states: States) -> Forecast:
    """Forecast the final margin from each state."""
    left = _share_left(model.to_come, states, model.live)
    expected = np.maximum(np.dot(model.pace, _pace_terms(states, left)), _FEWEST_SHOTS)
    shots, swing = model.effective_shots * expected, np.dot(model.drift, _drift_terms(states, left))
    tilt = swing / (shots * _shot_moments(model.conversion)[0])
    return forecast_remainder(states["lead"], shots, tilt, model.tilt_sd, model.conversion)


def _shot_moments(conversion: float) -> tuple[float, float]:
    """Return the mean and the mean square of the points from a shot worth 6 or 1."""
    return 1 + 5 * conversion, 1 + 35 * conversion


def _scoring_profile(states: States, remaining: FloatArray, live: bool) -> list[list[float]]:
    """Return the share of a match's shots that come after each moment."""
    expected = states["expected_shots"]
    share = remaining / (expected * np.mean(states["final_shots"] / expected))
    if not live:
        step = states["step"].astype(np.int64)
        return [(np.bincount(step, share) / np.bincount(step)).tolist()]
    shape = QUARTERS, len(_CLOCK_SECONDS)
    cell = np.rint(_place_on_clock(states)).astype(np.int64)
    counts, sums = (
        np.bincount(cell, weights, np.prod(shape)).reshape(shape).astype(float)
        for weights in (None, share)
    )
    return [_falling_means(*quarter).tolist() for quarter in zip(sums, counts, strict=True)]


def _falling_means(sums: FloatArray, counts: FloatArray) -> FloatArray:
    """Few quarters run very long, so past the last well-filled cell the share stays level."""
    filled = counts >= 0.1 * counts[0]
    means = np.minimum.accumulate(sums[filled] / counts[filled])
    return np.asarray(np.interp(_CLOCK_SECONDS, _CLOCK_SECONDS[filled], means))


def _place_on_clock(states: States) -> FloatArray:
    """Return each state's place along the four quarters' clocks, laid end to end."""
    within = np.minimum(states["seconds"], _CLOCK_SECONDS[-1]) / _CLOCK_SECONDS[1]
    return np.asarray(states["quarter"] * len(_CLOCK_SECONDS) + within)


def _share_left(to_come: list[list[float]], states: States, live: bool) -> FloatArray:
    shares, place = np.ravel(to_come), _place_on_clock(states) if live else states["step"]
    return np.asarray(np.interp(place, np.arange(len(shares)), shares).clip(1e-3, 1))


def _pace_terms(states: States, left: FloatArray) -> FloatArray:
    """Shots to come: the pre-game rate, and how far the match has run ahead of it."""
    surprise = states["shots"] - (1 - left) * states["expected_shots"]
    return np.array([left * states["expected_shots"], left / (2 - left) * surprise])


def _drift_terms(states: States, left: FloatArray) -> FloatArray:
    """Margin to come: the priors, and the leads in shots and points as evidence against them."""
    priors = states["prior_margin"], states["expected_margin"]
    evidence = states["shot_lead"], states["lead"], (1 - left) * states["prior_margin"]
    weight = left / (2 - left)
    return np.array([*(left * term for term in priors), *(weight * term for term in evidence)])


def _regress(terms: FloatArray, y: FloatArray, variance: FloatArray) -> FloatArray:
    weighted = terms / variance
    return np.asarray(np.linalg.lstsq(weighted @ terms.T, weighted @ y, rcond=1e-10)[0])
