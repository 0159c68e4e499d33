"""The actions in Wyscout's version 2 events, where a sub-event's number and its tags say all.

kloppy takes ten times as long over them, and takes the event before an intercepting duel for its
twin, even a pass or a shot.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from matchpaper.readers.soccer.actions import NOWHERE, Action, Position, reconcile
from matchpaper.tables.soccer_types import PASSES, SHOTS

Json = dict[str, Any]

PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4, "1E": 3, "2E": 4}
_SHOOT_OUT = "P"
_TYPES = {
    **{10: "duel", 11: "take_on", 12: "tackle", 13: "duel"},
    **dict.fromkeys(range(20, 28), "foul"),
    **{30: "corner", 31: "free_kick", 32: "free_kick", 33: "free_kick_shot"},
    **{34: "goal_kick", 35: "penalty", 36: "throw_in", 71: "clearance", 72: "touch"},
    **dict.fromkeys(range(80, 87), "pass"),
    **{90: "save", 91: "save", 100: "shot"},
}
_INTERRUPTION, _OFFSIDE, _PASS, _SHOT = 5, 6, 8, 10  # events
_BALL_OUT, _TOUCHES = 50, (70, 72)  # sub-events
_GOAL, _OWN_GOAL, _MISSED, _INTERCEPTION, _INACCURATE, _BLOCKED = 101, 102, 1302, 1401, 1802, 2101

# What tags mean. Of several, the first counts.
_PASS_OUTCOMES = {1801: "success", _INACCURATE: "fail"}
_DUEL_OUTCOMES = {703: "success", 701: "fail"}
_SHOT_OUTCOMES = {_GOAL: "goal", _BLOCKED: "blocked"} | dict.fromkeys(range(1201, 1210), "saved")
_CARDS = {1701: "red_card", 1702: "yellow_card", 1703: "red_card"}
# A shot has no end but a tag for where it crossed the goal line: centre, inside, wide or post.
_ACROSS_GOAL = {
    **dict.fromkeys((1201, 1203, 1207, 1214, 1221), 50.0),
    **dict.fromkeys((1204, 1205, 1208), 45.0),
    **dict.fromkeys((1202, 1206, 1209), 55.0),
    **dict.fromkeys((1211, 1212, 1215), 40.0),
    **dict.fromkeys((1210, 1213, 1216), 60.0),
    **dict.fromkeys((1218, 1219, 1222), 44.62),
    **dict.fromkeys((1217, 1220, 1223), 55.38),
}
_PLACEHOLDERS = ((0, 0), (100, 100))


def actions_of(events: list[Json], one: str, other: str) -> list[Action]:
    """Return the actions of play between the teams of two ids."""
    for event in events:
        if "eventId" not in event:  # some exports keep the numbers under the names
            event.update(eventId=event["eventName"], subEventId=event.get("subEventName"))
    if strangers := {str(event["teamId"]) for event in events} - {one, other}:
        raise ValueError(f"team {min(strangers)} is neither side")
    whistle = {"eventId": _INTERRUPTION, "subEventId": None}
    actions = (
        action
        for event, following in pairwise([*events, whistle])
        if event["matchPeriod"] != _SHOOT_OUT
        for action in _actions(event, following)
    )
    return reconcile(actions, one, other)


def _actions(event: Json, following: Json) -> Iterator[Action]:
    """Yield an event's action, with the interception or card that it is tagged with."""
    tags = {tag["id"] for tag in event["tags"]}
    action = _action(event, tags, following)
    if _INTERCEPTION in tags:
        outcome = "success" if _keeps_the_ball(event, tags, following) else "fail"
        interception = replace(action, type="interception", outcome=outcome, end=NOWHERE)
        if event["subEventId"] in _TOUCHES:
            action = interception
        elif action.type in (*PASSES, "clearance"):
            yield interception
    yield replace(action, outcome="own_goal") if _OWN_GOAL in tags else action
    if action.type == "foul" and (card := _meaning(tags, _CARDS)):
        yield replace(action, type=card)


def _action(event: Json, tags: set[int], following: Json) -> Action:
    kind, outcome, end = _TYPES.get(event["subEventId"], ""), None, NOWHERE
    start, *ends = [(float(place["x"]), float(place["y"])) for place in event["positions"]]
    if kind in PASSES:
        outcome = _pass_outcome(tags, following)
        end = start if _BLOCKED in tags else ends[0] if ends else NOWHERE
    elif kind in SHOTS:
        outcome, across = (
            _meaning(tags, _SHOT_OUTCOMES) or "off_target",
            _meaning(tags, _ACROSS_GOAL),
        )
        end = (100, across) if across else start if _BLOCKED in tags else NOWHERE
    elif kind in ("duel", "take_on", "tackle"):
        outcome = _meaning(tags, _DUEL_OUTCOMES)
    elif kind == "touch" and _MISSED in tags:
        kind = "miscontrol"
    elif kind == "save" and _GOAL in tags:
        kind = ""
    when = PERIODS[event["matchPeriod"]], round(event["eventSec"], 6)
    who = str(event["teamId"]), str(event["playerId"]) if event["playerId"] else None
    places = start if kind == "corner" else _known(start), _known(end)
    return Action(*when, *who, kind, outcome, *places)


def _pass_outcome(tags: set[int], following: Json) -> str | None:
    if following["eventId"] == _OFFSIDE:
        return "offside"
    return "fail" if following["subEventId"] == _BALL_OUT else _meaning(tags, _PASS_OUTCOMES)


def _keeps_the_ball(event: Json, tags: set[int], following: Json) -> bool:
    """Judge an interception by its own pass, or else by who plays the ball next."""
    if following["eventId"] == _INTERRUPTION:
        return bool(following["subEventId"] != _BALL_OUT)
    if event["eventId"] == _PASS:
        return _INACCURATE not in tags
    return following["eventId"] not in (_PASS, _SHOT) or following["teamId"] == event["teamId"]


def _meaning(tags: set[int], meanings: dict[int, Any]) -> Any:
    for tag, meaning in meanings.items():
        if tag in tags:
            return meaning
    return None


def _known(place: Position) -> Position:
    return NOWHERE if place in _PLACEHOLDERS else place
