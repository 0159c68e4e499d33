import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from manuscripts import afl_tables, write_paper
from studies import build, findings, league, run, write_study

from matchpaper.errors import UserError
from matchpaper.papers.in_running.example import example_state
from matchpaper.papers.in_running.one_season import fit_models
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.in_running.walk_forward import forecast_from_ratings
from matchpaper.stats.scores import log_loss

PAPER = "afl/in-running"
DEMO = league(teams=10, seasons=3, seasons_with_scores=3)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A study with no results file, and no odds for its last five matches."""
    folder = tmp_path_factory.mktemp("in-running")
    DEMO["scores"].to_csv(folder / "scores.csv", index=False)
    DEMO["odds"][:-5].to_csv(folder / "odds.csv", index=False)
    papers = {"in-running": {"test_from": 2023, "resamples": 50}}
    build(
        write_study(
            folder,
            {"afl": {"sport": "afl", "scores": "scores.csv", "odds": "odds.csv", "papers": papers}},
        )
    )
    return folder


def forecasts(folder):
    return pd.read_parquet(folder / "results" / PAPER / "tables/forecasts.parquet")


def test_table_gives_the_papers_score_and_covers_matches_without_odds(study):
    best = forecasts(study).query("model == 'best'")
    results = DEMO["results"].dropna().query("season >= 2023")
    assert best["prior"].value_counts().to_dict() == {
        "ratings": 200 * len(results),
        "odds": 200 * (len(results) - 5),
    }
    rows = best.query("prior == 'ratings'").merge(results)
    margin = rows[["home_goals", "home_behinds", "away_goals", "away_behinds"]].to_numpy(float) @ [
        6,
        1,
        -6,
        -1,
    ]
    loss = log_loss(rows["p_home"].to_numpy(), (np.sign(margin) + 1) / 2).mean()
    stated = findings(study, PAPER)["scores"]["value"]["ratings"]["match"]["best"]["log_loss"]
    assert loss == pytest.approx(stated["value"], abs=1e-5)


def test_a_new_season_changes_no_old_forecast(study, tmp_path):
    shorter = shutil.copytree(study, tmp_path / "shorter")
    DEMO["scores"][DEMO["scores"]["date"] < "2024"].to_csv(shorter / "scores.csv", index=False)
    build(shorter, "--no-render")
    old = forecasts(study).query("date < '2024'").reset_index(drop=True)
    pd.testing.assert_frame_equal(forecasts(shorter), old, check_exact=True)


def test_live_forecast_follows_score_clock_and_odds(study):
    def chance(*options):
        done = run("forecast", "Eastwick", "Ironbark", "--study", study, "--json", *options)
        return json.loads(done.stdout)["p_home"]

    early, late = (chance("--quarter", q, "--clock", "25:00", "--score", "5.4-3.4") for q in (1, 4))
    assert chance() < early < late < 0.999
    assert chance("--quarter", 4, "--clock", "31:00", "--score", "60-80") < 0.01
    assert chance("--odds", 1.2, 5) > chance("--odds", 5, 1.2)
    error = run("forecast", "a", "b", "--quarter", 2, "--score", "5.4.35-1.1", ok=False).stderr
    assert "5.4 is 34 points, not 35" in error


def test_each_season_is_fitted_and_chosen_on_earlier_seasons_alone():
    columns = ["length", "expected_margin", "expected_shots", "expected_points", "margin_sd"]
    matches = pd.DataFrame({"match": range(240), "season": np.repeat([1, 2, 3, 4], 60)})
    matches = matches.assign(tested=True, market_p_home=0.5, **dict.fromkeys(columns, 1.0))
    trained = []

    def remember(function, *arguments):
        if function is fit_models:
            trained.append(set(arguments[0]["season"]))
            return {"fit": None}
        winner = {2: ("blend", -1), 3: ("quantile", -2)}.get(arguments[1]["season"].min())
        return {"losses": pd.DataFrame([winner or ("baseline", -9)], columns=["model", "log_loss"])}

    walk = forecast_from_ratings(matches, matches, Settings(training_seasons=2), remember)
    assert trained == [{1}, {1, 2}, {2, 3}]
    assert walk["_ratings_choices"]["best"].tolist() == ["shots", "shots", "blend", "quantile"]


def test_the_studys_example_is_seen_from_its_teams_side():
    match = pd.DataFrame({"date": [pd.Timestamp("2016-10-01")], "home": "A", "away": "B"})
    states = dict.fromkeys(["lead", "prior_margin", "points"], np.arange(200.0))
    state = example_state(match, states, {"date": "2016-10-01", "team": "B"})
    assert state == {"lead": -50, "prior_margin": -50, "points": 50}


def paper(folder, **files):
    return write_paper("in-running", afl_tables(folder, **files), resamples=100)


def test_the_text_turns_when_the_forecaster_is_miscalibrated(tmp_path):
    scores = league(teams=12, seasons=2, seasons_with_scores=2, unplayed_rounds=0)["scores"]
    # Each half now has the scores of one side, so every lead is about to be run down.
    first_half = (scores["team"] == scores["home"]) == (scores["date"].dt.day % 2 == 0)
    halves = scores.assign(quarter=scores["quarter"] % 2 + np.where(first_half, 1, 3))
    changed = pd.concat([scores.query("season == 2023"), halves.query("season > 2023")])
    changed = changed.assign(seconds=changed["seconds"].clip(upper=1800), quarter_length=1800)
    fair, fooled = (paper(tmp_path, scores=own) for own in (scores, changed))
    for honest, misled in zip(fair.parts, fooled.parts, strict=True):
        assert "are measurably miscalibrated" in misled
        assert "too narrow" in misled
        assert "measurably miscalibrated" not in honest
        assert "too narrow" not in honest
    assert fooled.findings["near_certainties"]["verdict"] == "more"


def test_few_matches_give_no_verdict_or_a_clear_error(tmp_path):
    scores = DEMO["scores"].query("season < 2024")
    days = scores["date"].unique()
    one_team = scores[(scores[["home", "away"]] == "Eastwick").any(axis=1)]
    for few in (one_team, one_team[one_team["date"] < days[3]], scores.query("season == 2022")):
        with pytest.raises(UserError, match="needs score progressions for 5 matches"):
            paper(tmp_path, scores=few)
    opening = scores[scores["date"] < "2023-04-01"]
    odds = DEMO["odds"][DEMO["odds"]["date"] <= opening.query("season == 2023")["date"].min()]
    *parts, found, _ = paper(tmp_path, scores=opening, odds=odds)
    assert (found["priors"], found["prior"]) == (["odds", "ratings"], "ratings")
    assert "every comparison is left open" in parts[0]
    assert not re.search("better than|worse than", "".join(parts))


@pytest.mark.slow
def test_explorer_shows_the_tables_numbers_on_a_phone(study, phone):
    phone.goto((study / "results/site/afl/in-running.html").as_uri())
    phone.get_by_label("Season").select_option("2023")
    phone.wait_for_function(
        "document.querySelector('#explorer .wide').textContent.includes('2023')"
    )
    row = forecasts(study).query("model == 'best' and prior == 'odds' and step == 75").iloc[3]
    phone.get_by_label("Match", exact=True).select_option(
        label=f"{row['date']:%Y-%m-%d}: {row['home']} v {row['away']}"
    )
    phone.get_by_label("Moment of the match").fill("75")
    assert f"{row['p_home']:.1%} from odds" in phone.locator("#explorer output").inner_text()
    assert phone.locator("#explorer polyline").count() == 3
