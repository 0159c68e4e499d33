"""The canonical table of scores: every goal and behind, with the time at which it was scored."""

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.laws import GOAL_POINTS
from matchpaper.tables import joins, merging
from matchpaper.tables import matches as matches_table
from matchpaper.tables.matches import SCORES
from matchpaper.tables.merging import Merged

MATCH = {
    "date": "datetime64[us]",
    "season": "int64",
    "round": "str",
    "venue": "str",
    "home": "str",
    "away": "str",
}
COLUMNS = {
    **MATCH,
    "period": "int64",
    "seconds": "float64",
    "period_seconds": "float64",
    "side": "str",
    "points": "int64",
}
KEY = ["date", "home", "away"]

# Whom to believe about the date, round, venue and home team.
PRECEDENCE = ("afltables_page", "plain")

NO_RESULT = "Matches with scores but no result"
WRONG_TOTAL = "Matches whose scores do not add up to the result"

_ORDER = [*KEY, "period", "seconds"]
_QUARTER = ["match", "period"]
_SCORE = ["seconds", "side", "points"]


def merge(rows: pd.DataFrame) -> Merged:
    """Merge the rows of files into one row a score. Files that share a quarter must agree on it."""
    rows, counts = merging.usable(rows)
    rows = merging.respell(rows, ["venue"]).assign(
        match=merging.number_matches(rows), rank=rows["format"].map(PRECEDENCE.index)
    )
    given = len(rows)
    rows = merging.without_pasted_copies(rows, [*_QUARTER, *_SCORE], ["match"])
    rows["turn"] = rows.groupby([*_QUARTER, "file", "seconds"]).cumcount()
    rows = rows.sort_values(["rank", *MATCH])
    rows = _turn_round(rows, merging.opposes_first(rows))
    rows[list(MATCH)] = rows.groupby("match")[list(MATCH)].transform("first")
    rows["period_seconds"] = _lengths(rows)

    rows = rows.sort_values([*_QUARTER, *_SCORE, "turn"])
    rows["number"] = rows.groupby([*_QUARTER, "file"]).cumcount()
    _require_same_scores(rows)
    unique = rows.sort_values(["rank", "turn"]).drop_duplicates([*_QUARTER, "number"])
    table = unique.sort_values([*_ORDER, "turn", "number"], ignore_index=True)
    counts[merging.REPEATED] = given - len(table)
    return Merged(table[list(COLUMNS)].astype(COLUMNS), merging.tally(counts))


def final_results(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the canonical table of matches that the scores add up to, extra time included."""
    home, goal = scores["side"] == "home", scores["points"] == GOAL_POINTS
    kinds = (home & goal, home & ~goal, ~home & goal, ~home & ~goal)
    counted = scores.assign(**dict(zip(SCORES, kinds, strict=True)))
    totals = counted.groupby(KEY, as_index=False).agg(
        dict.fromkeys(["season", "round", "venue"], "first") | dict.fromkeys(SCORES, "sum")
    )
    return totals.reindex(columns=list(matches_table.COLUMNS)).astype(matches_table.COLUMNS)


def reconcile(matches: pd.DataFrame, scores: pd.DataFrame) -> Merged:
    """Return the scores that add up to a result, with that match's date, season and home team.

    `left_out` counts matches, not scores.
    """
    played = matches.dropna(subset=SCORES).reset_index(drop=True)
    totals = final_results(scores)
    found = totals.join(joins.locate(played, totals)).dropna(subset="match")
    results = played.loc[found["match"]].set_axis(found.index)
    adds_up = merging.exchange(found, found["swapped"])[SCORES].eq(results[SCORES]).all(axis=1)
    kept = found[adds_up].drop_duplicates("match")

    rows = scores.merge(kept[[*KEY, "match", "swapped"]], on=KEY)
    described = played.loc[rows["match"], list(MATCH)].set_axis(rows.index)
    rows = _turn_round(rows, rows["swapped"])
    rows = rows.assign(**described.fillna(rows[["round", "venue"]]))
    table = rows.sort_values(_ORDER, ignore_index=True)[list(COLUMNS)].astype(COLUMNS)
    counts = {
        NO_RESULT: len(totals) - len(found),
        WRONG_TOTAL: int((~adds_up).sum()),
        merging.REPEATED: int(adds_up.sum()) - len(kept),
    }
    return Merged(table, merging.tally(counts))


def _turn_round(rows: pd.DataFrame, swapped: pd.Series) -> pd.DataFrame:
    other = rows["side"].map({"home": "away", "away": "home"})
    return merging.exchange(rows, swapped).assign(side=rows["side"].mask(swapped, other))


def _lengths(rows: pd.DataFrame) -> pd.Series:
    """Return the length of each row's quarter, which any one of its rows may give."""
    quarters = rows.groupby(_QUARTER)
    merging.require_agreement(rows.assign(match=quarters.ngroup()), ["period_seconds"])
    lengths = quarters["period_seconds"].transform("first")
    if (late := rows["seconds"] > lengths).any():
        row = rows.assign(period_seconds=lengths)[late].iloc[0]
        raise UserError(
            f"{row['file']}, {row['row']}: a score at {row['seconds']:g} s comes after the end of "
            f"a quarter of {row['period_seconds']:g} s. Count both from the start of the quarter."
        )
    return lengths


def _require_same_scores(rows: pd.DataFrame) -> None:
    """Raise an error naming two files that list different scores for one quarter."""
    rows = rows.assign(count=rows.groupby([*_QUARTER, "file"])["number"].transform("size"))
    versions = rows.drop_duplicates([*_QUARTER, "number", "count", *_SCORE])
    clashes = versions[versions.duplicated([*_QUARTER, "number"], keep=False)]
    if clashes.empty:
        return
    first, second = (row for _, row in clashes.sort_values([*_QUARTER, "number"])[:2].iterrows())
    if first["count"] != second["count"]:
        difference = f"the first has {first['count']} scores and the second {second['count']}"
    else:
        difference = f"the first has {_describe(first)} and the second {_describe(second)}"
    raise UserError(
        f"{first['file']}, {first['row']} and {second['file']}, {second['row']} disagree on "
        f"{merging.describe(first)}: in quarter {first['period']}, {difference}. "
        "Correct or remove one of them."
    )


def _describe(score: pd.Series) -> str:
    kind = "goal" if score["points"] == GOAL_POINTS else "behind"
    return f"a {kind} to {score[score['side']]} at {score['seconds']:g} s"
