"""Matches with score progressions, and the priors that in-running models start from."""

import pandas as pd
from scipy.special import ndtri

from matchpaper.laws import QUARTERS
from matchpaper.models.in_running.forecast import States
from matchpaper.models.in_running.states import match_states, regulation_clock
from matchpaper.papers.coverage import Coverage
from matchpaper.papers.interface import Tables
from matchpaper.papers.shared.matches import MATCH_KEY
from matchpaper.tables.scores import reconcile

PRIORS = ("odds", "ratings")
FEWEST_TRAINING_MATCHES = 60

_MATCH_COLUMNS = [
    *MATCH_KEY,
    "season",
    "round",
    "length",
    "expected_margin",
    "margin_sd",
    "market_p_home",
]
_SCORE_COLUMNS = ["match", "period", "seconds", "period_seconds", "side", "points"]


def progressions(
    played: pd.DataFrame, tables: Tables, coverage: Coverage
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return those rated matches whose scores add up, numbered as `match`, and their scores."""
    scores, unreconciled = reconcile(tables["results"], tables["scores"])
    coverage.include("Scores", tables["scores_left_out"])
    coverage.include("Scores", unreconciled)
    known = pd.MultiIndex.from_frame(played[MATCH_KEY]).isin(
        pd.MultiIndex.from_frame(scores[MATCH_KEY].drop_duplicates())
    )
    played = coverage.keep(
        "Results", played, pd.Series(known, played.index), "No score progression"
    )
    matches = played[_MATCH_COLUMNS].assign(
        match=played.index,
        expected_shots=played["expected_home_shots"] + played["expected_away_shots"],
        expected_points=played["expected_home_score"] + played["expected_away_score"],
    )
    scores = scores.merge(matches[[*MATCH_KEY, "match", "length"]])
    coverage.count("Scores", {"Scores in extra time": (scores["period"] > QUARTERS).sum()})
    timed = regulation_clock(scores)
    notes = {
        "extra_time": scores["period"] > QUARTERS,
        "unknown_lengths": scores["period_seconds"].isna(),
    }
    for name, marked in notes.items():
        matches[name] = matches["match"].isin(scores.loc[marked, "match"])
    matches["stopped"] = matches["match"].isin(timed.loc[timed["stopped"], "match"])
    return matches, timed[_SCORE_COLUMNS]


def with_prior(matches: pd.DataFrame, prior: str) -> pd.DataFrame:
    """Return what models read of the matches that have a prior, with the margin it expects."""
    from_odds = ndtri(matches["market_p_home"]) * matches["margin_sd"]
    margin = from_odds if prior == "odds" else matches["expected_margin"]
    kept = matches[
        ["match", "season", "length", "expected_margin", "expected_shots", "expected_points"]
    ]
    return kept.assign(prior_margin=margin).dropna(subset="prior_margin")


def scores_of(matches: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    """Return the scores of some matches."""
    return scores[scores["match"].isin(matches["match"])]


def states_of(matches: pd.DataFrame, scores: pd.DataFrame, prior: str) -> States:
    """Return the states of the matches that have a prior."""
    return match_states(with_prior(matches, prior), scores)
