"""A simulated Australian football league: results, odds, tips, scores, events and the truth."""

from typing import Any

import numpy as np
import pandas as pd
import yaml
from scipy.special import ndtr
from scipy.stats import nbinom

from matchpaper.demo.fixtures import double_round_robin
from matchpaper.demo.play import pre_season
from matchpaper.demo.progressions import score_progressions
from matchpaper.laws import GOAL_POINTS
from matchpaper.resources import DATA
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.beta_binomial import BetaBinomial

_ROUNDS = 22
_MARGIN_SD = 37


def true_parameters() -> dict[str, Any]:
    """Return the parameters of the demo league."""
    return dict(yaml.safe_load((DATA / "demo" / "afl.yaml").read_bytes()))


def simulate_league(
    rng: np.random.Generator, teams: int, seasons: int, **changes: Any
) -> dict[str, pd.DataFrame]:
    """Return plain tables of `results`, `odds`, `tips`, `scores`, `events` and the `truth`.

    `changes` alter the truth.
    """
    truth = true_parameters() | changes
    matches = _season_after_season(truth, teams, seasons, rng)
    key = matches[["date", "home", "away"]]
    expected = matches[["expected_home_shots", "expected_away_shots"]].to_numpy()
    margin = (expected @ [1, -1]) * (1 + (GOAL_POINTS - 1) * truth["conversion"])
    latest = matches["season"] == truth["last_season"]
    played = ~latest | (matches["round"] <= matches["round"].max() - truth["unplayed_rounds"])
    fixtures = matches[["date", "season", "round", "home", "away"]]
    results = fixtures.assign(venue=matches["home"] + " Oval").join(
        _play(expected, truth, rng)[played]
    )
    recent = matches["season"] > truth["last_season"] - truth["seasons_with_scores"]
    return {
        "results": results,
        "odds": key.join(_prices(margin, truth, rng))[played],
        "tips": pd.concat(
            key.assign(source=name, **_opinion(margin, error, rng))[played]
            for name, error in truth["tipster_errors"].items()
        ),
        "scores": score_progressions(results[played & recent], truth, rng),
        "truth": matches.assign(expected_margin=margin).round(
            dict.fromkeys(matches.columns[-2:], 4)
        ),
        "events": pre_season(truth, _strengths(matches[latest]), rng),
    }


def _strengths(matches: pd.DataFrame) -> pd.Series:
    """Return each team's mean expected margin in scoring shots."""
    lead = matches["expected_home_shots"] - matches["expected_away_shots"]
    leads = pd.concat([lead.set_axis(matches["home"]), -lead.set_axis(matches["away"])])
    return leads.groupby(level=0).mean()


def _season_after_season(
    truth: dict[str, Any], teams: int, seasons: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Draw the fixtures, with each side's true expected shots under drifting ratings."""
    link = truth["attack_defence_correlation"]

    def shock(sd: float) -> FloatArray:
        return sd * rng.multivariate_normal(
            [0, 0], [[1, link], [link, 1]], teams, method="cholesky"
        )

    names, carry, rows = np.array(truth["teams"]), truth["season_carry"], []
    ratings = shock(truth["rating_sd"])
    for season in range(truth["last_season"] - seasons + 1, truth["last_season"] + 1):
        opening = pd.Timestamp(season, 3, 20) + pd.offsets.Week(weekday=4)
        for week, pairs in enumerate(double_round_robin(rng.permutation(teams))[:_ROUNDS]):
            attack, defence = ratings.T
            for slot, (home, away) in enumerate(pairs):
                edge = truth["home_advantage"] / 2
                shots = attack[home] - defence[away] + edge, attack[away] - defence[home] - edge
                day = opening + pd.Timedelta(days=7 * week + slot % 3)
                expected = np.maximum(truth["shots"] + np.array(shots), 5)
                rows.append((day, season, week + 1, names[home], names[away], *expected))
            ratings = ratings + shock(truth["weekly_sd"])
        ratings = carry * ratings + shock(truth["rating_sd"] * np.sqrt(1 - carry**2))
    columns = ["date", "season", "round", "home", "away"]
    table = pd.DataFrame(rows, columns=[*columns, "expected_home_shots", "expected_away_shots"])
    return table.sort_values(["date", "home"], ignore_index=True)


def _play(expected: FloatArray, truth: dict[str, Any], rng: np.random.Generator) -> pd.DataFrame:
    link, excess = truth["shot_correlation"], max(truth["shot_dispersion"] - 1, 1e-6)
    latent = rng.multivariate_normal(
        [0, 0], [[1, link], [link, 1]], len(expected), method="cholesky"
    )
    shots = nbinom.ppf(ndtr(latent), expected / excess, 1 / (1 + excess)).astype(np.int64)
    conversion = BetaBinomial(truth["conversion"], truth["conversion_dispersion"])
    scores: dict[str, Any] = {}
    for side, attempts in zip(("home", "away"), shots.T, strict=True):
        goals = conversion.sample(attempts, rng)
        scores |= {f"{side}_goals": goals, f"{side}_behinds": attempts - goals}
    return pd.DataFrame(scores, dtype="Int64")


def _opinion(margin: FloatArray, error: float, rng: np.random.Generator) -> dict[str, FloatArray]:
    """Return the calibrated forecast of someone who sees the true margin through noise."""
    trust = margin.var() / (margin.var() + error**2)
    guess = margin.mean() + trust * (margin + rng.normal(0, error, len(margin)) - margin.mean())
    return {"p_home": ndtr(guess / _MARGIN_SD).round(3), "margin": guess.round(1)}


def _prices(margin: FloatArray, truth: dict[str, Any], rng: np.random.Generator) -> pd.DataFrame:
    opinion = _opinion(margin, truth["bookmaker_error"], rng)
    chances = np.column_stack([opinion["p_home"], 1 - opinion["p_home"]]).clip(0.01, 0.99)
    prices = np.maximum(1 / (chances * truth["overround"]), 1.01).round(2)
    line = -(np.floor(opinion["margin"]) + 0.5)
    return pd.DataFrame({"home_odds": prices[:, 0], "away_odds": prices[:, 1], "home_line": line})
