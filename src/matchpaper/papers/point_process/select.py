"""Choose the matches, reduce their events to marks, and say which are held out."""

import numpy as np
import pandas as pd

from matchpaper.errors import UserError
from matchpaper.papers.coverage import Coverage
from matchpaper.papers.interface import Tables
from matchpaper.papers.point_process.marking import marked, time_resolution
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.window import first_test_day, keep_window

FEWEST_MARKS = 50  # in a match
# One season trains on a round number of matches, so that the split seldom moves as it grows.
ROUND_NUMBERS = (1, 2, 5, 10, 20, 40, *range(100, 10_000, 100))
MOST_TRAINED = 0.8

NO_MARK = "Not one of the 30 marks, such as a carry, duel, recovery or substitution"
NO_POSITION = "A marked event with no position"
TOO_SHORT = f"In a match with fewer than {FEWEST_MARKS} marked events"

_COLUMNS = ["match", "period", "sequence", "seconds", "zone", "mark", "x", "y"]
_KNOWN = ["lead", "subs", "reds", "recorded"]


def select(events: pd.DataFrame, events_left_out: pd.DataFrame, settings: Settings) -> Tables:
    """Return `marks`, one row an event in order of play, and their `matches`, in order of date.

    Each period is a `sequence`. `lead`, `subs` and `reds` are the home side's goals, substitutions
    and red cards less the away side's, before the event. `x` and `y` are missing where only the
    zone is known. Models are fitted to the matches that are not `tested`.
    """
    coverage = Coverage()
    coverage.include("Events", events_left_out)
    events = keep_window(coverage, "Events", events, settings)
    resolution = time_resolution(events)
    marks = marked(events, resolution)
    inferred = (marks["type"] == "ball_out").sum() - (events["type"] == "ball_out").sum()
    coverage.count("Events", {NO_MARK: len(events) - len(marks) + inferred})
    marks = coverage.keep("Events", marks, marks["x"].notna(), NO_POSITION)
    long_enough = marks.groupby("match")["mark"].transform("size") >= FEWEST_MARKS
    marks = coverage.keep("Events", marks, long_enough, TOO_SHORT)

    matches = _in_order(events[events["match"].isin(marks["match"].unique())])
    return {
        "marks": _numbered(marks, pd.Index(matches["match"])),
        "matches": matches[["date", "home", "away"]]
        .assign(tested=_tested(matches, settings), time_resolution=resolution)
        .reset_index(names="match"),
        "left_out": coverage.table(),
    }


def _in_order(events: pd.DataFrame) -> pd.DataFrame:
    """List the matches by date. Undated ones come first, by name, with 9 before 10."""
    matches = events.drop_duplicates("match")
    if len(matches) < 2:
        raise UserError(
            f"This paper needs two matches, one to fit and one to test, each with {FEWEST_MARKS} "
            f"passes, shots or the like that have a position. It has {len(matches)}. Add events, "
            "or widen `from` and `to` (which leave out undated matches)."
        )
    return matches.assign(length=matches["match"].str.len()).sort_values(
        ["date", "season", "length", "match"], na_position="first", ignore_index=True
    )


def _numbered(marks: pd.DataFrame, names: pd.Index) -> pd.DataFrame:
    marks = marks.assign(
        match=names.get_indexer(pd.Index(marks["match"])), x=marks["x"].where(marks["y"].notna())
    ).sort_values(["match", "period"], ignore_index=True)
    return marks.assign(sequence=marks.groupby(["match", "period"]).ngroup())[_COLUMNS + _KNOWN]


def _tested(matches: pd.DataFrame, settings: Settings) -> pd.Series:
    """Mark the held-out matches. An undated match is never tested on account of a date."""
    dated = matches.dropna(subset=["date", "season"])
    if settings.test_from is None and dated["season"].nunique() < 2:
        return _last_part(matches["date"])
    tested = matches["date"] >= pd.to_datetime(first_test_day(dated, settings) or pd.NaT)
    if tested.all() or not tested.any():
        span = f"run from {dated['date'].min().date()} to {dated['date'].max().date()}"
        raise UserError(
            f"test_from: {settings.test_from} leaves no match to "
            f"{'fit' if tested.all() else 'test'}. The matches "
            f"{span if len(dated) else 'have no dates'}. Change `test_from`, or remove it."
        )
    return tested


def _last_part(dates: pd.Series) -> pd.Series:
    """Hold out what follows the day of a round-numbered match, or failing that the match itself."""
    trained = max(number for number in ROUND_NUMBERS if number <= MOST_TRAINED * len(dates))
    later = dates > dates.iloc[trained - 1]
    return later if later.any() else pd.Series(np.arange(len(dates)) >= trained)
