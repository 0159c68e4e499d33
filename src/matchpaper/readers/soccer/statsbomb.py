"""StatsBomb's events and lineups, and its lists of matches."""

import io
import json
import re
from datetime import date
from typing import Any

import pandas as pd
from kloppy import statsbomb
from pydantic_core import from_json, to_json

from matchpaper.readers.row import Record, to_frame
from matchpaper.readers.soccer.conversion import convert, full_names, header
from matchpaper.readers.soccer.rows import match_rows
from matchpaper.tables.soccer_feeds import COLUMNS, LISTING

# Three fifths of a match's events. Carries are inferred alike for every provider.
_UNUSED = frozenset({"Ball Receipt*", "Carry", "Pressure"})


def read(match: str, events: bytes, lineups: bytes) -> pd.DataFrame:
    """Return the rows of one match. Who played is taken from the events, as old lineups lack it."""
    dataset = statsbomb.load(without_unused(events), io.BytesIO(lineups), coordinates="statsbomb")
    metadata = dataset.metadata
    names = full_names(metadata) | {
        str(player["player_id"]): nickname
        for team in json.loads(lineups)
        for player in team["lineup"]
        if (nickname := player.get("player_nickname"))
    }
    return match_rows(header(metadata, match), names, convert(dataset), metadata.coordinate_system)


def without_unused(events: bytes) -> io.BytesIO:
    """Return the events without those that would take most of kloppy's time and then be dropped."""
    everything = from_json(events.decode("utf-8-sig"))
    used = [event for event in everything if event["type"]["name"] not in _UNUSED]
    for event in used:
        event.get("shot", {}).pop("freeze_frame", None)
    return io.BytesIO(to_json(used))


def read_list(matches: bytes) -> pd.DataFrame:
    """Return each match's date, season, sides and score."""
    return to_frame(map(_listing, json.loads(matches)), COLUMNS)


def _listing(match: dict[str, Any]) -> Record:
    year = re.search(r"\d{4}", str(match["season"]["season_name"]))  # as in 2017/2018
    record: Record = {
        "type": LISTING,
        "match": str(match["match_id"]),
        "date": date.fromisoformat(match["match_date"][:10]),
        "season": int(year[0]) if year else None,
    }
    for side in ("home", "away"):
        team = match[f"{side}_team"]
        record[side], record[f"{side}_id"] = team[f"{side}_team_name"], team.get(f"{side}_team_id")
        record[f"{side}_final"] = match[f"{side}_score"]
    return record
