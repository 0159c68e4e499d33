"""A match under way, as typed on the command line, and its forecast from the live model."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import ndtri

from matchpaper.errors import UserError
from matchpaper.models.in_running.forecast import LEVELS
from matchpaper.models.in_running.shots import ShotModel, forecast_shots

_SIDE = r"(\d{1,3})(?:\.(\d{1,3})(?:[. (]+(\d{1,3})\)?)?)?"
_LONGEST_MINUTES = 60


@dataclass(frozen=True)
class Situation:
    """The clock, each side's points and (if given) scoring shots, and any pre-game prices."""

    quarter: int
    seconds: int
    points: tuple[int, int]
    shots: tuple[int, int] | None
    odds: tuple[float, float] | None


def read_situation(
    quarter: int | None, clock: str | None, score: str | None, odds: tuple[float, float] | None
) -> Situation | None:
    """Read the options. With none of them, there is no situation."""
    if quarter is None and clock is None and score is None:
        return Situation(1, 0, (0, 0), (0, 0), _prices(odds)) if odds else None
    if quarter is None or score is None:
        raise UserError("A match under way needs --quarter and --score. --clock defaults to 0:00.")
    time = re.fullmatch(r"(\d\d?)(?::([0-5]\d))?", clock or "0")
    if not time or int(time[1]) >= _LONGEST_MINUTES:
        raise UserError(
            f"--clock '{clock}' is not the time gone in a quarter. Write it like 12:30."
        )
    sides = re.fullmatch(rf"{_SIDE}\s*[-–,:]\s*{_SIDE}", score.strip())
    if not sides:
        raise UserError(f"--score '{score}' is not a score. Write it like 6.9-5.8 or 45-38.")
    (home, home_shots), (away, away_shots) = _side(*sides.groups()[:3]), _side(*sides.groups()[3:])
    shots = None if home_shots is None or away_shots is None else (home_shots, away_shots)
    return Situation(
        quarter, 60 * int(time[1]) + int(time[2] or 0), (home, away), shots, _prices(odds)
    )


def forecast_live(
    before: dict[str, Any], now: Situation, models: dict[str, Any], length: float
) -> dict[str, Any]:
    """Update a pre-game forecast. Its `expected_margin` becomes the median final margin.

    `length` is the match's playing time as a share of four 20-minute quarters.
    """
    prior = "odds" if now.odds else "ratings"
    if prior not in models:
        raise UserError(
            f"The study has too few matches with both scores and {prior} for a live model."
        )
    model = ShotModel(**models[prior])
    shots = np.array(now.shots) if now.shots else np.array(now.points) / (1 + 5 * model.conversion)
    from_odds = ndtri(now.odds[1] / sum(now.odds)) * before["margin_sd"] if now.odds else None
    state = {
        "quarter": now.quarter - 1,
        "seconds": now.seconds / length,
        "lead": now.points[0] - now.points[1],
        "shot_lead": shots[0] - shots[1],
        "shots": shots.sum(),
        "prior_margin": before["expected_margin"] if from_odds is None else from_odds,
        "expected_margin": before["expected_margin"],
        "expected_shots": before["expected_home_shots"] + before["expected_away_shots"],
    }
    forecast = forecast_shots(
        model, {name: np.array([value], float) for name, value in state.items()}
    )
    low, median, high = np.interp([0.05, 0.5, 0.95], LEVELS, forecast.quantiles[0]).tolist()
    match = {key: before[key] for key in ("competition", "home", "away", "venue", "results_to")}
    margins = {"expected_margin": median, "margin_low": low, "margin_high": high}
    return match | {"prior": prior, "p_home": float(forecast.p_home[0]), **margins}


def _side(first: str, behinds: str | None, total: str | None) -> tuple[int, int | None]:
    if behinds is None:
        return int(first), None
    points = 6 * int(first) + int(behinds)
    if total and int(total) != points:
        raise UserError(f"--score: {first}.{behinds} is {points} points, not {total}.")
    return points, int(first) + int(behinds)


def _prices(odds: tuple[float, float] | None) -> tuple[float, float] | None:
    if odds and not all(1 <= price <= 1000 for price in odds):
        raise UserError("--odds takes two decimal prices from 1 to 1000, such as 1.60 2.35.")
    return odds
