import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from possessions import MEMORY, NO_MEMORY, SHOT, as_events, simulate
from pydantic import ValidationError
from studies import build, findings, reference_study, write_study

from matchpaper.demo.soccer import simulate_league
from matchpaper.errors import UserError
from matchpaper.models.possession.actions import PARTS
from matchpaper.papers.contribution.comparison import compare_chains
from matchpaper.papers.contribution.figures import figures
from matchpaper.papers.contribution.findings import findings as gather
from matchpaper.papers.contribution.paper import Settings
from matchpaper.papers.contribution.pitch import map_pitch
from matchpaper.papers.contribution.players import value_players
from matchpaper.papers.contribution.reliability import split_halves
from matchpaper.papers.contribution.replication import replicate
from matchpaper.papers.contribution.select import select
from matchpaper.pipeline.jobs.findings import _plain
from matchpaper.publish.templates import fill
from matchpaper.resources import REPORTS

QUICK = {"grids": [], "resamples": 50, "refits": 50}
NOTHING = pd.DataFrame({"reason": [], "count": []})
AWKWARD_NAME = "Ñúñez <b>&amp;"


@pytest.fixture(scope="module")
def demo():
    return simulate_league(np.random.default_rng(1), teams=6, seasons=2)


def analyse(events, **changes):
    settings, rng = Settings(**QUICK | changes), np.random.default_rng(1)
    tables = select(events, NOTHING, settings)
    tables |= compare_chains(tables["actions"], settings, rng)
    rows = [tables[name] for name in ("actions", "appearances", "people", "chains")]
    tables |= value_players(*rows, settings, rng) | split_halves(*rows, rng)
    tables |= map_pitch(tables["actions"], tables["chains"], settings, rng)
    return tables | replicate(tables["chains"], tables["chain_scores"], tables["agreement"])


def written(tables):
    """Return the abstract and the body, each on one line."""
    context = {
        "f": _plain(gather(tables)),
        "paper": "contribution",
        "study": {"title": "Test", "authors": [], "seed": 1},
        "competition": {"name": "League", "simulated": True, "credit": ""},
        "settings": QUICK,
        **{name: {} for name in ("left_out", "credits", "data", "versions")},
    }
    text = " ".join(fill(REPORTS / "contribution.qmd", context)[0].split())
    assert not re.search(r"\b(nan|inf)\b", text)
    return text.split("# Introduction")


@pytest.fixture(scope="module")
def tables(demo):
    return analyse(demo["events"])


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
    found = analyse(as_events(simulate(truth, 4000)))
    abstract, body = written(found)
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


def test_the_text_finds_planted_differences_between_players(tables):
    abstract, body = written(tables)
    assert "too few" not in abstract
    assert "recur in other matches" in body


@pytest.mark.parametrize(("matches", "team"), [(1, ""), (3, ""), (3, "home")])
def test_a_tiny_study_says_what_it_cannot_tell(demo, matches, team):
    events = demo["events"][demo["events"]["home"] == demo["events"]["home"].iloc[0]]
    events = events[events["match"].isin(events["match"].unique()[:matches])]
    found = analyse(events, team=team and events[team].iloc[0])
    abstract, body = written(found)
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


@pytest.mark.slow
def test_second_order_earns_its_parameters_on_a_real_season(reference, tmp_path):
    build(reference_study(reference, tmp_path, "england", "contribution"), "--no-render")
    found = findings(tmp_path, "england/contribution")
    assert found["data"]["matches"] == 380
    assert all(row["less_first_order"]["high"] < -4 for row in found["chains"] if row["order"] == 2)
    assert found["reliability"]["role"]["per_90"]["low"] > 0.4
    audit = Path(__file__).parents[2] / "audit" / "contribution.py"
    subprocess.run([sys.executable, audit, tmp_path], check=True)
