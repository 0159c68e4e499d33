from dataclasses import replace
from operator import call

import numpy as np
import pandas as pd
import pytest
from scipy.stats import gamma

from matchpaper.models.point_process import excitation_paths, renewal
from matchpaper.models.point_process.excitation import MarkModel, mark_probabilities
from matchpaper.models.point_process.intervals import cut_intervals
from matchpaper.models.point_process.marks import MARKS
from matchpaper.models.point_process.renewal_paths import renewal_shot_chances
from matchpaper.models.point_process.shot_baselines import last_event_regression, moving_average
from matchpaper.models.point_process.times import Times
from matchpaper.models.point_process.zones import Zones
from matchpaper.papers.point_process.mark_fits import STUDY
from matchpaper.papers.point_process.paper import Settings
from matchpaper.papers.point_process.shot_scores import score_shots
from matchpaper.papers.point_process.shots import COLUMNS, forecast_shots
from matchpaper.papers.point_process.times_and_zones import fit_times_and_zones
from matchpaper.papers.point_process.trainer import Trainer, stored
from matchpaper.papers.settings import League

PASS, SHOT, GOAL, OUT, AWAY_PASS, AWAY_SHOT = (
    MARKS.index(name)
    for name in ("Home_Pass_S", "Home_Shot", "Home_Goal", "Home_Out_GK", "Away_Pass_S", "Away_Shot")
)
SHARES = np.bincount([PASS, SHOT, GOAL, AWAY_PASS, AWAY_SHOT], [0.5, 0.03, 0.01, 0.44, 0.02], 30)
POISSON_CHANCES = 1 - np.exp(-30 / 4 * np.array([0.04, 0.02]))


def events(seconds, mark, **columns):
    usual = {"match": 0, "period": 1, "sequence": 0, "zone": 1, "x": 0.0, "y": 0.0}
    usual |= {"lead": 0, "subs": 0, "reds": 0, "recorded": seconds}
    return pd.DataFrame({"seconds": seconds, "mark": mark} | usual | columns)


def poisson_play(matches, size):
    """Independent marks, one every 4 s on average."""
    rng = np.random.default_rng(2)
    halves = [
        events(
            rng.exponential(4, size).cumsum(),
            rng.choice(30, size, p=SHARES),
            match=match,
            sequence=match,
        )
        for match in range(matches)
    ]
    return pd.concat(halves, ignore_index=True)


def level_context(rows):
    return renewal.contexts(*np.repeat([[0], [1], [0]], rows, axis=1), neutral=False)


def unexcited(shares):
    rules = np.zeros((60, 3, 30))
    return MarkModel(
        5, False, np.tile(shares, (3, 1)), rules[..., 0], rules, rules, (), rules, rules
    )


def simulate_excitation(model, shape, rate, age, unseen=(), paths=20_000):
    times = Times(np.resize(shape, 30), np.resize(rate, 30), 0.04)
    zones = Zones(np.full((3, 30, 3), 1 / 3))
    play = excitation_paths.process(times, zones, model, np.isin(range(30), unseen))
    interval = pd.DataFrame({"last": [0], "start_seconds": [age]})
    rngs = [np.random.default_rng(3)]
    return excitation_paths.excitation_shot_chances(
        play, events([0.0], PASS), interval, paths, rngs
    )[0]


def test_an_interval_knows_only_what_was_recorded_before_it():
    marks = events(
        [1.0, 20, 25, 45, 60, 61],
        [PASS, GOAL, OUT, PASS, AWAY_SHOT, PASS],
        recorded=[1.0, 20, 45, 45, 60, 61],
    )
    assert cut_intervals(marks).drop(columns=["match", "period", "sequence"]).to_dict("list") == {
        "start_seconds": [0, 30, 60],
        "last": [-1, 1, 3],
        "age": [0, 10, 15],
        "lead": [0, 1, 0],
        "home": [True, False, False],
        "away": [False, False, True],
    }


def test_a_moving_average_leaves_out_its_own_interval():
    intervals = pd.DataFrame(
        {"match": [0, 0, 0, 1], "home": [True, True, False, False], "away": False}
    )
    average = moving_average(intervals, 2, np.ones(4, bool))
    assert average[:, 0] == pytest.approx([0.5, 0.75, 1, 0.5])


def test_the_renewal_process_and_the_regression_recover_poisson_chances():
    marks = poisson_play(4, 30_000)
    model = renewal.fit_renewal(marks, level_context(len(marks)), renewal.count_levels(2))
    rngs = [np.random.default_rng(4)] * 2
    last, ages = events([0.0, 0.0], [PASS, AWAY_PASS]), np.array([0.5, 5])
    chances = renewal_shot_chances(model, last, ages, level_context(2), 5000, rngs)
    assert chances == pytest.approx(np.tile(POISSON_CHANCES, (2, 1)), abs=0.012)
    intervals = cut_intervals(marks)
    fitted = last_event_regression(
        intervals, marks.iloc[intervals["last"]], np.ones(len(intervals), bool)
    )
    assert fitted.mean(axis=0) == pytest.approx(POISSON_CHANCES, abs=0.012)


def test_the_renewal_process_conditions_on_the_silence():
    # A shot comes 40 to 50 s after a pass and anything else takes over 130 s, with equal chances.
    model = renewal.fit_renewal(events([0.0, 1], PASS), level_context(2), renewal.count_levels(2))
    gaps = np.broadcast_to(
        np.interp(renewal.GAP_EDGES, [130, 300], [0, 1]), model.gaps.shape
    ).copy()
    gaps[:, :, SHOT] = np.interp(renewal.GAP_EDGES, [40, 50], [0, 1])
    marks = np.broadcast_to(np.isin(range(30), [PASS, SHOT]) / 2, model.marks.shape)
    model = replace(model, marks=marks, gaps=gaps, abilities=np.ones_like(model.abilities))
    chances = [
        renewal_shot_chances(
            model,
            events([0.0], PASS),
            np.array([age]),
            level_context(1),
            10,
            [np.random.default_rng(5)],
        )[0, 0]
        for age in (5.0, 15.0, 25.0, 45.0)
    ]
    assert chances == pytest.approx([0, 0.25, 0.5, 0.25 / 0.75])


def test_the_excited_process_without_excitation_is_poisson():
    chances = simulate_excitation(unexcited(SHARES), 1.0, 0.25, age=7)
    assert chances == pytest.approx(POISSON_CHANCES, abs=0.003)


def test_the_excited_process_conditions_on_the_silence():
    gap = gamma(4, scale=15)
    chance, _ = simulate_excitation(unexcited(np.eye(30)[SHOT]), 4.0, 1 / 15, age=50)
    assert chance == pytest.approx(1 - gap.sf(80) / gap.sf(50), abs=0.01)


def test_the_excited_process_carries_the_ball_from_zone_to_zone():
    # The ball moves up a third with each event, and is shot only from the last.
    model = unexcited(SHARES)._replace(background=np.eye(30)[[PASS, PASS, SHOT]])
    zones = Zones(np.repeat(np.eye(3)[[1, 2, 2], None], 30, axis=1))
    times = Times(np.ones(30), np.full(30, 0.05), 0.04)
    play = excitation_paths.process(times, zones, model, np.zeros(30, bool))
    interval, rngs = pd.DataFrame({"last": [0], "start_seconds": [0]}), [np.random.default_rng(3)]
    chances = excitation_paths.excitation_shot_chances(
        play, events([0.0], PASS, zone=0), interval, 20_000, rngs
    )
    assert chances[0] == pytest.approx([gamma(2, scale=20).cdf(30), 0], abs=0.01)


def test_the_renewal_process_learns_each_sides_play_from_the_others_at_the_far_end():
    marks = events(np.arange(200.0), [PASS, SHOT] * 100, x=45.0)
    model = renewal.fit_renewal(marks, level_context(200), renewal.count_levels(2))
    near, far = renewal.cells_of(events([0.0, 0], PASS, x=[45.0, -45]))
    assert model.marks[AWAY_PASS, far, AWAY_SHOT] == model.marks[PASS, near, SHOT] > 0.99
    assert model.cells[AWAY_PASS, far, AWAY_SHOT, far] > 0.99


def test_a_long_silence_is_read_as_a_ball_out_that_is_not_yet_recorded():
    # After 60 s the ball is surely out, and play resumes with a shot or another ball out.
    shares, rate = np.bincount([SHOT, OUT], [0.5, 0.5], 30), np.where(np.arange(30) == OUT, 0.02, 1)
    chance, _ = simulate_excitation(unexcited(shares), 1.0, rate, age=60, unseen=[OUT])
    assert chance == pytest.approx(1 - np.exp(-30 * 0.02 * 0.5), abs=0.01)


def test_the_simulator_draws_from_the_mark_model():
    rng = np.random.default_rng(6)
    model = unexcited(SHARES)._replace(
        strength=rng.random((60, 3)),
        conversion=rng.random((60, 3, 30)),
        decay=rng.random((60, 3, 30)),
    )
    times = Times(np.ones(30), np.ones(30), 0.04)
    play = excitation_paths.process(times, Zones(np.ones((3, 30, 3))), model, np.zeros(30, bool))
    mark, time = np.array([PASS, OUT, PASS, SHOT, 0]), np.arange(5.0)
    path = excitation_paths._Path(mark, time, np.empty(30))
    whole = excitation_paths._weigh_marks(play, path, 4, 2)
    exact = mark_probabilities(model, model.excitation(), mark[:4], 4 - time[:4], 2)
    assert path.weights / whole == pytest.approx(exact, rel=0.02)


def forecast(marks):
    matches = pd.DataFrame(
        {
            "match": range(8),
            "date": pd.date_range("2020-01-01", periods=8),
            "home": "Ash",
            "away": "Elm",
        }
    ).assign(tested=lambda rows: rows["match"] >= 2, time_resolution=0.04)
    rng, settings, league = (
        np.random.default_rng(7),
        Settings(simulations=10),
        League(sport="soccer"),
    )
    tables = fit_times_and_zones(marks, matches, settings, league, call, rng) | {"matches": matches}
    tables["_study_fit"] = stored(Trainer(marks, matches, league, call).fit(STUDY))
    return forecast_shots(marks, matches, tables, settings, league, rng, call)


def test_no_forecast_depends_on_later_events():
    marks = poisson_play(8, 300)
    later = (marks["match"] >= 2) & (marks["seconds"] >= 600)
    changed = marks.assign(mark=marks["mark"].mask(later, GOAL), x=marks["x"].mask(later, 45))
    before, after = (forecast(rows)["shot_forecasts"] for rows in (marks, changed))
    early = before["start_seconds"] <= 600
    assert list(before) == COLUMNS
    assert before["model"].nunique() == 7
    assert before["p"][early].tolist() == pytest.approx(after["p"][early].tolist(), abs=1e-9)
    assert (
        (before["p"] != after["p"])[~early]
        .groupby(before["model"])
        .any()
        .drop("side_and_zone")
        .all()
    )


def test_differences_between_models_are_paired():
    rng = np.random.default_rng(8)
    p = rng.beta(1, 6, 4000)
    rows = pd.DataFrame(
        {"match": np.arange(4000) // 200, "side": "home", "shot": rng.random(4000) < p}
    )
    forecasts = pd.concat([rows.assign(model="best", p=p), rows.assign(model="study", p=p / 2)])
    tables = score_shots({"_shot_forecasts": forecasts}, Settings(resamples=50), rng)
    gap = tables["shot_scores"].query("less == 'study' and side == 'home'").set_index("quantity")
    assert gap.loc["auc", ["value", "low", "high"]].tolist() == [0, 0, 0]
    assert gap.loc["log_loss", "high"] < 0
    line = tables["shot_calibration_line"].query("model == 'best'")
    assert line["value"].tolist() == pytest.approx([0, 1], abs=0.2)
