"""Marks from events and from the authors' table, the held-out matches, and times and zones."""

from operator import call

import numpy as np
import pandas as pd
import pytest

from matchpaper.errors import UserError
from matchpaper.models.point_process.classical import fit_poisson, with_mirror_image
from matchpaper.models.point_process.marks import MARKS
from matchpaper.models.point_process.times import fit_times
from matchpaper.models.point_process.zones import fit_zones
from matchpaper.papers.point_process.clustering import on_clock
from matchpaper.papers.point_process.marking import marked, time_resolution
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.point_process.select import select
from matchpaper.papers.point_process.times_and_zones import fit_times_and_zones
from matchpaper.papers.settings import League
from matchpaper.readers.files import Reader, combine
from matchpaper.readers.soccer.sources import Source

LEAGUE = League(sport="soccer")
NOTHING = pd.DataFrame({"reason": [], "count": []})
HEADINGS = "id,period,team_id,time,zone,mark\n"


def events_of(*rows):
    table = pd.DataFrame(rows, columns=["seconds", "team", "type", "outcome", "x", "y"])
    return table.assign(match="1", period=1, home="H", away="A")


def weekly(matches, **changes):
    one = events_of(*[(float(second), "H", "pass", "success", 0.0, 0.0) for second in range(50)])
    table = one.drop(columns="match").merge(pd.DataFrame({"number": range(matches)}), how="cross")
    table = table.sort_values(["number", "seconds"], ignore_index=True)
    days = pd.Timestamp("2020-01-04") + pd.to_timedelta(table["number"] // 3 * 7, unit="D")
    return table.assign(match=table["number"].astype("str"), date=days, season=2020).assign(
        **changes
    )


def held_out(events, **settings):
    matches = select(events, NOTHING, Settings.model_validate(settings))["matches"]
    return matches.loc[matches["tested"], "match"].tolist()


def read_marks(tmp_path, text):
    (path := tmp_path / "marks.csv").write_text(text)
    rows = Reader("events", "soccer", "marks").read(Source((path.name,)), [path])
    return combine("events", rows.assign(file=path.name))


def simulated(matches, size, seed=0):
    """Gaps are Gamma with shape 2, and mean 2 s after a home mark and 6 s after an away one."""
    rng = np.random.default_rng(seed)
    mark = rng.integers(30, size=matches * size)
    match = np.repeat(np.arange(matches), size)
    gaps = pd.Series(rng.gamma(2, np.where(np.roll(mark, 1) < 15, 1, 3)).round())
    return pd.DataFrame({"match": match, "sequence": match, "mark": mark}).assign(
        seconds=gaps.groupby(match).cumsum(), zone=rng.integers(3, size=len(mark))
    )


def test_a_passage_of_play_gets_its_marks_times_and_state():
    marks = marked(
        events_of(
            (0.0, "H", "player_on", None, None, None),
            (1.0, "H", "pass", "fail", 0.0, 4.0),
            (9.0, "A", "player_on", None, None, None),
            (20.0, "A", "throw_in", "success", 0.0, 34.0),
            (21.0, "A", "carry", "success", 0.0, 30.0),
            (23.0, "H", "foul", None, -40.0, 0.0),
            (30.0, "H", "red_card", None, None, None),
            (80.0, "A", "penalty", "goal", -41.5, 0.0),
            (80.0, "A", "goal", None, -52.5, 0.0),
            (130.0, "H", "kick_off", "offside", 0.0, 0.0),
            (150.0, "H", "goal", "own_goal", 52.5, 0.0),
        ),
        1.0,
    )
    found = marks.assign(mark=np.take(MARKS, marks["mark"]))
    assert found[["mark", "seconds", "zone", "lead", "subs", "reds"]].to_numpy().tolist() == [
        ["Home_Pass_U", 1, 1, 0, 0, 0],
        ["Away_Out_Throw", 4, 1, 0, 0, 0],  # 1 s, and 30 m at 15 m/s
        ["Away_Pass_S", 20, 1, 0, -1, 0],
        ["Away_Foul", 23, 0, 0, -1, 0],
        ["Away_Goal", 80, 0, 0, -1, 1],
        ["Home_Pass_O", 130, 1, -1, -1, 1],
        ["Home_Goal", 150, 2, -1, -1, 1],
    ]


@pytest.mark.parametrize(("tick", "step"), [(3.0, 1.0), (0.7, 0.1), (1.237, 0.04)])
def test_the_clocks_step_is_recognised(tick, step):
    assert time_resolution(weekly(1, seconds=np.arange(50) * tick)) == step


def test_the_held_out_part_stays_put_and_never_splits_a_day():
    assert [held_out(weekly(matches))[0] for matches in (25, 30, 49)] == [21, 21, 21]
    assert held_out(weekly(9), test_from="2020-01-18") == [6, 7, 8]


def test_undated_matches_are_held_out_by_number():
    undated = weekly(13, date=pd.NaT, home=lambda rows: rows["match"], team="A")
    matches = select(undated, NOTHING, Settings())["matches"]
    assert matches.loc[matches["tested"], "home"].tolist() == ["10", "11", "12"]


@pytest.mark.parametrize(
    ("events", "settings", "message"),
    [
        (weekly(1), {}, "needs two matches"),
        (weekly(4), {"from": "2021"}, "It has 0"),
        (weekly(4), {"test_from": "2021"}, "no match to test"),
        (weekly(4), {"test_from": "2020"}, "no match to fit"),
        (weekly(4, date=pd.NaT), {"test_from": "2020-01-05"}, "have no dates"),
    ],
)
def test_too_little_data_is_explained(events, settings, message):
    with pytest.raises(UserError, match=message):
        held_out(events, **settings)


def test_the_authors_table_gives_back_its_marks_and_zones(tmp_path):
    truth = simulated(11, 200)
    table = truth.assign(
        id=truth["match"],
        period=1,
        team_id=np.where(truth["mark"] < 15, 7, 12),
        time=truth["seconds"],
        zone=truth["zone"] + 1,
        mark=np.take(MARKS, truth["mark"]),
    )
    merged = read_marks(tmp_path, table[HEADINGS.strip().split(",")].to_csv(index=False))
    tables = select(*merged, Settings())
    pd.testing.assert_frame_equal(tables["marks"][truth.columns], truth)
    assert tables["marks"]["x"].isna().all()
    assert tables["matches"].loc[0, ["home", "away"]].tolist() == ["7", "12"]
    assert tables["left_out"].empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADINGS + "1,1,7,0,2,Home_Header", "30 marks"),
        (HEADINGS + "1,1,7,0,0,Home_Win", "not a zone"),
        (HEADINGS + "1,1,7,,2,Home_Win", "not a time"),
        (HEADINGS + "1,1,7,0,2,Home_Win\n1,1,7,1,2,Away_Win", "both Home and Away"),
        ("id,period,team_id,time,mark\n1,1,7,0,Home_Win", "zone"),
    ],
)
def test_a_faulty_table_of_marks_is_explained(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        read_marks(tmp_path, text)


def test_gaps_are_recovered_by_previous_mark():
    times = fit_times(simulated(10, 9000), 1.0)
    assert times.converged
    assert times.shape == pytest.approx(2, rel=0.1)
    assert times.shape / times.rate == pytest.approx(np.repeat([2, 6], 15), rel=0.05)


def test_zones_and_poisson_rates_are_posterior_means():
    marks = pd.DataFrame(
        {"sequence": [0, 0, 0, 1], "seconds": [0, 2, 5, 0], "zone": [1, 2, 2, 0], "mark": 2}
    )
    chances = np.exp(fit_zones(marks).log_density(marks))
    assert chances == pytest.approx([np.nan, 2 / 4, 2 / 4, np.nan], nan_ok=True)
    _, zone, mark = fit_poisson(marks, 1.0).log_density(marks)
    assert np.exp([zone[1], mark[1]]) == pytest.approx([32 / 92, 3 / 32])


def test_neutral_zones_are_those_of_play_and_its_mirror_image():
    marks = simulated(2, 300)
    both = fit_zones(with_mirror_image(marks)).probabilities
    assert fit_zones(marks, neutral=True).probabilities == pytest.approx(both)


def test_the_live_clock_skips_a_stoppage_and_the_studys_shortens_it():
    names = ["Home_Pass_S", "Away_Foul", "Away_Pass_S", "Away_Shot"]
    marks = pd.DataFrame({"seconds": [0, 0.2, 30, 44], "mark": map(MARKS.index, names)})
    marks = marks.assign(match=0, sequence=0)
    assert on_clock(marks, "live")["gap"].tolist()[1:] == [0.2, 14]
    assert on_clock(marks, "study")["gap"].tolist()[1:] == [1, 1, 10]


def test_the_true_model_of_times_wins_on_the_tested_matches():
    marks = simulated(12, 600)
    matches = pd.DataFrame({"match": range(12), "time_resolution": 1.0}).eval("tested = match >= 6")
    rng = np.random.default_rng(0)
    tables = fit_times_and_zones(marks, matches, Settings(resamples=100), LEAGUE, call, rng)
    assert tables["_time_zone_densities"].count().tolist() == [3600] + [3594] * 8
    assert tables["time_gains"].set_index("quantity")["low"]["gamma_over_hawkes"] > 0.1
    assert tables["mean_gaps"]["value"].tolist() == pytest.approx([4] * 15, abs=0.7)
