"""Choose the matches, and reduce their events to transitions between the study's states."""

import numpy as np
import pandas as pd

from matchpaper.errors import UserError
from matchpaper.models import transitions as model
from matchpaper.papers.coverage import Coverage
from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.states import GAMES, Game, States
from matchpaper.papers.settings import League, unknown
from matchpaper.papers.window import keep_window
from matchpaper.stats.grouping import clock_tick
from matchpaper.tables.events import signed_points, totals, type_name
from matchpaper.tables.sides import sides

FEWEST_TRANSITIONS = 100
LONGEST_WAIT = 15 * 60

EXTRA_TIME = "In extra time"
UNMAPPED = "Of a type that belongs to no state"
NO_PLAY = "In a match with no transitions"
BREACH = "Against the rules of the game, so a fault in the data"
BACKWARDS = "The clock steps backwards"
SUSPENDED = f"Play was suspended for over {LONGEST_WAIT // 60} minutes"

_PAIR = ["state", "next_state"]


def select(
    events: pd.DataFrame, events_left_out: pd.DataFrame, settings: Settings, league: League
) -> Tables:
    """Return the `transitions` and `periods` of `models.transitions`, and their `matches`.

    `allowed` lists the pairs of states that the rules permit, and `breaches` counts the steps that
    were dropped for breaking them. `matches` has the points that each side's events add up to, its
    official final points if they are known, the clock's `time_resolution` in seconds, and the
    number of `implied_restarts` that the record missed.
    """
    game, logged = GAMES[league.sport], set(events["type"].unique())
    states = _checked(settings.states, game, logged) if settings.states else game.default_states
    coverage = Coverage()
    coverage.include("Events", events_left_out)
    events = keep_window(coverage, "Events", events, settings)
    events = _with_play(_normal_time(events, game, coverage), states, coverage)
    events = _label(_imply_restarts(_imply_scores(events, game), game), states, game)

    steps = model.steps(events, game.top_speed)
    allowed = pd.DataFrame(game.allowed(states, logged), columns=_PAIR).astype(
        events["state"].dtype
    )
    breach = _breaches(events, steps, allowed, game)
    suspended = ~breach & model.during(events, events["suspended"]).loc[steps.index]
    backwards = ~breach & ~suspended & (steps["gap"] < 0)
    faults = {BREACH: breach, SUSPENDED: suspended, BACKWARDS: backwards}
    coverage.count("Transitions", {reason: found.sum() for reason, found in faults.items()})
    transitions = model.transitions(steps, ~(breach | suspended | backwards))
    _require_enough(len(transitions))
    records = events.groupby("match").agg(
        time_resolution=("seconds", clock_tick), implied_restarts=("implied", "sum")
    )
    return {
        "transitions": transitions,
        "matches": totals(events, game.points).join(records, on="match"),
        "periods": model.periods(events),
        "allowed": allowed,
        "breaches": steps[breach].groupby(_PAIR).size().reset_index(name="count"),
        "left_out": coverage.table(),
    }


def _checked(given: States, game: Game, logged: set[str]) -> States:
    """Return the user's states with their types spelt as the data spell them."""
    states = {state: tuple(map(type_name, kinds)) for state, kinds in given.items()}
    owners: dict[str, str] = {}
    for state, kinds in states.items():
        if not kinds:
            raise UserError(f"states: '{state}' has no types of event. List some, or remove it.")
        for kind in kinds:
            if kind not in game.types | logged:
                raise UserError(f"states: {unknown('type', kind, sorted(game.types | logged))}")
            if kind in owners:
                raise UserError(
                    f"states: '{kind}' is listed under '{owners[kind]}' and again under "
                    f"'{state}'. Give each type of event to one state."
                )
            owners[kind] = state
    return states


def _normal_time(events: pd.DataFrame, game: Game, coverage: Coverage) -> pd.DataFrame:
    """Leave out extra time, and take its scores off the official ones."""
    extra = events["period"] > game.last_period
    late = totals(events[extra], game.points).set_index("match")
    finals = {
        f"{side}_final": events[f"{side}_final"]
        - late[f"{side}_points"].reindex(events["match"], fill_value=0).to_numpy()
        for side in ("home", "away")
    }
    return coverage.keep("Events", events.assign(**finals), ~extra, EXTRA_TIME)


def _with_play(events: pd.DataFrame, states: States, coverage: Coverage) -> pd.DataFrame:
    """Return the events of the matches to analyse. Unmapped ones stay, as they may score."""
    mapped = events["type"].isin([kind for kinds in states.values() for kind in kinds])
    steps = mapped.groupby([events["match"], events["period"]]).sum().sub(1).clip(lower=0)
    _require_enough(steps.sum())
    has_play = events["match"].map(steps.groupby("match").sum()) > 0
    coverage.count("Events", {UNMAPPED: (has_play & ~mapped).sum()})
    return coverage.keep("Events", events, has_play, NO_PLAY)


def _require_enough(transitions: int) -> None:
    if transitions < FEWEST_TRANSITIONS:
        raise UserError(
            f"This paper needs {FEWEST_TRANSITIONS} transitions between states, and has "
            f"{transitions}. Add events, widen `from` and `to` (which leave out undated matches), "
            "or set `states` to the types that `matchpaper check events` lists."
        )


def _imply_scores(events: pd.DataFrame, game: Game) -> pd.DataFrame:
    """Where a match logs restarts and never the score that causes them, add the scores.

    That takes a rule for what can score. Without one, a match with no scores is taken as goalless.
    """
    for score, restart in game.breaks.items():
        logs_scores = (events["type"] == score).groupby(events["match"]).transform("any")
        before_restart = events.groupby(model.PERIOD)["type"].shift(-1) == restart
        could_score = events["type"].isin(game.only_after.get(score, ()))
        implied = events[~logs_scores & before_restart & could_score].assign(type=score)
        events = pd.concat([events, implied]).sort_index(kind="stable", ignore_index=True)
    return events


def _imply_restarts(events: pd.DataFrame, game: Game) -> pd.DataFrame:
    """Add the placed restarts that a record misses after scores, as during a television replay.

    One is marked `implied`. It goes to the side that conceded, and has no place or time of its own.
    """
    events = events.assign(implied=False)
    for score, restart in game.breaks.items():
        if restart not in game.placed or not (events["type"] == restart).any():
            continue
        play = events[events["type"].isin(game.types)]
        before = play.groupby(model.PERIOD)[["type", "team"]].shift()
        late = play[(before["type"] == score) & ~play["type"].isin([score, restart])]
        conceded = late["home"].where(late["home"] != before["team"][late.index], late["away"])
        implied = late.assign(type=restart, team=conceded, x=np.nan, y=np.nan, implied=True)
        events = pd.concat([implied, events]).sort_index(kind="stable", ignore_index=True)
    return events


def _label(events: pd.DataFrame, states: States, game: Game) -> pd.DataFrame:
    """Add what `models.transitions` needs to know about each event."""
    state_of = {kind: state for state, kinds in states.items() for kind in kinds}
    return model.close_up(events, LONGEST_WAIT).assign(
        match=pd.factorize(events["match"])[0],
        state=pd.Categorical(events["type"].map(state_of), categories=list(states)),
        side=sides(events).mask(events["type"].isin(game.umpired), 0),
        points=signed_points(events, game.points),
        pauses=events["type"].isin(game.breaks) | events["implied"],
        whistled=events["type"].isin(game.whistled),
        placed=events["type"].isin(game.placed),
    )


def _breaches(
    events: pd.DataFrame, steps: pd.DataFrame, allowed: pd.DataFrame, game: Game
) -> pd.Series:
    """Mark the steps that are structural zeros, or that pass a score and miss its restart."""
    breach = ~pd.MultiIndex.from_frame(steps[_PAIR]).isin(pd.MultiIndex.from_frame(allowed))
    types = events.loc[events["state"].notna(), "type"]
    for score in game.only_before:
        restarts = types.shift(-1).isin(game.successors(score, set(types.unique())))
        breach |= (model.during(events, events["type"] == score) & ~restarts)[
            steps.index
        ].to_numpy()
    return pd.Series(breach, steps.index)
