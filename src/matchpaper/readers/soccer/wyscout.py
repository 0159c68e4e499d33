"""Wyscout's matches, in versions 2 and 3, and its lists of matches."""

import io
import json
import re
from collections.abc import Iterator
from datetime import date

import pandas as pd
from kloppy import wyscout
from kloppy.domain import Event, WyscoutCoordinateSystem
from pydantic_core import from_json

from matchpaper.errors import UserError
from matchpaper.readers.row import Record, to_frame
from matchpaper.readers.soccer.actions import Action
from matchpaper.readers.soccer.conversion import convert
from matchpaper.readers.soccer.rows import match_rows, record_of
from matchpaper.readers.soccer.wyscout_v2 import PERIODS, Json, actions_of
from matchpaper.tables.soccer_feeds import COLUMNS, LISTING

_STARTING_MINUTES = {1: 0, 2: 45, 3: 90, 4: 105}


def read(match: str, events: bytes) -> pd.DataFrame:
    """Return the rows of one match. Its first team is at home unless its details say otherwise."""
    raw = from_json(events.decode("utf-8-sig"), allow_inf_nan=False)
    if not isinstance(raw, dict) or not {"events", "teams", "players"} <= raw.keys():
        raise UserError("lacks Wyscout's teams and players. Save one match a file, with both.")
    home, away = raw["teams"]
    details: Json = {"match": str(raw["events"][0].get("matchId") or match)}
    details |= {"home_id": home, "away_id": away}
    if "type" in raw["events"][0]:
        dataset = wyscout.load(io.BytesIO(events), coordinates="wyscout", data_version="V3")
        actions = convert(dataset, _amend_v3) + list(_changes_v3(raw))
        details |= _details(raw["match"])
    else:
        actions = actions_of(raw["events"], home, away)
    for side in ("home", "away"):
        team = raw["teams"][details[f"{side}_id"]]["team"]
        details[side] = _unescaped(team.get("name") or team["officialName"])
    return match_rows(details, _names(raw, actions), actions, WyscoutCoordinateSystem())


def _names(raw: Json, actions: list[Action]) -> dict[str, str]:
    """Return the players' usual names by id. The squads of the public data overlook a few."""
    people = [entry["player"] for squad in raw["players"].values() for entry in squad if entry]
    named = {
        str(one["wyId"]): _unescaped(
            one.get("shortName") or f"{one['firstName']} {one['lastName']}"
        )
        for one in people
    }
    others = {action.player for action in actions if action.player} - named.keys()
    return named | {key: f"Player {key}" for key in sorted(others)}


def read_list(matches: bytes) -> pd.DataFrame:
    """Return each played match's details, and who came on and went off."""
    records: list[Record] = []
    for match in json.loads(matches):
        if match.get("status", "Played") == "Played":
            found = [_details(match) | {"type": LISTING}, *map(record_of, _changes_v2(match))]
            records += [record | {"match": str(match["wyId"])} for record in found]
    return to_frame(records, COLUMNS)


def _details(match: Json) -> Record:
    details: Record = {
        "date": date.fromisoformat(match["dateutc"][:10]),
        "season_id": str(match.get("seasonId")),
    }
    for key, team in match["teamsData"].items():
        # The score after extra time includes the goals before it, and is 0 if there was none.
        final = max(team["score"], team.get("scoreET") or 0)
        details |= {f"{team['side']}_id": key, f"{team['side']}_final": final}
    return details


def _amend_v3(action: Action, event: Event) -> None:
    if event.raw_event and action.type == "tackle":
        is_attacker = "offensive_duel" in event.raw_event["type"]["secondary"]
        action.type = "take_on" if is_attacker else "tackle"


def _changes_v2(match: Json) -> Iterator[Action]:
    """Yield the starters, substitutions and sendings-off, which are known to the minute."""
    periods = 2 if match.get("duration", "Regular") == "Regular" else 4
    for team, data in match["teamsData"].items():
        formation = data.get("formation") or {}
        # An empty list is written as the text "null".
        lineup, bench, changes = (
            found if isinstance(found := formation.get(key), list) else []
            for key in ("lineup", "bench", "substitutions")
        )
        for player in lineup:
            yield Action(1, 0.0, team, str(player["playerId"]), "player_on")
        for change in changes:
            when = _clock(change["minute"], periods)
            yield Action(*when, team, str(change["playerOut"]), "player_off")
            if change["playerIn"]:
                yield Action(*when, team, str(change["playerIn"]), "player_on")
        for player in lineup + bench:
            if (minute := str(player.get("redCards"))).isdecimal() and int(minute):
                when = _clock(int(minute), periods)
                yield Action(*when, team, str(player["playerId"]), "player_off")


def _clock(minute: int, periods: int) -> tuple[int, float]:
    """Return the middle of a minute, or the start of a period for its first."""
    period = max((p for p in range(1, periods + 1) if minute > _STARTING_MINUTES[p]), default=1)
    gone = minute - _STARTING_MINUTES[period]
    return period, 60.0 * gone - 30 if gone > 1 else 0.0


def _changes_v3(raw: Json) -> Iterator[Action]:
    """Yield the substitutions, and the cards given for fouls, which kloppy passes over."""
    for team, periods in (raw.get("substitutions") or {}).items():
        for name in filter(PERIODS.get, periods or ()):
            for second, change in periods[name].items():
                for key, kind in (("out", "player_off"), ("in", "player_on")):
                    for player in change.get(key, []):
                        who = str(player["playerId"])
                        yield Action(PERIODS[name], float(second), team, who, kind)
    for event in raw["events"]:
        kinds = event["type"]["secondary"]
        if "foul" in kinds and (period := PERIODS.get(event["matchPeriod"])):
            seconds = 60.0 * (event["minute"] - _STARTING_MINUTES[period]) + event["second"]
            team, who = str(event["team"]["id"]), str(event["player"]["id"])
            for card in [kind for kind in ("red_card", "yellow_card") if kind in kinds][:1]:
                yield Action(period, seconds, team, who, card)


def _unescaped(name: str) -> str:
    """Undo a second round of JSON escapes, which the public data's names have."""
    return re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), name)
