import numpy as np
import pandas as pd
import pytest
from possessions import MATCHES, MEMORY, NO_MEMORY, SHOT, ZONES, simulate

from matchpaper.models.possession.actions import PARTS, cut_possessions, on_the_ball
from matchpaper.models.possession.chain import lay_out
from matchpaper.models.possession.players import contributions, nineties, rate_intervals
from matchpaper.models.possession.validation import cross_validate, state_rates
from matchpaper.models.possession.zones import Grid
from matchpaper.stats.resample import resample_counts
from matchpaper.stats.scores import log_loss

GRID, ALL = Grid(3, 1), np.ones((1, MATCHES))


def dense_solve(chances):
    """Return the chance of a shot as [previous, zone], from a full matrix of pairs."""
    moves = np.einsum("ijk,jl->ijlk", chances[..., :ZONES], np.eye(ZONES + 1)[:ZONES])
    size = (ZONES + 1) * ZONES
    values = np.linalg.solve(np.eye(size) - moves.reshape(size, size), chances[..., SHOT].ravel())
    return values.reshape(ZONES + 1, ZONES)


def counts_of(actions):
    counts = np.zeros(MEMORY.shape)
    np.add.at(counts, tuple(actions[["previous", "zone", "following"]].to_numpy().T), 1)
    return counts


def held_out(actions, order):
    match, outcome = actions["match"].to_numpy(), actions["ends_in_shot"].to_numpy()
    return cross_validate(lay_out(actions, GRID, order), match, outcome, np.arange(MATCHES) % 5)


def test_first_order_matches_a_dense_solve():
    actions = simulate(MEMORY, 500)
    counts = counts_of(actions).sum(axis=0)
    chances = np.broadcast_to(counts / counts.sum(axis=1, keepdims=True), MEMORY.shape)
    values = lay_out(actions, GRID, 1).shot_chance(ALL)[0]
    assert values[:ZONES] == pytest.approx(dense_solve(chances)[0], abs=1e-8)
    assert values[ZONES] == pytest.approx(actions["shot"].mean())  # there were no corners


@pytest.mark.parametrize("shrinkage", [0.3, 30, 1000])
def test_second_order_matches_a_dense_solve(shrinkage):
    actions = simulate(MEMORY, 500)
    counts = counts_of(actions)
    totals = counts.sum(axis=2, keepdims=True) + shrinkage
    pooled = (counts / totals).sum(axis=0)
    chances = (counts + shrinkage * pooled / pooled.sum(axis=1, keepdims=True)) / totals
    chain = lay_out(actions, GRID, 2)
    expected = dense_solve(chances)[actions["previous"], actions["zone"]]
    assert chain.shot_chance(ALL, shrinkage)[0, chain.before] == pytest.approx(expected, abs=1e-8)


def test_endless_shrinkage_is_first_order():
    first, second = (lay_out(simulate(MEMORY, 500), GRID, order) for order in (1, 2))
    expected = first.shot_chance(ALL)[0, first.before]
    assert second.shot_chance(ALL, 1e9)[0, second.before] == pytest.approx(expected, abs=1e-6)


def test_values_are_the_simulated_rates_of_shots_and_goals():
    actions = simulate(MEMORY, 60_000)
    chain = lay_out(actions, GRID, 2)
    scored = actions["goal"].groupby(actions["possession"]).transform("last")
    for value, outcome in ((chain.shot_chance, actions["ends_in_shot"]), (chain.threat, scored)):
        rates = outcome.groupby(chain.before).mean()
        assert value(ALL, 1)[0, rates.index] == pytest.approx(rates.to_numpy(), abs=0.012)


@pytest.mark.parametrize("order", [1, 2])
def test_contributions_telescope_and_sum_to_zero(order):
    actions = simulate(MEMORY, 300)
    chain, first = lay_out(actions, GRID, order), actions["first"]
    values = chain.shot_chance(ALL, 50)[0]
    sums = np.bincount(actions["possession"], values[chain.after] - values[chain.before])
    expected = actions["ends_in_shot"][first] - values[chain.before[first]]
    assert sums == pytest.approx(expected.to_numpy())
    assert sums.sum() == pytest.approx(0, abs=1e-5)


def test_a_weight_of_two_is_a_repeated_match():
    actions = simulate(MEMORY, 300)
    weighted = lay_out(actions, GRID, 2).threat(ALL + np.eye(1, MATCHES), 10)
    repeated = lay_out(pd.concat([actions, actions.query("match == 0")]), GRID, 2).threat(ALL, 10)
    assert weighted == pytest.approx(repeated, abs=1e-8)


def test_fits_solved_together_are_those_solved_alone():
    chain, rng = lay_out(simulate(MEMORY, 100), GRID, 2), np.random.default_rng(3)
    weights, shrinkages = resample_counts(MATCHES, rng, 70), rng.uniform(1, 50, 70)
    alone = [chain.shot_chance(weights[[fit]], shrinkages[fit])[0] for fit in range(70)]
    assert chain.shot_chance(weights, shrinkages) == pytest.approx(np.array(alone), abs=1e-8)


@pytest.mark.parametrize(("truth", "least", "most"), [(MEMORY, 0.005, 1), (NO_MEMORY, -5e-4, 5e-4)])
def test_second_order_gains_only_when_there_is_memory(truth, least, most):
    actions = simulate(truth, 5000)
    outcome = actions["ends_in_shot"].to_numpy(float)
    first, second = (log_loss(held_out(actions, order)[0], outcome).mean() for order in (1, 2))
    assert least < first - second < most


def test_shrinkage_is_heavy_only_when_there_is_no_memory():
    assert held_out(simulate(MEMORY, 2000), 2)[1] <= 100
    actions = simulate(NO_MEMORY, 300)
    (first, _), (second, shrinkage) = (held_out(actions, order) for order in (1, 2))
    assert shrinkage == 1000
    assert np.abs(second - first).mean() < 0.01


def test_a_shot_is_worth_its_states_rate_of_scoring_steadied_by_five_average_shots():
    actions = simulate(MEMORY, 200)
    shots = actions[actions["shot"]].groupby("zone")["goal"]
    overall = shots.sum().sum() / shots.size().sum()
    chain = lay_out(actions, GRID, 1)
    worth = chain.threat(ALL)[0, GRID.states :][:ZONES]
    assert worth == pytest.approx(list((shots.sum() + 5 * overall) / (shots.size() + 5)))


def test_a_fold_plays_no_part_in_its_own_forecasts():
    actions = simulate(MEMORY, 400)
    fold = actions["match"] % 5 == 0
    changed = actions.assign(
        shot=actions["shot"] & ~fold, ends_in_shot=actions["ends_in_shot"] & ~fold
    )
    before, after = (held_out(rows, 2)[0] for rows in (actions, changed))
    assert after[fold] == pytest.approx(before[fold], abs=1e-8)
    assert np.abs(after - before)[~fold].min() > 0.01


def test_state_rates_come_from_the_other_folds():
    state, fold = np.array([0, 0, 1, 0, 2]), np.array([0, 0, 0, 1, 1])
    rates = state_rates(state, np.array([True, True, False, False, True]), fold)
    assert rates == pytest.approx([1 / 4, 1 / 4, 1 / 2, (2 + 2 / 3) / 3, 2 / 3])


@pytest.mark.parametrize("matches_each", [4, 20])
def test_intervals_cover_zero_for_average_players(matches_each):
    actions, rng, squad = simulate(MEMORY, 20_000), np.random.default_rng(2), 400
    match, place = np.divmod(np.arange(MATCHES * squad), squad)
    person = match // matches_each * squad + place
    appearances = pd.DataFrame({"match": match, "person": person, "minutes": 90.0})
    appearance = actions["match"] * squad + rng.integers(squad, size=len(actions))
    chain = lay_out(actions, GRID, 2)
    weights = np.vstack([ALL, resample_counts(MATCHES, rng, 100)])
    values = chain.shot_chance(weights, 10)
    totals = contributions(chain, values, appearance.to_numpy(), appearances, weights)
    rates = totals / nineties(appearances, weights)
    found = rate_intervals(rates, appearances.groupby("person").size())
    assert ((found["low"] < 0) & (found["high"] > 0)).mean() == pytest.approx(0.95, abs=0.03)


def test_the_studys_grids():
    full, merged = Grid.named("6x5"), Grid.named("6x5 merged")
    assert (full.zones, merged.zones, merged.states**2) == (30, 18, 484)
    spots = pd.DataFrame(
        {"x": [-52.5, -1, 1, 53, 52], "y": [34, -34, -34, 34, 34], "set_piece": [-1, -1, -1, -1, 0]}
    )
    assert list(full.state_of(spots)) == [4, 10, 15, 29, 30]
    assert list(merged.state_of(spots)) == [0, 2, 3, 17, 18]


def test_how_possessions_are_cut():
    play = [
        ("A", "kick_off", "success", "first passing"),
        ("A", "pass", "fail", "passing"),
        ("B", "clearance", "fail", None),
        ("A", "corner", "success", "passing"),
        ("A", "shot", "saved", "shooting"),
        ("B", "save", "success", None),
        ("A", "shot", "off_target", "first shooting"),
        ("B", "goal_kick", "success", "first passing"),
        ("B", "carry", "success", "carrying"),
        ("B", "duel", "fail", "losses"),
        ("A", "pass", "fail", "first losses"),
        ("A", "goal_kick", "fail", "first losses"),
    ]
    events = pd.DataFrame(play, columns=["team", "type", "outcome", "expected"])
    events = events.assign(match="m", period=1, home="A", x=10.0, y=5.0)
    actions = cut_possessions(events[on_the_ball(events)])
    found = actions["first"].map({True: "first ", False: ""}) + np.take(PARTS, actions["part"])
    assert found.to_dict() == events["expected"].dropna().to_dict()
    assert list(actions["ends_in_shot"]) == [True] * 5 + [False] * 5
    assert list(actions["x"]) == [10] * 5 + [-10] * 3 + [10] * 2
