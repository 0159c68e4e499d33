import numpy as np
import pandas as pd
import pytest
from toy_play import toy_league

from matchpaper.errors import UserError
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.scenarios import Scenario
from matchpaper.papers.semi_markov.simulation import validate_simulator
from matchpaper.papers.semi_markov.what_if import run_scenarios
from matchpaper.papers.settings import League

SETTINGS = Settings(resamples=200, fit_resamples=99, simulations=500)


def validate(league):
    return validate_simulator(*league, SETTINGS, League(sport="afl"), np.random.default_rng(1))


def scenarios(league, chosen=None, sport="soccer"):
    settings = SETTINGS.model_copy(update={"scenarios": chosen})
    return run_scenarios(
        *league, settings, League(sport=sport, neutral=True), np.random.default_rng(1)
    )


def test_means_match_and_margins_need_both_teams_and_form():
    tables = validate(toy_league(150, np.random.default_rng(0), team_sd=3, form_sd=4))
    check = tables["simulator_check"]
    spread = check["quantity"] == "sd of margins"
    assert check[~spread & (check["model"] == "pooled")]["relative_error"].abs().max() < 0.03
    pooled, teams, form = check.loc[spread, "relative_error"]
    assert pooled < teams < -0.1
    assert abs(form) < 0.07
    skill = tables["simulator_skill"].groupby("quantity").last()
    # Teams make a third of the variance, and 24 matches each recover six sevenths of that.
    assert skill.loc["correlation", "low"] < (2 / 7) ** 0.5 < skill.loc["correlation", "high"]
    shares = tables["_simulated_margins"].groupby("model")["share"].sum()
    assert shares.to_numpy() == pytest.approx(1)


def test_held_out_matches_show_no_skill_when_teams_are_equal():
    skill = validate(toy_league(60, np.random.default_rng(0)))["simulator_skill"]
    assert (skill.query("quantity in ['correlation', 'gain']")["low"] < 0).all()


def test_four_matches_without_positions_run_and_repeat_exactly():
    transitions, matches, periods = toy_league(4, np.random.default_rng(0))
    nowhere = dict.fromkeys(["x", "y", "next_x", "next_y"], np.nan)
    league = transitions.assign(**nowhere), matches, periods.assign(x=np.nan, y=np.nan)
    first, second = validate(league), validate(league)
    assert first["_ball_position"].empty
    assert first["simulator_skill"].empty
    assert first["_simulated_match"]["seconds"].max() == 1000
    for name, table in first.items():
        pd.testing.assert_frame_equal(table, second[name], check_exact=True)


def test_a_match_is_replayed_without_its_own_play():
    transitions, matches, periods = toy_league(2, np.random.default_rng(0))
    transitions["points"] *= transitions["match"]  # Only the second has scores, to lend the first.
    shares = validate((transitions, matches, periods))["_simulated_margins"]
    assert shares.query("model == 'pooled' and margin == 0")["share"].item() > 0.5


def test_one_match_gives_nothing():
    league = toy_league(1, np.random.default_rng(0))
    assert validate(league) == scenarios(league) == {}


def test_a_goalless_league_has_no_scenarios_and_only_draws():
    transitions, matches, periods = toy_league(4, np.random.default_rng(0))
    league = transitions.assign(points=0), matches.assign(home_points=0, away_points=0), periods
    assert scenarios(league) == {}
    assert set(validate(league)["_simulated_margins"]["margin"]) == {0}


def test_shorter_periods_cut_scores_and_help_the_weaker_side():
    table = scenarios(toy_league(100, np.random.default_rng(0), team_sd=3))["scenarios"]
    shorter = table.query("scenario == 'Shorter halves'").set_index("quantity")
    assert shorter.loc["total score", "low"] < -4 < shorter.loc["total score", "high"]
    assert shorter.loc["home win chance", "baseline"] == pytest.approx(0.5, abs=1e-3)
    # A mean gap of 6 / sqrt(pi) points: Phi(0.757 sqrt(0.8)) - Phi(0.757).
    assert shorter.loc["stronger side's win chance", "value"] == pytest.approx(-0.025, abs=0.006)


def test_a_count_grows_by_less_than_its_odds():
    more = (Scenario(name="More", odds={"shot": 2}, side="home"),)
    transitions, *rest = toy_league(100, np.random.default_rng(0))
    nowhere = dict.fromkeys(["x", "y", "next_x", "next_y"], np.nan)
    events = scenarios((transitions.assign(**nowhere), *rest), more)["scenario_events"]
    # Three moves in ten are shots, and doubling those odds makes it 6 in 13.
    assert events["growth"].item() == pytest.approx(6 / 13 / 0.3 - 1, abs=0.03)


def test_a_default_with_an_unknown_state_is_dropped_but_a_users_is_an_error():
    league = toy_league(4, np.random.default_rng(0))
    assert set(scenarios(league, sport="afl")["scenarios"]["scenario"]) == {"Shorter quarters"}
    with pytest.raises(UserError, match=r"'More': unknown state 'shots'. Did you mean 'shot'"):
        scenarios(league, (Scenario(name="More", odds={"shots": 2}),))


def test_a_scenario_must_change_something_and_says_what():
    with pytest.raises(ValueError, match="changes nothing"):
        Scenario(name="Same")
    assert Scenario(name="A", period_length=0.8, odds={"ball_up": 0.5}, side="away").describe() == (
        "periods are 20% shorter and the odds of each ball-up are multiplied by 0.5 "
        "for the away side"
    )
