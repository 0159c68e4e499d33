import numpy as np
import pandas as pd
import pytest
from reading import read_file
from scipy import stats

from matchpaper.demo.afl import simulate_league, true_parameters
from matchpaper.publish.csv import to_csv
from matchpaper.readers.files import combine
from matchpaper.tables.scores import KEY, final_results


def simulate(**changes):
    return simulate_league(
        np.random.default_rng(1), teams=8, seasons=9, matches_with_events=0, **changes
    )


@pytest.fixture(scope="module")
def league():
    return simulate()


def test_scores_add_up_to_the_results_of_the_last_seven_seasons(league, tmp_path):
    def read(kind):
        (tmp_path / kind).write_bytes(to_csv(league[kind]).encode())
        return combine(kind, read_file(kind, tmp_path / kind, kind).assign(file=kind)).table

    recent = read("results").dropna(subset="home_goals").query("season >= 2018")
    pd.testing.assert_frame_equal(final_results(read("scores")), recent.reset_index(drop=True))


def test_scores_fall_uniformly_over_the_match(league):
    scores = league["scores"]
    played = (scores["quarter"] - 1 + scores["seconds"] / scores["quarter_length"]) / 4
    assert stats.kstest(played, "uniform").pvalue > 0.01


def test_goals_lengthen_their_quarter(league):
    quarters = league["scores"].eval("goals = score == 'goal'").groupby([*KEY, "quarter"])
    lengths = quarters["quarter_length"].first()
    slope = stats.linregress(quarters["goals"].sum(), lengths).slope
    assert slope == pytest.approx(true_parameters()["seconds_per_goal"], abs=2)
    assert lengths.mean() == pytest.approx(30 * 60, abs=60)


def test_scores_do_not_change_the_other_tables(league):
    without = simulate(seasons_with_scores=0)
    assert without.pop("scores").empty
    for name, table in without.items():
        pd.testing.assert_frame_equal(table, league[name])
