"""The likelihood of marks, and its gradient, over a sparse set of rules.

A row is a source in a zone, and holds that source's rules. A run is a stretch of events that share
their teams and covariates, and so their excitation. Pairs of events are sorted by run and row, so
that the inner loops read consecutive ages and compile to vector instructions.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable

from matchpaper.models.point_process.marks import MARKS
from matchpaper.models.point_process.pairs import Layout
from matchpaper.stats.arrays import FloatArray, IntArray

_LOG_2 = np.log(2)
# Sums may be reordered, so each helper must exist once. Unless it is inlined, a process that
# compiles it and one that loads it from the cache call copies that round differently.
_helper = register_jitable(
    forceinline=True, fastmath={"reassoc", "contract", "nsz", "arcp"}, error_model="numpy"
)


class Rules(NamedTuple):
    """The rules in order of row, at one value of the parameters."""

    starts: IntArray  # [row + 1]: positions of rules
    mark: IntArray
    odds: FloatArray  # of conversion, before any tilt
    strength: FloatArray
    decay: FloatArray
    one_rate: bool  # a row's rules share their decay, which is then computed for the first alone


class Evaluation(NamedTuple):
    """Each event's probability, `chosen / total`, and the derivatives of their summed logs.

    The derivative by the log of a rule's weight is the events credited to it, each by the rule's
    share of `chosen`, less those that it predicts, each by its share of `total`.
    """

    chosen: FloatArray  # [event]: the weight of its own mark
    total: FloatArray  # [event]: the weight of all marks
    by_rule: FloatArray  # [run or 1, 3, rule]: by the logs of strength, odds and decay
    by_tilt: FloatArray  # [run, mark]: by the log tilt


class _Scratch(NamedTuple):
    """What one run's two passes share."""

    conversion: FloatArray  # [rule]
    credit: FloatArray  # [rule]
    faded: FloatArray  # [place in the row, pair]: exp(-decay age)
    carried: FloatArray  # [pair]


def evaluate(
    layout: Layout, background: FloatArray, rules: Rules, tilts: FloatArray, *, by_run: bool
) -> Evaluation:
    """Evaluate the model with `background` [zone, mark], and the odds times `tilts` [run, mark]."""
    count, pairs = len(rules.mark), int(layout.starts[:, -1].max())
    out = Evaluation(
        chosen=background.ravel()[layout.cell],
        total=np.ones(len(layout.cell)),
        by_rule=np.zeros((len(tilts) if by_run else 1, 3, count)),
        by_tilt=np.zeros(tilts.shape),
    )
    scratch = _Scratch(
        np.empty(count), np.zeros(count), np.empty((len(MARKS), pairs)), np.zeros(pairs)
    )
    _sweep(layout, rules, tilts, scratch, out)
    return out


@njit(cache=True, error_model="numpy")
def _sweep(
    layout: Layout, rules: Rules, tilts: FloatArray, scratch: _Scratch, out: Evaluation
) -> None:
    for run in range(len(tilts)):
        _excite(layout, rules, tilts, run, scratch, out)
        _differentiate(layout, rules, run, scratch, out)


@_helper
def _excite(
    layout: Layout, rules: Rules, tilts: FloatArray, run: int, scratch: _Scratch, out: Evaluation
) -> None:
    """Add a run's excitation to the weights of its events."""
    conversion, _, faded, carried = scratch
    age, base = layout.age, layout.offsets[run]
    for row in range(len(rules.starts) - 1):
        first, last = rules.starts[row], rules.starts[row + 1]
        start, stop = layout.starts[run, row], layout.starts[run, row + 1]
        if start == stop:
            continue
        odds = 0.0
        for rule in range(first, last):
            conversion[rule] = rules.odds[rule] * tilts[run, rules.mark[rule]]
            odds += conversion[rule]
        for rule in range(first, last):
            conversion[rule] /= odds
            if rule == first or not rules.one_rate:
                share, rate = 1.0 if rules.one_rate else conversion[rule], rules.decay[rule]
                for pair in range(start, stop):
                    faded[rule - first, pair] = left = _fade(rate * age[base + pair])
                    carried[pair] += share * left
        for pair in range(start, stop):
            event, hit = layout.event[base + pair], layout.hit[base + pair]
            out.total[event] += rules.strength[first] * carried[pair]
            carried[pair] = 0
            if hit >= 0:
                left = faded[0 if rules.one_rate else hit, pair]
                out.chosen[event] += rules.strength[first] * conversion[first + hit] * left


@_helper
def _differentiate(
    layout: Layout, rules: Rules, run: int, scratch: _Scratch, out: Evaluation
) -> None:
    """Add a run's derivatives, once the weights of its events are complete."""
    conversion, credit, faded, carried = scratch
    age, base, by_rule = layout.age, layout.offsets[run], out.by_rule
    slot = run if len(by_rule) > 1 else 0
    for row in range(len(rules.starts) - 1):
        first, last = rules.starts[row], rules.starts[row + 1]
        start, stop = layout.starts[run, row], layout.starts[run, row + 1]
        if start == stop:
            continue
        strength = rules.strength[first]
        for pair in range(start, stop):
            event, hit = layout.event[base + pair], layout.hit[base + pair]
            carried[pair] = strength / out.total[event]
            if hit >= 0:
                left, rule = faded[0 if rules.one_rate else hit, pair], first + hit
                share = strength * conversion[rule] * left / out.chosen[event]
                credit[rule] += share
                by_rule[slot, 2, rule] -= share * age[base + pair] * rules.decay[rule]
        count = aged = whole = 0.0
        for rule in range(first, last):
            if rule == first or not rules.one_rate:
                count = aged = 0.0
                for pair in range(start, stop):
                    count += faded[rule - first, pair] * carried[pair]
                    aged += faded[rule - first, pair] * carried[pair] * age[base + pair]
            credit[rule] -= conversion[rule] * count
            by_rule[slot, 2, rule] += conversion[rule] * aged * rules.decay[rule]
            whole += credit[rule]
        by_rule[slot, 0, first] += whole
        for rule in range(first, last):
            by_odds, credit[rule] = credit[rule] - conversion[rule] * whole, 0.0
            by_rule[slot, 1, rule] += by_odds
            out.by_tilt[run, rules.mark[rule]] += by_odds
        for pair in range(start, stop):
            carried[pair] = 0


@_helper
def _fade(x: float) -> float:
    """Return exp(-x) for x >= 0, to 1 part in 3e9, in arithmetic that vectorises as `exp` does not.

    It is a power of two, written straight into a float's exponent, times a Taylor series.
    """
    x = x if x < 300 else 300.0  # past which products would be subnormal, and slow
    halvings = np.rint(x * (1 / _LOG_2))
    t = halvings * _LOG_2 - x
    t2 = t * t
    low = 1 + t + t2 * (1 / 2 + t * (1 / 6))
    high = 1 / 24 + t * (1 / 120) + t2 * (1 / 720 + t * (1 / 5040) + t2 * (1 / 40320))
    exponent = np.float64(2.0**52 + 1023 - halvings).view(np.int64) << 52
    return float((low + t2 * t2 * high) * np.int64(exponent).view(np.float64))
