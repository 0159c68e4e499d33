import numpy as np
import pandas as pd
import pytest
from chains import simulate
from studies import build, findings, league, write_study

from matchpaper.papers.semi_markov import changes, dependence, distributions, homogeneity
from matchpaper.papers.semi_markov.description import describe
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.procedure import decide

PAPER = "afl/semi-markov"
QUICK = {"resamples": 200, "fit_resamples": 19, "simulations": 100}
SETTINGS = Settings(**QUICK)


def verdict(play, rng):
    play = play.assign(distance=np.nan, speed=np.nan)
    tables = distributions.fit_distributions(
        play, pd.DataFrame({"time_resolution": [1.0]}), SETTINGS, rng
    )
    for step in (
        homogeneity.check_homogeneity,
        changes.find_change_points,
        dependence.check_dependence,
    ):
        tables |= step(play, SETTINGS, rng)
    return decide(tables, SETTINGS)["verdict"].set_index("rule")["verdict"]


def test_a_state_that_mixes_two_paces_is_to_be_subdivided():
    rng = np.random.default_rng(1)
    play = simulate(rng, 30)
    kicks = play["state"] == "kick"
    waits = rng.exponential(np.where(rng.random(kicks.sum()) < 0.3, 30, 3))
    play.loc[kicks, "time"] = np.floor(waits + rng.random(kicks.sum()))
    assert verdict(play, rng)["effect size"] == "subdivided"


def test_a_slight_memory_is_significant_but_does_not_count():
    rng = np.random.default_rng(2)
    found = verdict(simulate(rng, 60, shape=2.0, memory=0.25), rng)
    assert found.to_dict() == {"effect size": "semi-Markov", "significance": "higher order"}


def test_description_matches_pandas():
    rng = np.random.default_rng(3)
    play = simulate(rng, 6)
    tables = describe(play, play[["state", "next_state"]].drop_duplicates(), SETTINGS, rng)
    kicks = play[play["state"] == "kick"]
    moves = tables["transitions"].set_index(["from", "to"])["probability"]
    assert moves["kick", "handball"] == pytest.approx((kicks["next_state"] == "handball").mean())
    time = tables["measures"].query("state == 'kick' and measure == 'time'")["value"].tolist()
    assert time == pytest.approx([kicks["time"].mean(), kicks["time"].skew()], rel=0.005)
    rho = tables["correlations"].set_index(["state", "pair"])["value"]["kick", "time and speed"]
    assert rho == pytest.approx(kicks["time"].corr(kicks["speed"], method="spearman"))


def events_study(folder, matches, **settings):
    league(seasons=1, matches_with_events=matches)["events"].to_csv(
        folder / "events.csv", index=False
    )
    papers = {"semi-markov": QUICK | settings}
    return write_study(folder, {"afl": {"sport": "afl", "events": "events.csv", "papers": papers}})


def test_four_matches_build_with_the_users_states_and_scenario(tmp_path):
    states = {
        "disposal": ["kick", "handball", "kick_in"],
        "stoppage": ["ball_up", "throw_in", "centre_bounce"],
    }
    scenarios = [{"name": "Fewer stoppages", "odds": {"stoppage": 0.5}}]
    build(events_study(tmp_path, 4, states=states, scenarios=scenarios))
    found = findings(tmp_path, PAPER)
    assert (found["data"]["matches"], found["states"]) == (4, list(states))
    assert [scenario["name"] for scenario in found["scenarios"]] == ["Fewer stoppages"]
    assert found["change"] is None


@pytest.mark.slow
def test_one_match_gives_an_honest_paper(tmp_path):
    build(events_study(tmp_path, 1))
    assert "too few matches to fit a simulator" in (
        tmp_path / "results/site/afl/semi-markov.html"
    ).read_text("utf-8")
