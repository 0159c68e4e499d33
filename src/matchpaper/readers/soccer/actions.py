"""A match's actions, and the rules that make every provider's records of them alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import nan

from matchpaper.tables.soccer_types import OFF_THE_BALL, PASSES

Position = tuple[float, float]
NOWHERE = (nan, nan)
# The two sides' records of a duel are timed by different people.
DUEL_SECONDS = 3.0

_ON_THE_BALL = ("take_on", "dispossessed")
_CONTESTS = (*_ON_THE_BALL, "tackle", "duel")


@dataclass(slots=True)
class Action:
    """An event in the provider's units, with its own side attacking +x. No `type` drops it."""

    period: int
    seconds: float
    team: str
    player: str | None
    type: str
    outcome: str | None = None
    start: Position = NOWHERE
    end: Position = NOWHERE


def reconcile(actions: Iterable[Action], one: str, other: str) -> list[Action]:
    """Return two sides' actions with own goals credited, one a duel, and outcomes filled in."""
    return _settled(_one_event_a_duel(_with_own_goals(actions, {one: other, other: one})))


def _with_own_goals(actions: Iterable[Action], opponent: dict[str, str]) -> Iterator[Action]:
    for action in actions:
        if action.outcome == "own_goal":
            yield replace(action, type="touch", outcome="fail", end=NOWHERE)
            when = action.period, action.seconds
            yield Action(*when, opponent[action.team], None, "goal", "own_goal")
        elif action.type:
            yield action


def _one_event_a_duel(actions: Iterable[Action]) -> list[Action]:
    """Of two sides' records, keep that of the player on the ball, or else of the winner."""
    kept: list[Action] = []
    unpaired = None
    for action in actions:
        if unpaired and _same_duel(unpaired, action):
            kept[-1] = max(unpaired, action, key=_precedence)
            unpaired = None
        else:
            kept.append(action)
            unpaired = action if action.type in _CONTESTS else None
    return kept


def _same_duel(first: Action, second: Action) -> bool:
    return (
        second.type in _CONTESTS
        and first.team != second.team
        and first.period == second.period
        and abs(first.seconds - second.seconds) <= DUEL_SECONDS
        and (first.type == "duel") == (second.type == "duel")
        and not (first.type in _ON_THE_BALL and second.type in _ON_THE_BALL)
    )


def _precedence(action: Action) -> tuple[bool, bool]:
    return action.type in _ON_THE_BALL, action.outcome == "success"


def _settled(actions: list[Action]) -> list[Action]:
    """Judge a pass or duel with no outcome by whose action on the ball comes next in its period."""
    played = [action for action in actions if action.type not in OFF_THE_BALL]
    for action, after in zip(played, [*played[1:], None], strict=False):
        following = after if after and after.period == action.period else None
        if action.type == "dispossessed":
            action.type = "miscontrol"
        elif action.outcome is None and (action.type in PASSES or action.type in _CONTESTS):
            kept = following and (following.team == action.team) != (following.type == "foul")
            action.outcome = "success" if kept else "fail"
    return actions
