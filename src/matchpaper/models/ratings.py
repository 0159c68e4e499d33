"""Dynamic team ratings that give each match its expected scoring shots from earlier results.

Three Kalman filters follow the difference in scoring shots, their total, and the margin that the
shots leave unexplained. A team's attack and defence are half the sum and half the difference of
its effects in the first two.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from matchpaper.laws import GOAL_POINTS
from matchpaper.models.grounds import NO_EDGE, Grounds
from matchpaper.models.outlook import Effects, Outlook, Signals, chances, expectations
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.kalman import Dynamics, Filtered, Pairings, run_filter, tune


class Tuning(NamedTuple):
    """The dynamics of the three filters."""

    shot_difference: Dynamics
    shot_total: Dynamics
    accuracy: Dynamics


# Round values near a fit to the AFL of 1997 to 2016. Tuning moves from here as the data warrant.
STARTING_POINT = Tuning(
    shot_difference=Dynamics(55, 0.3, 10, 6, 0.01, 0.7, 0.7, -8),
    shot_total=Dynamics(40, 0.05, 2, 2, 1.5, 0.6, 0.7, 0),
    accuracy=Dynamics(320, 0.02, 4, 1, 0.001, 0.5, 0.7, 0),
)
_POINTS_PER_SHOT, _VARIANCE_PER_SHOT, _SHOTS_PER_MATCH = 3.65, 26.0, 50.0
_MEMORY_MATCHES, _PRIOR_MATCHES = 400, 10


@dataclass(frozen=True)
class Ratings:
    """A forecast for each played match, the ratings after each match day, and the outlook."""

    forecasts: pd.DataFrame
    history: pd.DataFrame
    outlook: Outlook


@dataclass(frozen=True)
class Setting:
    """What ratings need beside results: where the grounds are, and whether they matter."""

    locations: dict[str, tuple[float, float]]
    neutral: bool = False


def tune_ratings(matches: pd.DataFrame, setting: Setting) -> Tuning:
    """Fit the dynamics of each filter to played matches by penalised maximum likelihood."""
    if matches.empty:
        return STARTING_POINT
    league = _League(matches, setting)
    difference = tune(league.shot_difference, STARTING_POINT.shot_difference)
    accuracy = league.accuracy(run_filter(league.shot_difference, difference).mean)
    return Tuning(
        difference,
        tune(league.shot_total, STARTING_POINT.shot_total),
        tune(accuracy, STARTING_POINT.accuracy),
    )


def rate(matches: pd.DataFrame, setting: Setting, tuning: Tuning) -> Ratings:
    """Walk through matches that also have `final` and `length` (1 for standard playing time).

    Unplayed fixtures must come last. The outlook is for the day of the first of them.
    """
    played = matches["home_goals"].notna()
    if not played.all():
        next_day = matches[~played].iloc[0]
        fixtures = matches[~played].assign(date=next_day["date"], season=next_day["season"])
        matches = pd.concat([matches[played], fixtures.assign(length=next_day["length"])])
    league = _League(matches, setting)
    difference = run_filter(league.shot_difference, tuning.shot_difference)
    total = run_filter(league.shot_total, tuning.shot_total)
    accuracy = run_filter(league.accuracy(difference.mean), tuning.accuracy)

    signals = Signals(difference.mean, total.mean, accuracy.mean, league.value[:-1], league.length)
    expected = expectations(signals)
    shots = np.asarray(expected["expected_home_shots"] + expected["expected_away_shots"])
    errors = league.margin - expected["expected_margin"]
    variance_per_shot = league.trailing_ratio(errors**2, shots, _VARIANCE_PER_SHOT)
    forecasts = matches[["date", "home", "away"]].assign(
        **expected,
        **chances(expected, variance_per_shot[:-1]),
        difference_uncertainty=difference.variance * league.length**2,
        total_uncertainty=total.variance * league.length**2,
        experience=league.experience(),
    )
    outlook = Outlook(
        int(league.day[-1]),
        shot_difference=league.final_effects(difference),
        shot_total=league.final_effects(total),
        accuracy=league.final_effects(accuracy),
        grounds=league.grounds,
        points_per_shot=float(league.value[-1]),
        variance_per_shot=float(variance_per_shot[-1]),
        length=float(league.length[-1]),
        neutral=setting.neutral,
    )
    history = _history(league, matches[played], difference, total, accuracy)
    return Ratings(forecasts[played].reset_index(drop=True), history, outlook)


class _League:
    """Matches as arrays, with each filter's observations scaled to standard playing time."""

    def __init__(self, matches: pd.DataFrame, setting: Setting) -> None:
        codes, self.teams = pd.factorize(matches[["home", "away"]].to_numpy().ravel())
        self.sides: IntArray = codes.reshape(-1, 2)
        self.day: IntArray = matches["date"].to_numpy("datetime64[D]").astype(np.int64)
        self.season: IntArray = np.maximum.accumulate(matches["season"].to_numpy(np.int64))
        self.length: FloatArray = np.array(matches["length"], float)
        goals = matches[["home_goals", "away_goals"]].to_numpy(float, na_value=np.nan)
        behinds = matches[["home_behinds", "away_behinds"]].to_numpy(float, na_value=np.nan)
        self.shots, points = goals + behinds, GOAL_POINTS * goals + behinds
        self.margin: FloatArray = points @ [1, -1]
        self.value = self.trailing_ratio(points.sum(1), self.shots.sum(1), _POINTS_PER_SHOT)
        self.grounds = Grounds(setting.locations)
        edges = self._edges(matches, setting.neutral)
        self.shot_difference = self._pair(self.shots @ [1, -1], -1, edges, [0.5] * 3, [1, 0.25, 1])
        level = np.ones((len(matches), 1))
        self.shot_total = self._pair(self.shots.sum(1), 1, level, [_SHOTS_PER_MATCH], [225])

    def accuracy(self, expected_difference: FloatArray) -> Pairings:
        """Return the margin beyond what the shots are worth. Stronger sides also kick better."""
        beyond = self.margin - self.value[:-1] * (self.shots @ [1, -1])
        return self._pair(beyond, -1, expected_difference[:, None].copy(), [0], [0.1])

    def trailing_ratio(self, above: FloatArray, below: FloatArray, prior: float) -> FloatArray:
        """Return sum(above) / sum(below) over earlier days, for each match and then the next.

        `below` counts scoring shots. A match's weight halves every 400 matches.
        """
        prior_shots = _PRIOR_MATCHES * _SHOTS_PER_MATCH
        known = pd.DataFrame({"above": above, "below": below}).dropna()
        sums = np.vstack([[0, 0], known.ewm(halflife=_MEMORY_MATCHES).sum()])
        earlier = np.append(np.searchsorted(self.day, self.day), len(known)).clip(max=len(known))
        return np.asarray(
            (sums[earlier, 0] + prior * prior_shots) / (sums[earlier, 1] + prior_shots)
        )

    def experience(self) -> IntArray:
        """Return the number of earlier matches of the newer of the two teams."""
        teams = pd.Series(self.sides.ravel())
        return np.asarray(teams.groupby(teams).cumcount().to_numpy().reshape(-1, 2).min(axis=1))

    def final_effects(self, filtered: Filtered) -> Effects:
        teams = dict(zip(self.teams, filtered.effects[-1].tolist(), strict=True))
        return Effects(teams, filtered.coefficients[-1].tolist())

    def _edges(self, matches: pd.DataFrame, neutral: bool) -> FloatArray:
        edges = []
        columns = matches["home"], matches["away"], matches["venue"].fillna(""), self.day.tolist()
        for margin, final, *match in zip(
            self.margin, matches["final"], *map(list, columns), strict=True
        ):
            edges.append(NO_EDGE if neutral else self.grounds.edges(*match, final=final))
            if not np.isnan(margin):
                self.grounds.record(*match)
        return np.array(edges)

    def _pair(
        self, y: FloatArray, sign: int, covariates: FloatArray, mean: list[float], var: list[float]
    ) -> Pairings:
        home, away = np.ascontiguousarray(self.sides.T)
        when = self.day, self.season
        prior = np.array(mean, float), np.array(var, float)
        return Pairings(
            y / self.length, self.length, home, away, 1.0 * sign, covariates, *when, *prior
        )


def _history(
    league: _League, played: pd.DataFrame, difference: Filtered, total: Filtered, accuracy: Filtered
) -> pd.DataFrame:
    """Tabulate the ratings after each match day, about the average team of that season."""
    days, first = np.unique(league.day[: len(played)], return_index=True)
    seasons = league.season[first]
    active = np.zeros((league.season.max() - seasons[0] + 1, len(league.teams)), bool)
    active[league.season[:, None] - seasons[0], league.sides] = True
    arrived = np.maximum.accumulate(league.sides.max(axis=1))[np.append(first[1:], len(played)) - 1]
    shown = active[seasons - seasons[0]] & (np.arange(len(league.teams)) <= arrived[:, None])
    day, team = np.nonzero(shown)

    def centred(filtered: Filtered) -> FloatArray:
        effects = filtered.effects[: len(days)]
        return np.asarray(effects[day, team] - effects.mean(axis=1, where=shown)[day])

    strength, pace, kicking = centred(difference), centred(total), centred(accuracy)
    worth = league.value[first][day] + accuracy.coefficients[day, 0]  # stronger sides kick better
    variance = (
        worth**2 * difference.effect_variances[day, team] + accuracy.effect_variances[day, team]
    )
    return pd.DataFrame(
        {
            "date": played["date"].to_numpy()[first][day],
            "season": seasons[day],
            "team": league.teams[team],
            "attack": (strength + pace) / 2,
            "defence": (strength - pace) / 2,
            "rating": worth * strength + kicking,
            "rating_sd": np.sqrt(variance),
        }
    )
