"""Read one row of any results format as a match, and check its score."""

import re

from matchpaper.laws import GOAL_POINTS
from matchpaper.readers.row import Record, Row
from matchpaper.tables.names import venue_name

NO_TEAMS = "Rows with no score and a team not named, such as finals still to be decided"
BYE = "Byes"

_WRITTEN_SCORE = re.compile(r"(\d{1,3})[.-] ?(\d{1,3})(?:[.-]| ?\(| ) ?(\d{1,4})\)?")
_UNDECIDED = re.compile(r"|tb[acd]|to be \w+|(winner|loser)\b.*", re.IGNORECASE)

Score = tuple[int, int]


def parse_match(row: Row, format_name: str, *, finished: bool = True) -> Record:
    """Return a row's canonical columns. The score of a match that is not finished is ignored."""
    scores = _scores(row) if finished else {}
    if not scores and (reason := _why_no_fixture(row)):
        return {"left_out": reason}
    return {**describe_match(row, format_name), **scores}


def describe_match(row: Row, format_name: str) -> Record:
    """Return when, where and by whom a row's match was played."""
    home, away = row.teams()
    day = row.day("local_date" if row.text("local_date") else "date")
    venue = row.text("venue")
    return {
        "date": day,
        "season": row.season() or day.year,
        "round": row.round(),
        "home": home,
        "away": away,
        "venue": venue_name(venue) if venue else None,
        "format": format_name,
    }


def _why_no_fixture(row: Row) -> str | None:
    teams = [row.cells.get(side, "") for side in ("home", "away")]
    if any(team.lower() == "bye" for team in teams):
        return BYE
    if any(map(_UNDECIDED.fullmatch, teams)) or not (row.text("home") or row.text("away")):
        return NO_TEAMS
    return None


def _scores(row: Row) -> dict[str, int]:
    home, away = _score(row, "home"), _score(row, "away")
    if home == away == (0, 0):  # a fixture filled with zeros: no match has ended scoreless
        return {}
    if home and away:
        return {
            "home_goals": home[0],
            "home_behinds": home[1],
            "away_goals": away[0],
            "away_behinds": away[1],
        }
    if home or away:
        raise row.error("only one team has a score. Fill in both, or neither if it is unplayed")
    return {}


def _score(row: Row, side: str) -> Score | None:
    """Return a side's goals and behinds, from their own columns or from one written score."""
    total = f"{side}_score"
    goals, behinds = row.count(f"{side}_goals"), row.count(f"{side}_behinds")
    if (goals is None) != (behinds is None):
        empty = f"{side}_goals" if goals is None else f"{side}_behinds"
        raise row.bad(empty, "leaves the score partly filled. Give both goals and behinds")
    score = None if goals is None or behinds is None else (goals, behinds)
    if (text := row.text(total)) is None:
        return score

    if written := _WRITTEN_SCORE.fullmatch(text):
        stated = (int(written[1]), int(written[2]))
        score, points = score or stated, int(written[3]) if score in (None, stated) else None
    elif score:
        points = row.count(total)
    else:
        # A bare 12.10 is refused too: a spreadsheet saves it as 12.1.
        raise row.bad(
            total,
            "does not give goals, behinds and points. Write it like 12.14.86 or 12.14 (86), "
            f"or add the columns {side}_goals and {side}_behinds",
        )
    if points != (expected := GOAL_POINTS * score[0] + score[1]):
        raise row.bad(
            total,
            f"disagrees with {score[0]} goals and {score[1]} behinds, which make {expected} "
            "points. Correct one of them",
        )
    return score
