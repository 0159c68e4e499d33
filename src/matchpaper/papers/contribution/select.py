"""Choose the matches, and reduce their events to actions and to who played for how long."""

import numpy as np
import pandas as pd

from matchpaper.errors import UserError
from matchpaper.models.possession.actions import cut_possessions, on_the_ball
from matchpaper.papers.contribution.paper import Settings
from matchpaper.papers.coverage import Coverage
from matchpaper.papers.interface import Tables
from matchpaper.papers.settings import unknown
from matchpaper.papers.window import keep_window
from matchpaper.tables.minutes import minutes_played
from matchpaper.tables.names import identity

FEWEST_ACTIONS = 100

OFF_THE_BALL = "Not an action by the side with the ball"
NO_POSITION = "An action with no position"
OTHER_TEAM = "An action by another team"

_APPEARANCE = ["match", "team", "player_id"]


def select(events: pd.DataFrame, events_left_out: pd.DataFrame, settings: Settings) -> Tables:
    """Return the `actions` and `appearances` of `models.possession`, their `matches` and `people`.

    `people` has a row for each player in each team, with `minutes`, `matches` and whether the
    player is `ranked`. `threshold` holds the minutes that this takes.
    """
    coverage = Coverage()
    coverage.include("Events", events_left_out)
    events = keep_window(coverage, "Events", events, settings)
    played = coverage.keep("Events", events, on_the_ball(events), OFF_THE_BALL)
    played = coverage.keep("Events", played, played[["x", "y"]].notna().all(axis=1), NO_POSITION)
    _require_enough(played)
    actions = cut_possessions(played).join(played[_APPEARANCE])
    if settings.team:
        team = _team_named(settings.team, sorted(actions["team"].unique()))
        actions = coverage.keep("Events", actions, actions["team"] == team, OTHER_TEAM)

    appearances = _appearances(events, actions)
    people = _people(appearances)
    threshold = _threshold(people["minutes"]) if settings.minutes is None else settings.minutes
    names = pd.Index(actions["match"].unique())
    numbered = actions.assign(
        match=names.get_indexer(actions["match"]),
        appearance=pd.MultiIndex.from_frame(appearances[_APPEARANCE]).get_indexer(
            pd.MultiIndex.from_frame(actions[_APPEARANCE])
        ),
    )
    return {
        "actions": numbered.drop(columns=["team", "player_id"]),
        "appearances": appearances[["person", "minutes"]].assign(
            match=names.get_indexer(appearances["match"])
        ),
        "people": people.assign(ranked=people["minutes"] >= max(threshold, 1)),
        "matches": events.groupby("match")[["date", "season"]].first().loc[names].reset_index(),
        "threshold": pd.DataFrame({"minutes": [threshold]}),
        "left_out": coverage.table(),
    }


def _require_enough(played: pd.DataFrame) -> None:
    named = played["player_id"].count()
    if named < FEWEST_ACTIONS:
        raise UserError(
            f"This paper needs {FEWEST_ACTIONS} passes, carries or shots with a player and a "
            f"position, and has {named}. Add events, or widen `from` and `to` (which leave out "
            "undated matches)."
        )


def _team_named(name: str, teams: list[str]) -> str:
    for team in teams:
        if identity(team) == identity(name):
            return team
    raise UserError(f"team: {unknown('team', name, teams)}")


def _appearances(events: pd.DataFrame, actions: pd.DataFrame) -> pd.DataFrame:
    """Return the minutes of everyone who played for the sides whose actions are used."""
    rows = minutes_played(events).merge(actions[["match", "team"]].drop_duplicates())
    if rows.empty:
        raise UserError("The chosen team's events name no players. Add them, or remove `team`.")
    return rows.assign(person=rows.groupby(["team", "player_id"]).ngroup())


def _people(appearances: pd.DataFrame) -> pd.DataFrame:
    people = appearances.groupby("person").agg(
        player_id=("player_id", "first"),
        player=("player", "last"),
        team=("team", "first"),
        minutes=("minutes", "sum"),
        matches=("match", "size"),
    )
    return people.fillna({"player": people["player_id"]})


def _threshold(minutes: pd.Series) -> int:
    return int(np.clip(minutes.max() / 3 // 90 * 90, 45, 900))
