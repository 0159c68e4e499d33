from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from matchpaper.papers.semi_markov.distributions import exponential_p_values, fit_distributions

MATCHES = pd.DataFrame({"time_resolution": [1.0]})
SETTINGS = SimpleNamespace(fit_resamples=19)


@pytest.fixture(scope="module")
def play():
    rng = np.random.default_rng(0)
    state = np.repeat(["steady", "delayed", "rare"], [3000, 3000, 10])
    durations = rng.exponential(3, len(state)) + 2 * (state == "delayed")
    return pd.DataFrame(
        {
            "match": rng.integers(2, size=len(state)),
            "state": pd.Categorical(state, ["steady", "delayed", "rare", "unseen"]),
            "time": np.floor(durations + rng.random(len(state))),
            "distance": stats.fisk(3, 0, 20).rvs(len(state), rng),
            "speed": np.nan,
        }
    )


@pytest.fixture(scope="module")
def tables(play):
    return fit_distributions(play, MATCHES, SETTINGS, np.random.default_rng(1))


def test_the_true_family_has_the_best_aic_and_thin_cells_are_skipped(tables):
    fits = tables["distribution_fits"]
    best = fits.sort_values("aic").groupby(["state", "measure"])["family"].first()
    assert best.to_dict() == {
        ("delayed", "distance"): "log-logistic",
        ("delayed", "time"): "displaced exponential",
        ("steady", "distance"): "log-logistic",
        ("steady", "time"): "exponential",
    }


def test_the_curves_show_the_largest_gap(tables):
    keys = ["state", "measure", "family"]
    curves = tables["_fitted_curves"].set_index(keys)
    gaps = (curves["observed_cumulative"] - curves["fitted_cumulative"]).abs().groupby(keys).max()
    stated = tables["distribution_fits"].set_index(keys)["largest_gap"]
    assert gaps.to_numpy() == pytest.approx(stated[gaps.index].to_numpy())


def test_each_match_gets_the_true_density(tables):
    curves = tables["_curves_by_match"].query("measure == 'distance'")
    assert set(curves["match"]) == {0, 1}
    truth = stats.fisk(3, 0, 20).pdf(curves["x"])
    assert curves["density"].to_numpy() == pytest.approx(truth, abs=0.003)


def test_exponential_tests_tell_a_delay_from_none(play):
    p_values = exponential_p_values(play, 1, np.random.default_rng(2), 39)
    assert p_values["steady"] > 0.05
    assert p_values["delayed"] == 1 / 40


def test_too_little_play_gives_empty_tables_with_the_same_columns(play, tables):
    empty = fit_distributions(play.head(5), MATCHES, SETTINGS, np.random.default_rng(3))
    for name, table in tables.items():
        pd.testing.assert_frame_equal(empty[name], table.head(0), check_index_type=False)
