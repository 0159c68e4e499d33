"""The mark models, against a direct sum over each event's history and against simulated play."""

import numpy as np
import pandas as pd
import pytest

from matchpaper.models.point_process import rules
from matchpaper.models.point_process.design import Form, design
from matchpaper.models.point_process.excitation import MarkModel, mark_probabilities
from matchpaper.models.point_process.mark_chain import fit_chains
from matchpaper.models.point_process.mark_fit import clustered_root, fit_marks, laplace_root
from matchpaper.models.point_process.marks import MARKS, OTHER_SIDE
from matchpaper.models.point_process.pairs import window_pairs
from matchpaper.models.point_process.posterior import Posterior, mark_model
from matchpaper.stats import nuts

MATCHES = pd.DataFrame({"match": range(6), "home": list("AABBCC"), "away": list("BCACAB")})
FORMS = [
    Form("scalar"),
    Form("vector", neutral=True),
    Form("matrix", 10, 30, ability_sd=0.2),
    Form("recency", 3, 20, ability_sd=0.2),
]


def noise(events: int, seed: int = 0) -> pd.DataFrame:
    """Return `events` unrelated events a match, a few of them at the same second."""
    rng, size = np.random.default_rng(seed), events * len(MATCHES)
    match = np.arange(size) // events
    return pd.DataFrame(
        {
            "match": match,
            "sequence": np.arange(size) // (events // 2),
            "seconds": rng.exponential(2, size).round(1).cumsum(),
            "zone": rng.integers(3, size=size),
            "mark": rng.integers(len(MARKS), size=size),
            **{
                name: rng.integers(-1, 2, size)[np.arange(size) // 25]
                for name in ("lead", "subs", "reds")
            },
        }
    )


def play(model: MarkModel, events: pd.DataFrame, rng: np.random.Generator | None) -> pd.DataFrame:
    """Add each mark's `chance`, one event at a time. With `rng`, draw the marks as well."""
    mark, zone, seconds = (events[name].to_numpy().copy() for name in ("mark", "zone", "seconds"))
    chances = np.full(len(events), np.nan)
    for (match, _), rows in events.groupby(["match", "sequence"]).indices.items():
        excitation = model.excitation(*MATCHES.loc[match, ["home", "away"]])
        for i in rows[1:]:
            past = slice(rows[0], i)
            p = mark_probabilities(
                model, excitation, mark[past], seconds[i] - seconds[past], zone[i]
            )
            mark[i] = np.searchsorted(p.cumsum(), rng.random()) if rng else mark[i]
            chances[i] = p[mark[i]]
    return events.assign(mark=mark, chance=chances)


@pytest.mark.parametrize("form", FORMS)
def test_the_likelihood_is_the_direct_sum_over_histories(form: Form) -> None:
    marks = noise(100)
    plan = design(marks, MATCHES, form)
    parameters = np.random.default_rng(1).normal(plan.prior_mean, plan.prior_sd)
    direct = play(mark_model(plan, parameters), marks, None)["chance"]
    ours = Posterior(plan, marks, MATCHES).log_densities(parameters)
    np.testing.assert_allclose(ours, np.log(direct), atol=1e-8)


@pytest.mark.parametrize("form", FORMS)
def test_gradients_match_finite_differences_in_every_block(form: Form) -> None:
    marks, rng = noise(100), np.random.default_rng(2)
    plan = design(marks, MATCHES, form._replace(covariates=True))
    posterior, place = Posterior(plan, marks, MATCHES), rng.normal(plan.prior_mean, plan.prior_sd)
    blocks, gradient = plan.labels.get_level_values("block"), posterior(place)[1]
    for block in blocks.unique():
        step = 1e-5 * rng.normal(size=len(place)) * (blocks == block)
        difference = (posterior(place + step)[0] - posterior(place - step)[0]) / 2
        assert gradient @ step == pytest.approx(difference, rel=1e-4, abs=1e-9)
    by_prior = (plan.prior_mean - place) / plan.prior_sd**2
    scores = np.hstack(list(Posterior(plan, marks, MATCHES, longest_run=1).scores(place)))
    np.testing.assert_allclose(scores.sum(axis=1) + by_prior, gradient, atol=1e-9)


@pytest.mark.parametrize("form", FORMS)
def test_every_mark_is_possible_and_their_probabilities_sum_to_one(form: Form) -> None:
    marks = noise(100)
    plan = design(marks, MATCHES, form._replace(covariates=True))
    parameters = np.random.default_rng(3).normal(plan.prior_mean, plan.prior_sd)
    endings = pd.concat(
        marks[:9].assign(sequence=mark, mark=[*marks["mark"][:8], mark]) for mark in range(30)
    )
    for densities in (
        Posterior(plan, endings, MATCHES).log_densities(parameters),
        *(chain.log_densities(endings) for chain in fit_chains(marks).values()),
    ):
        assert np.isfinite(densities[8::9]).all()
        assert np.exp(densities[8::9]).sum() == pytest.approx(1)


def test_swapping_the_sides_changes_nothing_but_the_sign_of_home_advantage() -> None:
    marks = noise(100)
    swapped = marks.assign(
        mark=OTHER_SIDE[marks["mark"]],
        zone=2 - marks["zone"],
        **-marks[["lead", "subs", "reds"]],
    )
    plan = design(marks, MATCHES, FORMS[3]._replace(covariates=True))
    parameters = np.random.default_rng(4).normal(plan.prior_mean, plan.prior_sd)
    signs = np.where(plan.labels.get_level_values("block").str.startswith("home"), -1, 1)
    returns = MATCHES.rename(columns={"home": "away", "away": "home"})
    np.testing.assert_allclose(
        Posterior(plan, swapped, returns).log_densities(signs * parameters),
        Posterior(plan, marks, MATCHES).log_densities(parameters),
    )


def test_a_window_ends_at_a_restart_and_keeps_it() -> None:
    kinds = ["Home_Win", "Home_Foul", "Home_Pass_S", "Home_Shot"]
    marks = pd.DataFrame(
        {"mark": map(MARKS.index, kinds), "seconds": [0, 1, 11, 13], "sequence": 0}
    )
    pairs = window_pairs(marks, 5)
    assert list(pairs.elapsed[pairs.event == 3]) == [2, 12]


def test_screening_finds_a_planted_rule_and_its_mirror_image() -> None:
    marks = noise(1000)
    marks.loc[(marks["mark"].shift() == 1) & (marks["zone"] == 2), "mark"] = 4
    kept = rules.screen(marks, window=2, count=1)
    assert kept[1, 2, 4]
    assert kept[16, 0, 19]
    assert kept.sum() == 6


def test_support_counts_an_event_once_however_often_a_mark_came_before_it():
    marks = pd.DataFrame({"mark": [2, 2, 2, 4], "zone": 1, "sequence": 0})
    assert rules.support(marks, 5)[2, 1, [2, 4]].tolist() == [2, 1]


def test_screening_passes_over_a_common_pair_that_is_rarer_than_chance():
    # A side makes half of all passes, but only a quarter of those that follow its own.
    marks = pd.DataFrame({"mark": [2, 17, 2, 17, 2, 2, 17, 17] * 20, "zone": 1, "sequence": 0})
    kept = rules.screen(marks, window=1, count=30)
    assert np.argwhere(kept[:15, 1]).tolist() == [[2, 17]]


def test_a_marks_commonest_sequel_can_be_kept_though_it_fails_the_screen():
    # Each side's passes are over 40% of all events, but follow its wins only 40% of the time.
    marks = pd.DataFrame({"mark": [0, 2, 0, 2, 0, 4, 0, 5, 0, 6, *[2] * 90]})
    marks = marks.assign(zone=1, sequence=0)
    for commonest in (False, True):
        plan = design(marks, MATCHES, Form("matrix", 1, 30, commonest=commonest))
        assert ((plan.source == 0) & (plan.mark == 2)).any() == commonest


def test_each_chain_is_the_posterior_mean_of_its_row():
    marks = pd.DataFrame(
        {
            "mark": [2, 2, 2, 2, 4],
            "zone": [1, 1, 2, 2, 2],
            "seconds": [0, 1, 2, 3, 9],
            "sequence": 0,
        }
    )
    shot = {name: chain.log_densities(marks)[-1] for name, chain in fit_chains(marks).items()}
    expected = {"markov": 2 / 34, "markov_zone": 2 / 33, "markov_gap": (1 + 30 * 2 / 33) / 31}
    assert {name: np.exp(log) for name, log in shot.items()} == pytest.approx(expected)


def test_parameters_are_recovered_from_simulated_play_with_honest_intervals() -> None:
    events, rng = noise(3000), np.random.default_rng(5)
    plan = design(events, MATCHES, Form("matrix", 3, 30, ability_sd=0.3))
    truth = rng.normal(plan.prior_mean, plan.prior_sd)
    marks = play(mark_model(plan, truth), events, rng)
    fit = fit_marks(plan, marks, MATCHES)
    errors = (fit.mode - truth) / np.linalg.norm(laplace_root(fit, marks, MATCHES), axis=1)
    blocks = plan.labels.get_level_values("block")
    assert fit.converged
    for block, least in (("background", 0.85), ("conversion", 0.6), ("decay", 0.7)):
        assert np.corrcoef(fit.mode[blocks == block], truth[blocks == block])[0, 1] > least
    assert fit.mode[blocks == "strength"] == pytest.approx(truth[blocks == "strength"], abs=0.25)
    assert (np.abs(errors) < 1.96).mean() == pytest.approx(0.95, abs=0.04)


def test_the_laplace_precision_is_the_curvature_of_the_posterior():
    marks = noise(1000)
    fit = fit_marks(design(marks, MATCHES, Form("matrix", 2, 1, neutral=True)), marks, MATCHES)
    posterior, root = Posterior(fit.design, marks, MATCHES), laplace_root(fit, marks, MATCHES)
    steps = np.random.default_rng(7).standard_normal((20, len(root))) / 100
    falls = [
        (posterior(fit.mode - root @ z)[1] - posterior(fit.mode + root @ z)[1])
        @ root
        @ z
        / (2 * z @ z)
        for z in steps
    ]
    assert np.mean(falls) == pytest.approx(1, abs=0.15)


def test_copies_of_a_half_narrow_the_laplace_intervals_but_not_the_clustered_ones():
    once = noise(300).assign(match=lambda rows: rows.index // 15, sequence=lambda rows: rows.match)
    matches = pd.DataFrame({"match": range(120), "home": "A", "away": "B"})
    copies = pd.concat(once.assign(sequence=4 * once["match"] + n) for n in range(4))
    copies = copies.sort_values("sequence", kind="stable", ignore_index=True)
    plan = design(once, matches, Form("matrix", 2, 1, neutral=True))
    errors = {}
    for name, marks in {"once": once, "copies": copies}.items():
        fit = fit_marks(plan, marks, matches)
        logits = np.eye(len(fit.mode))[plan.labels.get_level_values("block") == "background"]
        for root in (laplace_root, clustered_root):
            contrasts = np.diff(logits, axis=0) @ root(fit, marks, matches)
            errors[name, root] = np.median(np.linalg.norm(contrasts, axis=1))
    usual = errors["once", laplace_root]
    assert errors["copies", laplace_root] == pytest.approx(usual / 2, rel=0.15)
    assert errors["once", clustered_root] == pytest.approx(usual, rel=0.15)
    assert errors["copies", clustered_root] == pytest.approx(usual, rel=0.15)


@pytest.mark.slow
def test_nuts_is_repeatable_and_finds_the_laplace_approximation() -> None:
    pytest.importorskip("nutpie")
    marks = noise(200)
    fit = fit_marks(design(marks, MATCHES, Form("matrix", 2, 1, neutral=True)), marks, MATCHES)
    root, posterior = laplace_root(fit, marks, MATCHES), Posterior(fit.design, marks, MATCHES)
    first, second = (
        nuts.sample(posterior, fit.mode, root, 150, np.random.default_rng(6)) for _ in range(2)
    )
    np.testing.assert_array_equal(first.draws, second.draws)
    assert np.median(first.r_hat) < 1.02
    ratios = np.linalg.norm(root, axis=1) / first.draws.std(axis=(0, 1))
    assert np.median(ratios) == pytest.approx(1, abs=0.15)
