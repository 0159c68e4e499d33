"""Whether play differs between states, matches or periods."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import ALL, Sample, codes, measure_samples, state_rows
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.stats import multinomial
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.markov import held_out_losses
from matchpaper.stats.ranks import between_groups, compare_scores
from matchpaper.stats.significance import block_permutation_p, enough_draws, holm
from matchpaper.stats.tabulate import tabulate

# Whole periods are shuffled, and held out, within whichever of the two is not under test.
_STRATA = {"match": "period", "period": "match"}


def check_homogeneity(
    transitions: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Compare states, matches and periods. See the function named after each table."""
    samples = measure_samples(transitions)
    resamples = enough_draws(settings.resamples, len(samples), settings.alpha)
    measures = [
        measure_tests(transitions, samples, by, rng, resamples) for by in ("state", *_STRATA)
    ]
    moves = [transition_tests(transitions, by, rng, resamples) for by in _STRATA]
    return {"measure_tests": pd.concat(measures), "transition_tests": pd.concat(moves)}


def measure_tests(
    transitions: pd.DataFrame,
    samples: list[Sample],
    by: str,
    rng: np.random.Generator,
    resamples: int,
) -> pd.DataFrame:
    """Compare each `measure` `by` state, match or period, in each `state` and in "all" together.

    `effect` is the Kruskal-Wallis epsilon squared less its null expectation. `p_value` takes
    transitions to be independent; `p_permutation` shuffles whole periods and does not.
    """
    groups = codes(transitions, by)
    samples = [sample for sample in samples if by != "state" or sample.state == ALL]
    table = pd.DataFrame(
        {"by": by, "state": state, "measure": measure}
        | compare_scores(scores, groups[rows])._asdict()
        for measure, state, rows, _, scores in samples
    )
    if by == "state":
        return _adjusted(table, np.full(len(table), np.nan))
    strata = codes(transitions, _STRATA[by])
    present = tabulate([strata, groups]) > 0
    blocks = np.zeros((*present.shape, 2, len(samples)))
    for test, (_, _, rows, _, scores) in enumerate(samples):
        for part, weights in enumerate([np.nan_to_num(scores), ~np.isnan(scores)]):
            blocks[..., part, test] = tabulate([strata[rows], groups[rows]], weights, present.shape)
    shuffled = block_permutation_p(
        lambda totals: between_groups(*totals.transpose(2, 0, 3, 1)),
        blocks,
        present,
        rng,
        resamples,
    )
    return _adjusted(table, shuffled)


def transition_tests(
    transitions: pd.DataFrame, by: str, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Compare transition probabilities `by` match or period, by likelihood ratio.

    The saturated `model` is tested in each `state` and in "all", and the study's additive one in
    "all". Prefer `p_permutation`, which shuffles whole periods, to the chi-squared `p_value`.
    Whatever the model, `effect` is the gain in held-out log loss, in nats a transition, from
    giving each group its own probabilities, shrunk toward the pooled ones.
    """
    strata, groups, state, following = (
        codes(transitions, column) for column in (_STRATA[by], by, "state", "next_state")
    )
    present, size = tabulate([strata, groups]) > 0, len(transitions["state"].cat.categories)
    blocks = tabulate([strata, groups, state, following], shape=(*present.shape, size, size))
    counts = blocks.sum(axis=0).swapaxes(0, 1)
    losses = held_out_losses([state, groups], following, strata)
    gains = losses[1] - losses[2]
    tests = [("additive", ALL, multinomial.additive_test(counts), gains)] + [
        (
            "saturated",
            name,
            multinomial.saturated_test(counts[np.bincount(state[rows], minlength=size) > 0]),
            gains[rows],
        )
        for name, rows in state_rows(transitions)
    ]
    table = pd.DataFrame(
        {"by": by, "model": model, "state": name}
        | test._replace(effect=gain.mean() if test.df else np.nan)._asdict()
        for model, name, test, gain in tests
    )
    return _adjusted(table, block_permutation_p(_departures, blocks, present, rng, resamples))


def _departures(totals: FloatArray) -> FloatArray:
    """Return the statistics of `transition_tests`, from [shuffle, group, state, next] counts."""
    counts = totals.swapaxes(1, 2)
    by_state = multinomial.deviances(counts)
    return np.column_stack([multinomial.additive_score(counts), by_state.sum(axis=1), by_state])


def _adjusted(table: pd.DataFrame, shuffled: FloatArray) -> pd.DataFrame:
    """Add the permutation p-values, and Holm's adjustment of both kinds over the table."""
    shuffled = np.where(table["df"] > 0, shuffled, np.nan)
    return table.assign(
        p_holm=holm(table["p_value"].to_numpy()),
        p_permutation=shuffled,
        p_permutation_holm=holm(shuffled),
    )
