import numpy as np
import pandas as pd
import pytest
from toy_play import toy_league

from matchpaper.models.simulator.moves import file_moves
from matchpaper.models.simulator.play import Simulator
from matchpaper.models.simulator.rewards import Chain, Change
from matchpaper.models.simulator.strengths import Strengths, design
from matchpaper.models.simulator.tallies import real_figures


@pytest.fixture(scope="module")
def league():
    return toy_league(150, np.random.default_rng(0))


@pytest.fixture(scope="module")
def simulator(league):
    return Simulator(file_moves(league[0], league[2]))


def test_exact_scoring_recovers_the_game_and_even_sides_are_even(simulator):
    total, margin, variance = Chain(simulator.moves).scoring()
    assert total == pytest.approx(20, rel=0.04)
    assert variance == pytest.approx(20, rel=0.06)
    assert margin == pytest.approx(0, abs=1e-6)


def test_simulation_agrees_with_exact_scoring(simulator):
    exact = Chain(simulator.moves).scoring()
    played = simulator.play(np.zeros(10_000), np.random.default_rng(1))
    total = played.row_counts @ simulator.moves.rows["points"].abs() / 10_000
    assert played.row_counts.sum() == 200 * 10_000
    assert total == pytest.approx(exact.total, rel=0.01)
    assert played.margins.var() == pytest.approx(exact.variance, rel=0.05)


@pytest.mark.parametrize("edge", [-6.0, 3.0])
def test_an_edge_is_the_mean_margin(simulator, edge):
    margins = simulator.play(np.full(4000, edge), np.random.default_rng(2)).margins
    assert margins.mean() == pytest.approx(edge, abs=0.3)


def test_scores_after_the_last_move_count_towards_the_margin(league):
    transitions, _, periods = league
    moves = file_moves(transitions.head(800).assign(points=0), periods.assign(closing_points=3))
    assert Chain(moves).scoring() == pytest.approx((6, 0, 18))
    margins = Simulator(moves).play(np.zeros(100), np.random.default_rng(3)).margins
    assert set(margins) == {-6, 0, 6}


def test_real_figures_recover_the_game(league):
    transitions, matches, periods = league
    figures = real_figures(
        transitions, periods, matches.set_index("match"), np.random.default_rng(4), 9
    )
    truth = {"events:pass": 140, "events:shot": 60, "chain length": 2, "scores": 20}
    assert dict(figures.set_index("quantity")["value"][list(truth)]) == pytest.approx(
        truth, rel=0.04
    )


def test_breaks_after_scores_do_not_use_up_the_period(league):
    transitions, matches, periods = league
    dead = transitions["points"] != 0
    broken = transitions.assign(dead=dead, gap=np.where(dead, 60.0, 5.0))
    total = (matches["home_points"] + matches["away_points"]).mean()
    assert Chain(file_moves(broken, periods)).scoring().total == pytest.approx(total, rel=0.005)


def test_odds_change_what_a_side_does_but_not_its_share_of_the_ball(league):
    nowhere = dict.fromkeys(["x", "y", "next_x", "next_y"], np.nan)
    chain = Chain(file_moves(league[0].assign(**nowhere), league[2].assign(x=np.nan, y=np.nan)))
    # Odds of 3:7 become 6:7, on the home side's 100 moves, and a third of shots score.
    gain = 100 * (6 / 13 - 0.3) / 3
    (changed,) = chain.scorings([Change(chain.odds({"shot": 2}, -1))], np.ones(150))
    assert changed.margin == pytest.approx(-gain, rel=0.1)


def test_strengths_recover_variances_and_forecast_their_own_error():
    rng = np.random.default_rng(3)
    home = rng.integers(60, size=1500)
    away = (home + rng.integers(1, 60, size=1500)) % 60
    strength = rng.normal(0, 15, 60)
    margins = 8 + strength[home] - strength[away] + rng.normal(0, 30, 1500)
    rows = design(pd.DataFrame({"season": pd.NA, "home": home, "away": away}))
    fit = Strengths(rows[:700], margins[:700])
    assert fit.spread().home_edge == pytest.approx(8, abs=3)
    assert np.sqrt(fit.spread()[1:]) == pytest.approx([strength.std(), 30], rel=0.15)
    mean, variance = fit.forecast(rows[700:])
    assert np.mean((margins[700:] - mean) ** 2 / variance) == pytest.approx(1, abs=0.15)


def test_intervals_from_four_matches_cover_the_truth():
    rng, truth = np.random.default_rng(4), pd.Series({"total score": 20, "sd of margins": 20**0.5})
    covered = []
    for _ in range(50):
        transitions, matches, periods = toy_league(4, rng)
        figures = real_figures(transitions, periods, matches.set_index("match"), rng, 100)
        figures = figures.set_index("quantity").loc[truth.index]
        covered.append(truth.between(figures["low"], figures["high"]))
    assert pd.DataFrame(covered).mean().min() >= 0.86
