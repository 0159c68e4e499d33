"""Opta's F24 and F7 feeds, and their successors, Stats Perform's MA3 and MA1."""

import io
import re
from datetime import date

import pandas as pd
from kloppy import opta, statsperform

from matchpaper.readers.soccer.conversion import convert, full_names, header
from matchpaper.readers.soccer.rows import match_rows


def read_opta(match: str, f24: bytes, f7: bytes) -> pd.DataFrame:
    """Return the rows of one match."""
    dataset = opta.load(io.BytesIO(f7), io.BytesIO(f24), coordinates="opta")
    details = header(dataset.metadata, match)
    if day := re.search(rb"<Date>(\d{8})", f7):
        details["date"] = date.fromisoformat(day[1].decode())
    if season := re.search(rb'season_id(?:="|">)(\d{4})\b', f24 + f7):
        details["season"] = int(season[1])
    system = dataset.metadata.coordinate_system
    return match_rows(details, full_names(dataset.metadata), convert(dataset), system)


def read_statsperform(match: str, ma3: bytes, ma1: bytes) -> pd.DataFrame:
    """Return the rows of one match, from JSON or XML."""
    dataset = statsperform.load_event(io.BytesIO(ma1), io.BytesIO(ma3), coordinates="opta")
    details = header(dataset.metadata, match)
    if season := re.search(rb"(?s)tournamentCalendar.*?startDate\W+(\d{4})", ma1):
        details["season"] = int(season[1])
    system = dataset.metadata.coordinate_system
    return match_rows(details, full_names(dataset.metadata), convert(dataset), system)
