"""The marked Hawkes process with exponential decay, for times that are recorded in whole steps.

The intensity of mark m is mu delta(m) + sum_j epsilon beta exp(-beta (t - t_j)) gamma(m_j, m).
With one mark this is the ordinary Hawkes process.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from scipy import optimize, special

from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.gaps import bounds

_MOST_EXCITATION = 0.999  # at 1 the process explodes
_TRACE = 1e-100  # left of any excitation, because subnormal numbers are slow


class Sequences(NamedTuple):
    """Events in order: the gap before each (NaN starts a sequence), its mark, the clock's step."""

    gaps: FloatArray
    marks: IntArray
    resolution: float


@dataclass(frozen=True)
class Hawkes:
    """A fitted process. The rows of `chances` are gamma for each mark, and last of all delta."""

    background: float  # mu
    excitation: float  # epsilon
    decay: float  # beta
    chances: FloatArray
    converged: bool = True

    def log_density(self, events: Sequences) -> tuple[FloatArray, FloatArray]:
        """Return the log density of each event's time, and the log probability of its mark."""
        rates = np.array([self.background, self.excitation, self.decay])
        times, marks, _, _ = _evaluate(_spans(events), events.marks, rates, self.chances)
        return times - np.log(events.resolution), marks


def fit_hawkes(events: Sequences, marks: int, decays: tuple[float, float], start: float) -> Hawkes:
    """Fit the process, with its decay rate within `decays` and searched for from `start`.

    The fit is the posterior mode of the logits under Dirichlet(1) rows, so no chance is zero.
    """
    seen = ~np.isnan(events.gaps)
    counts = np.ones((marks + 1, marks))
    np.add.at(counts, (np.roll(events.marks, 1)[seen], events.marks[seen]), 1)
    counts[marks] += np.bincount(events.marks[seen], minlength=marks)
    size = seen.sum() + 1
    rate = size / (np.nansum(events.gaps) + events.resolution)
    # Dividing by rough standard errors makes the problem round, and the search short.
    scale = np.sqrt(np.r_[np.full(3, size), counts.ravel()])
    limits = np.tile([-np.inf, np.inf], (len(scale), 1))
    limits[:3] = [np.log(rate) + np.array([-10, 2]), [0, _MOST_EXCITATION], np.log(decays)]
    spans = _spans(events)

    def loss(scaled: FloatArray) -> tuple[float, FloatArray]:
        value, gradient = log_posterior(scaled / scale, spans, events.marks, marks)
        return -value, -gradient / scale

    first = np.r_[np.log(rate * 0.7), 0.3, np.log(start), np.log(counts).ravel()]
    found = optimize.minimize(
        loss, first * scale, jac=True, method="L-BFGS-B", bounds=limits * scale[:, None],
        options={"ftol": 1e-8, "gtol": 1e-3},
    )  # fmt: skip
    (background, excitation, decay), chances = _unpack(found.x / scale, marks)
    return Hawkes(background, excitation, decay, chances, bool(found.success))


def log_posterior(
    point: FloatArray, spans: FloatArray, observed: IntArray, marks: int
) -> tuple[float, FloatArray]:
    """Return the log posterior and its gradient at (log mu, epsilon, log beta, logits).

    `spans` has a row for each event: its gap, and the ends of the interval that it is known within.
    """
    rates, chances = _unpack(point, marks)
    times, kinds, by_rate, by_chance = _evaluate(spans, observed, rates, chances)
    counts = by_chance * chances + 1
    by_logit = counts - chances * counts.sum(axis=1, keepdims=True)
    value = np.nansum(times + kinds) + np.log(chances).sum()
    return float(value), np.r_[by_rate * [rates[0], 1, rates[2]], by_logit.ravel()]


def _unpack(point: FloatArray, marks: int) -> tuple[FloatArray, FloatArray]:
    rates = np.array([np.exp(point[0]), point[1], np.exp(point[2])])
    return rates, special.softmax(point[3:].reshape(marks + 1, marks), axis=1)


def _spans(events: Sequences) -> FloatArray:
    return np.column_stack([events.gaps, *bounds(events.gaps, events.resolution)])


def _evaluate(
    spans: FloatArray, marks: IntArray, rates: FloatArray, chances: FloatArray
) -> tuple[FloatArray, FloatArray, FloatArray, FloatArray]:
    """Return each time's and mark's log probability, and the gradients of their sum."""
    parts, by_rate = np.full((3, len(marks)), np.nan), np.zeros(3)
    into, by_into = chances.T.copy(), np.zeros(chances.T.shape)
    _sweep(spans, marks, rates, into, np.zeros((2, len(into))), parts, by_rate, by_into)
    return np.log(parts[0]) - parts[1], np.log(parts[2]), by_rate, by_into.T


@njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz", "arcp"})
def _sweep(
    spans: FloatArray, marks: IntArray, rates: FloatArray, into: FloatArray, past: FloatArray,
    parts: FloatArray, by_rate: FloatArray, by_into: FloatArray,
) -> None:  # fmt: skip
    """Fill `parts` with the two results of `_time` and each mark's chance, and add up gradients.

    `into` [mark, source] has gamma, and then delta. `past` has the sums of exp(-beta age), and of
    age exp(-beta age), over each source's events so far.
    """
    mu, epsilon, beta, count = rates[0], rates[1], rates[2], len(into)
    weight = age = 0.0
    for i in range(len(marks)):
        gap, mark = spans[i, 0], marks[i]
        if np.isnan(gap):
            weight = age = 0.0
            for source in range(count):
                past[0, source] = past[1, source] = 0.0
        else:
            parts[0, i], parts[1, i] = _time(spans[i, 1], spans[i, 2], weight, age, rates, by_rate)
            fade, own, own_age = np.exp(-beta * gap), 0.0, 0.0
            weight, age = fade * weight, fade * (age + gap * weight)
            for source in range(count):
                past[1, source] = fade * (past[1, source] + gap * past[0, source])
                past[0, source] = fade * past[0, source] + _TRACE
                own += past[0, source] * into[mark, source]
                own_age += past[1, source] * into[mark, source]
            part = mu * into[mark, count] + epsilon * beta * own
            whole = mu + epsilon * beta * weight
            parts[2, i] = part / whole
            by_rate[0] += into[mark, count] / part - 1 / whole
            by_rate[1] += beta * (own / part - weight / whole)
            by_rate[2] += epsilon * ((own - beta * own_age) / part - (weight - beta * age) / whole)
            by_into[mark, count] += mu / part
            for source in range(count):
                by_into[mark, source] += past[0, source] * (epsilon * beta / part)
        past[0, mark] += 1
        weight += 1


@register_jitable(error_model="numpy")
def _time(
    low: float, high: float, weight: float, age: float, rates: FloatArray, by_rate: FloatArray
) -> tuple[float, float]:
    """Return 1 - exp(H(low) - H(high)) and H(low), with H the integrated intensity.

    The gap's log probability is the log of the first less the second. Add its gradient.
    """
    mu, epsilon, beta = rates[0], rates[1], rates[2]
    early, late = np.exp(-beta * low), np.exp(-beta * high)
    chance = -np.expm1(-mu * (high - low) - epsilon * weight * (early - late))
    for end, fade, factor in ((low, early, -1 / chance), (high, late, 1 / chance - 1)):
        by_rate[0] += factor * end
        by_rate[1] += factor * weight * (1 - fade)
        by_rate[2] += factor * epsilon * (weight * end * fade - age * (1 - fade))
    return chance, mu * low + epsilon * weight * (1 - early)
