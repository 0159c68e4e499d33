import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from matchpaper.models.in_running import baseline, quantiles, shots
from matchpaper.models.in_running.forecast import LEVELS
from matchpaper.models.in_running.remainder import forecast_remainder, remainder_mass
from matchpaper.models.in_running.states import match_states, regulation_clock
from matchpaper.stats.scores import log_loss

COLUMNS = ["match", "period", "seconds", "period_seconds", "side", "points"]
PRE_GAME = {"length": 1.0, "expected_shots": 50.0, "expected_points": 182.5}


def clock(*rows):
    return regulation_clock(pd.DataFrame(rows, columns=COLUMNS).assign(length=1.0))


def test_states_hold_only_what_has_happened():
    scores = clock(
        (7, 1, 0, 2000, "home", 6),
        (7, 1, 41, 2000, "home", 1),
        (7, 1, 2000, 2000, "away", 6),
        (7, 4, 1799, 1800, "away", 1),
        (7, 5, 10, 400, "home", 6),
    )
    matches = pd.DataFrame({"match": [3, 7], "prior_margin": 0, "expected_margin": 0, **PRE_GAME})
    states = pd.DataFrame(match_states(matches, scores))[200:].set_index("step")
    assert states.loc[[0, 1, 2, 49, 50, 199], "lead"].tolist() == [0, 6, 7, 7, 1, 1]
    assert states.loc[[0, 2, 50], "run"].tolist() == [0, 2, -1]
    assert states.loc[[1, 51], "seconds"].tolist() == [40, 36]
    assert set(states["final_margin"]) == {0}


def test_a_weather_stop_is_cut_from_the_clock():
    scores = clock(
        (0, 4, 600, 3600, "home", 6), (0, 4, 2700, 3600, "away", 1), (1, 1, 1900, None, "home", 1)
    )
    assert scores["seconds"].tolist() == [600, 900, 1900]
    assert scores["period_seconds"].tolist() == [1800, 1800, 1900]
    assert scores["stopped"].tolist() == [True, True, False]


def test_remainder_is_a_sum_of_skellam_goals_and_behinds():
    mass = remainder_mass(np.array([4.0]), np.array([0.2]), 0, 0.55)[0]
    goals = np.arange(-25, 26)[:, None]
    margins = np.arange(-384, 384)
    exact = stats.skellam.pmf(goals, 2.4 * 0.55, 1.6 * 0.55) * stats.skellam.pmf(
        margins - 6 * goals, 2.4 * 0.45, 1.6 * 0.45
    )
    assert mass == pytest.approx(exact.sum(axis=0), abs=1e-12)


def test_interpolated_chances_match_exact_ones_even_when_lumpy():
    rng = np.random.default_rng(0)
    lead, count, tilt = (
        rng.integers(-13, 14, 200),
        rng.uniform(0.4, 7, 200) ** 2,
        rng.uniform(-0.4, 0.4, 200),
    )
    final = lead[:, None] + np.arange(-384, 384)
    exact = (remainder_mass(count, tilt, 0.06, 0.53) * (np.sign(final) + 1) / 2).sum(axis=1)
    assert forecast_remainder(lead * 1.0, count, tilt, 0.06, 0.53).p_home == pytest.approx(
        exact, abs=0.003
    )


def test_even_sides_get_a_range_centred_on_the_lead():
    margins = forecast_remainder(np.array([5.0]), np.array([9.0]), np.zeros(1), 0.1, 0.5).quantiles
    assert margins[0] - 5 == pytest.approx(5 - margins[0, ::-1], abs=1e-6)


def test_each_model_follows_its_formula():
    state = {"lead": 12, "shot_lead": 2, "points": 90, "shots": 40, "run": -3, "left": 0.25}
    state |= {"prior_margin": 8, "expected_margin": 4, "step": 0} | PRE_GAME
    state = {name: np.array([value], float) for name, value in state.items()}
    assert quantiles.features(state)[0].tolist() == [12, 3, 0.5, 2, 1, 67.8125, 0, 1.5, 0.5, 0.25]

    probit = baseline.forecast_baseline(np.array([1 / 36, 1 / 36]), state)
    assert probit.quantiles[0] == pytest.approx(stats.norm.ppf(LEVELS, 12 + 8 / 4, 36 / 2))

    model = shots.ShotModel(False, [[0.25]], [1, 0.7], [0.6, 0.4, 2, 0.1, -1], 0.5, 1, 0)
    count = 0.25 * (50 + 0.7 * (40 - 37.5) / 1.75)
    swing = 0.25 * (0.6 * 8 + 0.4 * 4 + (2 * 2 + 0.1 * 12 - 0.75 * 8) / 1.75)
    expected = forecast_remainder(
        state["lead"], np.array([count]), np.array([swing / (3.5 * count)]), 0, 0.5
    )
    assert shots.forecast_shots(model, state).quantiles == pytest.approx(expected.quantiles)


def test_chances_from_percentiles_are_capped_only_by_the_studys_rule():
    means = np.array([-100.0, -12, 0, 30, 100])
    states = dict.fromkeys(
        ["shot_lead", "prior_margin", "expected_margin", "points", "expected_points", "run"],
        np.zeros(5),
    )
    coefficients = np.zeros((99, 10))
    coefficients[:, 0], coefficients[:, -1] = 1, 30 * stats.norm.ppf(LEVELS)[::-1]
    forecast = quantiles.forecast_quantiles(
        coefficients, states | {"lead": means, "left": np.ones(5)}
    )
    assert (np.diff(forecast.quantiles) > 0).all()
    assert forecast.p_home == pytest.approx(stats.norm.cdf(means / 30), rel=0.01)
    assert quantiles.nearest_percentile_chance(forecast.quantiles) == pytest.approx(
        [0.01, 0.34, 0.5, 0.84, 0.99]
    )
    assert quantiles.nearest_percentile_chance(
        np.full((2, 99), 3.0) * [[1], [-1]]
    ) == pytest.approx([0.99, 0.01])


def poisson_matches(count, seed, hidden_sd):
    rng = np.random.default_rng(seed)
    known = rng.normal(0, 0.12, count)
    match = np.repeat(np.arange(count), rng.poisson(50, count))
    home = rng.random(len(match)) < (1 + known + rng.normal(0, hidden_sd, count))[match] / 2
    period, seconds = np.divmod(rng.uniform(0, 7200, len(match)), 1800)
    points = np.where(rng.random(len(match)) < 0.53, 6, 1)
    values = match, period.astype(int) + 1, seconds, 1800.0, np.where(home, "home", "away"), points
    scores = pd.DataFrame(dict(zip(COLUMNS, values, strict=True))).sort_values(COLUMNS[:3])
    margin = {"prior_margin": 182.5 * known, "expected_margin": 182.5 * known}
    return match_states(pd.DataFrame({"match": range(count), **margin, **PRE_GAME}), scores)


@pytest.fixture(scope="module")
def play():
    even, train, test = (3000, 1, 0), (1500, 2, 0.15), (1500, 3, 0.15)
    thinned = {name: values[::7] for name, values in poisson_matches(*test).items()}
    return poisson_matches(*even), poisson_matches(*train), thinned


@pytest.mark.parametrize("live", [False, True])
def test_shot_model_recovers_poisson_play_and_learns_hidden_strength(play, live):
    even, train, test = play
    plain = shots.fit_shot_model(even, live)
    assert (plain.effective_shots, plain.pace[0], sum(plain.drift[:2])) == pytest.approx(
        (1, 1, 1), abs=0.08
    )
    assert plain.conversion == pytest.approx(0.53, abs=0.005)
    assert abs(plain.drift[2]) < 0.4

    learner = shots.fit_shot_model(train, live)
    assert learner.drift[2] > 2
    forecast, margin = shots.forecast_shots(learner, test), test["final_margin"]
    outcome = (np.sign(margin) + 1) / 2
    assert (
        log_loss(forecast.p_home, outcome).mean()
        < log_loss(shots.forecast_shots(plain, test).p_home, outcome).mean()
    )
    covered = (forecast.quantiles[:, 4] <= margin) & (margin <= forecast.quantiles[:, 94])
    assert covered.mean() == pytest.approx(0.9, abs=0.02)


def test_baseline_matches_statsmodels():
    states = poisson_matches(150, 4, hidden_sd=0)
    root = np.sqrt(states["left"])
    design = np.column_stack([states["lead"] / root, states["prior_margin"] * root])
    family = sm.families.Binomial(sm.families.links.Probit())
    expected = sm.GLM((np.sign(states["final_margin"]) + 1) / 2, design, family).fit().params
    assert baseline.fit_baseline(states) == pytest.approx(expected, rel=1e-4)

    same_priors = baseline.fit_baseline(states, informed=True)
    assert [same_priors[0], same_priors[1:].sum()] == pytest.approx(expected, rel=1e-4)
    states["expected_margin"] = np.random.default_rng(0).normal(states["final_margin"] / 10, 10)
    design = np.column_stack([design, states["expected_margin"] * root])
    expected = sm.GLM((np.sign(states["final_margin"]) + 1) / 2, design, family).fit().params
    assert baseline.fit_baseline(states, informed=True) == pytest.approx(expected, rel=1e-4)
