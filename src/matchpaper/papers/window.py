"""Apply `from`, `to` and `test_from` to any table with `date` and `season` columns."""

from datetime import date

import pandas as pd

from matchpaper.papers.coverage import Coverage
from matchpaper.papers.settings import ForecastSettings, PaperSettings

_MOST_TEST_SEASONS = 6


def in_window(rows: pd.DataFrame, settings: PaperSettings) -> pd.Series:
    """Mark the rows from `from` to `to`, inclusive."""
    inside = pd.Series(True, rows.index)
    if settings.start is not None:
        inside &= _offset(rows, settings.start) >= 0
    if settings.to is not None:
        inside &= _offset(rows, settings.to) <= 0
    return inside


def keep_window(
    coverage: Coverage, data: str, rows: pd.DataFrame, settings: PaperSettings
) -> pd.DataFrame:
    """Return the rows that are known to be `in_window`, and count the others."""
    inside = in_window(rows, settings).fillna(False)
    return coverage.keep(data, rows, inside, "Outside the chosen dates")


def first_test_day(played: pd.DataFrame, settings: ForecastSettings) -> pd.Timestamp | None:
    """Return the date of the first played match that is scored, or None if none is."""
    played = played[in_window(played, settings)]
    if played.empty:
        return None
    seasons = sorted(played["season"].unique())
    by_default = int(seasons[-max(1, min(_MOST_TEST_SEASONS, len(seasons) // 3))])
    tested = played[_offset(played, settings.test_from or by_default) >= 0]
    return None if tested.empty else tested["date"].min()


def _offset(rows: pd.DataFrame, moment: int | date) -> pd.Series:
    if isinstance(moment, int):
        return rows["season"] - moment
    return (rows["date"] - pd.Timestamp(moment)).dt.days


def calendar_years(matches: pd.DataFrame) -> list[int]:
    """Return the years in which the dated matches were played, in order."""
    return sorted(set(matches["date"].dropna().dt.year))
