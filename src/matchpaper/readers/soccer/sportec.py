"""Sportec's events and match information."""

import io
import re

import pandas as pd
from kloppy import sportec
from kloppy.domain import Event

from matchpaper.readers.soccer.actions import Action
from matchpaper.readers.soccer.conversion import convert, full_names, header
from matchpaper.readers.soccer.rows import match_rows


def read(match: str, events: bytes, information: bytes) -> pd.DataFrame:
    """Return the rows of one match. Positions are fixed to the ground, so sides change ends."""
    dataset = sportec.load_event(io.BytesIO(events), io.BytesIO(information), coordinates="sportec")
    actions = convert(dataset, _amend)
    on_the_left = {
        event.period.id: event.raw_event["TeamLeft"]
        for event in dataset.events
        if "GameSection" in event.raw_event and "TeamLeft" in event.raw_event
    }
    pitch = dataset.metadata.pitch_dimensions
    for action in actions:
        if action.team != on_the_left.get(action.period):
            action.start, action.end = (
                (pitch.x_dim.max - x, pitch.y_dim.max - y) for x, y in (action.start, action.end)
            )
    details = header(dataset.metadata, match)
    if season := re.search(rb'\bSeason="(\d{4})', information):
        details["season"] = int(season[1])
    system = dataset.metadata.coordinate_system
    return match_rows(details, full_names(dataset.metadata), actions, system)


def _amend(action: Action, event: Event) -> None:
    raw = event.raw_event
    if event.event_name == "TacklingGame" and "WinnerTeam" in raw:
        action.team, action.player, action.outcome = raw["WinnerTeam"], raw.get("Winner"), "success"
        ground = "take_on" if raw.get("WinnerRole") == "withBallControl" else "tackle"
        action.type = "duel" if raw.get("Type") == "air" else ground
    if "X-Source-Position" in raw and "Y-Source-Position" in raw:
        action.start = float(raw["X-Source-Position"]), float(raw["Y-Source-Position"])
