"""Read a file of scores: a match page from AFL Tables, or a plain table with one row a score."""

import re
from functools import partial
from pathlib import Path

import pandas as pd

from matchpaper.laws import GOAL_POINTS, QUARTERS
from matchpaper.readers import afltables, plain
from matchpaper.readers.columns import Columns
from matchpaper.readers.content import is_page, load
from matchpaper.readers.layout import Header, find_tables
from matchpaper.readers.match import describe_match
from matchpaper.readers.row import Row, to_frame
from matchpaper.tables.names import identity, letters, team_name
from matchpaper.tables.scores import COLUMNS

_DTYPES = COLUMNS | {"format": "str"}
_PERIOD = re.compile(r"(?:q|qtr|quarter)?([1-9])(?:st|nd|rd|th|[.,]0+)?(?:q|qtr|quarter)?")
_EXTRA_TIME = re.compile(r"(?:et|extratime)([1-9])")
_CLOCK = re.compile(r"(?:0?([01]):)?(\d\d?):([0-5]\d)|(\d\d?)m(?:in)?(?:([0-5]?\d)s(?:ec)?)?")
_HOURS = re.compile(r".*\d:\d\d:00.*")
_SECONDS = re.compile(r"(\d{1,4}(?:[.,]\d\d?)?)s?")
_THOUSANDS = re.compile(r"(?<=^\d),(?=\d{3}\b)")
_POINTS = {
    GOAL_POINTS: re.compile(r"g|goal|6(?:[.,]0+)?"),
    1: re.compile(r"b|(?:rushed)?behind|rushed|point|1(?:[.,]0+)?"),
}


def read(path: Path) -> pd.DataFrame:
    """Return the canonical columns of scores, with each row's `format`, `row` and `left_out`."""
    content = load(path, pages=True)
    if isinstance(content, str) and is_page(content):
        return to_frame(afltables.parse(content), _DTYPES)
    frames = [Columns(table).read(_parse, _DTYPES) for _, table in find_tables(content, [HEADER])]
    return pd.concat([to_frame([], _DTYPES), *frames], ignore_index=True)


def _parse(cells: Columns) -> pd.DataFrame:
    _require_known_units(cells)
    match = partial(describe_match, format_name="plain")
    return cells.records(match, [*plain.MATCH, *plain.DETAILS]).assign(
        row=cells.where,
        period=cells.joint(period, ["period"], "int64"),
        seconds=cells.joint(elapsed, ["seconds"], "float64"),
        period_seconds=cells.each(_length, "length", "float64"),
        side=cells.joint(_side, ["home", "away", "team"], "str"),
        points=cells.joint(_points, ["points"], "int64"),
    )


def _require_known_units(cells: Columns) -> None:
    """Refuse times such as 0:45:00 where no other shows that the last pair counts seconds."""
    times = cells.each(_compact, "seconds", "str")
    long_form = times[times.str.count(":") == 2]
    doubtful = long_form[long_form.str.fullmatch(r"0?[01]:\d\d:00")]
    if len(doubtful) == len(long_form) > 0:
        raise cells.row(doubtful.index[0]).bad(
            "seconds", "is ambiguous: a spreadsheet saves 0:45 as 0:45:00. Write it like 0m 45s"
        )


def _length(row: Row, field: str) -> float | None:
    return _duration(row, field) if row.text(field) else None


def _compact(row: Row, field: str) -> str:
    return identity(row.cells.get(field, ""))


def period(row: Row) -> int:
    """Return the number of the row's period, counting on through extra time."""
    cell = _compact(row, "period")
    if quarter := _PERIOD.fullmatch(cell):
        return int(quarter[1])
    if extra := _EXTRA_TIME.fullmatch(cell):
        return QUARTERS + int(extra[1])
    if cell in ("final", "finalquarter"):
        return QUARTERS
    raise row.bad("period", "is not a quarter. Write 1 to 4, or 5 and up for extra time")


def elapsed(row: Row) -> float:
    """Return the seconds since the row's period began."""
    in_seconds = "sec" in letters(row.headings["seconds"])
    if not in_seconds and re.fullmatch(r"[\d.,]+", _compact(row, "seconds")):
        raise row.bad("seconds", "has no unit. Write it like 12:34, or head the column seconds")
    return _duration(row, "seconds")


def _duration(row: Row, field: str) -> float:
    cell = _THOUSANDS.sub("", _compact(row, field))
    if seconds := _SECONDS.fullmatch(cell):
        return float(seconds[1].replace(",", "."))
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, rest = clock[1] or 0, clock[2] or clock[4], clock[3] or clock[5] or 0
        return 3600 * int(hours) + 60 * int(minutes) + int(rest)
    if _HOURS.fullmatch(cell):
        raise row.bad(
            field, "is hours long: a spreadsheet takes 12:34 for 12 hours. Write it like 12m 34s"
        )
    raise row.bad(field, "is not a time in a quarter. Write it like 754, 12:34 or 12m 34s")


def _side(row: Row) -> str:
    home, away = row.teams()
    sides = {"home": "home", "h": "home", "away": "away", "a": "away"}
    sides |= {identity(home): "home", identity(away): "away"}
    if side := sides.get(identity(team_name(row.name("team")))):
        return side
    raise row.bad("team", f"is neither {home} nor {away}. Name the team that scored")


def _points(row: Row) -> int:
    for points, pattern in _POINTS.items():
        if pattern.fullmatch(_compact(row, "points")):
            return points
    raise row.bad("points", "is not a score. Write goal or behind")


HEADER = Header(
    required={
        **plain.MATCH,
        "period": ["quarter", "qtr", "period"],
        "seconds": ["seconds", "secs", "time", "clock"],
        "team": ["team", "scoring team", "side"],
        "points": ["type", "score type", "kind", "event", "points", "score"],
    },
    optional={
        **plain.DETAILS,
        "length": ["quarter_length", "quarter_seconds", "period_length", "period_seconds"],
    },
)
