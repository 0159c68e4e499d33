"""The general tests, against SciPy, statsmodels and exact answers."""

import numpy as np
import pytest
from scipy import stats
from scipy.linalg import orth
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import acf

from matchpaper.stats import multinomial
from matchpaper.stats.autocorrelation import autocorrelation_test, lag_sums
from matchpaper.stats.change_points import categorical_change
from matchpaper.stats.markov import held_out_losses, lagged
from matchpaper.stats.ranks import kruskal_wallis
from matchpaper.stats.significance import block_permutation_p, holm
from matchpaper.stats.tabulate import tabulate


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def dummies(codes):
    return np.eye(codes.max() + 1)[codes]


def test_kruskal_wallis_matches_scipy_with_ties_gaps_and_an_empty_group(rng):
    groups = rng.choice([0, 1, 3], 300)
    values = np.round(rng.exponential(2 + groups / 3))
    values[::17] = np.nan
    theirs = stats.kruskal(*(values[groups == g] for g in (0, 1, 3)), nan_policy="omit")
    expected = (theirs.statistic, 2, theirs.pvalue, (theirs.statistic - 2) / 281, 282)
    assert kruskal_wallis(values, groups) == pytest.approx(expected)


@pytest.mark.parametrize("values", [[], [1], [2, 2, 2, 2], [np.nan] * 4])
def test_kruskal_wallis_declines_degenerate_data(values):
    assert np.isnan(kruskal_wallis(np.array(values, float), np.arange(len(values)) % 2).p_value)


def test_holm_matches_statsmodels_and_skips_missing_values(rng):
    p = rng.random(12) ** 4
    expected = np.insert(multipletests(p, method="holm")[1], 3, np.nan)
    np.testing.assert_allclose(holm(np.insert(p, 3, np.nan)), expected)


def test_block_permutation_finds_the_exact_p_and_leaves_absent_blocks_alone(rng):
    blocks = np.array([[1.0, 0, 0]] * 4)
    present = np.array([[True, True, False]] * 4)
    p = block_permutation_p(lambda totals: totals[:, :1], blocks, present, rng, 4000)
    assert p == pytest.approx([1 / 16], abs=0.01)


def test_saturated_test_adds_scipys_g_tests_without_empty_rows_and_columns(rng):
    counts = rng.poisson(9, (2, 4, 3)).astype(float)
    counts[0, :, 2] = counts[1, 0] = 0
    parts = [stats.chi2_contingency(t, lambda_=0) for t in (counts[0, :, :2], counts[1, 1:])]
    ours = multinomial.saturated_test(counts)
    assert ours.statistic == pytest.approx(sum(part.statistic for part in parts))
    assert ours.df == sum(part.dof for part in parts) == 7


def test_additive_test_matches_mnlogit_on_rows(rng):
    context, group = rng.integers(3, size=(2, 900))
    outcome = rng.binomial(3, 0.3 + 0.1 * context + 0.03 * group)
    null = MNLogit(outcome, dummies(context)).fit(disp=0)
    full = MNLogit(outcome, np.hstack([dummies(context), dummies(group)[:, 1:]])).fit(disp=0)
    ours = multinomial.additive_test(tabulate([context, group, outcome]))
    assert ours.statistic == pytest.approx(2 * (full.llf - null.llf), abs=1e-4)
    assert ours.df == full.params.size - null.params.size


def test_additive_test_matches_a_poisson_model_on_the_possible_cells(rng):
    counts = 1.0 + rng.poisson(6, (4, 3, 5))
    # The last outcome is certain in one context and impossible elsewhere, so it has no parameter.
    counts[0, :, :4] = counts[1:, :, 4] = counts[1, :, 0] = counts[2, 1] = 0
    context, group, outcome = np.nonzero(counts)
    null = np.hstack([dummies(context * 3 + group), dummies(context * 5 + outcome)])
    full = np.hstack([null, dummies(group * 5 + outcome)])
    small, large = (GLM(counts[counts > 0], orth(x), Poisson()).fit() for x in (null, full))
    ours = multinomial.additive_test(counts)
    assert ours.statistic == pytest.approx(small.deviance - large.deviance, abs=1e-4)
    assert ours.df == np.linalg.matrix_rank(full) - np.linalg.matrix_rank(null) == 6


def test_fixed_margins_p_is_fishers_for_a_symmetric_table(rng):
    table = np.array([[5.0, 1], [1, 5]])
    ours = multinomial.fixed_margins_p(table[None], rng, 20_000)
    assert ours == pytest.approx(stats.fisher_exact(table).pvalue, abs=0.005)


def test_lags_stop_at_the_start_of_a_sequence():
    assert lagged(np.arange(6), np.array([0, 0, 0, 1, 1, 1]), 2).tolist() == [-1, -1, 0, -1, -1, 3]


def test_held_out_gain_is_the_mutual_information_and_noise_costs_nothing(rng):
    signal, noise = rng.integers(2, size=40_000), rng.integers(500, size=40_000)
    outcome = signal ^ (rng.random(40_000) < 0.2)
    losses = held_out_losses([signal, noise], outcome, np.arange(40_000) // 1000).mean(axis=1)
    assert losses[:2] == pytest.approx([np.log(2), stats.entropy([0.2, 0.8])], abs=0.008)
    assert losses[2] == pytest.approx(losses[1], abs=2e-4)


def test_a_predictor_that_names_the_cluster_is_no_help_on_held_out_ones():
    clusters = np.arange(10).repeat(50)
    losses = held_out_losses([0 * clusters, clusters], clusters % 2, clusters).mean(axis=1)
    assert losses[2] == pytest.approx(losses[1])


def test_a_certain_outcome_leaves_nothing_for_memory_to_gain(rng):
    state, noise = rng.integers(3, size=(2, 60))
    assert not held_out_losses([state, noise], state, np.arange(60) // 15)[1:].any()


def test_autocorrelation_matches_statsmodels_on_one_long_series(rng):
    values, one = np.convolve(rng.normal(size=5000), [1, 0.6, 0.3]), np.zeros(5002, int)
    ours = [autocorrelation_test(s).effect for s in lag_sums(values, one, one, [1, 2, 3], 1)]
    assert ours == pytest.approx(acf(values, adjusted=True, nlags=3)[1:], abs=5e-4)


def test_autocorrelation_is_unbiased_in_short_clusters_at_different_levels(rng):
    clusters = np.arange(5000).repeat(8)
    values = rng.normal(size=40_000) + rng.normal(size=5000)[clusters]
    test = autocorrelation_test(*lag_sums(values, clusters, clusters, [1], 5000))
    assert test.n == 5000 * 7
    assert test.effect == pytest.approx(0, abs=0.015)


def test_the_change_profile_of_one_cluster_is_pearsons_statistic(rng):
    counts = rng.poisson(8, (1, 10, 1, 3)).astype(float)
    splits = [[part.sum(axis=0) for part in np.split(counts[0, :, 0], [c])] for c in range(1, 10)]
    expected = [stats.chi2_contingency(split).statistic for split in splits]
    assert categorical_change(counts, rng, 9).profile == pytest.approx(expected)
