"""A Kalman filter for observations that each involve two players of a changing population.

    y = u[first] + sign * u[second] + covariates . beta + noise

Each effect u is a lasting part, which drifts within a season and regresses between seasons, plus
a form part, which fades within weeks. Time is in days; rates are per week.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from scipy.optimize import minimize
from scipy.special import expit, logit

from matchpaper.stats.arrays import FloatArray, IntArray


class Dynamics(NamedTuple):
    """How the effects move. Every variance is in the squared units of y."""

    noise: float
    weekly_variance: float
    season_variance: float
    form_variance: float
    coefficient_variance: float  # of each coefficient's step between seasons
    season_carry: float  # share of the lasting part that survives between seasons
    form_carry: float  # share of form that survives a week
    newcomer: float  # expected effect of a player who joins after the first season


class Pairings(NamedTuple):
    """Observations in order of day. A missing y is forecast and teaches nothing."""

    y: FloatArray
    exposure: FloatArray  # the noise variance is divided by this
    first: IntArray
    second: IntArray
    sign: float
    covariates: FloatArray
    day: IntArray
    season: IntArray
    prior_mean: FloatArray  # of the coefficients
    prior_variance: FloatArray


class Filtered(NamedTuple):
    """Forecasts made from earlier days alone, and the state after each day."""

    mean: FloatArray
    variance: FloatArray  # of the mean; the noise is not included
    effects: FloatArray  # [days, players]
    effect_variances: FloatArray  # [days, players], of each effect less the average effect
    coefficients: FloatArray  # [days, covariates]


def run_filter(data: Pairings, dynamics: Dynamics) -> Filtered:
    """Forecast each observation from those of earlier days, then learn from it."""
    system = _System(data)
    mean, variance, history = system.run(dynamics, keep_history=True)
    fixed = data.covariates.shape[1]
    effects, own, shared = history[:, :, fixed::2] + history[:, :, fixed + 1 :: 2]
    players = system.present.sum(axis=1, keepdims=True)
    about_average = own - 2 * shared / players + shared.sum(axis=1, keepdims=True) / players**2
    return Filtered(mean, variance, effects, about_average, history[0, :, :fixed])


def tune(data: Pairings, start: Dynamics) -> Dynamics:
    """Return the dynamics that maximise the likelihood of the one-step forecasts.

    A Normal prior centred on `start`, with unit sd in log variances, logit shares and noise
    standard deviations, decides what a short history cannot.
    """

    def moved(shift: FloatArray) -> Dynamics:
        variances = np.array(start[:5]) * np.exp(shift[:5])
        shares = expit(logit(start[5:7]) + shift[5:7])
        return Dynamics(*map(float, [*variances, *shares, start.newcomer + shift[7] * noise_sd]))

    def cost(shift: FloatArray) -> float:
        dynamics = moved(shift)
        mean, variance, _ = system.run(dynamics, keep_history=False)
        spread = variance + dynamics.noise / data.exposure
        return float(np.nansum((data.y - mean) ** 2 / spread + np.log(spread)) + shift @ shift) / 2

    system, noise_sd = _System(data), np.sqrt(start.noise)
    bounds = [(-5, 5)] * len(start)
    options = {"ftol": 1e-6, "eps": 1e-6}
    found = minimize(cost, np.zeros(len(start)), bounds=bounds, options=options)
    if not found.success:
        raise ArithmeticError(f"The tuning of the ratings did not converge: {found.message}")
    return moved(found.x)


class _System:
    """The state-space form. The state is the coefficients, then (lasting, form) for each player.

    Players are numbered in order of arrival, and have no mean or variance until they arrive.
    """

    def __init__(self, data: Pairings) -> None:
        self.data = data
        rows, fixed = data.covariates.shape
        days, first_rows = np.unique(data.day, return_index=True)
        self.stops = np.append(first_rows[1:], rows)
        season = data.season[first_rows, None]
        self.weeks = np.diff(days, prepend=days[0])[:, None] / 7
        self.new_season = np.diff(season, axis=0, prepend=season[0, 0]) > 0
        newest = np.maximum.accumulate(np.maximum(data.first, data.second))[self.stops - 1]
        self.present = np.arange(newest[-1] + 1) <= newest[:, None]
        self.arriving = np.diff(self.present, axis=0, prepend=False)
        self.late = self.arriving & (season > season[0])
        # Each row's signal is the sum of these weights times these places of the state.
        sides = fixed + 2 * np.column_stack([data.first, data.second])
        self.places = np.hstack([np.tile(np.arange(fixed), (rows, 1)), sides, sides + 1])
        self.weights = np.hstack([data.covariates, np.tile([1, data.sign], (rows, 2))])

    def run(
        self, dynamics: Dynamics, keep_history: bool
    ) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return each row's forecast mean and variance, and the history that `_record` keeps."""
        moves = self._moves(dynamics)
        _, days, size = moves.shape
        mean, variance = np.zeros((2, len(self.places)))
        history = np.zeros((3, days * keep_history, size))
        observed = self.data.y, dynamics.noise / self.data.exposure, self.places, self.weights
        scratch = np.zeros(size), np.zeros((size, size)), np.zeros(size)
        _filter(*observed, self.stops, moves, *scratch, mean, variance, history)
        return mean, variance, history

    def _moves(self, rates: Dynamics) -> FloatArray:
        """Return the carry, added mean and added variance of each place as each day begins."""
        fixed = len(self.data.prior_mean)
        carry, mean, variance = moves = np.zeros((3, len(self.stops), fixed + 2 * len(self.late.T)))
        lasting, form = np.s_[:, fixed::2], np.s_[:, fixed + 1 :: 2]
        fading = rates.form_carry**self.weeks
        carry[:, :fixed], carry[form] = 1, fading
        carry[lasting] = np.where(self.new_season, rates.season_carry, 1)
        mean[0, :fixed], mean[lasting] = self.data.prior_mean, rates.newcomer * self.late
        variance[:, :fixed] = rates.coefficient_variance * self.new_season
        variance[0, :fixed] = self.data.prior_variance
        drift = np.where(self.new_season, rates.season_variance, rates.weekly_variance * self.weeks)
        settled = rates.season_variance / (1 - rates.season_carry**2)
        variance[lasting] = np.where(self.arriving, settled, drift * self.present)
        renewed = np.where(self.arriving, 1, (1 - fading**2) * self.present)
        variance[form] = rates.form_variance * renewed
        return moves


@njit(cache=True, error_model="numpy")
def _filter(
    y: FloatArray,
    noise: FloatArray,
    places: IntArray,
    weights: FloatArray,
    stops: IntArray,
    moves: FloatArray,
    state: FloatArray,
    covariance: FloatArray,
    gain: FloatArray,
    mean: FloatArray,
    variance: FloatArray,
    history: FloatArray,
) -> None:
    """Each day: move the state, forecast all the day's rows, and only then learn from them."""
    start, size = 0, len(state)
    for day in range(len(stops)):
        for i in range(size):
            carry = moves[0, day, i]
            state[i] = carry * state[i] + moves[1, day, i]
            for j in range(size):
                covariance[i, j] *= carry * moves[0, day, j]
            covariance[i, i] += moves[2, day, i]
        for row in range(start, stops[day]):
            mean[row], variance[row] = _signal(places, weights, row, state, covariance, gain)
        for row in range(start, stops[day]):
            if not math.isnan(y[row]):
                expected, spread = _signal(places, weights, row, state, covariance, gain)
                for i in range(size):
                    weight = gain[i] / (spread + noise[row])
                    state[i] += weight * (y[row] - expected)
                    for j in range(size):
                        covariance[i, j] -= weight * gain[j]
        if day < history.shape[1]:
            _record(history, day, places.shape[1] - 4, state, covariance)
        start = stops[day]


@register_jitable(error_model="numpy")
def _signal(
    places: IntArray,
    weights: FloatArray,
    row: int,
    state: FloatArray,
    covariance: FloatArray,
    gain: FloatArray,
) -> tuple[float, float]:
    """Return the mean and variance of a row's signal, leaving its covariances in `gain`."""
    mean, variance = 0.0, 0.0
    for i in range(len(state)):
        total = 0.0
        for k in range(places.shape[1]):
            total += weights[row, k] * covariance[i, places[row, k]]
        gain[i] = total
    for k in range(places.shape[1]):
        mean += weights[row, k] * state[places[row, k]]
        variance += weights[row, k] * gain[places[row, k]]
    return mean, variance


@register_jitable(error_model="numpy")
def _record(
    history: FloatArray, day: int, fixed: int, state: FloatArray, covariance: FloatArray
) -> None:
    """Keep each place's mean, and its covariance with its own player's effect and with all."""
    for i in range(len(state)):
        history[0, day, i] = state[i]
        for j in range(fixed, len(state)):
            history[1, day, i] += covariance[i, j] * ((i - fixed) >> 1 == (j - fixed) >> 1)
            history[2, day, i] += covariance[i, j]
