"""The chance of a shot in an interval, by simulating Gamma gaps, three zones and excited marks.

A path adds up each event's chance of being a side's shot until that side has had one. The mean of
that sum is the chance of a shot, with less noise than a count.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numba import njit
from numba.extending import register_jitable
from scipy.special import gammaincc, gammainccinv

from matchpaper.models.point_process.excitation import IS_RESTART, MarkModel
from matchpaper.models.point_process.intervals import INTERVAL_SECONDS, IS_SHOT
from matchpaper.models.point_process.marks import MARKS
from matchpaper.models.point_process.times import Times
from matchpaper.models.point_process.zones import Zones
from matchpaper.stats.arrays import BoolArray, FloatArray, IntArray

# Functions are tabulated at equal steps in the fourth root of their argument, up to 625.
_KNOTS, _TOP_ROOT = 512, 5.0
_GRID = np.linspace(0, _TOP_ROOT, _KNOTS) ** 4
_MARKS = len(MARKS)
_SIDE_OF = np.where(IS_SHOT.any(axis=0), IS_SHOT.argmax(axis=0), -1)  # whose shot each mark is
_SHOTS = np.flatnonzero(_SIDE_OF >= 0)
_MOST_EVENTS = 200  # in a path, should a degenerate fit make the gaps vanish

_helper = register_jitable(error_model="numpy")


class Process(NamedTuple):
    """The three fitted parts, as the simulator reads them."""

    hazard: FloatArray  # [mark, knot]: minus the log of the chance of a longer gap
    gap: FloatArray  # [mark, knot]: the inverse of that
    zones: FloatArray
    window: int
    background: FloatArray
    excitation: FloatArray  # [source, zone, knot, mark]: what is left at each age in seconds
    unseen: BoolArray  # marks that come to light only with the next event


class _Path(NamedTuple):
    """Events timed from the interval's start, and the weights of the marks for the latest."""

    mark: IntArray
    time: FloatArray
    weights: FloatArray


def process(times: Times, zones: Zones, model: MarkModel, unseen: BoolArray) -> Process:
    """Put the parts together for a match between average teams."""
    shape, rate = times.shape[:, None], times.rate[:, None]
    hazard = -np.log(np.maximum(gammaincc(shape, rate * _GRID), 1e-200))
    gap = gammainccinv(shape, np.exp(-_GRID)) / rate
    age = np.log1p(_GRID) if model.power_law else _GRID
    left = np.exp(-np.minimum(model.decay[:, :, None] * age[:, None], 300))
    excitation = model.excitation()[:, :, None] * left
    return Process(
        hazard, gap, zones.probabilities, model.window, model.background, excitation, unseen
    )


def excitation_shot_chances(
    play: Process,
    marks: pd.DataFrame,
    intervals: pd.DataFrame,
    paths: int,
    rngs: Sequence[np.random.Generator],
) -> FloatArray:
    """Return chances of a shot as [intervals, sides]. Each has a `last` event and a generator."""
    mark, zone, sequence = marks[["mark", "zone", "sequence"]].to_numpy(np.int64).T
    seconds, chances = marks["seconds"].to_numpy(float), np.zeros((len(intervals), len(IS_SHOT)))
    room = play.window + _MOST_EVENTS
    path = _Path(np.empty(room, np.int64), np.empty(room), np.empty(_MARKS))
    rows = zip(intervals["last"], intervals["start_seconds"], rngs, chances, strict=True)
    for last, start, rng, risks in rows:
        recent = np.arange(max(last + 1 - play.window, 0), last + 1)
        recent = recent[sequence[recent] == sequence[last]]
        path.mark[: len(recent)], path.time[: len(recent)] = mark[recent], seconds[recent] - start
        risks /= _simulate(play, path, len(recent) - 1, zone[last], paths, rng, risks)
    return np.minimum(chances, 1)


@njit(cache=True, error_model="numpy")
def _simulate(
    play: Process, path: _Path, last: int, last_zone: int, paths: int, rng: np.random.Generator,
    risks: FloatArray,
) -> float:  # fmt: skip
    """Add weighted paths from the event at `last` to each side's `risks`; return their weight.

    The silence since that event means either that nothing happened, or that the ball went out
    unseen and nothing happened after that. A path weighs the two and follows one.
    """
    mark, time, weights = path
    nothing, total = np.exp(-_read(play.hazard, mark[last], -time[last])), 0.0
    for _ in range(paths):
        level = -np.log(1 - (1 - nothing) * rng.random())
        time[last + 1] = time[last] + _read(play.gap, mark[last], level)
        zone = _draw(play.zones[last_zone, mark[last]], rng.random())
        whole, unseen = _weigh_marks(play, path, last + 1, zone), 0.0
        for kind in range(_MARKS):
            weights[kind] *= play.unseen[kind]
            unseen += weights[kind]
        mark[last + 1] = _draw(weights, unseen * rng.random())
        waited = _read(play.hazard, mark[last + 1], -time[last + 1])
        weight = nothing + (1 - nothing) * unseen / whole * np.exp(-waited)
        latest, zone = (last, last_zone) if weight * rng.random() < nothing else (last + 1, zone)
        _follow(play, path, latest, zone, weight, rng, risks)
        total += weight
    return total


@_helper
def _follow(
    play: Process, path: _Path, latest: int, zone: int, weight: float, rng: np.random.Generator,
    risks: FloatArray,
) -> None:  # fmt: skip
    """Play out one path from the event at `latest`, and add its chances to `risks`."""
    mark, time, weights = path
    waited, home_shot, away_shot = _read(play.hazard, mark[latest], -time[latest]), False, False
    for event in range(latest + 1, len(mark)):
        level, waited = waited - np.log(1 - rng.random()), 0.0
        time[event] = time[event - 1] + _read(play.gap, mark[event - 1], level)
        if time[event] >= INTERVAL_SECONDS:
            break
        zone = _draw(play.zones[zone, mark[event - 1]], rng.random())
        whole = _weigh_marks(play, path, event, zone)
        mark[event] = _draw(weights, whole * rng.random())
        for kind in _SHOTS:
            if not (away_shot if _SIDE_OF[kind] else home_shot):
                risks[_SIDE_OF[kind]] += weight * weights[kind] / whole
        home_shot |= _SIDE_OF[mark[event]] == 0
        away_shot |= _SIDE_OF[mark[event]] == 1


@_helper
def _weigh_marks(play: Process, path: _Path, event: int, zone: int) -> float:
    """Set the path's weights for this event, at the knots nearest each age; return their sum."""
    mark, time, weights = path
    for kind in range(_MARKS):
        weights[kind] = play.background[zone, kind]
    for lag in range(1, play.window + 1):
        source = mark[event - lag] + _MARKS * (lag > 1)
        knot = int(_position(time[event] - time[event - lag]) + 0.5)
        for kind in range(len(weights)):
            weights[kind] += play.excitation[source, zone, knot, kind]
        if lag == event or IS_RESTART[mark[event - lag]]:
            break
    whole = 0.0
    for kind in range(_MARKS):
        whole += weights[kind]
    return whole


@njit(cache=True)
def _draw(weights: FloatArray, left: float) -> int:
    """Return the choice at which the running total of `weights` passes `left`."""
    for choice in range(len(weights) - 1):
        left -= weights[choice]
        if left < 0:
            return choice
    return len(weights) - 1


@njit(cache=True)
def _position(at: float) -> float:
    position: float = np.sqrt(np.sqrt(at if at > 0 else 0.0)) * ((_KNOTS - 1) / _TOP_ROOT)
    return position if position < _KNOTS - 1.001 else _KNOTS - 1.001


@njit(cache=True)
def _read(table: FloatArray, row: int, at: float) -> float:
    position = _position(at)
    knot = int(position)
    return float(table[row, knot] + (table[row, knot + 1] - table[row, knot]) * (position - knot))
