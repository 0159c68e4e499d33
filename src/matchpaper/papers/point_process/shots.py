"""Forecast a shot by each side in each 30 s of the tested matches."""

from functools import partial

import numpy as np
import pandas as pd

from matchpaper.models.point_process import shot_baselines
from matchpaper.models.point_process.excitation_paths import excitation_shot_chances, process
from matchpaper.models.point_process.intervals import SIDES, cut_intervals
from matchpaper.models.point_process.mark_fit import Fit
from matchpaper.models.point_process.marks import MARKS
from matchpaper.models.point_process.renewal import contexts, count_levels, fit_renewal
from matchpaper.models.point_process.renewal_paths import renewal_shot_chances
from matchpaper.models.point_process.times import Times
from matchpaper.models.point_process.zones import fit_zones
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.point_process.mark_fits import STUDY
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.point_process.trainer import Trainer
from matchpaper.papers.settings import League
from matchpaper.stats.arrays import FloatArray, IntArray

WINDOWS = (5, 10, 15)
COLUMNS = ["date", "home", "away", "period", "start_seconds", "side", "model", "p", "shot"]


def forecast_shots(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    tables: Tables,
    settings: Settings,
    league: League,
    rng: np.random.Generator,
    remember: Remember,
) -> Tables:
    """Return `shot_forecasts`: each model's chance `p` of a `shot` by each side in each interval.

    `_shot_forecasts` has the match's number in place of its date and teams. A model whose fit does
    not converge is left out. `best` is the renewal process, and `study` the source study's.
    """
    intervals = cut_intervals(marks)
    training = ~intervals["match"].map(matches.set_index("match")["tested"]).to_numpy(bool)
    last, opening = marks.iloc[intervals["last"]], (intervals["last"] < 0).to_numpy()
    chances = {
        "last_event": shot_baselines.last_event_regression(intervals, last, training),
        "side_and_zone": shot_baselines.side_and_zone(intervals, last, training),
    }
    under_way = ~training & ~opening
    fit = Trainer(marks, matches, league, remember).restore(STUDY, tables["_study_fit"])
    study = partial(_study, fit, _times(tables))
    for name, simulate in (("best", _best), ("study", study)):
        rngs = _generators(intervals[under_way], rng)
        chances[name] = np.zeros((len(intervals), len(SIDES)))
        chances[name][under_way] = simulate(
            marks, matches, intervals[under_way], league.neutral, settings.simulations, rngs
        )
    # Before a half's first event there is nothing to go on but how other halves began.
    for chance in chances.values():
        chance[opening] = chances["side_and_zone"][opening]
    for window in WINDOWS:
        chances[f"average_{window}"] = shot_baselines.moving_average(intervals, window, training)
    forecasts = _tidy(intervals[~training], {name: p[~training] for name, p in chances.items()})
    named = forecasts.merge(matches, on="match")[COLUMNS]
    named.attrs["large"] = True
    return {"shot_forecasts": named, "_shot_forecasts": forecasts}


def _best(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    intervals: pd.DataFrame,
    neutral: bool,
    paths: int,
    rngs: list[np.random.Generator],
) -> FloatArray:
    """Simulate the renewal process on the fine grid."""
    teams = pd.Index(sorted({*matches["home"], *matches["away"]}))
    numbers = matches.set_index("match")[list(SIDES)].apply(teams.get_indexer)

    def context(rows: pd.DataFrame) -> IntArray:
        home, away = numbers.loc[rows["match"]].to_numpy().T
        return contexts(home, away, rows["lead"].to_numpy(), neutral)

    fitted = _training(marks, matches)
    model = fit_renewal(fitted, context(fitted), count_levels(len(teams)))
    last, age = marks.iloc[intervals["last"]], intervals["age"].to_numpy(float)
    return renewal_shot_chances(model, last, age, context(intervals), paths, rngs)


def _study(
    fit: Fit,
    times: Times,
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    intervals: pd.DataFrame,
    neutral: bool,
    paths: int,
    rngs: list[np.random.Generator],
) -> FloatArray:
    """Simulate the model that scored best in the study: matrix decay with W = 5 and N = 100."""
    fitted = _training(marks, matches)
    if not (times.converged and fit.converged):
        return np.full((len(intervals), len(SIDES)), np.nan)
    late = fitted.loc[fitted["recorded"] > fitted["seconds"], "mark"]
    unseen = np.isin(range(len(MARKS)), late)
    play = process(times, fit_zones(fitted, neutral=neutral), fit.model, unseen)
    return excitation_shot_chances(play, marks, intervals, paths, rngs)


def _times(tables: Tables) -> Times:
    shape, rate = tables["gap_fits"][["shape", "rate"]].to_numpy().T
    converged = tables["_time_zone_parameters"].set_index("model")["converged"]["time"]
    return Times(shape, rate, tables["matches"]["time_resolution"].max(), converged=converged)


def _generators(intervals: pd.DataFrame, rng: np.random.Generator) -> list[np.random.Generator]:
    """Seed each interval apart, so that not even its noise depends on any other's events."""
    seed, keys = int(rng.integers(2**63)), intervals[["match", "period", "start_seconds"]]
    return [np.random.default_rng([seed, *key]) for key in keys.to_numpy(np.int64)]


def _training(marks: pd.DataFrame, matches: pd.DataFrame) -> pd.DataFrame:
    return marks[marks["match"].isin(matches.loc[~matches["tested"], "match"])]


def _tidy(intervals: pd.DataFrame, chances: dict[str, FloatArray]) -> pd.DataFrame:
    keys = intervals[["match", "period", "start_seconds"]]
    parts = [
        keys.assign(side=side, model=name, p=p[:, column], shot=intervals[side])
        for name, p in chances.items()
        if not np.isnan(p).any()
        for column, side in enumerate(SIDES)
    ]
    return pd.concat(parts, ignore_index=True)
