"""AFL Tables' match pages. Their HTML is malformed, so two tables are cut out and read as text."""

import html
import re
from typing import NamedTuple

from matchpaper.errors import UserError
from matchpaper.laws import GOAL_POINTS, QUARTERS
from matchpaper.readers.match import parse_match
from matchpaper.readers.row import Record, Row
from matchpaper.tables.matches import SCORES

NO_PROGRESSION = "Pages with no scoring progression"
INCONSISTENT = "Pages whose scores do not add up to their final score"

_TITLE = re.compile(r"<title>\s*AFL Tables(?![^<]*(?:error|not found))", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_SUMMARY = re.compile(
    r"Round: (?P<round>.*?) Venue: (?P<venue>.*?) ?Date: (?P<date>.*?\d{4}).*\n"
    r"(?P<home>\D+) (?:\S+ )*?(?P<home_score>[\d.]+)\n"
    r"(?P<away>\D+) (?:\S+ )*?(?P<away_score>[\d.]+)$",
    re.MULTILINE,
)
_PERIOD = re.compile(r"(?:(\d)\w\w|Final) (quarter|Extra Time)")
_CLOCK = re.compile(r"(\d{1,3})m (\d\d?)s")
_RUNNING_SCORE = re.compile(r"(\d{1,3})\.(\d{1,3})\.\d+ - (\d{1,3})\.(\d{1,3})\.")

# How one score changes the home team's goals and behinds and the away team's.
_STEPS: dict[tuple[int, ...], tuple[str, int]] = {
    (1, 0, 0, 0): ("home", GOAL_POINTS),
    (0, 1, 0, 0): ("home", 1),
    (0, 0, 1, 0): ("away", GOAL_POINTS),
    (0, 0, 0, 1): ("away", 1),
}


class _Entry(NamedTuple):
    """A line of the scoring progression, with each side's goals and behinds after it."""

    period: int
    seconds: int
    period_seconds: int | None
    totals: tuple[int, ...]


def parse(page: str) -> list[Record]:
    """Return a record for every score, or one that says why the page is left out."""
    if not _TITLE.search(page):
        raise UserError(
            "is a web page, but not a match from AFL Tables. It may be an error page: "
            "download it again, or remove it."
        )
    if "</html>" not in page:
        raise UserError("is a page that was cut short. Download it again.")
    entries = _progression(_table_from(page, page.rfind("Scoring progression")))
    if not entries:
        return [{"row": "the page", "left_out": NO_PROGRESSION}]

    match = _match(_table_from(page, page.find("Round:")))
    final = tuple(match.pop(count) for count in SCORES)
    scores = _scores(entries)
    if len(scores) < len(entries) or entries[-1].totals != final:
        return [{"row": "the page", "left_out": INCONSISTENT}]
    return [match | score for score in scores]


def _table_from(page: str, start: int) -> str:
    """Return the text from a position to the end of its table, one line a row; none from -1."""
    rows = page[start : page.find("</table>", start)].replace("</td>", " ").replace("&nbsp;", " ")
    text = _TAG.sub("", rows.replace("\n", " ").replace("<tr", "\n<tr"))
    return "\n".join(" ".join(line.split()) for line in html.unescape(text).split("\n"))


def _match(summary: str) -> Record:
    if not (found := _SUMMARY.match(summary)):
        raise UserError("does not start with the round, venue, date and score. Download it again.")
    return parse_match(Row("the summary", found.groupdict(), {}), "afltables_page")


def _progression(table: str) -> list[_Entry]:
    entries, period, length = [], 1, None
    for line in table.split("\n"):
        clock = _CLOCK.search(line)
        seconds = 60 * int(clock[1]) + int(clock[2]) if clock else None
        if heading := _PERIOD.match(line):
            period = int(heading[1] or QUARTERS) + (0 if heading[2] == "quarter" else QUARTERS)
            length = seconds
        elif seconds is not None and (totals := _RUNNING_SCORE.search(line)):
            entries.append(_Entry(period, seconds, length, tuple(map(int, totals.groups()))))
    return entries


def _scores(entries: list[_Entry]) -> list[Record]:
    """Tell each score from the change in the totals, skipping any change that is not one score."""
    # Nobody can correct a page, so a length that ends before the period's last score is dropped.
    overrun = {entry.period for entry in entries if entry.seconds > (entry.period_seconds or 0)}
    scores: list[Record] = []
    before: tuple[int, ...] = (0, 0, 0, 0)
    for number, (period, seconds, length, totals) in enumerate(entries, start=1):
        if step := _STEPS.get(tuple(new - old for new, old in zip(totals, before, strict=True))):
            scores.append(
                {
                    "row": f"score {number}",
                    "period": period,
                    "seconds": seconds,
                    "period_seconds": None if period in overrun else length,
                    "side": step[0],
                    "points": step[1],
                }
            )
        before = totals
    return scores
