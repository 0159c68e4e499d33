"""The one conversion from kloppy's events to canonical types and outcomes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from kloppy.domain import Event, EventDataset, GoalkeeperQualifier, Metadata, SetPieceQualifier

from matchpaper.readers.row import Record
from matchpaper.readers.soccer.actions import NOWHERE, Action, reconcile
from matchpaper.tables.soccer_types import PASSES, SHOOT_OUT

# Corrects an action from what only its provider's raw event says.
Amend = Callable[[Action, Event], None]

_TYPES = {
    "PASS": "pass",
    "SHOT": "shot",
    "TAKE_ON": "take_on",
    "INTERCEPTION": "interception",
    "RECOVERY": "recovery",
    "CLEARANCE": "clearance",
    "MISCONTROL": "miscontrol",
    "FOUL_COMMITTED": "foul",
    "SUBSTITUTION": "player_off",
}
_SET_PIECES = {
    ("pass", "KICK_OFF"): "kick_off",
    ("pass", "THROW_IN"): "throw_in",
    ("pass", "GOAL_KICK"): "goal_kick",
    ("pass", "CORNER_KICK"): "corner",
    ("pass", "FREE_KICK"): "free_kick",
    ("shot", "FREE_KICK"): "free_kick_shot",
    ("shot", "PENALTY"): "penalty",
}
_KEEPING = {"SAVE": "save", "PUNCH": "clearance"} | dict.fromkeys(
    ["CLAIM", "PICK_UP", "SMOTHER"], "keeper_claim"
)
# What kloppy leaves under the provider's own name.
_GENERIC = {"dispossessed": "dispossessed"} | dict.fromkeys(
    ["block", "ball touch", "touch", "otherballaction"], "touch"
)
_OUTCOMES = {
    **dict.fromkeys(["COMPLETE", "SUCCESS", "WON"], "success"),
    **dict.fromkeys(["INCOMPLETE", "LOST", "OUT"], "fail"),
    **dict.fromkeys(["OFF_TARGET", "POST"], "off_target"),
    **{name.upper(): name for name in ("offside", "goal", "saved", "blocked", "own_goal")},
}


def header(metadata: Metadata, match: str) -> Record:
    """Return what kloppy knows of a match."""
    home, away = metadata.teams
    score = metadata.score
    return {
        "match": str(metadata.game_id or match),
        "date": metadata.date.date() if metadata.date else None,
        "home": home.name,
        "away": away.name,
        "home_id": str(home.team_id),
        "away_id": str(away.team_id),
        "home_final": score.home if score else None,
        "away_final": score.away if score else None,
    }


def full_names(metadata: Metadata) -> dict[str, str]:
    """Return the names of both squads, by player id."""
    return {str(one.player_id): one.full_name for team in metadata.teams for one in team.players}


def convert(dataset: EventDataset, amend: Amend | None = None) -> list[Action]:
    """Return the starters and then the actions of play, in the provider's order."""
    teams = {str(team.team_id): team for team in dataset.metadata.teams}
    starters = [
        Action(1, 0.0, key, str(player.player_id), "player_on")
        for key, team in teams.items()
        for player in team.players
        if player.starting
    ]
    played = [
        action
        for event in dataset.events
        if event.period is not None and event.period.id < SHOOT_OUT
        for action in _actions(event, amend)
        if action.team in teams
    ]
    return starters + reconcile(played, *teams)


def _actions(event: Event, amend: Amend | None) -> Iterator[Action]:
    """Yield an event's action, or for a substitution each player's."""
    action = _action(event)
    if amend:
        amend(action, event)
    yield replace(action, start=NOWHERE) if action.type == "player_off" else action
    if action.type == "player_off" and event.replacement_player:
        who = str(event.replacement_player.player_id)
        yield Action(action.period, action.seconds, action.team, who, "player_on")


def _action(event: Event) -> Action:
    kind = _type(event)
    outcome = _OUTCOMES.get(event.result.name) if event.result else None
    if event.event_type.name == "SHOT":
        end, outcome = event.result_coordinates, outcome or "off_target"
    else:
        end = event.receiver_coordinates if kind in PASSES else None
    return Action(
        event.period.id,
        event.timestamp.total_seconds(),
        str(event.team.team_id) if event.team else "",
        str(event.player.player_id) if event.player else None,
        kind,
        outcome,
        (event.coordinates.x, event.coordinates.y) if event.coordinates else NOWHERE,
        (end.x, end.y) if end else NOWHERE,
    )


def _type(event: Event) -> str:
    match name := event.event_type.name:
        case "PASS" | "SHOT":
            restart = event.get_qualifier_value(SetPieceQualifier)
            return _SET_PIECES.get((_TYPES[name], restart.name if restart else ""), _TYPES[name])
        case "DUEL":
            kinds = {getattr(qualifier.value, "name", "") for qualifier in event.qualifiers or []}
            return "duel" if kinds & {"AERIAL", "LOOSE_BALL"} else "tackle"
        case "GOALKEEPER":
            deeds = event.get_qualifier_values(GoalkeeperQualifier)
            return next((_KEEPING[deed.name] for deed in deeds if deed.name in _KEEPING), "")
        case "CARD":
            is_red = event.card_type and event.card_type.name != "FIRST_YELLOW"
            return "red_card" if is_red else "yellow_card"
        case "GENERIC":
            return _GENERIC.get(event.event_name.lower(), "")
    return _TYPES.get(name, "")
