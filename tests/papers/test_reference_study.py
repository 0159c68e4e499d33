"""What the papers find on real data, from one build of the reference study."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from studies import build, findings

from matchpaper.models.point_process.design import design
from matchpaper.models.point_process.mark_fit import clustered_root, fit_marks
from matchpaper.models.point_process.posterior import mark_model
from matchpaper.papers.point_process.abilities import conversions
from matchpaper.papers.point_process.mark_fits import STUDY
from matchpaper.pipeline.bundles import Bundles
from matchpaper.pipeline.folder import STAGED

AUDITS = sorted((Path(__file__).parents[2] / "audit").glob("[!_]*.py"))

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def built(reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reference")
    shutil.copy(reference / "study.yaml", folder)
    for sport in ("afl", "soccer"):
        (folder / sport).symlink_to(reference / sport)
    build(folder)
    return folder


@pytest.mark.parametrize("script", AUDITS, ids=lambda script: script.stem)
def test_a_separate_script_finds_the_same_headlines(built, script):
    subprocess.run([sys.executable, script, built], check=True)


def test_real_results_replicate_the_study_and_rival_the_market(built):
    tables = built / "results/afl/scoring/tables"
    replication = pd.read_csv(tables / "replication.csv")
    assert set(zip(replication["basis"], replication["verdict"], strict=True)) == {
        ("same data", "agrees")
    }
    assert len(pd.read_csv(tables / "pregame.csv")) == 1197
    scored = findings(built)["forecasts"]
    assert scored["absolute_error"]["value"] <= 26.30
    assert round(scored["market"]["absolute_error"]["theirs"], 2) == 26.08


def test_real_matches_meet_the_accuracy_targets(built):
    found = findings(built, "afl/in-running")
    assert (found["data"]["matches"], found["data"]["tested"]) == (2966, 1197)
    assert found["replication"]["same_data"]
    for prior, target in {"odds": 0.4040, "ratings": 0.4090}.items():
        scores = found["scores"]["value"][prior]
        assert scores["match"]["best"]["log_loss"]["value"] <= target
        for quarter in range(1, 5):
            assert 0.88 <= scores[f"quarter {quarter}"]["best"]["coverage_90"]["value"] <= 0.92


def test_the_real_season_rejects_first_order_and_is_simulated_well(built):
    found = findings(built, "afl/semi-markov")
    assert (found["data"]["matches"], found["verdict"]["significance"]) == (207, "higher order")
    assert found["simulator"]["largest_error"] < 0.03
    assert abs(found["simulator"]["spread"]["team effects and form"]["relative_error"]) < 0.1


def test_second_order_earns_its_parameters_on_a_real_season(built):
    found = findings(built, "england/contribution")
    assert found["data"]["matches"] == 380
    assert all(row["less_first_order"]["high"] < -4 for row in found["chains"] if row["order"] == 2)
    assert found["reliability"]["role"]["per_90"]["low"] > 0.4


def test_the_real_season_beats_the_zoned_chain_and_foresees_shots(built):
    table = built / "results/england/point-process/tables/models.csv"
    models = pd.read_csv(table, index_col="model")
    assert list(models) == ["parameters", "log_density_per_event", "standard_error"]
    assert models["log_density_per_event"]["best"] > models["log_density_per_event"]["markov_zone"]
    shots = findings(built, "england/point-process")["shots"]
    assert shots["matches"] == 80
    assert shots["scores"]["best"]["nothing"]["home"]["auc"]["value"] >= 0.77


def test_intervals_for_teams_are_as_wide_as_refits_to_resampled_matches(built):
    rows = Bundles(built / "results" / STAGED / "england/point-process/rows.zip")
    matches, rng = rows["matches"].query("not tested"), np.random.default_rng(0)
    marks = rows["marks"][lambda marks: marks["match"].isin(matches["match"])]
    plan = design(marks, matches, STUDY._replace(ability_sd=0.1))
    fit, by_match = fit_marks(plan, marks, matches), dict(list(marks.groupby("match")))

    def refit():
        drawn = matches.sample(frac=1, replace=True, random_state=rng)
        copies = pd.concat(
            by_match[match].assign(match=n, sequence=lambda rows, n=n: 10 * n + rows["period"])
            for n, match in enumerate(drawn["match"])
        )
        return fit_marks(plan, copies, drawn.assign(match=range(len(drawn))), fit.parameters).mode

    def spread(modes):
        shares = [conversions(mark_model(plan, mode), by_team=True) for mode in modes]
        return np.std(shares, axis=0, ddof=1)

    noise = rng.standard_normal((400, len(fit.mode)))
    stated = spread(fit.mode + noise @ clustered_root(fit, marks, matches).T)
    ratio = np.nanmedian(spread(refit() for _ in range(20)) / stated)
    print(f"Refits vary {ratio:.2f} times as much as the intervals say")
    assert 0.7 < ratio < 1.15
