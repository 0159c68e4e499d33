import numpy as np
import pandas as pd
import pytest
from reading import read_file

from matchpaper.demo.afl import simulate_league, true_parameters
from matchpaper.demo.play import pre_season
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.select import select
from matchpaper.papers.settings import League
from matchpaper.publish.csv import to_csv
from matchpaper.readers.files import combine


def simulate(**changes):
    return simulate_league(np.random.default_rng(1), teams=8, seasons=2, **changes)


@pytest.fixture(scope="module")
def league():
    return simulate()


@pytest.fixture(scope="module")
def tables(league, tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "events.csv"
    path.write_bytes(to_csv(league["events"]).encode())
    merged = combine("events", read_file("events", path, path.name).assign(file=path.name))
    return select(*merged, Settings(), League(sport="afl"))


def test_counts_are_those_of_real_football(league):
    each = league["events"]["type"].value_counts() / 40
    found = [each["kick"], each["handball"], each["goal"] + each["behind"]]
    assert found == pytest.approx([410, 300, 45], rel=0.06)


def test_play_keeps_the_rules_and_every_point_is_accounted_for(tables):
    assert tables["breaches"].empty
    scored = tables["transitions"].groupby("match")["points"].sum()
    closing = tables["periods"].groupby("match")["closing_points"].sum()
    assert (scored + closing).tolist() == tables["matches"].eval(
        "home_points - away_points"
    ).tolist()


def test_times_have_their_true_means(tables):
    for state, mean in tables["transitions"].groupby("state")["time"].mean().items():
        assert mean == pytest.approx(true_parameters()["play"]["seconds"][state][0], rel=0.05)


def test_the_stronger_team_scores_more():
    truth = true_parameters() | {"matches_with_events": 10}
    events = pre_season(truth, pd.Series({"Strong": 10, "Weak": -10}), np.random.default_rng(1))
    goals = events.query("type == 'goal'")["team"].value_counts()
    assert goals["Strong"] > 1.5 * goals["Weak"]


def test_events_stand_apart_from_the_other_tables(league):
    assert not league["events"]["date"].isin(league["results"]["date"]).any()
    without = simulate(matches_with_events=0)
    assert without.pop("events").empty
    for name, table in without.items():
        pd.testing.assert_frame_equal(table, league[name])
