import numpy as np
import pandas as pd
import pytest

from matchpaper.demo.soccer import simulate_league
from matchpaper.papers.semi_markov import select as selection
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.simulation import validate_simulator
from matchpaper.papers.semi_markov.states import SOCCER
from matchpaper.papers.settings import League
from matchpaper.tables.events import COLUMNS
from matchpaper.tables.merging import tally

NAN = np.nan
LEAGUE = League(sport="soccer")
PASSAGE = [
    (1, 0, "Hill", "player_on", NAN, NAN),
    (1, 0, "Hill", "kick_off", 0, 0),
    (1, 2, "Hill", "carry", -3, 0),
    (1, 4, "Hill", "pass", -6, 8),
    (1, 24, "Vale", "throw_in", 10, 34),
    (1, 26, "Hill", "interception", 10, 24),
    (1, 30, "Vale", "foul", 30, 4),
    (1, 80, "Hill", "free_kick_shot", 32.5, 0),
    (1, 81, "Hill", "goal", 52.5, 0),
    (1, 100, "Vale", "player_off", NAN, NAN),
    (1, 140, "Vale", "kick_off", 0, 0),
    (1, 142, "Vale", "pass", 8, 6),
]


def select(events):
    events = events.reindex(columns=list(COLUMNS)).astype(COLUMNS)
    return selection.select(events, tally({}), Settings(), LEAGUE)


def repeated(passage, **details):
    play = pd.DataFrame(passage, columns=["period", "seconds", "team", "type", "x", "y"])
    events = pd.concat([play.assign(match=f"m{n}") for n in range(30)], ignore_index=True)
    return events.assign(home="Hill", away="Vale", **details)


def test_measures_of_a_passage_worked_by_hand():
    first = select(repeated(PASSAGE))["transitions"].query("match == 0")
    states = ["kick_off", "pass", "throw_in", "regain", "shot", "goal", "kick_off"]
    assert first["state"].tolist() == states
    expected = {
        "time": [4, 20, 2, 54, 1, NAN, 2],
        "distance": [10, NAN, 10, NAN, 20, NAN, 10],
        "speed": [2.5, NAN, 5, NAN, 20, NAN, 5],
        "points": [0, 0, 0, 0, 1, 0, 0],
    }
    for column, values in expected.items():
        np.testing.assert_allclose(first[column], values, err_msg=column)


def test_a_kick_off_follows_every_goal_and_nothing_else():
    states = SOCCER.default_states
    allowed = {(a, b) for a in states for b in states if (a == "goal") == (b == "kick_off")}
    assert set(SOCCER.allowed(states, SOCCER.types)) == allowed


def test_a_goalless_match_gains_no_goal_from_a_stray_kick_off():
    tables = select(repeated([event for event in PASSAGE if event[3] != "goal"]))
    assert tables["matches"][["home_points", "away_points"]].eq(0).all(axis=None)


def test_a_kick_off_that_the_record_missed_is_added_without_measures():
    tables = select(repeated([event for event in PASSAGE if event[1] != 140]))
    added = tables["transitions"].query("match == 0").iloc[-1]
    assert added[["state", "side", "next_state"]].tolist() == ["kick_off", -1, "pass"]
    assert added[["time", "distance", "speed"]].isna().all()
    assert tables["matches"]["implied_restarts"].eq(1).all()
    assert tables["breaches"]["count"].sum() == 0


def test_a_goal_with_only_its_shots_time_gives_the_shot_no_time():
    passage = [(1, 80, *event[2:]) if event[3] == "goal" else event for event in PASSAGE]
    assert select(repeated(passage))["transitions"].query("state == 'shot'")["time"].isna().all()


def test_an_impossible_speed_is_left_out():
    last = select(repeated([*PASSAGE, (1, 142.1, "Hill", "duel", 38, 46)]))["transitions"].iloc[-1]
    assert last["distance"] == 50
    assert np.isnan(last["speed"])


def test_extra_time_is_left_out_and_its_goals_come_off_the_final_score():
    extra = [(3, 0, "Vale", "kick_off", 0, 0), (3, 9, "Vale", "goal", -52.5, 0)]
    tables = select(repeated(PASSAGE + extra, home_final=1, away_final=1))
    scores = tables["matches"][["home_points", "home_final", "away_points", "away_final"]]
    assert scores.eq([1, 1, 0, 0]).all(axis=None)
    assert tables["left_out"].set_index("reason")["count"][selection.EXTRA_TIME] == 2 * 30


@pytest.mark.parametrize(("neutral", "margin"), [(False, (0.3, 3)), (True, (-0.15, 0.15))])
def test_the_simulator_gives_no_home_edge_on_neutral_ground(neutral, margin):
    rng = np.random.default_rng(0)
    tables = select(simulate_league(rng, 4, 1, home_advantage=0.6, strength_sd=0)["events"])
    data = (tables[name] for name in ("transitions", "matches", "periods"))
    league = League(sport="soccer", neutral=neutral)
    found = validate_simulator(*data, Settings(simulations=100, resamples=50), league, rng)
    pooled = found["_simulated_margins"].query("model == 'pooled'")
    assert margin[0] < pooled["margin"] @ pooled["share"] < margin[1]
