import numpy as np
import pytest

from matchpaper.stats.kalman import Dynamics, Pairings, run_filter, tune

TRUTH = Dynamics(50, 0.3, 10, 6, 0.2, 0.7, 0.7, 0)


def schedule(players, seasons, weeks, rng):
    pairs = np.vstack([rng.permutation(players).reshape(-1, 2) for _ in range(seasons * weeks)])
    pairs[: players // 2] = np.arange(players).reshape(-1, 2)
    season, week = np.divmod(np.repeat(np.arange(seasons * weeks), players // 2), weeks)
    ones, prior = np.ones(len(pairs)), (np.array([2.0]), np.array([4.0]))
    first, second = pairs.T.copy()
    return Pairings(
        ones,
        ones,
        first,
        second,
        -1.0,
        ones[:, None].copy(),
        365 * season + 7 * week,
        season,
        *prior,
    )


def signal_covariance(data, d):
    """Write out the covariance of all the signals from the model's definition."""
    days, step = np.unique(data.day, return_inverse=True)
    season = days // 365
    lasting = [d.season_variance / (1 - d.season_carry**2)]
    for new in np.diff(season):
        grown = d.season_carry**2 * lasting[-1] + d.season_variance
        lasting.append(grown if new else lasting[-1] + d.weekly_variance)
    earlier = np.minimum.outer(range(len(days)), range(len(days)))
    over_time = np.array(lasting)[earlier] * d.season_carry ** np.abs(season[:, None] - season)
    over_time += d.form_variance * d.form_carry ** (np.abs(days[:, None] - days) / 7)
    design = np.eye(data.second.max() + 1)
    design = design[data.first] - design[data.second]
    coefficient = 4 + d.coefficient_variance * np.minimum.outer(data.season, data.season)
    return (design @ design.T) * over_time[np.ix_(step, step)] + coefficient


def observe(data, dynamics, rng):
    covariance = signal_covariance(data, dynamics) + dynamics.noise * np.eye(len(data.y))
    return data._replace(y=2 + np.linalg.cholesky(covariance) @ rng.normal(size=len(data.y)))


def test_filter_equals_conditioning_the_joint_normal_on_earlier_days():
    rng = np.random.default_rng(0)
    data = observe(schedule(6, 3, 5, rng), TRUTH, rng)
    filtered, covariance = run_filter(data, TRUTH), signal_covariance(data, TRUTH)
    for row in range(3, len(data.y)):
        past = data.day < data.day[row]
        observed = covariance[np.ix_(past, past)] + TRUTH.noise * np.eye(past.sum())
        weights = np.linalg.solve(observed, covariance[past, row])
        assert filtered.mean[row] == pytest.approx(2 + weights @ (data.y[past] - 2))
        assert filtered.variance[row] == pytest.approx(
            covariance[row, row] - weights @ covariance[past, row]
        )


def test_one_observation_updates_the_effects_by_its_exposure():
    data = schedule(2, 1, 1, np.random.default_rng(0))
    filtered = run_filter(data._replace(y=np.array([12.0]), exposure=np.array([0.5])), TRUTH)
    prior = 10 / (1 - 0.7**2) + 6
    gain = prior / (2 * prior + 4 + 50 / 0.5)
    assert filtered.effects[0] == pytest.approx([10 * gain, -10 * gain])
    # Each effect less the average is half their difference.
    assert filtered.effect_variances[0] == pytest.approx([prior / 2 - gain * prior] * 2)


def test_a_player_who_joins_in_a_later_season_starts_as_a_newcomer():
    data = schedule(2, 2, 1, np.random.default_rng(0))
    data = data._replace(y=np.full(2, np.nan), first=np.array([0, 2]), second=np.array([1, 0]))
    assert run_filter(data, TRUTH._replace(newcomer=-8)).mean.tolist() == [2, 2 - 8]


def test_tuning_recovers_the_dynamics_from_a_poor_start():
    rng = np.random.default_rng(1)
    data = observe(schedule(16, 12, 22, rng), TRUTH, rng)
    tuned = tune(data, TRUTH._replace(noise=150, season_variance=2))
    assert tuned.noise == pytest.approx(TRUTH.noise, rel=0.12)
    assert tuned.season_variance == pytest.approx(TRUTH.season_variance, rel=0.45)
