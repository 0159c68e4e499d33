"""Choose the in-running paper's rows."""

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.papers.coverage import Coverage
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.interface import Tables
from matchpaper.papers.shared.matches import rated_matches
from matchpaper.papers.shared.progressions import FEWEST_TRAINING_MATCHES, progressions
from matchpaper.papers.window import first_test_day, keep_window

FEWEST_TESTED_MATCHES = 5


def select(tables: Tables, settings: Settings) -> Tables:
    """Return the matches in the window that have score progressions, and their scores."""
    coverage = Coverage()
    everything = rated_matches(tables, coverage)
    played = keep_window(coverage, "Results", everything, settings)
    matches, scores = progressions(played, tables, coverage)
    due = matches["date"] >= (first_test_day(everything, settings) or pd.NaT)
    sizes = matches["season"].value_counts()
    earlier = {
        season: sizes[
            (sizes.index < season) & (sizes.index >= season - settings.training_seasons)
        ].sum()
        for season in sizes.index
    }
    matches["tested"] = due & (matches["season"].map(earlier) >= FEWEST_TRAINING_MATCHES)
    if matches["tested"].sum() < FEWEST_TESTED_MATCHES:
        raise UserError(
            f"This paper needs score progressions for {FEWEST_TESTED_MATCHES} matches from "
            f"`test_from` and {FEWEST_TRAINING_MATCHES} in the seasons before them. It has "
            f"{due.sum()} and {(~due).sum()}. Add scores, or move `test_from` in study.yaml."
        )
    coverage.count(
        "Scored forecasts", {"Too few earlier matches to fit on": (due & ~matches["tested"]).sum()}
    )
    if "odds" in tables:
        coverage.count(
            "Models with odds", {"Matches without odds": matches["market_p_home"].isna().sum()}
        )
    return {
        "matches": matches,
        "scores": scores,
        "coverage": _by_season(played, matches),
        "left_out": coverage.table(),
    }


def _by_season(played: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    counts = {
        "played": played.groupby("season").size(),
        "with_scores": matches.groupby("season").size(),
        "with_odds": matches.groupby("season")["market_p_home"].count(),
    }
    table = pd.DataFrame(counts).fillna(0).astype(int)
    return table.loc[matches["season"].min() : matches["season"].max()].reset_index()
