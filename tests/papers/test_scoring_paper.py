from datetime import date

import numpy as np
import pandas as pd
import pytest
from manuscripts import afl_tables, write_paper
from studies import league

from matchpaper.errors import UserError
from matchpaper.papers.claims import compare
from matchpaper.papers.scoring.assumptions import check_assumptions
from matchpaper.papers.scoring.findings import _normality, _shots
from matchpaper.papers.scoring.forecasts import _against_rivals
from matchpaper.papers.scoring.paper import Settings
from matchpaper.papers.scoring.study_model import exact_margin, fit_shot_model
from matchpaper.papers.verdicts import direction
from matchpaper.papers.window import first_test_day
from matchpaper.tables.derived import with_outcomes


def assumptions(heavy_tails=False, error=0, **truth):
    """Test the assumptions in a league whose true expectations are known."""
    demo = league(teams=18, seasons=25, unplayed_rounds=0, **truth)
    matches = with_outcomes(demo["results"]).merge(demo["truth"])
    matches = matches.assign(market_margin=np.nan)
    matches[["total_uncertainty", "difference_uncertainty"]] = 2.0 * error**2
    matches = matches.assign(length=1, usual=True, settled=True, tested=matches["season"] > 2012)
    rng, settings = np.random.default_rng(0), Settings(resamples=100)
    expected = ["expected_home_shots", "expected_away_shots"]
    matches[expected] += rng.uniform(-1, 1, (len(matches), 2)) * np.sqrt(3) * error
    if heavy_tails:
        matches["margin"] = matches["expected_margin"] + 25 * rng.standard_t(4, len(matches))
    tables = fit_shot_model(matches, settings, rng)
    tables |= check_assumptions(matches, tables["shot_model"], settings, rng)
    return _shots(tables), _normality(tables["normality"])[0]


def test_poisson_independent_shots_pass_every_test():
    shots, normality = assumptions(shot_dispersion=1, shot_correlation=0)
    assert (shots["dispersion_verdict"], shots["marginal"]["later"]["verdict"]) == ("near", "near")
    assert shots["correlation"]["value"] == pytest.approx(0, abs=0.04)
    assert direction(shots["correlation"], negligible=0.05) == "near"
    assert shots["marginal"]["verdict"] == "unclear"
    assert normality["verdict"] == "normal"


def test_planted_departures_are_measured():
    shots, normality = assumptions(heavy_tails=True, shot_dispersion=1.5, shot_correlation=-0.3)
    assert shots["dispersion"]["value"] == pytest.approx(1.5, abs=0.07)
    assert shots["correlation"]["value"] == pytest.approx(-0.3, abs=0.04)
    assert (shots["dispersion_verdict"], shots["marginal"]["verdict"]) == ("above", "above")
    assert normality["verdict"] == "not normal"


def test_known_error_in_the_ratings_is_taken_out():
    shots, _ = assumptions(error=2, shot_dispersion=1, shot_correlation=0)
    assert (shots["dispersion_verdict"], shots["net_dispersion_verdict"]) == ("above", "near")


def test_a_short_simulation_strays_from_the_exact_margin_by_its_standard_error():
    matches = with_outcomes(league(unplayed_rounds=0)["results"]).assign(usual=True)
    rng, settings = np.random.default_rng(0), Settings(games=1000, resamples=50)
    model = fit_shot_model(matches, settings, rng)["shot_model"]
    checks = pd.concat(exact_margin(model, settings, rng)["simulation_check"] for _ in range(12))
    errors = checks.eval("(simulated - exact) / standard_error")
    assert 0.7 < errors.std() < 1.3


def test_a_negative_difference_favours_our_forecasts():
    ours = pd.DataFrame({"absolute_error": np.arange(40.0), "log_loss": 0.5})
    table = _against_rivals(ours, {("market", "B"): ours + 2}, np.random.default_rng(0), 50)
    assert table[["ours", "theirs", "value"]].iloc[0].tolist() == [19.5, 21.5, -2]


def paper(folder, results):
    return write_paper(
        "scoring", afl_tables(folder, 4, results=results), games=10_000, resamples=100
    )


def test_the_text_turns_when_scoring_breaks_the_studys_assumptions(tmp_path):
    level = {"rating_sd": 0, "weekly_sd": 0, "shot_correlation": 0, "unplayed_rounds": 0}
    results = league(teams=18, seasons=9, shot_dispersion=1, **level)["results"]
    tidy = paper(tmp_path, results)
    routs = np.random.default_rng(0).random(len(results)) < 0.05
    wild = paper(tmp_path, results.assign(home_goals=results["home_goals"] + 20 * routs))
    assert "Net of the error that the filters attribute" in tidy.results
    assert "gives about the right spread" in tidy.results
    assert "makes margins too predictable" in wild.results
    for kept, broken in zip(tidy.parts, wild.parts, strict=True):
        assert "are indistinguishable from Normal" in kept
        assert "are not Normal" in broken
        assert "vary more than a Poisson count" in broken
        assert "vary more than a Poisson count" not in kept


def test_an_excess_that_ends_before_the_test_period_is_said_to(tmp_path):
    level = {"rating_sd": 0, "weekly_sd": 0, "shot_correlation": 0, "unplayed_rounds": 0}
    wild, tidy = (league(teams=18, seasons=9, shot_dispersion=d, **level) for d in (1.6, 1))
    results = [wild["results"].query("season < 2022"), tidy["results"].query("season >= 2022")]
    written = paper(tmp_path, pd.concat(results))
    assert "The excess belongs to the earlier seasons" in written.abstract
    assert "not measurably in the held-out seasons" in written.conclusion
    assert "The excess belongs" not in paper(tmp_path, wild["results"]).abstract


def test_few_matches_give_a_paper_that_says_so_or_a_clear_error(tmp_path):
    results = league(seasons=3)["results"].dropna()
    for few in (1, 3):
        with pytest.raises(UserError, match=f"at least 30 played matches, and has {few}"):
            paper(tmp_path, results.head(few))
    one_team = results[(results[["home", "away"]] == "Eastwick").any(axis=1)]
    for few in (one_team, results.query("season == 2022")):
        written = paper(tmp_path, few)
        assert "too few to test the model's assumptions" in written.abstract
        assert written.findings["normality"] is None


def test_replication_has_every_verdict():
    claim = {"label": "x", "value": 1, "error": 0.1, "widest": 2, "portable": True}
    claims = dict.fromkeys("abc", claim) | {"d": claim | {"portable": False}}
    bounds = {"a": (1.05, 2), "b": (1.2, 2), "c": (0, 9), "d": (0, 2)}
    ours = {name: {"value": 1.5, "low": low, "high": high} for name, (low, high) in bounds.items()}
    verdicts = compare(claims, ours, same_data=False)["verdict"].tolist()
    assert verdicts == ["agrees", "differs", "inconclusive", "not comparable"]


def test_default_test_period_stays_put_as_rounds_are_added():
    results = league(seasons=9)["results"]
    days = {first_test_day(results[:-cut], Settings()) for cut in (1, 20, 40)}
    assert days == {results.query("season == 2022")["date"].min()}
    assert first_test_day(results, Settings(test_from=date(2030, 1, 1))) is None
