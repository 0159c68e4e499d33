"""A Markov renewal process of marks on a fine grid, with free gaps and pooled team abilities.

After an event with mark m in cell c, the next mark n is drawn given (m, c), and then its gap and
its cell, each given (m, c, n). Every table is learnt from play and its mirror image, so only the
abilities tell home from away. An event is timed when it comes to light, as a forecaster sees it.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from matchpaper.models.point_process.intervals import known_at
from matchpaper.models.point_process.marks import MARKS, OTHER_SIDE, TYPES, follows
from matchpaper.stats.arrays import FloatArray, IntArray

# Metres from the centre: along the pitch, narrowing toward each goal, and to either wing.
LENGTH_EDGES = np.array([6, 17.5, 27, 35, 41, 46.5])
WIDTH_EDGES = np.array([10, 21, 31])
LENGTHS, WIDTHS = 2 * len(LENGTH_EDGES) + 1, len(WIDTH_EDGES) + 1
GAP_EDGES = np.r_[0:3:0.5, 3:6, 6, 8, 10, 13, 16, 20:60:5, 60, 70, 80, 100, 130, 300]  # seconds
POOLING_EVENTS = 5.0  # what a coarser table is worth to a finer one
ABILITY_EVENTS = 100.0  # what "no different from the rest" is worth to a multiplier

_MARKS, _CELLS = len(MARKS), LENGTHS * WIDTHS
_THIRD_METRES = 35
_RAREST_GAP = 1e-9  # so that any silence can be conditioned on
_SWEEPS = 8


@dataclass(frozen=True)
class Renewal:
    """The fitted tables. The first three are indexed by the last mark and cell."""

    marks: FloatArray  # chance of each next mark, for average teams
    gaps: FloatArray  # by next mark, the chance that the gap is under each of GAP_EDGES
    cells: FloatArray  # by next mark, the chance of each cell
    abilities: FloatArray  # [levels, next mark]: multipliers, as if the home side had just acted


def cells_of(marks: pd.DataFrame) -> IntArray:
    """Return each event's cell. One without a position is put in the middle of its zone."""
    x = marks["x"].fillna((marks["zone"] - 1) * _THIRD_METRES)
    across = np.digitize(marks["y"].fillna(0).abs(), WIDTH_EDGES)
    along = len(LENGTH_EDGES) + np.sign(x) * np.digitize(x.abs(), LENGTH_EDGES)
    return np.asarray(along * WIDTHS + across, dtype=np.int64)


def contexts(home: IntArray, away: IntArray, lead: IntArray, neutral: bool) -> IntArray:
    """Return the levels that scale the next mark once each side has acted, as [rows, sides, 4].

    They stand for the side's venue, whether it trails, is level or leads, its team, and its
    opponent. Teams are numbered from zero.
    """
    state, venue = np.sign(lead).astype(np.int64), np.zeros_like(home)
    at_home = [venue, 3 + state, 5 + 2 * home, 6 + 2 * away]
    visiting = [venue + (not neutral), 3 - state, 5 + 2 * away, 6 + 2 * home]
    return np.array([at_home, visiting]).transpose(2, 0, 1)


def count_levels(teams: int) -> int:
    """Return how many levels `contexts` can give: two venues, three scores and two a team."""
    return 5 + 2 * teams


def fit_renewal(marks: pd.DataFrame, context: IntArray, levels: int) -> Renewal:
    """Fit the process, given the `contexts` before each event and how many levels there can be."""
    before = np.flatnonzero(follows(marks)) - 1
    mark, cell = marks["mark"].to_numpy(np.int64), cells_of(marks)
    gap = np.digitize(np.diff(known_at(marks))[before], GAP_EDGES[1:-1])
    move = mark[before], cell[before], mark[before + 1]
    timed = _count(*move, gap, len(GAP_EDGES) - 1)
    placed = _count(*move, cell[before + 1], _CELLS)
    flipped = np.arange(_CELLS).reshape(-1, WIDTHS)[::-1].ravel()
    timed += timed[np.ix_(OTHER_SIDE, flipped, OTHER_SIDE)]
    placed += placed[np.ix_(OTHER_SIDE, flipped, OTHER_SIDE, flipped)]
    chances = _pool(timed.sum(axis=3), [(1,), ()])
    gaps = (_pool(timed, [(1, 2), (1,), ()]) + _RAREST_GAP).cumsum(axis=3)
    return Renewal(
        marks=chances,
        gaps=np.concatenate([np.zeros_like(gaps[..., :1]), gaps / gaps[..., -1:]], axis=3),
        cells=_pool(placed, [(0, 1), (0,), ()]),
        abilities=_fit_abilities(chances, move, context[before + 1], levels),
    )


def mark_chances(model: Renewal, context: IntArray) -> FloatArray:
    """Return the chance of each next mark by last mark and cell, for one row of `contexts`."""
    home, away = model.abilities[context].prod(axis=1)
    weights = model.marks * np.repeat([home, away[OTHER_SIDE]], len(TYPES), axis=0)[:, None]
    return np.asarray(weights / weights.sum(axis=2, keepdims=True))


def _count(
    mark: IntArray, cell: IntArray, then: IntArray, outcome: IntArray, size: int
) -> FloatArray:
    counts = np.zeros((_MARKS, _CELLS, _MARKS, size))
    np.add.at(counts, (mark, cell, then, outcome), 1)
    return counts


def _pool(counts: FloatArray, ignored: list[tuple[int, ...]]) -> FloatArray:
    """Return shares along the last axis, shrunk through tables that ignore ever fewer axes."""
    shares = np.full(counts.shape[-1], 1 / counts.shape[-1])
    for axes in ignored:
        seen = counts.sum(axis=axes, keepdims=True) + POOLING_EVENTS * shares
        shares = seen / seen.sum(axis=-1, keepdims=True)
    return shares


def _fit_abilities(
    chances: FloatArray, move: tuple[IntArray, IntArray, IntArray], context: IntArray, levels: int
) -> FloatArray:
    """Scale each kind of level in turn to (observed + k) / (expected + k), a Gamma(k, k) mean."""
    mark, cell, then = move
    side = mark // len(TYPES)
    chances = np.concatenate([chances[: len(TYPES)], chances[len(TYPES) :, :, OTHER_SIDE]])
    chances = chances.reshape(-1, _MARKS)
    own = context[np.arange(len(side)), side]
    _, first, group = np.unique(
        np.ravel_multi_index(tuple(own.T), [levels] * 4), return_index=True, return_inverse=True
    )
    visits, observed = np.zeros((len(first), len(chances))), np.zeros((len(first), _MARKS))
    np.add.at(visits, (group, mark * _CELLS + cell), 1)
    np.add.at(observed, (group, np.where(side, OTHER_SIDE[then], then)), 1)
    abilities = np.ones((levels, _MARKS))
    for level in [*own[first].T] * _SWEEPS:
        scale = abilities[own[first]].prod(axis=1)
        expected = (visits / (scale @ chances.T)) @ chances * scale / abilities[level]
        member = np.arange(levels)[:, None] == level
        ratio = (member @ observed + ABILITY_EVENTS) / (member @ expected + ABILITY_EVENTS)
        abilities[level] = ratio[level]
    return abilities
