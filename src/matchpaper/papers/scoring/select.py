"""Choose the scoring paper's rows."""

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.papers.claims import published
from matchpaper.papers.coverage import Coverage
from matchpaper.papers.interface import Tables
from matchpaper.papers.scoring.paper import Settings
from matchpaper.papers.shared.matches import MATCH_KEY, rated_matches
from matchpaper.papers.window import first_test_day, in_window, keep_window
from matchpaper.tables.joins import attach_tips
from matchpaper.tables.names import known_teams

FEWEST_MATCHES = 30
WARM_UP_MATCHES = 10


def select(tables: Tables, settings: Settings) -> Tables:
    """Return the matches in the window, with their tips, ratings and coming fixtures."""
    coverage = Coverage()
    played = rated_matches(tables, coverage).drop(columns="squiggle_id")
    matches = keep_window(coverage, "Results", played, settings)
    matches["usual"] = matches["length"].isin(matches["length"].mode().tail(1))
    _require_enough(matches[matches["usual"]])
    matches["tested"] = matches["date"] >= (first_test_day(played, settings) or pd.NaT)
    matches["settled"] = matches["experience"] >= WARM_UP_MATCHES
    newcomers = f"A team had under {WARM_UP_MATCHES} earlier matches"
    coverage.count("Tests of assumptions", {newcomers: (~matches["settled"]).sum()})
    coverage.count("Fitted model", {"Quarters of an unusual length": (~matches["usual"]).sum()})
    if "odds" in tables:
        unquoted = matches.loc[matches["tested"], ["market_p_home", "market_margin"]].isna().sum()
        reasons = ["Scored matches without prices", "Scored matches without a handicap"]
        coverage.count("Comparison with bookmakers", dict(zip(reasons, unquoted, strict=True)))
    history, upcoming = tables["rating_history"], tables["upcoming"]
    return {
        "matches": matches,
        "study_sample": _study_sample(played),
        "tips": _tips(tables, matches[matches["tested"]], coverage),
        "ratings": history[in_window(history, settings)],
        "fixtures": upcoming[in_window(upcoming, settings)],
        "tuning": tables["tuning"],
        "left_out": coverage.table(),
    }


def _require_enough(matches: pd.DataFrame) -> None:
    if len(matches) < FEWEST_MATCHES:
        raise UserError(
            f"This paper needs at least {FEWEST_MATCHES} played matches, and has {len(matches)}. "
            "Add results, or widen `from` and `to` in study.yaml."
        )
    if matches[["home_shots", "away_shots"]].nunique().min() < 3:
        raise UserError("Scoring shots hardly vary between these matches. Check the results.")


def _study_sample(played: pd.DataFrame) -> pd.DataFrame:
    """Return the source study's own matches, or none unless the data hold all of them."""
    sample = published("scoring")["sample"]
    dates = played["date"].between(
        pd.Timestamp(sample["first_day"]), pd.Timestamp(sample["last_day"])
    )
    rows = played[dates & played["home"].isin(known_teams())]
    columns = ["home_goals", "away_goals", "home_shots", "away_shots"]
    return rows[columns] if len(rows) == sample["matches"] else rows[columns].head(0)


def _tips(tables: Tables, tested: pd.DataFrame, coverage: Coverage) -> pd.DataFrame:
    if "tips" not in tables:
        return tested[[*MATCH_KEY, "p_home", "margin"]].head(0).assign(source="")
    tips, unplaced = attach_tips(tables["results"], tables["tips"])
    coverage.include("Tips", tables["tips_left_out"])
    coverage.include("Tips", unplaced)
    scored = tips.merge(tested[MATCH_KEY])
    coverage.count("Tips", {"On matches that are not scored": len(tips) - len(scored)})
    return scored
