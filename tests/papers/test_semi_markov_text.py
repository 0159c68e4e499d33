"""The paper's words follow its data: opposite answers and tiny studies, without a build."""

import numpy as np
import pandas as pd
import pytest
from chains import simulate
from manuscripts import write_paper

from matchpaper.demo.soccer import simulate_league
from matchpaper.tables.events import COLUMNS
from matchpaper.tables.merging import tally

QUICK = {"resamples": 200, "fit_resamples": 19, "simulations": 100}
TWO_STATES = {"disposal": ["kick", "handball"], "stoppage": ["ball_up", "throw_in"]}


def invented(matches, **truth):
    """Return events of one side's matches, from `chains.simulate`, without positions."""
    play = simulate(np.random.default_rng(0), matches, **truth)
    away = "Team " + (play["match"] % 5).astype(str)
    team = away.where(play["side"] < 0, "Hill").where(play["side"] != 0)
    return play.assign(type=play["state"], home="Hill", away=away, team=team, x=np.nan, y=np.nan)


def write(events, sport="afl", **settings):
    """Return the abstract, results and conclusion as plain text, and the findings."""
    events = events.reindex(columns=list(COLUMNS)).astype(COLUMNS)
    given = {"events": events, "events_left_out": tally({})}
    return write_paper("semi-markov", given, sport=sport, seed=1, **QUICK | settings)[:4]


@pytest.mark.parametrize(
    ("truth", "verdict", "results", "comparison"),
    [
        ({}, "a continuous-time Markov chain", "order is not rejected", "contradict it"),
        ({"shape": 2.0}, "a semi-Markov process", "order is not rejected", "our data agree"),
        ({"memory": 1.0}, "a process with a longer memory", "order is rejected", "contradict it"),
    ],
)
def test_every_part_names_the_simulated_process(truth, verdict, results, comparison):
    *parts, found = write(invented(14, **truth))
    assert all(f"is {verdict}" in part or f"as {verdict}" in part for part in parts)
    assert not any("That verdict" in part for part in parts)
    assert results in parts[1]
    assert comparison in parts[1]
    assert found["verdict"]["effect size"] == found["verdict"]["significance"]


def test_a_memory_of_time_alone_is_called_that_wherever_the_verdict_is_given():
    *parts, found = write(invented(14, shape=2.0, carry=0.5))
    assert all("That verdict rests only on the time that follows" in part for part in parts)
    assert "our data agree" in parts[1]
    assert not found["grounds"]["narrow"]


def test_the_studys_estimates_are_not_compared_under_other_states():
    _, results, _, found = write(invented(4), states=TWO_STATES)
    verdicts = pd.DataFrame(found["replication"]["rows"]).set_index("quantity")["verdict"]
    assert verdicts["Skewness of time"] == "not comparable"
    assert set(verdicts) == {"not comparable", "inconclusive"}
    assert "in 4 folds" in results


@pytest.mark.parametrize(("matches", "periods"), [(3, 4), (1, 1)])
def test_a_tiny_study_is_provisional(matches, periods):
    events = invented(matches, periods=periods, shape=2.0)
    abstract, results, conclusion, found = write(events, resamples=2000)
    assert "provisional" in abstract
    assert "provisional" in conclusion
    assert "too few to confirm or refute" in results
    assert found["replication"]["rows"] == []
    assert (found["simulator"] is None) == (matches == 1)


def test_two_soccer_matches_give_a_paper_that_compares_nothing():
    events = simulate_league(np.random.default_rng(1), 2, 1)["events"]
    _, results, _, found = write(events, "soccer")
    assert found["data"]["matches"] == 2
    assert "do not compare the details" in results
