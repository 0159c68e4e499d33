"""Merge soccer events from any source, and check them against the pitch and the score."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from matchpaper.errors import UserError
from matchpaper.laws import HALF_LENGTH
from matchpaper.tables import events, merging, soccer_feeds, soccer_play
from matchpaper.tables.merging import Merged
from matchpaper.tables.sides import sides
from matchpaper.tables.soccer_types import POINTS, SHOOT_OUT, SHOTS

PLAIN, MARKS = "plain_soccer", "marks"
FORMATS = (PLAIN, MARKS, *soccer_feeds.FORMATS)
SHOOT_OUTS = "Events of shoot-outs"
# A shot from a side's own third is a freak. Several, and this share of all, are a wrong frame.
MAX_STRAY_SHOTS, MAX_STRAY_SHARE = 1, 0.1


def merge(rows: pd.DataFrame) -> Merged:
    """Return the canonical events. A match that misses its score is kept, and listed."""
    if (is_marks := rows["format"] == MARKS).any():
        return _marks_alone(rows, is_marks)
    tables, counts, seen, backwards = [], Counter[str](), set[str](), set[str]()
    for table, left_out in _parts(rows):
        if both := seen & (matches := set(table["match"].unique())):
            raise UserError(
                f"Match {min(both)} is in a provider's files and in a table. Remove one."
            )
        wrong = table["match"].isin(_backwards(table))
        for name, match in table[wrong].groupby("match"):
            counts[f"Events of {_name(match.iloc[0])}, with shots at the wrong end"] = len(match)
            backwards.add(str(name))
        tables.append(soccer_play.complete(table[~wrong]) if len(table) else table)
        counts.update(dict(left_out.to_numpy()) | _missed_scores(tables[-1]))
        seen |= matches
    if seen and backwards == seen:
        raise UserError(
            f"{rows['file'].iloc[0]}: shots are at the wrong end in every match. Measure x from "
            "the centre, with the home team attacking +x in every period, whoever has the ball."
        )
    table = pd.concat(tables, ignore_index=True).sort_values(["date", "match"], ignore_index=True)
    return Merged(table, merging.tally(counts))


def _marks_alone(rows: pd.DataFrame, is_marks: pd.Series) -> Merged:
    """Merge tables of marks as they are: with zones for positions, nothing can be inferred."""
    if len(others := rows.loc[~is_marks & rows["format"].notna(), "file"]):
        raise UserError(
            f"{rows.loc[is_marks, 'file'].iloc[0]} holds marks and {others.iloc[0]} full events. "
            "Give each a competition of its own."
        )
    return events.merge(rows)


def _parts(rows: pd.DataFrame) -> Iterator[Merged]:
    """Merge providers' files and plain tables, each in their own way, and yield them in batches."""
    fed = rows["format"].isin(soccer_feeds.FORMATS)
    if fed.any():
        yield from soccer_feeds.merge(rows[fed])
    if not fed.all():
        plain = rows[~fed]
        reasons = plain["left_out"].mask(plain["period"] >= SHOOT_OUT, SHOOT_OUTS)
        table, left_out = events.merge(plain.assign(left_out=reasons))
        yield Merged(table.head(0), left_out)
        for _, batch in table.groupby(soccer_play.batches(table)):
            yield Merged(batch.fillna({"player_id": batch["player"]}), merging.tally({}))


def _backwards(table: pd.DataFrame) -> pd.Index:
    """Return the matches whose shots do not lie at the attacking end."""
    shots = table[table["type"].isin(SHOTS)].dropna(subset="x")
    stray = (sides(shots) * shots["x"] < -HALF_LENGTH / 3).groupby(shots["match"])
    wrong = (stray.sum() > MAX_STRAY_SHOTS) & (stray.mean() > MAX_STRAY_SHARE)
    return wrong.index[wrong]


def _missed_scores(table: pd.DataFrame) -> dict[str, int]:
    """Name each match whose goals do not add up to its score, with the number of goals amiss."""
    enough = (table["type"] == "goal") | ~table["match"].duplicated()
    totals = events.totals(table[enough], POINTS).dropna(subset=events.FINALS)
    counts = {}
    for _, match in totals.query(
        "home_points != home_final or away_points != away_final"
    ).iterrows():
        home, away, home_final, away_final = match[["home_points", "away_points", *events.FINALS]]
        reason = (
            f"Goals missing or extra in {_name(match)}: it ended {home_final}-{away_final}, "
            f"but its events give {home}-{away} and are still used"
        )
        counts[reason] = abs(home - home_final) + abs(away - away_final)
    return counts


def _name(match: pd.Series) -> str:
    when = f"match {match['match']}" if pd.isna(match["date"]) else f"{match['date']:%Y-%m-%d}"
    return f"{match['home']} v {match['away']} ({when})"
