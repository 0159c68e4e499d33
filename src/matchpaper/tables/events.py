"""The canonical table of events: one row an event, in order of play within each match.

`x` and `y` are metres from the centre, with the home side attacking +x in every period. `seconds`
count from the period's start. `team` is missing for an umpire's event, and for a score is the side
that it counts for. `home_final` and `away_final` are the official points, if the source has them.
"""

import re
from collections.abc import Mapping
from functools import cache

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.laws import GOAL_POINTS
from matchpaper.tables import merging
from matchpaper.tables.merging import Merged
from matchpaper.tables.names import tidy
from matchpaper.tables.sides import settle, sides

CHAINS_CSV, CHAINS_JSON, PLAIN = "chains_csv", "chains_json", "plain"
FINALS = ["home_final", "away_final"]
POSITIONS = ["x", "y", "end_x", "end_y"]
AFL_POINTS = {"goal": GOAL_POINTS, "behind": 1}
COLUMNS = {
    "match": "str",
    "date": "datetime64[us]",
    "season": "Int64",
    "home": "str",
    "away": "str",
    "home_final": "Int64",
    "away_final": "Int64",
    "period": "int64",
    "seconds": "float64",
    "team": "str",
    "player_id": "str",
    "player": "str",
    "type": "str",
    "outcome": "str",
    **dict.fromkeys(POSITIONS, "float64"),
    "chain": "Int64",
}

_DETAILS = ["date", "season", "home", "away", *FINALS]
_PERIOD = ["match", "period"]
_EVENT = [*_PERIOD, "seconds", "team", "type", "x", "y"]


@cache
def type_name(text: str) -> str:
    """Return a type or outcome in snake_case: `Ball-up`, `BALL UP` and `ballUp` are `ball_up`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tidy(text))
    return "_".join(re.findall(r"[^\W_]+", spaced.lower()))


def merge(rows: pd.DataFrame) -> Merged:
    """Merge the rows of files into one row an event. Files must agree where they overlap."""
    counts = rows["left_out"].value_counts().to_dict()
    kept = merging.respell(rows[rows["left_out"].isna()], ["home", "away", "team"])
    kept = settle(_share_details(kept.reset_index(drop=True)))
    once = merging.without_pasted_copies(kept, _EVENT, _PERIOD)
    table = _without_undated_copies(_without_overlaps(once))
    table = table.sort_values(["date", *_PERIOD], ignore_index=True)
    counts[merging.REPEATED] = counts.get(merging.REPEATED, 0) + len(kept) - len(table)
    return Merged(table[list(COLUMNS)].astype(COLUMNS), merging.tally(counts))


def signed_points(events: pd.DataFrame, points: Mapping[str, int] = AFL_POINTS) -> pd.Series:
    """Return what each event adds to the home side's lead, given the points for each type."""
    return sides(events) * events["type"].map(points).fillna(0).astype("int64")


def totals(events: pd.DataFrame, points: Mapping[str, int] = AFL_POINTS) -> pd.DataFrame:
    """Return one row a match, with the `home_points` and `away_points` of its events."""
    signed = signed_points(events, points)
    scored = events.assign(home_points=signed.clip(lower=0), away_points=(-signed).clip(lower=0))
    return scored.groupby("match", as_index=False, sort=False).agg(
        dict.fromkeys(_DETAILS, "first") | {"home_points": "sum", "away_points": "sum"}
    )


def _share_details(rows: pd.DataFrame) -> pd.DataFrame:
    """Give every row the details of its match, which any one of them may hold."""
    shared = rows.groupby("match")[_DETAILS].transform("first")
    for column in _DETAILS:
        if (differs := rows[column].notna() & (rows[column] != shared[column])).any():
            second = rows[differs].iloc[0]
            first = rows[(rows["match"] == second["match"]) & rows[column].notna()].iloc[0]
            raise UserError(
                f"{first['file']}, {first['row']} and {second['file']}, {second['row']} disagree "
                f"on the {column} of match {first['match']}. Correct one of them, or give each "
                "match a name of its own."
            )
    return rows.assign(**shared).fillna({"season": shared["date"].dt.year})


def _without_overlaps(rows: pd.DataFrame) -> pd.DataFrame:
    """Join the parts of each period that files hold: the earliest first, and then the fullest."""
    parts = rows.groupby([*_PERIOD, "file"])
    rows = rows.assign(
        start=parts["seconds"].transform("first"),
        size=-parts["seconds"].transform("size"),
        detail=-parts["player"].transform("count") - parts["outcome"].transform("count"),
    )
    rows = rows.sort_values([*_PERIOD, "start", "size", "detail", "file"])
    rows = rows.drop_duplicates([*_EVENT, "turn"])
    before = rows[[*_PERIOD, "seconds", "file"]].shift()
    joins = rows[_PERIOD].eq(before[_PERIOD]).all(axis=1) & (rows["file"] != before["file"])
    if (clash := joins & (rows["seconds"] < before["seconds"])).any():
        row = rows[clash].iloc[0]
        raise UserError(
            f"{row['file']}, {row['row']}: {before['file'][clash].iloc[0]} covers this part of "
            f"match {row['match']} but has no such {row['type']} at {row['seconds']:g} s of period "
            f"{row['period']}. Correct or remove one of the files."
        )
    return rows


def _without_undated_copies(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop a match of the JSON that the CSV has too. With no date, it is known by its events."""
    matches = rows.groupby(["format", "match", "season", "home", "away"], as_index=False).agg(
        events=("seconds", "size"), seconds=("seconds", "sum")
    )
    dated, undated = (matches[matches["format"] == name] for name in (CHAINS_CSV, CHAINS_JSON))
    copies = undated.merge(dated[["season", "home", "away", "events", "seconds"]])
    return rows[~rows["match"].isin(copies["match"])]
