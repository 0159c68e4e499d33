"""Check the simulator against matches that it has not seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr

from matchpaper.models.simulator import tallies
from matchpaper.models.simulator.moves import file_moves
from matchpaper.models.simulator.play import Simulator
from matchpaper.models.simulator.strengths import Strengths, design
from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.settings import League
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.clustered import Resamples
from matchpaper.stats.resample import mean_intervals
from matchpaper.stats.scores import home_result, log_loss

MODELS = ("pooled", "team effects", "team effects and form")
FOLDS = 5
FEWEST_FOR_SKILL = 10
_MOST_REPEATS = 200
_POSITION_BINS = 15


class Run(NamedTuple):
    """One model's replays of one fold: margins as [held-out matches, repeats], and tallies."""

    model: str
    margins: pd.DataFrame
    tallies: pd.Series
    positions: FloatArray


def validate_simulator(
    transitions: pd.DataFrame,
    matches: pd.DataFrame,
    periods: pd.DataFrame,
    settings: Settings,
    league: League,
    rng: np.random.Generator,
) -> Tables:
    """Replay every match with a simulator fitted to the other folds. One match gives nothing.

    `simulator_check` has each model's figures beside the real ones and their intervals, with
    `state` set for counts of events. `simulator_skill` scores each model's forecasts, given ten
    matches. `_simulated_margins` and `_ball_position` are histograms, by the centres of their
    bins, and `_simulated_match` follows one match between even sides.
    """
    matches = matches[matches["match"].isin(transitions["match"])].set_index("match")
    moves = file_moves(transitions, periods)
    if moves is None or len(matches) < 2:
        return {}
    repeats = replays(len(matches), settings)
    bins = np.linspace(-1, 1, _POSITION_BINS + 1) * np.fmax(transitions["next_x"].abs().max(), 1)
    teams = design(matches, neutral=league.neutral)
    runs = list(_cross_validate(transitions, matches, periods, teams, repeats, bins, rng))
    if not runs:
        return {}
    real = tallies.home_margins(matches)
    margins = {m: pd.concat(run.margins for run in runs if run.model == m) for m in MODELS}
    figures = tallies.real_figures(transitions, periods, matches, rng, settings.resamples)
    return {
        "simulator_check": pd.concat(_check(figures, runs, m, margins[m]) for m in MODELS),
        "simulator_skill": _skill(margins, real, rng, settings.resamples),
        "_simulated_margins": _margin_shares({"real": real.to_frame()} | margins),
        "_ball_position": _position_shares(transitions, runs, bins),
        "_simulated_match": Simulator(moves).trace(rng),
    }


def replays(matches: int, settings: Settings) -> int:
    """Return how many times each match is replayed."""
    return int(np.clip(10 * settings.simulations // matches, 50, _MOST_REPEATS))


def _cross_validate(
    transitions: pd.DataFrame,
    matches: pd.DataFrame,
    periods: pd.DataFrame,
    teams: FloatArray,
    repeats: int,
    bins: FloatArray,
    rng: np.random.Generator,
) -> Iterator[Run]:
    folds = rng.permutation(len(matches)) % FOLDS
    real = tallies.home_margins(matches).to_numpy()
    for fold in np.unique(folds):
        held = folds == fold
        moves = file_moves(transitions[transitions["match"].isin(matches.index[~held])], periods)
        if moves is None:
            continue
        simulator, strengths = Simulator(moves), Strengths(teams[~held], real[~held])
        along = _along(moves.rows, bins)
        edges = _edges(strengths, teams[held], simulator.variance, repeats, rng)
        for model, edge in zip(MODELS, edges, strict=True):
            played = simulator.play(edge.ravel(), rng)
            yield Run(
                model,
                pd.DataFrame(played.margins.reshape(edge.shape), index=matches.index[held]),
                tallies.tally_played(moves, played),
                np.bincount(along, played.row_counts, len(bins))[:-1],
            )


def _edges(
    strengths: Strengths, teams: FloatArray, variance: float, repeats: int, rng: np.random.Generator
) -> FloatArray:
    """Return the home side's edge as [models, matches, repeats], from the training folds alone.

    Form is whatever variance a new match's margin has beyond that of the run of play: both how
    the sides are on the day and what is not known of their strengths.
    """
    mean, forecast_variance = strengths.forecast(teams)
    form = np.sqrt(np.maximum(forecast_variance - variance, 0))
    days = rng.normal(mean[:, None], form[:, None], (len(teams), repeats))
    return np.stack(np.broadcast_arrays(strengths.spread().home_edge, mean[:, None], days))


def _check(real: pd.DataFrame, runs: list[Run], model: str, margins: pd.DataFrame) -> pd.DataFrame:
    sums = pd.DataFrame(run.tallies for run in runs if run.model == model).sum()
    simulated = real["quantity"].map(tallies.simulated_figures(sums, margins.to_numpy()))
    names = real["quantity"].str.split(":", n=1)
    return pd.DataFrame(
        {
            "model": model,
            "quantity": names.str[0],
            "state": names.str[1].astype("str"),
            "real": real["value"],
            "low": real["low"],
            "high": real["high"],
            "simulated": simulated,
            "relative_error": simulated / real["value"].where(real["value"] > 0) - 1,
        }
    )


def _skill(
    margins: dict[str, pd.DataFrame], real: pd.Series, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Score the models that know the teams. A draw is half a win.

    The constant forecast is the home win rate of all the other matches.
    """
    columns = ["model", "quantity", "value", "low", "high"]
    if len(margins[MODELS[0]]) < FEWEST_FOR_SKILL:
        return pd.DataFrame(columns=columns)
    parts = [
        _model_skill(margins[m], real[margins[m].index].to_numpy(), rng, resamples).assign(model=m)
        for m in MODELS[1:]
    ]
    return pd.concat(parts)[columns]


def _model_skill(
    margins: pd.DataFrame, real: FloatArray, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    mean, outcome = margins.mean(axis=1).to_numpy(), home_result(real)
    # A Normal fitted to the replays is steadier than their share of wins, which can be 0 or 1.
    ours = log_loss(ndtr(mean / np.maximum(margins.std(axis=1).to_numpy(), 1e-9)), outcome)
    constant = log_loss((outcome.sum() - outcome + 0.5) / len(real), outcome)
    losses = {"log loss": ours, "log loss of a constant": constant, "gain": constant - ours}
    each = np.arange(len(real))
    correlation = Resamples(each, rng, resamples).correlation(mean, real, each)
    return pd.concat([correlation, mean_intervals(pd.DataFrame(losses), rng, resamples)])


def _margin_shares(margins: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Bin margins by about a third of their sd: an odd width, so that bins centre on zero."""
    width = 2 * int(margins[MODELS[-1]].to_numpy().std() / 6) + 1
    shares = {
        model: pd.Series(np.rint(values.to_numpy().ravel() / width)).value_counts(normalize=True)
        for model, values in margins.items()
    }
    table = pd.DataFrame(shares)
    table = table.reindex(np.arange(table.index.min(), table.index.max() + 1)).fillna(0)
    table = table.assign(margin=table.index * width)
    return table.melt("margin", var_name="model", value_name="share")[["model", "margin", "share"]]


def _along(rows: pd.DataFrame, bins: FloatArray) -> IntArray:
    """Number the bin that each move ends in. An unknown position comes after them all."""
    return np.asarray(np.searchsorted(np.r_[bins[1:-1], np.inf], rows["next_x"]))


def _position_shares(transitions: pd.DataFrame, runs: list[Run], bins: FloatArray) -> pd.DataFrame:
    """Return the share of events along the ground, which is empty without positions."""
    counts = pd.DataFrame(
        {
            "real": np.bincount(_along(transitions, bins), minlength=len(bins))[:-1],
            "simulated": sum(run.positions for run in runs if run.model == MODELS[-1]),
        }
    )
    shares = (counts / counts.sum()).assign(x=(bins[1:] + bins[:-1]) / 2)
    table = shares.melt("x", var_name="source", value_name="share")
    return table.dropna()[["source", "x", "share"]]
