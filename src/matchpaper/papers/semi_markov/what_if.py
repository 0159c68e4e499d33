"""What each scenario would do to scores and win chances."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from matchpaper.errors import UserError
from matchpaper.models.simulator.moves import file_moves
from matchpaper.models.simulator.rewards import Chain, Change, Scoring
from matchpaper.models.simulator.strengths import Spread, Strengths, design
from matchpaper.models.simulator.tallies import home_margins
from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.scenarios import Scenario, default_scenarios
from matchpaper.papers.settings import League, unknown
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.resample import percentile_intervals, resample_counts, widened

QUANTITIES = ("total score", "home margin", "home win chance", "stronger side's win chance")
_SIDES = {"both": 0, "home": 1, "away": -1}


def run_scenarios(
    transitions: pd.DataFrame,
    matches: pd.DataFrame,
    periods: pd.DataFrame,
    settings: Settings,
    league: League,
    rng: np.random.Generator,
) -> Tables:
    """Return `scenarios`: each quantity's `baseline`, and its change as `value, low, high`.

    The figures are the simulator's long-run moments, so they have no simulation error. Intervals
    refit the moves to resampled matches and redraw the teams' spread. One match gives nothing.
    `scenario_events` has the relative `growth` in each state whose odds a scenario changes.
    """
    scenarios = _chosen(settings, league, list(transitions["state"].cat.categories))
    moves = file_moves(transitions, periods)
    if moves is None or not scenarios or moves.rows["match"].nunique() < 2:
        return {}
    chain = Chain(moves)
    if chain.scoring().total < 1e-3:
        return {}
    teams = design(matches, neutral=league.neutral)
    strengths = Strengths(teams, home_margins(matches).to_numpy())
    changes = [Change()] + [
        Change(chain.odds(s.odds, _SIDES[s.side]) if s.odds else None, s.period_length)
        for s in scenarios
    ]

    def outcomes(weights: FloatArray, spread: Spread) -> FloatArray:
        spread = spread._replace(home_edge=0) if league.neutral else spread
        scorings = chain.scorings(changes, weights)
        return np.array([_outcomes(scoring, scorings[0], spread) for scoring in scorings])

    whole = outcomes(np.ones(len(chain.matches)), strengths.spread())
    samples = resample_counts(len(chain.matches), rng, settings.fit_resamples)
    draws = np.array([outcomes(weights, strengths.draw_spread(rng)) for weights in samples])
    events = [
        (scenario.name, state, chain.growth(change, state, _SIDES[scenario.side]))
        for scenario, change in zip(scenarios, changes[1:], strict=True)
        for state in scenario.odds
    ]
    return {
        "scenarios": widened(_tabulate(scenarios, whole, draws), len(chain.matches)),
        "scenario_events": pd.DataFrame(events, columns=["scenario", "state", "growth"]).dropna(),
    }


def _chosen(settings: Settings, league: League, states: list[str]) -> list[Scenario]:
    """Return the study's scenarios, or those defaults whose states are in its mapping."""
    if settings.scenarios is None:
        return [s for s in default_scenarios(league.sport) if set(s.odds) <= set(states)]
    for scenario in settings.scenarios:
        for state in scenario.odds:
            if state not in states:
                raise UserError(f"Scenario '{scenario.name}': {unknown('state', state, states)}")
    return list(settings.scenarios)


def _outcomes(scoring: Scoring, base: Scoring, spread: Spread) -> list[float]:
    """Return `QUANTITIES`, taking margins as Normal and a draw as half a win.

    An edge is a tilt of play, worth points in proportion to the margin's variance, so shorter
    periods shrink it faster than they shrink the margin's sd. A typical mismatch is the mean gap
    in strength between two teams, with the stronger at home half of the time.
    """
    scale = scoring.variance / base.variance
    margin = scoring.margin + scale * spread.home_edge
    form_variance = max(spread.noise_variance - base.variance, 0)
    sd = np.sqrt(scoring.variance + scale**2 * form_variance)
    gap = scale * 2 * np.sqrt(spread.team_variance / np.pi)
    stronger = (ndtr((gap + margin) / sd) + ndtr((gap - margin) / sd)) / 2
    return [scoring.total, margin, ndtr(margin / sd), stronger]


def _tabulate(scenarios: list[Scenario], whole: FloatArray, draws: FloatArray) -> pd.DataFrame:
    """Tabulate changes from outcomes as [baseline and scenarios, quantities], and their draws."""
    fits = np.concatenate([whole[None], draws])
    table = pd.concat(
        percentile_intervals(fits[:, i] - fits[:, 0], QUANTITIES).assign(
            scenario=scenario.name, description=scenario.describe(), baseline=whole[0]
        )
        for i, scenario in enumerate(scenarios, 1)
    )
    columns = ["scenario", "description", "quantity", "baseline", "value", "low", "high"]
    return table[columns].reset_index(drop=True)
