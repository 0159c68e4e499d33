"""Repeat the tests on small samples of matches, to show how each verdict depends on sample size."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.semi_markov.columns import (
    ALL,
    MEASURES,
    codes,
    measure_samples,
    previous_states,
)
from matchpaper.papers.semi_markov.dependence import order_tests
from matchpaper.papers.semi_markov.distributions import exponential_p_values
from matchpaper.papers.semi_markov.paper import STUDY_MATCHES, Settings
from matchpaper.papers.semi_markov.procedure import bonferroni_bootstrap
from matchpaper.stats.multinomial import additive_test
from matchpaper.stats.ranks import compare_scores, kruskal_wallis
from matchpaper.stats.resample import wilson_interval
from matchpaper.stats.significance import enough_draws, holm
from matchpaper.stats.tabulate import tabulate

_MOST_SAMPLES = {STUDY_MATCHES: 40, 16: 12, 48: 5}
_PERMUTATIONS = 99


def repeat_on_samples(
    transitions: pd.DataFrame, matches: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Return `by_sample_size`: of the `samples` that allow a test, the share that find a departure.

    Samples of one size share no match, so they are independent, as the share's interval assumes.
    A size above the study's needs two samples. Fewer than four matches are their own one sample.
    `_skewness_in_fours` has each measure's skewness in each sample of the study's size.
    """
    resolution = float(matches["time_resolution"].max())
    rows = transitions.groupby("match").indices
    samples = [
        np.sort(sample)
        for size, most in _MOST_SAMPLES.items()
        if (number := min(len(rows) // size, most)) > (size != STUDY_MATCHES)
        for sample in rng.choice(list(rows), (number, size), replace=False)
    ] or [np.array(list(rows))]
    found, skews = [], []
    for sample in samples:
        play = transitions.take(np.concatenate([rows[match] for match in sample]))
        if len(sample) == STUDY_MATCHES:
            skews.append(play[list(MEASURES)].skew())
        p_values = _study_tests(play, resolution, settings, rng) | _order(play, settings, rng)
        found += [(len(sample), test, p) for test, p in p_values.items()]
    tested = pd.DataFrame(found, columns=["matches", "test", "p"]).dropna()
    shares = [
        (size, test, len(p), *wilson_interval((p <= settings.alpha).sum(), len(p)).values())
        for (size, test), p in tested.groupby(["matches", "test"], sort=False)["p"]
    ]
    columns = ["matches", "test", "samples", "value", "low", "high"]
    return {
        "by_sample_size": pd.DataFrame(shares, columns=columns),
        "_skewness_in_fours": pd.DataFrame(skews, columns=list(MEASURES), dtype=float),
    }


def _study_tests(
    play: pd.DataFrame, resolution: float, settings: Settings, rng: np.random.Generator
) -> dict[str, float]:
    """Return p-values as the study found them, taking transitions to be independent."""
    state, following, period = (codes(play, name) for name in ("state", "next_state", "period"))
    previous = previous_states(play)
    moves = {by: tabulate([state, codes(play, by), following]) for by in ("period", "match")}
    exponential = exponential_p_values(play, resolution, rng, settings.fit_resamples)
    samples, known = measure_samples(play), previous >= 0
    pooled = [sample for sample in samples if sample.state == ALL]
    by_period = [compare_scores(s.scores, period[s.rows]) for s in samples if s.state != ALL]
    by_match = {s.measure: compare_scores(s.scores, codes(play, "match")) for s in pooled}
    on_previous = {s.measure: kruskal_wallis(s.values[known], previous[known]) for s in pooled}
    return {
        "measures by period": pd.Series(holm(np.array([t.p_value for t in by_period]))).min(),
        **{f"transitions by {by}": additive_test(counts).p_value for by, counts in moves.items()},
        **{f"{measure} by match": test.p_value for measure, test in by_match.items()},
        "not exponential": bonferroni_bootstrap(exponential, settings).min(),
        **{f"{measure} on previous state": test.p_value for measure, test in on_previous.items()},
    }


def _order(play: pd.DataFrame, settings: Settings, rng: np.random.Generator) -> dict[str, float]:
    """Return p-values for second order. The last is 1 if the gain is too small to count."""
    draws = enough_draws(_PERMUTATIONS, 1, settings.alpha)
    _, additive, saturated = order_tests(play, rng, draws, highest=2).itertuples()
    too_small = saturated.effect < settings.least_gain
    return {
        "second order, additive": additive.p_value,
        "second order, saturated": saturated.p_permutation,
        "second order, large": np.maximum(saturated.p_permutation, too_small),
    }
