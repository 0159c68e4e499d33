"""Size and power of the tests of homogeneity and dependence, on play with a known answer."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from chains import simulate
from scipy.stats import binom

from matchpaper.papers.semi_markov import changes, dependence, description, homogeneity
from matchpaper.papers.semi_markov.columns import MEASURES, measure_samples
from matchpaper.papers.semi_markov.instants import merge_instants
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.samples import repeat_on_samples

SETTINGS = SimpleNamespace(resamples=199, alpha=0.05)
STEPS = [
    homogeneity.check_homogeneity,
    changes.find_change_points,
    dependence.check_dependence,
    dependence.restore_markov,
]


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def repeat(test, rng, times, **play):
    return pd.concat(test(simulate(rng, shape=1.5, **play)) for _ in range(times))


def holds_size(p_values, level=0.1):
    """Whether the rejections are as many as a test of that level could give."""
    low, high = binom.interval(0.999, p_values.count(), level)
    return max(low, 1) <= (p_values <= level).sum() <= high


def test_shuffling_periods_holds_its_size_where_kruskal_wallis_does_not(rng):
    def test(play):
        return homogeneity.measure_tests(play, measure_samples(play)[:1], "period", rng, 39)

    tests = repeat(test, rng, 80, length=100, match_sd=0.3, period_sd=0.2)
    assert holds_size(tests["p_permutation"])
    assert not holds_size(tests["p_value"])


@pytest.mark.parametrize(("by", "match_sd"), [("period", 0.3), ("match", 0)])
def test_transition_tests_hold_their_size_in_sparse_tables(rng, by, match_sd):
    def test(play):
        return homogeneity.transition_tests(play, by, rng, 39).head(2)

    tests = repeat(test, rng, 60, length=60, match_sd=match_sd, period_sd=0.2)
    assert tests.groupby("model")["p_permutation"].agg(holds_size).all()


def test_a_period_effect_is_found_and_not_put_down_to_matches(rng):
    play = simulate(rng, 20, trend=lambda clock: 0.5 * (clock >= 0.75))
    tables = homogeneity.check_homogeneity(play, SETTINGS, rng)
    times = tables["measure_tests"].query("measure == 'time' and state == 'all'").set_index("by")
    moves = tables["transition_tests"].query("state == 'all'").set_index("by")
    floor = 1 / 961  # 24 adjusted tests at 5% take 960 draws
    assert times.loc["period", "p_permutation"] == floor
    assert times.loc["match", "p_permutation"] > 0.05
    assert (moves.loc["period", "p_permutation"] == floor).all()
    # Half the variance of the shift, times p (1 - p) for a handball.
    assert moves.loc["period", "effect"].iloc[0] == pytest.approx(0.0055, abs=0.002)
    assert moves.loc["match", "effect"].abs().max() < 3e-4


def test_the_search_for_a_change_holds_its_size_when_matches_wander(rng):
    settings = SimpleNamespace(resamples=39, alpha=0.05)

    def test(play):
        return changes.find_change_points(play, settings, rng)["change_points"]

    tests = repeat(test, rng, 50, matches=10, length=80, match_sd=0.3, period_sd=0.2)
    assert tests.groupby("clock")["p_value"].agg(holds_size).all()


def test_neither_extra_time_nor_few_resamples_hide_a_change_at_half_time(rng):
    play = simulate(rng, 20, trend=lambda clock: 1.0 * (clock >= 0.5))
    extra = play.query("match == 0 and period < 3").eval("period = period + 4")
    play = pd.concat([play, extra.eval("sequence = sequence + 100")], ignore_index=True)
    found = changes.find_change_points(play, SimpleNamespace(resamples=50, alpha=0.05), rng)
    strongest = found["change_points"].query("strongest").iloc[0]
    assert (strongest["shape"], strongest["location"]) == ("abrupt", 0.5)


def test_the_time_plot_counts_a_slice_without_a_state_as_zero(rng):
    play = simulate(rng, 4)
    play = play[(play["state"] != "behind") | ~play.duplicated(["match", "state"])]
    rare = description._time_plot(play).query("state == 'behind' and match == 'mean'")
    assert (len(rare), rare["count"].sum()) == (24, 1)


@pytest.mark.parametrize(
    ("shape", "trend"),
    [("abrupt", lambda clock: 0.5 * (clock >= 0.5)), ("gradual", lambda clock: 0.8 * clock)],
)
def test_a_change_is_located_and_its_shape_named(rng, shape, trend):
    tables = changes.find_change_points(simulate(rng, 40, trend=trend), SETTINGS, rng)
    found = tables["change_points"].query("clock == 'match'")
    assert found["shape"].tolist() == [shape, shape]
    assert found["location"].tolist() == pytest.approx([0.5, 0.5], abs=0.15)
    before, after = tables["phases"].query("state == 'handball'").itertuples()
    assert after.share > before.share + 0.04
    assert after.median_time > before.median_time


def test_the_order_test_holds_its_size_in_sparse_tables(rng):
    def test(play):
        return dependence.order_tests(play, rng, 39, highest=2).tail(1)

    assert holds_size(repeat(test, rng, 60, length=60, match_sd=0.15)["p_permutation"])


def test_second_order_play_is_not_first_or_third_order(rng):
    tests = dependence.order_tests(simulate(rng, 20, memory=0.8), rng, 99)
    _, additive, second, third = tests.itertuples()
    assert additive.p_value < 1e-20
    assert second.p_permutation == 0.01
    assert 0.01 < second.low < second.statistic / (2 * second.n) < second.high + 0.003
    assert third.p_permutation > 0.05
    assert abs(third.effect) < 2e-4


@pytest.mark.parametrize(("carry", "found"), [(0, False), (0.3, True)])
def test_only_the_test_within_states_tells_whether_times_remember(rng, carry, found):
    play = simulate(rng, 20, shape=1.5, carry=carry)
    tests = dependence.previous_state_tests(play, measure_samples(play), rng, 9)
    rejected = tests.query("measure == 'time'").set_index("state")["p_holm"] < 0.05
    assert rejected["all"]
    assert rejected["kick"] == found


def test_autocorrelation_holds_its_size_when_matches_differ_in_level(rng):
    def test(play):
        return dependence.autocorrelation(play, measure_samples(play)[:8], rng, 9)

    tests = repeat(test, rng, 12, match_sd=0.4).query("state in ['kick', 'handball']")
    assert tests.groupby("scale")["p_value"].agg(holds_size).all()
    assert (tests["p_pooled"] < 0.1).mean() > 0.5


def test_autocorrelation_is_recovered_at_its_own_lag(rng):
    play = simulate(rng, 10)
    noise = rng.normal(size=len(play) + 2)
    play["time"] = noise[2:] + noise[:-2]
    table = dependence.autocorrelation(play, measure_samples(play), rng, 199)
    found = table.query("measure == 'time' and state == 'all' and scale == 'values'")
    assert found["effect"].tolist() == pytest.approx([0, 0.5, 0, 0, 0], abs=0.055)  # 3 s.e.
    assert found["low"].iloc[1] < 0.5 < found["high"].iloc[1]


def test_zones_restore_the_markov_property_when_they_hold_the_memory(rng):
    play = simulate(rng, 20, memory=0.8).assign(side=1)
    play["x"] = np.where(play.groupby("sequence")["state"].shift() == "handball", 50.0, -50.0)
    table = dependence.restore_markov(play, SETTINGS, rng)["memory_by_states"].set_index("states")
    assert (table.loc[["plain", "team"], "low"] > 0.01).all()
    assert table.loc[["zone", "both"], "effect"].abs().max() < 3e-4


def test_samples_share_no_match_and_find_only_what_is_planted(rng):
    play = simulate(rng, 23, shape=2.0, memory=0.8)
    settings = Settings(least_gain=0.05)
    tables = repeat_on_samples(play, pd.DataFrame({"time_resolution": [1.0]}), settings, rng)
    table = tables["by_sample_size"].set_index("test")
    assert set(zip(table["matches"], table["samples"], strict=True)) == {(4, 5)}
    planted = [
        "not exponential",
        "time on previous state",
        "speed on previous state",
        "second order, additive",
        "second order, saturated",
    ]
    assert (table.loc[planted, "value"] == 1).all()
    # Pooled over states, these take dependent transitions to be independent, and reject too often.
    pooled_by_match = [f"{measure} by match" for measure in MEASURES]
    assert (table["value"].drop(planted + pooled_by_match) <= 0.2).all()
    assert table["value"].drop(planted).mean() <= 0.2
    assert table.loc["second order, large", "value"] == 0


def test_memory_made_by_logging_one_touch_twice_goes_when_they_are_merged(rng):
    play = simulate(rng, 12).eval("time = time + 1")
    assert merge_instants(play, SETTINGS, rng) == {}
    # Every move is now logged through one more state, which hides where it came from.
    states = play["state"].cat.add_categories("echo").dtype
    both = pd.concat([play.assign(next_state="echo"), play.assign(state="echo", time=0.0)])
    both = both.sort_index(kind="stable", ignore_index=True)
    both = both.astype({"state": states, "next_state": states})
    assert dependence.order_tests(both, rng, 99, highest=2)["low"].iloc[-1] > 0.05
    merged = merge_instants(both, SETTINGS, rng)["without_instants"].iloc[0]
    assert (merged["state"], merged["share"]) == ("echo", 1)
    assert merged["effect"] == pytest.approx(0, abs=0.001)


@pytest.mark.parametrize("rows", [1, 30, 800])
def test_a_lone_match_without_positions_claims_no_more_than_it_can(rng, rows):
    play = simulate(rng, 1).head(rows).assign(x=np.nan, distance=np.nan, speed=np.nan)
    tables = {name: t for step in STEPS for name, t in step(play, SETTINGS, rng).items()}
    assert tables["transition_tests"][["p_permutation", "effect"]].isna().all(axis=None)
    assert tables["change_points"].empty
    assert tables["memory_by_states"]["states"].tolist() == ["plain", "team"]
    assert tables["order_tests"]["effect"].notna().all() == (rows == 800)
