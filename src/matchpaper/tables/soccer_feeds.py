"""Join soccer providers' matches to their lists of matches, giving canonical events.

A parsed match is a `HEADER` row of details, a `SQUAD` row naming each player, and its events, whose
`team` is an id and attacks +x. A list has a `LISTING` row a match and perhaps changes of players.
They meet only here, so that a new list means no match is parsed again.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from matchpaper.tables import events, merging
from matchpaper.tables.merging import Merged
from matchpaper.tables.soccer_play import batches
from matchpaper.tables.soccer_types import OFF_THE_BALL, SHOTS

HEADER, SQUAD, LISTING = "_header", "_squad", "_listing"
COLUMNS = events.COLUMNS | dict.fromkeys(["home_id", "away_id", "season_id", "format"], "str")
FORMATS = ("statsbomb", "wyscout", "wyscout_public", "opta", "statsperform", "sportec")

NOT_LISTED = "Matches with events that no list of matches names"
NO_EVENTS = "Listed matches with no file of events"
COPIES = "Second copies of a match"
TURNED = "Ends of failed passes, where a side's period was back to front and has been turned round"
MIN_ATTACKS = 3
LEAP_SECONDS = 60

_SIDES = ("home", "away")
_DETAILS = ["date", "season", "home", "away", *events.FINALS]
_EVENT = ["match", "period", "seconds", "team", "player_id", "type", "outcome", *events.POSITIONS]


def merge(rows: pd.DataFrame) -> Iterator[Merged]:
    """Yield the events of a few matches at a time, with names for ids and home attacking +x.

    The first part has no events, and counts the matches that are left out.
    """
    matches, counts = _matches(rows)
    names = _usual(rows.loc[rows["type"] == SQUAD, ["player_id", "player"]], "player_id", "player")
    yield Merged(_canonical(rows[_EVENT].head(0), matches, names), merging.tally(counts))
    for _, batch in rows[_EVENT].groupby(_batch_of_each(rows, matches)):
        played, turned = _facing_forward(batch)
        yield Merged(_canonical(_in_order(played), matches, names), merging.tally({TURNED: turned}))


def _matches(rows: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return each match's details, `file` and `list`, and counts of the matches left out."""
    sizes = rows["file"].value_counts()
    headers, listings = (rows[rows["type"] == kind] for kind in (HEADER, LISTING))
    unique, listings = _fullest(headers, sizes), _fullest(listings, sizes)
    # Only these providers have lists, and a match with a date of its own needs none.
    needs_list = unique["date"].isna() & unique["format"].isin(["statsbomb", "wyscout"])
    unlisted = needs_list & ~unique.index.isin(listings.index) & (len(listings) > 0)
    counts = rows["left_out"].value_counts().to_dict()
    counts[NOT_LISTED] = counts.get(NOT_LISTED, 0) + int(unlisted.sum())
    counts[NO_EVENTS] = int((~listings.index.isin(unique.index)).sum())
    counts[COPIES] = len(headers) - len(unique)
    return _described(unique[~unlisted], listings), counts


def _batch_of_each(rows: pd.DataFrame, matches: pd.DataFrame) -> pd.Series:
    """Number the batch of each event that comes from its match's own file or list."""
    parts = rows.groupby(["match", "file"], dropna=False)
    keys = parts.size().index.to_frame(index=False)
    chosen = matches.assign(batch=batches(matches.reset_index()).to_numpy()).reindex(keys["match"])
    chosen = chosen.set_axis(keys.index)
    batch = chosen["batch"].where(chosen[["file", "list"]].eq(keys["file"], axis=0).any(axis=1))
    return batch.take(parts.ngroup()).set_axis(rows.index).where(rows["period"] > 0)


def _fullest(rows: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """Index rows by match, keeping the row of the longest file that has it."""
    ranked = rows.assign(size=-rows["file"].map(sizes).astype("int64"))
    return ranked.sort_values(["size", *_DETAILS]).drop_duplicates("match").set_index("match")


def _described(headers: pd.DataFrame, listings: pd.DataFrame) -> pd.DataFrame:
    """Complete each match from its listing, which decides who is at home."""
    listed = listings.reindex(headers.index)
    swapped = (listed["home_id"] == headers["away_id"]) | (listed["home"] == headers["away"])
    swapped |= (listed["away_id"] == headers["home_id"]) | (listed["away"] == headers["home"])
    matches = merging.exchange(headers, swapped).assign(list=listed["file"])
    for column in ["date", "season", "season_id", *events.FINALS]:
        matches[column] = listed[column].fillna(matches[column])
    opening = pd.concat([headers, listings]).groupby("season_id")["date"].min()
    start = opening.reindex(matches["season_id"]).set_axis(matches.index).fillna(matches["date"])
    matches["season"] = matches["season"].fillna(start.dt.year.astype("Int64"))
    sides = [matches[[f"{side}_id", side]].set_axis(["id", "name"], axis=1) for side in _SIDES]
    names = _usual(pd.concat(sides), "id", "name")
    return matches.assign(**{side: matches[f"{side}_id"].map(names) for side in _SIDES})


def _usual(rows: pd.DataFrame, key: str, name: str) -> pd.Series:
    """Return the commonest name of each id."""
    counts = rows.groupby([key, name]).size().sort_values(ascending=False, kind="stable")
    return counts.reset_index().drop_duplicates(key).set_index(key)[name]


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the provider's order of play on a clock that never steps back, and slot in the rest."""
    in_play = ~rows["type"].isin(OFF_THE_BALL)
    periods = rows.groupby(["match", "period"]).ngroup()
    clock = rows["seconds"].clip(lower=0).round(3)
    running = _without_leaps(clock[in_play], periods[in_play]).reindex(rows.index).groupby(periods)
    # A change that is known to the minute may seem to follow the final whistle.
    seconds = running.cummax().fillna(clock.clip(upper=running.transform("max")))
    starter = (rows["type"] == "player_on") & (seconds == 0) & (rows["period"] == 1)
    return rows.assign(seconds=seconds).take(np.lexsort([~in_play, ~starter, seconds, periods]))


def _without_leaps(clock: pd.Series, periods: pd.Series) -> pd.Series:
    """Pull back a lone time far ahead of its neighbours, which would hold up all that follow."""
    usual = clock.rolling(5, center=True).median().where(periods.shift(2) == periods.shift(-2))
    return clock.mask(clock - usual > LEAP_SECONDS, usual)


def _facing_forward(rows: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Turn round a side's period if all its shots and corners lie in its own half.

    A failed pass may end where the other side's next event was put, so in such a period those
    ends are cleared. Their number is returned too.
    """
    keys = ["match", "period", "team"]
    attacks = rows[rows["type"].isin([*SHOTS, "corner"])].groupby(keys)["x"].agg(["max", "count"])
    reversed_ = attacks.index[(attacks["max"] < 0) & (attacks["count"] >= MIN_ATTACKS)]
    if reversed_.empty:
        return rows, 0
    places = pd.MultiIndex.from_frame(rows[keys])
    rows.loc[places.isin(reversed_), events.POSITIONS] *= -1
    doubtful = places.droplevel("team").isin(reversed_.droplevel("team"))
    doubtful &= (rows["outcome"] == "fail") & rows["end_x"].notna()
    rows.loc[doubtful, ["end_x", "end_y"]] = np.nan
    return rows, int(doubtful.sum())


def _canonical(rows: pd.DataFrame, matches: pd.DataFrame, names: pd.Series) -> pd.DataFrame:
    details = _looked_up(matches[[*_DETAILS, "home_id"]], rows["match"])
    at_home = rows["team"] == details.pop("home_id")
    table = rows.assign(
        **details,
        **rows[events.POSITIONS].mul(np.where(at_home, 1, -1), axis="index") + 0.0,  # never -0.0
        team=details["home"].where(at_home, details["away"]),
        **_looked_up(names.to_frame(), rows["player_id"]),
        chain=pd.Series(pd.NA, rows.index, "Int64"),
    )
    return table[list(events.COLUMNS)].astype(events.COLUMNS).reset_index(drop=True)


def _looked_up(table: pd.DataFrame, keys: pd.Series) -> pd.DataFrame:
    """Return the row of each key. `map` would make a Python string of every one."""
    codes, distinct = keys.factorize(use_na_sentinel=False)
    return table.reindex(distinct).take(codes).set_axis(keys.index)
