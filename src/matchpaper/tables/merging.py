"""What the merges of all tables share: telling which rows are one match, and counting losses."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.tables.names import identity, usual_spellings

# Sources date a few matches up to two days apart; no two AFL teams have met twice within a week.
DATE_TOLERANCE = pd.Timedelta(days=2)
REPEATED = "Repeats of another row, merged with it"


class Merged(NamedTuple):
    """A canonical table, and the `reason` and `count` of the rows that are not in it."""

    table: pd.DataFrame
    left_out: pd.DataFrame


def tally(counts: Mapping[str, int]) -> pd.DataFrame:
    """Return the counts that are not zero as a frame of `reason` and `count`."""
    found = sorted((reason, count) for reason, count in counts.items() if count)
    frame = pd.DataFrame(found, columns=["reason", "count"])
    return frame.astype({"reason": "str", "count": "int64"})


def usable(rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return the rows that the readers did not leave out, and counts of the rest by reason.

    The rows come back with one spelling of each team, and with their `pair` of teams.
    """
    kept = rows[rows["left_out"].isna()].reset_index(drop=True)
    kept = respell(kept, ["home", "away"])
    return kept.assign(pair=pairs(kept)), rows["left_out"].value_counts().to_dict()


def respell(rows: pd.DataFrame, columns: Sequence[str]) -> pd.DataFrame:
    """Give one spelling to names in these columns that have one `identity`."""
    spellings = usual_spellings(name for c in columns for name in rows[c].dropna().tolist())
    return rows.assign(**{c: rows[c].map(spellings).astype("str") for c in columns})


def identities(names: pd.Series) -> pd.Series:
    """Return each name's `identity`."""
    return names.map({name: identity(name) for name in names.dropna().unique()}).astype("str")


def pairs(rows: pd.DataFrame) -> pd.Series:
    """Return a key for each row's two teams that is the same whichever is at home."""
    home, away = identities(rows["home"]), identities(rows["away"])
    return (home + " " + away).where(home < away, away + " " + home)


def number_matches(rows: pd.DataFrame) -> pd.Series:
    """Return a number for each row, shared by the rows that describe one match.

    Rows of one `pair` within `DATE_TOLERANCE` are one match, unless a single file lists both
    dates, as it may for a carnival.
    """
    rows = rows.sort_values(["pair", "date"])
    gap = rows.groupby("pair")["date"].diff()
    apart = gap.isna() | (gap > DATE_TOLERANCE)
    nearby = apart.cumsum()
    dates_in_file = rows.groupby([nearby, "file"])["date"].transform("nunique")
    several = dates_in_file.groupby(nearby).transform("max") > 1
    return (apart | (several & (gap > pd.Timedelta(0)))).cumsum()


def exchange(rows: pd.DataFrame, swapped: pd.Series) -> pd.DataFrame:
    """Exchange each `home...` column with its `away...` twin in the swapped rows."""
    twins = {c: c.replace("home", "away", 1) for c in rows if c.startswith("home")}
    twins = {home: away for home, away in twins.items() if away in rows}
    twins |= {away: home for home, away in twins.items()}
    return rows.assign(**{c: rows[c].mask(swapped, rows[twin]) for c, twin in twins.items()})


def opposes_first(rows: pd.DataFrame) -> pd.Series:
    """Return whether each row has another team at home than the first row of its `match`."""
    return rows["home"].notna() & rows["home"].ne(rows.groupby("match")["home"].transform("first"))


def without_pasted_copies(
    rows: pd.DataFrame, alike: Sequence[str], block: Sequence[str]
) -> pd.DataFrame:
    """Keep one copy of each `block` that a file lists more than once.

    Rows that are `alike` in these columns are numbered by their `turn`.
    """
    groups = rows.groupby([*alike, "file"], dropna=False, sort=False)
    rows = rows.assign(turn=groups.cumcount(), alike=groups["file"].transform("size"))
    copies = rows.groupby([*block, "file"])["alike"].transform("min")
    return rows[rows["turn"] * copies < rows["alike"]]


def require_agreement(rows: pd.DataFrame, columns: Sequence[str]) -> None:
    """Raise an error naming two rows of one `match` that differ in any of these columns."""
    for column in columns:
        given = rows[rows[column].notna()]
        differs = given[column] != given.groupby("match")[column].transform("first")
        if differs.any():
            second = given[differs].iloc[0]
            first = given[given["match"] == second["match"]].iloc[0]
            raise UserError(
                f"{first['file']}, {first['row']} and {second['file']}, {second['row']} disagree "
                f"on {describe(first)}: {column} is {first[column]:g} in the first and "
                f"{second[column]:g} in the second. Correct or remove one of them."
            )


def collapse(rows: pd.DataFrame, dtypes: Mapping[str, str], order: Sequence[str]) -> pd.DataFrame:
    """Return one row a `match`, taking each column from the first row that has it."""
    table = rows.groupby("match")[list(dtypes)].first().astype(dtypes)
    return table.sort_values(list(order), ignore_index=True)


def describe(row: pd.Series) -> str:
    """Name a row's match for an error message."""
    if pd.isna(row["pair"]) or pd.isna(row["date"]):
        return f"Squiggle's game {row['squiggle_id']}"
    return f"{row['home']} v {row['away']} on {row['date']:%Y-%m-%d}"
