"""Choose a chain's shrinkage, and forecast matches that played no part in the fit or the choice."""

from itertools import combinations

import numpy as np

from matchpaper.models.possession.chain import Chain
from matchpaper.stats.arrays import BoolArray, FloatArray, IntArray
from matchpaper.stats.scores import log_loss

SHRINKAGES = (0.3, 1, 3, 10, 30, 100, 1000)


def cross_validate(
    chain: Chain, match: IntArray, ends_in_shot: BoolArray, folds: IntArray
) -> tuple[FloatArray, float]:
    """Return each action's held-out chance of a shot, and the shrinkage to use on all matches.

    `folds` gives each match's fold, of at least three. A fold is forecast with the shrinkage that
    did best in a cross-validation of the other folds alone.
    """
    count, fold = int(folds.max()) + 1, folds[match]
    candidates = SHRINKAGES if chain.order == 2 else (0,)
    outcomes = np.bincount(
        (fold * chain.nodes + chain.before) * 2 + ends_in_shot, minlength=count * chain.nodes * 2
    ).reshape(count, chain.nodes, 2)

    # One fit without two folds serves as an inner fit for each of them.
    held_out = [*combinations(range(count), 1), *combinations(range(count), 2)]
    weights = np.array([np.isin(folds, some, invert=True) for some in held_out], float)
    chances = chain.shot_chance(
        weights.repeat(len(candidates), axis=0), np.tile(candidates, len(held_out))
    ).reshape(len(held_out), len(candidates), chain.nodes)
    inner = np.zeros((count, len(candidates)))
    for (one, other), fits in zip(held_out[count:], chances[count:], strict=True):
        inner[one] += _total_loss(fits, outcomes[other])
        inner[other] += _total_loss(fits, outcomes[one])
    forecasts = chances[fold, inner.argmin(axis=1)[fold], chain.before]
    overall = np.sum(list(map(_total_loss, chances[:count], outcomes)), axis=0)
    return forecasts, candidates[overall.argmin()]


def state_rates(state: IntArray, ends_in_shot: BoolArray, fold: IntArray) -> FloatArray:
    """Forecast each action by how often its state led to a shot in other folds, with no chain.

    One more action at the overall rate stands in for a state that they lack.
    """
    actions, shots = np.zeros((2, fold.max() + 1, state.max() + 1))
    np.add.at(actions, (fold, state), 1)
    np.add.at(shots, (fold, state), ends_in_shot.astype(float))
    actions, shots = actions.sum(axis=0) - actions, shots.sum(axis=0) - shots
    overall = shots.sum(axis=1) / actions.sum(axis=1)
    return np.asarray((shots[fold, state] + overall[fold]) / (actions[fold, state] + 1))


def _total_loss(chances: FloatArray, outcomes: IntArray) -> FloatArray:
    """Return each fit's log loss, given the actions at each node that led to [loss, shot]."""
    node, outcome = outcomes.nonzero()
    return log_loss(chances[:, node], outcome.astype(float)) @ outcomes[node, outcome]
