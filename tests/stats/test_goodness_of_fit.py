import numpy as np
import pytest
from scipy import integrate, stats

from matchpaper.stats import families
from matchpaper.stats.goodness_of_fit import anderson_darling, goodness_of_fit
from matchpaper.stats.grouped_fit import fit, masses, refit
from matchpaper.stats.grouping import Bins, choose_bins, clock_tick, count


def name(value):
    return getattr(value, "name", "")


def clock_gaps(durations, rng):
    return np.diff(np.floor(np.cumsum(np.r_[rng.random(), durations])))


def judge(family, values, rng, resamples=19, **recording):
    bins = choose_bins(values, **recording)
    return goodness_of_fit(family, count(values, bins), bins, rng, resamples)


def mixed(first, second):
    return lambda x: 0.7 * first.cdf(x) + 0.3 * second.cdf(x)


@pytest.mark.parametrize(
    ("family", "cdf", "truth"),
    [
        (families.EXPONENTIAL, stats.expon(0, 4).cdf, [4]),
        (families.DISPLACED_EXPONENTIAL, stats.expon(0.8, 4).cdf, [4, 0.8]),
        (families.LOG_NORMAL, stats.lognorm(0.6, 0.7, 4).cdf, [4, 0.6, 0.7]),
        (families.LOG_LOGISTIC, stats.fisk(3, -1, 5).cdf, [5, 3, -1]),
        (families.GAMMA, stats.gamma(2.5, 0.6, 2).cdf, [5, 2.5, 0.6]),
        (families.WEIBULL, stats.weibull_min(1.6, 0.6, 5).cdf, [5, 1.6, 0.6]),
        (families.CENSORED_NORMAL, stats.norm(4, 5).cdf, [4, 5]),
        (families.EXPONENTIAL_MIXTURE, mixed(stats.expon(0, 2), stats.expon(0, 9)), [0.7, 2, 9]),
        (
            families.GAMMA_MIXTURE,
            mixed(stats.gamma(3, 0, 1), stats.gamma(5, 0, 2)),
            [0.7, 3, 3, 10, 5],
        ),
    ],
    ids=name,
)
@pytest.mark.parametrize("tick", [0, 1])
def test_expected_counts_give_back_the_parameters(family, cdf, truth, tick):
    bins = Bins(np.arange(1.5, 20), 5, tick)
    below = [integrate.quad(cdf, e - 0.5, e + 0.5)[0] if tick else cdf(e) for e in bins.edges]
    fits = fit(family, 1e6 * np.diff(below, prepend=0, append=1)[None], bins)
    found = family.describe(fits.points[0], bins.unit)
    assert list(found.values()) == pytest.approx(truth, rel=0.01)
    assert fits.converged[0]
    assert not fits.at_bound[0]


@pytest.mark.parametrize("family", families.FAMILIES, ids=name)
@pytest.mark.parametrize("tick", [0, 1])
def test_slopes_match_differences(family, tick):
    bins, point = Bins(np.arange(2.7, 12), 5, tick), np.array(family.starts[-1:], float)
    nudges = 1e-6 * np.eye(point.shape[1])
    up, down = (masses(family, point + way * nudges, bins)[0] for way in (1, -1))
    assert masses(family, point, bins)[1][0] == pytest.approx((up - down) / 2e-6, abs=1e-5)


def test_the_p_value_is_that_of_refitting_every_sample():
    family, rng = families.EXPONENTIAL, np.random.default_rng(8)
    bins = Bins(np.array([0.4, 1, 2]), 1)  # With so few bins, many samples are spared a refit.
    for counts in rng.multinomial(60, [0.25, 0.4, 0.25, 0.1], 10).astype(float):
        result = goodness_of_fit(family, counts, bins, np.random.default_rng(9), 199)
        drawn = np.random.default_rng(9).multinomial(60, result.mass, 199).astype(float)
        null = anderson_darling(drawn, fit(family, drawn, bins).mass)
        assert result.p_value == (1 + (null >= result.anderson_darling - 1e-6).sum()) / 200


def test_the_fit_agrees_with_scipy_on_censored_data():
    values = stats.weibull_min(1.6, 1, 5).rvs(400, np.random.default_rng(0)).round()
    bins = choose_bins(values, step=1)
    counts = count(values, bins)
    ends = np.r_[-np.inf, bins.edges, np.inf]
    rows = np.c_[ends[:-1], ends[1:]].repeat(counts.astype(int), axis=0)
    theirs = stats.weibull_min.fit(stats.CensoredData(interval=rows), 1.6, loc=1, scale=5)
    height = counts @ np.log(np.diff(stats.weibull_min.cdf(ends, *theirs)))
    ours = fit(families.WEIBULL, counts[None], bins)
    assert ours.log_likelihood[0] == pytest.approx(height, abs=1e-3)


def test_clock_gaps_of_a_poisson_process_have_their_exact_masses():
    mass = masses(families.EXPONENTIAL, np.zeros((1, 1)), Bins(np.array([0.5, 1.5]), 2, 1))[0][0]
    tail = 2 * (1 - np.exp(-0.5)) * np.exp([0, -0.5])
    assert mass == pytest.approx([1 - tail[0], tail[0] - tail[1], tail[1]])


def test_fine_bins_give_the_usual_anderson_darling():
    values = np.random.default_rng(1).beta(1.3, 1, 200)
    usual = stats.goodness_of_fit(
        stats.uniform, values, known_params={"loc": 0, "scale": 1}, n_mc_samples=1
    )
    counts = count(values, Bins(np.linspace(0, 1, 20_001)[1:-1], 1))
    grouped = anderson_darling(counts, np.full(20_000, 1 / 20_000))
    assert grouped == pytest.approx(usual.statistic, rel=1e-3)


CLOCK = {"step": 1, "clock": True}
NULLS = [
    (families.EXPONENTIAL, lambda r: clock_gaps(r.exponential(2, 5000), r), CLOCK),
    (families.EXPONENTIAL, lambda r: r.exponential(2, 5000).round(), {"step": 1}),
    (families.EXPONENTIAL, lambda r: r.exponential(2, 40), {}),
    (families.DISPLACED_EXPONENTIAL, lambda r: clock_gaps(1.3 + r.exponential(3, 500), r), CLOCK),
    (families.LOG_LOGISTIC, lambda r: 1 + stats.fisk(3).rvs(500, r), {"most": 20}),
]


@pytest.mark.parametrize(("family", "draw", "recording"), NULLS, ids=name)
def test_the_test_holds_its_size(family, draw, recording):
    rng = np.random.default_rng(2)
    p = np.array([judge(family, draw(rng), rng, **recording).p_value for _ in range(120)])
    assert np.mean(p <= 0.05) <= 0.1
    assert p.mean() == pytest.approx(0.525, abs=0.08)


def test_clock_gaps_would_be_rejected_as_rounded_durations():
    rng = np.random.default_rng(3)
    gaps = clock_gaps(rng.exponential(2, 100_000), rng)
    assert judge(families.EXPONENTIAL, gaps, rng, 99, step=1).p_value == 0.01


@pytest.mark.parametrize("family", [families.EXPONENTIAL, families.EXPONENTIAL_MIXTURE], ids=name)
def test_a_planted_shape_is_found(family):
    rng = np.random.default_rng(4)
    samples = [clock_gaps(rng.gamma(1.5, 3, 500), rng) for _ in range(10)]
    assert sum(judge(family, gaps, rng, **CLOCK).p_value <= 0.05 for gaps in samples) >= 9


def test_a_threshold_at_its_bound_is_flagged():
    rng = np.random.default_rng(5)
    result = judge(families.DISPLACED_EXPONENTIAL, rng.gamma(0.5, 3, 500), rng)
    assert result.at_bound
    assert result.parameters["threshold"] == 0


def test_too_few_bins_give_no_test():
    rng = np.random.default_rng(6)
    result = judge(families.GAMMA, rng.integers(3, size=200).astype(float), rng, step=1)
    assert not result.converged
    assert np.isnan(result.p_value)


@pytest.mark.parametrize("tick", [1, 0.1, 0.04, 0.01, 0.001])
def test_the_clocks_tick_is_found_despite_a_few_stray_times(tick):
    seconds = np.random.default_rng(0).uniform(0, 3000, 200)
    assert clock_tick(np.r_[np.floor(seconds / tick) * tick, seconds[:10]]) == tick
    assert clock_tick(seconds) == 0


def test_a_lump_on_an_edge_is_shared():
    assert count(np.array([1.0, 2, 2, 2, 2, 3]), Bins(np.array([2.0]), 2)).tolist() == [3, 3]


def test_a_start_that_makes_the_first_bin_nearly_impossible_still_reaches_the_top():
    rng = np.random.default_rng(7)
    gaps = clock_gaps(rng.gamma(7, 1.2, 5000), rng)
    bins = choose_bins(gaps, **CLOCK)
    counts, family = count(gaps, bins), families.DISPLACED_EXPONENTIAL
    grid = np.mgrid[-1:0:100j, 0:0.5:200j].reshape(2, -1).T
    top = (np.log(masses(family, grid, bins)[0]) @ counts).max()
    found = refit(family, counts[None], bins, np.array([[-0.5, 9.0]]), tolerance=1e-4)
    assert found.log_likelihood[0] >= top
