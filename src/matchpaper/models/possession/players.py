"""Players' contributions per 90 minutes, under any weighting of the matches.

`appearances` has a row for each `match` and `person` (a player in one team, numbered from 0) with
the `minutes` played. Each action has its row in that table as its `appearance`, or -1 for nobody.
`weights` are [fits, matches].
"""

import numpy as np
import pandas as pd
from scipy import sparse

from matchpaper.models.possession.chain import Chain, batches
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.resample import normal_intervals, widened


def contributions(
    chain: Chain,
    values: FloatArray,
    appearance: IntArray,
    appearances: pd.DataFrame,
    weights: FloatArray,
) -> FloatArray:
    """Return the sum of the value after each action less the value before it, as [fits, people]."""
    credited = np.flatnonzero(appearance >= 0)
    nodes = np.concatenate([chain.after[credited], chain.before[credited]])
    ledger = sparse.csr_array(
        (np.repeat([1.0, -1.0], len(credited)), (np.tile(appearance[credited], 2), nodes)),
        (len(appearances), chain.nodes),
    )
    runs = batches(len(weights))
    return np.vstack([by_person(values[run] @ ledger.T, appearances, weights[run]) for run in runs])


def unnamed_share(totals: FloatArray, played: FloatArray) -> FloatArray:
    """Share out by minutes what actions with no named player added, so that totals sum to zero.

    All actions together add nothing, so theirs is the negative of the players' sum. The arguments
    and result are [fits, people], with `played` from `nineties`.
    """
    played = np.nan_to_num(played)
    return np.asarray(-totals.sum(axis=1, keepdims=True) * played / played.sum(axis=1)[:, None])


def by_person(amounts: FloatArray, appearances: pd.DataFrame, weights: FloatArray) -> FloatArray:
    """Add up amounts, given for each appearance or as [fits, appearances], into [fits, people]."""
    rows = np.arange(len(appearances))
    people = sparse.csr_array((np.ones(len(rows)), (rows, appearances["person"])))
    return np.asarray((amounts * weights[:, appearances["match"]]) @ people)


def nineties(appearances: pd.DataFrame, weights: FloatArray) -> FloatArray:
    """Return the minutes played over 90 as [fits, people], missing for whoever played none."""
    places = appearances["match"], appearances["person"]
    minutes = weights @ sparse.csr_array(
        (appearances["minutes"], places), (weights.shape[1], places[1].max() + 1)
    )
    return np.where(minutes > 0, minutes / 90, np.nan)


def rate_intervals(rates: FloatArray, matches: pd.Series) -> pd.DataFrame:
    """Return `value, low, high` from rates as [fits, people]: the whole sample, then resamples.

    Percentile intervals are far too short for someone with a few matches. With n of them, this is
    the estimate ± t(n - 1) sqrt(n / (n - 1)) bootstrap standard errors, and missing for n = 1.
    """
    return widened(normal_intervals(rates), matches.where(matches > 1).to_numpy(float))
