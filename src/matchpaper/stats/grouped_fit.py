"""Maximum likelihood for counts in bins, by Fisher scoring on many samples at once."""

from typing import NamedTuple

import numpy as np
from scipy import special

from matchpaper.stats.arrays import BoolArray, FloatArray
from matchpaper.stats.families import Family
from matchpaper.stats.grouping import Bins

_NODES, _WEIGHTS = special.roots_sh_legendre(3)
_TINY = 1e-100
_PATIENCE = 8
_ITERATIONS = 300


class Fits(NamedTuple):
    """One fit for each sample: `points` on the search scale, and the `mass` of each bin."""

    points: FloatArray
    mass: FloatArray
    log_likelihood: FloatArray
    converged: BoolArray
    at_bound: BoolArray


class _Position(NamedTuple):
    """Where each sample's climb has got to."""

    points: FloatArray
    mass: FloatArray
    height: FloatArray
    score: FloatArray
    information: FloatArray


def masses(family: Family, points: FloatArray, bins: Bins) -> tuple[FloatArray, FloatArray]:
    """Return the bins' chances as [samples, bins], and slopes as [samples, parameters, bins]."""
    above = np.zeros((1 + points.shape[1], len(points), len(bins.edges) + 2))
    above[0, :, 0], above[..., 1:-1] = 1, _survival(family, points, bins)
    inside = above[..., :-1] - above[..., 1:]
    return np.maximum(inside[0], _TINY), inside[1:].swapaxes(0, 1)


def fit(family: Family, counts: FloatArray, bins: Bins) -> Fits:
    """Maximise sum(count × log mass) for each row of `counts`, from each of the family's starts."""
    tries = len(family.starts)
    starts = np.array(family.starts * len(counts), float)
    fits = refit(family, counts.repeat(tries, axis=0), bins, starts, tolerance=1e-4)
    # Among starts that reach the same height, prefer one that converged.
    heights = (fits.log_likelihood + 0.01 * fits.converged).reshape(-1, tries)
    best = heights.argmax(axis=1) + tries * np.arange(len(counts))
    return Fits._make(field[best] for field in fits)


def refit(
    family: Family, counts: FloatArray, bins: Bins, starts: FloatArray, tolerance: float
) -> Fits:
    """Climb from each row's start, or from one for all, with Levenberg's damping, within bounds.

    A climb has converged when a full scoring step promises less log likelihood than `tolerance`,
    or when ever shorter steps find no more, as at a kink or on the flat ridge of a mixture.
    """
    low, high = bounds = _bounds(family, bins)
    first = _position(family, counts, bins, starts.clip(low, high), bounds)
    at = _Position._make(field.repeat(len(counts) // len(field), axis=0) for field in first)
    damping, idle = np.full(len(counts), 1e-4), np.zeros(len(counts), int)
    for _ in range(_ITERATIONS):
        if not len(rows := (idle < _PATIENCE).nonzero()[0]):
            break
        samples, score = counts[rows], at.score[rows]
        full, step = _steps(score, at.information[rows], damping[rows], samples.sum(axis=1))
        trial = _position(family, samples, bins, (at.points[rows] + step).clip(low, high), bounds)
        gain = trial.height - at.height[rows]
        better, moved = gain > 0, rows[gain > 0]
        for field, tried in zip(at, trial, strict=True):
            field[moved] = tried[better]
        trusted = gain > (score * step).sum(axis=1) / 8
        damping[rows] = np.maximum(damping[rows] * np.where(trusted, 0.3, 6), 1e-8)
        idle[rows] = np.where(gain > tolerance, 0, idle[rows] + 1)
        idle[rows[(score * full).sum(axis=1) / 2 < tolerance]] = _PATIENCE
    possible = ((at.mass > _TINY) | (counts == 0)).all(axis=1)
    at_bound = ((at.points <= low) | (at.points >= high)).any(axis=1)
    return Fits(at.points, at.mass, at.height, (idle >= _PATIENCE) & possible, at_bound)


def _survival(family: Family, points: FloatArray, bins: Bins) -> FloatArray:
    """Return the chance of a record above each edge and its slopes, as [terms, samples, edges].

    For a difference of clock readings this is the mean of the survival function over the tick
    that is centred on the edge.
    """
    values = [p.natural(points[:, i, None]) for i, p in enumerate(family.parameters)]
    excess = bins.edges[None] / bins.unit - (values.pop() if family.displaced else 0)
    if not bins.tick:
        terms = family.survival(excess := np.maximum(excess, _TINY), *values)
        # The slope in the threshold is the density, which is that in the log scale over x.
        return np.array([*terms, terms[1] / excess] if family.displaced else terms)
    tick, offsets = bins.tick / bins.unit, _NODES[:, None, None]
    # Integrating only past the threshold keeps its kink out of the quadrature.
    past = (excess / tick + 0.5).clip(_TINY, 1)
    nodes = np.maximum(excess - tick / 2, 0) + past * tick * offsets
    terms = family.survival(nodes, *values)
    if family.displaced:
        cut = offsets * terms[1] / nodes + (1 - terms[0]) / (past * tick)
        terms += (np.where(past < 1, cut, terms[1] / nodes),)
    means = past * np.einsum("n,tnse->tse", _WEIGHTS, terms)
    means[0] += 1 - past
    return np.asarray(means)


def _bounds(family: Family, bins: Bins) -> FloatArray:
    bounds = np.array([(p.low, p.high) for p in family.parameters], float).T
    if family.displaced:
        bounds[1, -1] = 0.999 * (bins.edges[0] + bins.tick / 2) / bins.unit
    return bounds


def _position(
    family: Family, counts: FloatArray, bins: Bins, points: FloatArray, bounds: FloatArray
) -> _Position:
    """Measure the likelihood's height and shape, without parameters that press on a bound."""
    mass, slopes = masses(family, points, bins)
    relative = (slopes / mass[:, None]).clip(-1e6, 1e6)
    score = (relative @ counts[..., None])[..., 0]
    free = np.where(score < 0, points > bounds[0], points < bounds[1])
    # Where a bin holds far more than it should, its expected count understates the curvature.
    weights = np.maximum(mass * counts.sum(axis=1, keepdims=True), counts / 2)
    relative = relative * free[..., None]
    information = (relative * weights[:, None]) @ relative.swapaxes(1, 2)
    return _Position(points, mass, (counts * np.log(mass)).sum(axis=1), score * free, information)


def _steps(
    score: FloatArray, information: FloatArray, damping: FloatArray, size: FloatArray
) -> FloatArray:
    """Return the full scoring step and the damped one, as [2, samples, parameters]."""
    identity = np.eye(score.shape[1])
    ridges = np.array([1e-10 * size, damping * size])[..., None, None]
    damped = information * (1 + 1e-10 * identity) + ridges * identity
    return np.asarray(np.linalg.solve(damped, score[..., None])[..., 0], float)
