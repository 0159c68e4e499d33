"""The table of marks and zones that Narayanan, Kosmidis and Dellaportas made from soccer events."""

import pandas as pd

from matchpaper.laws import HALF_LENGTH
from matchpaper.readers import event_cells as cell
from matchpaper.readers.columns import Columns
from matchpaper.readers.layout import Header
from matchpaper.readers.row import Row
from matchpaper.tables import soccer
from matchpaper.tables.sides import UNNAMED

HEADER = Header(
    required={name: [name] for name in ("id", "period", "team_id", "time", "zone", "mark")}
)

_EVENTS = {
    "win": ("interception", "success"),
    "dribble": ("take_on", "success"),
    "pass_s": ("pass", "success"),
    "pass_u": ("pass", "fail"),
    "pass_o": ("pass", "offside"),
    "shot": ("shot", None),
    "keeper": ("keeper_claim", "success"),
    "save": ("save", None),
    "clear": ("clearance", None),
    "lose": ("miscontrol", None),
    "goal": ("goal", None),
    "foul": ("foul", None),
    "out_throw": ("ball_out", "throw_in"),
    "out_gk": ("ball_out", "goal_kick"),
    "out_corner": ("ball_out", "corner"),
}
_MIDDLES = {1: -2 * HALF_LENGTH / 3, 2: 0.0, 3: 2 * HALF_LENGTH / 3}


def read(cells: Columns) -> pd.DataFrame:
    """Return one canonical event a row, with `x` in the middle of its zone and no `y`."""
    marks = cells.each(_mark, "mark", "str").str.partition("_")
    at_home, kinds = marks[0] == "home", marks[2]
    match = cells.each(Row.name, "id", "str")
    teams = cells.each(Row.name, "team_id", "str")
    home, away = (_commonest(teams.where(side), match) for side in (at_home, ~at_home))
    if (both := home == away).any():
        row = cells.row(int(both.argmax()))
        raise row.bad("team_id", "has both Home and Away marks. Give the team of each mark")
    rows = pd.DataFrame(
        {
            "format": soccer.MARKS,
            "row": cells.where,
            "match": match,
            "home": home,
            "away": away,
            "period": cells.each(cell.whole, "period", "int64"),
            "seconds": cells.each(_seconds, "time", "float64"),
            # A foul is marked for the side that restarts, and logged for the side that commits it.
            "team": home.where(at_home ^ (kinds == "foul"), away),
            "type": kinds.map({kind: event[0] for kind, event in _EVENTS.items()}),
            "outcome": kinds.map({kind: event[1] for kind, event in _EVENTS.items()}),
            "x": cells.each(_middle, "zone", "float64"),
        }
    )
    return rows.sort_values(["match", "period", "seconds"])


def _commonest(teams: pd.Series, match: pd.Series) -> pd.Series:
    names = teams.dropna().groupby(match).agg(lambda named: named.mode()[0])
    return match.map(names).astype("str").fillna(UNNAMED)


def _mark(row: Row, field: str) -> str:
    mark = cell.label(row, field) or ""
    side, _, kind = mark.partition("_")
    if side not in ("home", "away") or kind not in _EVENTS:
        raise row.bad(field, "is not one of the 30 marks. Write one, such as Away_Pass_S")
    return mark


def _seconds(row: Row, field: str) -> float:
    seconds = row.number(field)
    if seconds is None or seconds < 0:
        raise row.bad(field, "is not a time. Give seconds from the start of the period")
    return seconds


def _middle(row: Row, field: str) -> float:
    if (zone := cell.whole(row, field)) not in _MIDDLES:
        raise row.bad(field, "is not a zone. Write 1, 2 or 3, from the home side's defence")
    return _MIDDLES[zone]
