"""The canonical table of matches, merged from any number of overlapping files."""

import pandas as pd

from matchpaper.laws import GOAL_POINTS
from matchpaper.tables import merging
from matchpaper.tables.merging import Merged
from matchpaper.tables.names import FINALS

SCORES = ["home_goals", "home_behinds", "away_goals", "away_behinds"]
COLUMNS = {
    "date": "datetime64[us]",
    "season": "int64",
    "round": "str",
    "home": "str",
    "away": "str",
    "venue": "str",
    **dict.fromkeys(SCORES, "Int64"),
    "squiggle_id": "Int64",
}

# Whom to believe about the date, round, venue and home team: published sources before typed tables,
# but bg3 last because it lists the winner of a final first, which gives away the result.
PRECEDENCE = ("squiggle", "fitzroy_afl", "fitzroy_afltables", "quarter_scores", "plain", "bg3")

SUPERSEDED = "Fixtures replaced by a result or by another listing"


def merge(rows: pd.DataFrame) -> Merged:
    """Merge the rows of results files into one row a match, whatever the order of the files."""
    rows, counts = merging.usable(rows)
    rows = merging.respell(rows, ["venue"]).assign(
        unplayed=rows["home_goals"].isna(), rank=rows["format"].map(PRECEDENCE.index)
    )
    current = _follow_rounds(_follow_ids(rows))
    current = current.assign(match=merging.number_matches(current))
    current = current.sort_values(["unplayed", "rank", *COLUMNS])
    current = merging.exchange(current, merging.opposes_first(current))
    merging.require_agreement(current, SCORES)
    table = merging.collapse(current, COLUMNS, order=["date", "home", "away"])

    superseded = int(rows["unplayed"].sum() - table["home_goals"].isna().sum())
    counts |= {SUPERSEDED: superseded, merging.REPEATED: len(rows) - len(table) - superseded}
    return Merged(table, merging.tally(counts))


def _follow_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """Move the rows that share a Squiggle id to the date of its result, or its latest fixture."""
    ranked = rows.dropna(subset="squiggle_id").sort_values(
        ["unplayed", "date", "pair"], ascending=[True, False, True]
    )
    latest = ranked.groupby("squiggle_id")[["date", "pair"]].transform("first").reindex(rows.index)
    same_teams = latest["pair"] == rows["pair"]
    # A final's provisional teams can change under the same id.
    withdrawn = rows["unplayed"] & latest["pair"].notna() & ~same_teams
    return rows.assign(date=rows["date"].mask(same_teams, latest["date"]))[~withdrawn]


def _follow_rounds(rows: pd.DataFrame) -> pd.DataFrame:
    """Move each fixture to the date of a result with the same season, round and teams."""
    # Under a league's own label, such as "Pool A", two teams may well meet twice.
    meet_once = rows["round"].str.isdecimal() | rows["round"].isin(FINALS)
    fixtures = rows[rows["unplayed"] & meet_once].reset_index(names="fixture")
    both = fixtures.merge(
        rows[~rows["unplayed"]], on=["season", "round", "pair"], suffixes=("_fixture", "")
    )
    delay = both["date"] - both["date_fixture"]
    margin = GOAL_POINTS * (both["home_goals"] - both["away_goals"])
    margin += both["home_behinds"] - both["away_behinds"]
    replay = both["round"].isin(FINALS) & margin.eq(0) & (delay < pd.Timedelta(0))
    other_id = both["squiggle_id"].ne(both["squiggle_id_fixture"]).fillna(False)
    same = both.assign(distance=delay.abs())[~replay & ~other_id]
    dates = same.sort_values(["distance", "date"]).groupby("fixture")["date"].first()
    return rows.assign(date=dates.reindex(rows.index).fillna(rows["date"]))
