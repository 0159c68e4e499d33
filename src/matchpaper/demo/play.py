"""Play by play of simulated matches: a semi-Markov process in the state, the side and the place.

The time to the next event depends on the current state alone. What happens next depends also on
who has the ball and on whether the goal is in range.
"""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from matchpaper.demo.draws import choose, gamma
from matchpaper.demo.fixtures import double_round_robin
from matchpaper.laws import QUARTERS

HALF_LENGTH, HALF_WIDTH, GOAL_SQUARE = 80.0, 65.0, 9.0
_UMPIRED = ("centre_bounce", "ball_up", "throw_in")


class Ball(NamedTuple):
    """An event: its type, its side (+1 home, -1 away, 0 the umpire) and its place in metres."""

    type: str
    side: int
    x: float
    y: float


_CENTRE_BOUNCE = Ball("centre_bounce", 0, 0.0, 0.0)


def pre_season(
    truth: dict[str, Any], strengths: pd.Series, rng: np.random.Generator
) -> pd.DataFrame:
    """Return a plain table of the events of weekly matches before the last season opens.

    `strengths` holds each team's expected margin against an average team, in scoring shots.
    """
    rounds = double_round_robin(np.arange(len(strengths)))
    pairs = [pair for week in rounds for pair in week]
    count, each_week = truth["matches_with_events"], len(rounds[0])
    rows = []
    for number in range(count):
        home, away = strengths.index[list(pairs[number % len(pairs)])]
        weeks_to_go = (count - 1) // each_week - number // each_week
        day = pd.Timestamp(truth["last_season"], 3, 9) - pd.Timedelta(weeks=weeks_to_go)
        match = (f"Pre-season {number + 1}", day, truth["last_season"], home, away)
        edge = truth["play"]["edge_per_shot"] * (strengths[home] - strengths[away])
        teams = {1: home, -1: away}
        rows += [
            (*match, period, int(clock), teams.get(side), kind, round(x), round(y))
            for period in range(1, QUARTERS + 1)
            for clock, (kind, side, x, y) in _quarter(truth["play"], edge, rng)
        ]
    about = ["match", "date", "season", "home", "away"]
    return pd.DataFrame(rows, columns=[*about, "period", "seconds", "team", "type", "x", "y"])


def _quarter(
    play: dict[str, Any], edge: float, rng: np.random.Generator
) -> Iterator[tuple[float, Ball]]:
    """Yield each event with its time. `edge` adds to the home side's chance in every contest."""
    clock, ball = 0.0, _CENTRE_BOUNCE
    while clock < play["quarter_seconds"]:
        yield clock, ball
        clock += gamma(play["seconds"][ball.type], rng)
        ball = _next(ball, play, edge, rng)


def _next(ball: Ball, play: dict[str, Any], edge: float, rng: np.random.Generator) -> Ball:
    goal_line = ball.side * HALF_LENGTH
    if ball.type == "goal":
        return _CENTRE_BOUNCE
    if ball.type == "behind":
        return Ball("kick_in", -ball.side, goal_line - ball.side * GOAL_SQUARE, 0.0)
    in_range = math.hypot(goal_line - ball.x, ball.y) < play["range_metres"]
    if ball.type == "kick" and in_range and rng.random() < play["scores_in_range"]:
        score = "goal" if rng.random() < play["goals_among_scores"] else "behind"
        return Ball(score, ball.side, goal_line, 0.0)

    kind = choose(play["next"][ball.type], rng)
    x, y = _travel(ball, play, rng)
    if kind == "throw_in":
        y = math.copysign(HALF_WIDTH * math.sqrt(max(1 - (x / HALF_LENGTH) ** 2, 0)), y)
    if kind in _UMPIRED:
        return Ball(kind, 0, x, y)
    home_wins = 0.5 + edge + ball.side * (play["keeps"].get(ball.type, 0.5) - 0.5)
    return Ball(kind, 1 if rng.random() < home_wins else -1, x, y)


def _travel(ball: Ball, play: dict[str, Any], rng: np.random.Generator) -> tuple[float, float]:
    """Move the ball within the oval: roughly towards goal, or any way from a stoppage."""
    aim = math.atan2(-ball.y, ball.side * HALF_LENGTH - ball.x)
    angle = rng.normal(aim, play["aim_sd"][ball.type]) if ball.side else rng.uniform(0, math.tau)
    metres = gamma(play["metres"][ball.type], rng)
    x, y = ball.x + metres * math.cos(angle), ball.y + metres * math.sin(angle)
    outside = max(math.hypot(x / HALF_LENGTH, y / HALF_WIDTH), 1)
    return x / outside, y / outside
