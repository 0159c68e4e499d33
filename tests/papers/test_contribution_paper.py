import re

import numpy as np
import pandas as pd
import pytest
from manuscripts import write_paper
from possessions import MEMORY, NO_MEMORY, SHOT, as_events, simulate
from pydantic import ValidationError
from studies import build, findings, write_study

from matchpaper.demo.soccer import simulate_league
from matchpaper.errors import UserError
from matchpaper.models.possession.actions import PARTS
from matchpaper.papers.contribution.comparison import compare_chains
from matchpaper.papers.contribution.figures import figures
from matchpaper.papers.contribution.paper import Settings
from matchpaper.papers.contribution.reliability import split_halves
from matchpaper.papers.contribution.select import select

QUICK = {"grids": [], "resamples": 50, "refits": 50}
NOTHING = pd.DataFrame({"reason": [], "count": []})
AWKWARD_NAME = "Ñúñez <b>&amp;"


@pytest.fixture(scope="module")
def demo():
    return simulate_league(np.random.default_rng(1), teams=6, seasons=2)


def write(events, **changes):
    given = {"events": events, "events_left_out": NOTHING}
    return write_paper("contribution", given, seed=1, **QUICK | changes)


@pytest.fixture(scope="module")
def paper(demo):
    return write(demo["events"])


@pytest.fixture(scope="module")
def tables(paper):
    return paper.tables


def test_planted_skill_is_recovered(demo, tables):
    players = tables["player_parts"].query("ranked").merge(demo["truth"], on="player_id")
    skill = players["passing_y"] + players["keeping"]
    assert players["per_90"].corr(skill) > 0.5


def test_players_table_has_a_row_for_each_player_and_chain(tables):
    players, parts = tables["players"], tables["player_parts"].query("minutes > 0")
    assert " ".join(players) == "player_id player team minutes grid order total per_90 low high"
    assert set(players.groupby(["player_id", "team"]).size()) == {4}
    assert list(players.groupby(["grid", "order"])["total"].sum()) == pytest.approx(
        [0] * 4, abs=1e-3
    )
    assert list(parts["per_90"]) == pytest.approx(list(90 * parts["total"] / parts["minutes"]))
    assert list(parts["per_90"]) == pytest.approx(list(parts[list(PARTS)].sum(axis=1)), abs=1e-6)


def test_reliability_vanishes_when_actions_are_dealt_at_random(tables):
    actions, people, rng = tables["actions"], tables["people"], np.random.default_rng(1)
    dealt = actions.assign(
        appearance=actions.groupby("match")["appearance"].transform(rng.permutation)
    )
    shuffled = split_halves(dealt, tables["appearances"], people, tables["chains"], rng)
    real, null = (
        found["reliability"].query("among == 'all' and measure == 'per_90'").iloc[0]
        for found in (tables, shuffled)
    )
    assert null["low"] < 0 < null["high"]
    assert real["low"] > 0.1


def test_team_keeps_one_sides_possessions(demo, tables):
    team = demo["truth"]["team"].iloc[0]
    found = select(demo["events"], NOTHING, Settings(team=team.upper()))
    shots = demo["events"].query("type in ['shot', 'free_kick_shot', 'penalty']")
    assert set(found["people"]["team"]) == {team}
    assert found["actions"]["shot"].sum() == (shots["team"] == team).sum()
    with pytest.raises(UserError, match=f"Did you mean '{team}'"):
        select(demo["events"], NOTHING, Settings(team=team[:-1]))


@pytest.mark.parametrize(
    ("truth", "verdict", "order", "replicated"),
    [
        (MEMORY, "better than", 2, "agrees"),
        (NO_MEMORY, "not distinguishable from", 1, "inconclusive"),
    ],
)
def test_the_text_follows_the_order_of_the_truth(truth, verdict, order, replicated):
    abstract, results, conclusion, _, found = write(as_events(simulate(truth, 4000)))
    body = results + conclusion
    assert f"second order is {verdict} first order, changing" in abstract
    assert f"second order is {verdict} first order, at" in body
    assert f"came from is {verdict} one that does not" in body
    assert ("says something that the zone does not" in body) == (order == 2)
    assert found["replication"]["verdict"][2] == replicated
    # Actions were dealt at random, so nobody is better than average.
    assert "too few to show that anyone is better" in abstract
    assert "no sign that differences between players" in body


def test_origins_are_named_from_the_direction_of_play(tables):
    zones = tables["origin_zones"].groupby("origin")["zone"]
    assert (zones.min()["behind"], zones.max()["ahead"]) == (6, 25)


def test_scores_find_possessions_that_outlast_the_chain():
    """Long possessions all end in shots and short ones never, so forecasts fall short."""
    actions = simulate(NO_MEMORY, 1000)
    long = actions.groupby("possession")["zone"].transform("size") > 3
    shot = long & (actions["following"] >= SHOT)
    actions = actions.assign(shot=shot, ends_in_shot=long, carry=False)
    found = compare_chains(actions, Settings(**QUICK), np.random.default_rng(1))
    first = found["chain_scores"].query("grid == '6x5' and order == 1").set_index("quantity")
    checks = found["checks"].set_index("quantity")
    assert first.loc["shortfall", "low"] > 0.2
    assert checks.loc["rates_less_first_order", "high"] < -0.1

    # A carry that opens each possession is dropped without joining it to the one before.
    carries = actions[actions["first"]].assign(carry=True, shot=False)
    longer = pd.concat([carries, actions.assign(first=False)]).sort_index(kind="stable")
    again = compare_chains(longer.reset_index(), Settings(**QUICK), np.random.default_rng(1))
    assert again["checks"]["value"].iloc[-1] == checks.loc["without_carries", "value"]


def test_agreement_summarises_the_players_changes(tables):
    changes = tables["player_changes"].query("change == 'study'")
    found = tables["agreement"].query("change == 'study'").set_index("quantity")["value"]
    assert found["share_gaining"] == (changes["after"] > changes["before"]).mean() != 0.5
    assert found["rank_correlation"] == pytest.approx(
        changes["after"].corr(changes["before"], "spearman")
    )


def test_the_text_finds_planted_differences_between_players(paper):
    assert "too few" not in paper.abstract
    assert "recur in other matches" in paper.results + paper.conclusion


@pytest.mark.parametrize(("matches", "team"), [(1, ""), (3, ""), (3, "home")])
def test_a_tiny_study_says_what_it_cannot_tell(demo, matches, team):
    events = demo["events"][demo["events"]["home"] == demo["events"]["home"].iloc[0]]
    events = events[events["match"].isin(events["match"].unique()[:matches])]
    abstract, results, conclusion, _, found = write(events, team=team and events[team].iloc[0])
    body = results + conclusion
    assert "too few matches to say which forecasts best" in abstract
    assert "too few to show that anyone is better than average" in abstract
    assert "correlation" not in abstract
    assert "cannot say how much of the ranking is luck" in body
    if matches == 1:
        assert set(re.findall(r"contribution/(\w+)\.svg", body)) == set(figures(found))
    assert found["players"]["low"].isna().all() == (matches == 1)


def test_too_few_actions_are_refused(demo):
    with pytest.raises(UserError, match="needs 100 passes"):
        select(demo["events"].head(90), NOTHING, Settings())


@pytest.mark.parametrize("grid", ["17x12", "16x13", "0x5", "fine", 6])
def test_impossible_grids_are_refused(grid):
    with pytest.raises(ValidationError, match="1x1 to 16x12"):
        Settings(grids=[grid])


@pytest.mark.slow
def test_table_sorts_and_searches_on_a_phone(demo, tmp_path, phone):
    events = demo["events"].query("season == season.max()")
    events = events.replace({"player": {demo["truth"]["player"].iloc[0]: AWKWARD_NAME}})
    events.to_csv(tmp_path / "events.csv", index=False)
    league = {"sport": "soccer", "events": "events.csv", "papers": {"contribution": QUICK}}
    build(write_study(tmp_path, {"soccer": league}))
    ranked = pd.DataFrame(findings(tmp_path, "soccer/contribution")["players"]["all"])
    phone.goto((tmp_path / "results/site/soccer/contribution.html").as_uri())
    names = phone.locator("#sortable tbody tr:visible td:first-child")
    assert names.all_inner_texts() == list(ranked["player"])

    for extreme in (ranked["total"].idxmax(), ranked["total"].idxmin()):
        phone.get_by_role("button", name="Total").click()
        assert names.first.inner_text() == ranked["player"][extreme]
    phone.get_by_role("searchbox").fill("nunez")
    assert names.all_inner_texts() == [AWKWARD_NAME]
    assert phone.locator("#sortable output").inner_text() == f"Showing 1 of {len(ranked)}"


def test_totals_sum_to_zero_when_lost_balls_have_no_named_player(demo):
    events = demo["events"][demo["events"]["match"].isin(demo["events"]["match"].unique()[:3])]
    unnamed = (events["type"] == "pass") & (events["outcome"] == "fail")
    found = write(events.assign(**events[["player", "player_id"]].mask(unnamed, axis=0))).tables
    sums = found["players"].groupby(["grid", "order"])["total"].sum()
    assert sums.abs().max() < 1e-4
    parts = found["player_parts"].query("minutes > 0")
    assert parts[list(PARTS)].sum(axis=1).to_numpy() == pytest.approx(parts["per_90"].to_numpy())
