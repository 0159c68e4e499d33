"""The promises of a build, each tried the way that a user would."""

import os
import shutil
import signal
import subprocess

import pandas as pd
import pytest
from studies import (
    MATCHPAPER,
    build,
    edit_study,
    findings,
    league,
    private_copy,
    published,
    run,
    scoring_study,
)

FITS = {"afl scoring fit shot model", "afl scoring exact margin", "afl scoring score forecasts"}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = scoring_study(tmp_path_factory.mktemp("built") / "my study's {folder}")
    build(folder)
    return folder


@pytest.fixture
def study(built, tmp_path):
    """A built study that has since been moved, to a path with spaces."""
    return shutil.copytree(built, tmp_path / "moved study")


def page(study):
    return (study / "results/site/afl/scoring.html").read_text("utf-8")


def index(study):
    return (study / "results/site/index.html").read_text("utf-8")


def settings(study_file):
    return study_file["competitions"]["afl"]["papers"]["scoring"]


def test_moving_or_touching_files_reruns_nothing(study, built):
    (study / "data/2022.csv").touch()
    assert build(study) == set()
    assert published(study) == published(built)
    assert "Nothing to do" in run("build", study, "--dry-run").stdout


def test_new_file_with_an_old_mtime_is_parsed_alone_and_equals_a_clean_build(study, tmp_path):
    before = findings(study)["data"]["matches"]
    older = league(seed=2, seasons=6)["results"].query("season == 2019")
    older.to_csv(study / "data/2019.csv", index=False)
    os.utime(study / "data/2019.csv", (0, 0))
    assert "read results: its data changed" in run("build", study, "--dry-run").stdout
    build(study, "--cores", 2)

    log = (study / "results/logs/afl/read_results.log").read_text().splitlines()
    assert log[1:-1] == ["Parsing 1 of 6 files", "data/2019.csv"]
    assert findings(study)["data"]["matches"] == before + len(older)
    assert f"We use {before + len(older)} matches" in page(study)
    clean = shutil.copytree(study, tmp_path / "clean", ignore=shutil.ignore_patterns("results"))
    build(clean, "--cores", 1)
    assert published(study) == published(clean)


def test_changed_setting_survives_a_deleted_record_and_other_rows_refit_nothing(study):
    edit_study(study, lambda file: settings(file).update(to=2023))
    shutil.rmtree(study / "results/.snakemake")
    build(study, "--no-render")
    assert findings(study)["data"]["seasons"][-1] == 2023
    assert "out of date" in index(study)

    stamp = (study / "results/afl/scoring/findings.json").stat().st_mtime_ns
    latest = pd.read_csv(study / "data/2024.csv")
    latest.head(20).to_csv(study / "data/2024.csv", index=False)
    ran = build(study)
    assert "afl scoring select" in ran
    assert not ran & (FITS | {"afl scoring figures"})
    assert (study / "results/afl/scoring/findings.json").stat().st_mtime_ns == stamp
    assert 'Outside the chosen dates</td>\n<td style="text-align: right;">20<' in page(study)
    assert "out of date" not in index(study)


def test_edited_wording_only_renders_and_edited_model_code_refits(study, tmp_path):
    environment = private_copy(tmp_path / "project")
    text = tmp_path / "project/reports/scoring.qmd"
    text.write_text(text.read_text("utf-8").replace("# Introduction", "# Opening words"), "utf-8")
    assert build(study, env=environment) == {"afl scoring render"}
    assert "Opening words" in page(study)

    text.write_text(text.read_text("utf-8").replace("@tbl-model", "@tbl-absent"), "utf-8")
    assert "tbl-absent" in run("build", study, ok=False, env=environment).stderr

    before = findings(study)["model"]["kurtosis"]["value"]
    code = tmp_path / "project/src/matchpaper/stats/moments.py"
    code.write_text(code.read_text().replace("/ variance**2)", "/ variance**2) - 3"))
    ran = build(study, "--no-render", env=environment)
    assert "afl read results" not in ran
    assert findings(study)["model"]["kurtosis"]["value"] == pytest.approx(before - 3)


def test_forecasts_ignore_results_from_their_own_day_on(study):
    before = pd.read_csv(study / "results/afl/scoring/tables/pregame.csv")
    cut = before["date"].iloc[len(before) // 3]
    for path in (study / "data").iterdir():
        rows = pd.read_csv(path)
        rows.loc[rows["date"] >= cut, "home_goals"] += 5
        rows.to_csv(path, index=False)
    build(study, "--no-render")
    after = pd.read_csv(study / "results/afl/scoring/tables/pregame.csv")
    known = before["date"] <= cut
    pd.testing.assert_frame_equal(before[known], after[known], check_exact=True)
    assert (after["expected_margin"] - before["expected_margin"])[~known].abs().mean() > 1


def test_failed_paper_keeps_its_page_while_others_build_and_removed_papers_leave(study, built):
    shutil.copytree(study / "data", study / "other")
    other = {"sport": "afl", "results": "other", "papers": {"scoring": {"resamples": 50}}}
    edit_study(study, lambda file: file["competitions"].update(other=other))
    (study / "data/bad.csv").write_text("date,home,away,home_score,away_score\nsoon,A,B,1.1,2.2\n")
    error = run("build", study, ok=False).stderr.splitlines()[-1]
    assert "data/bad.csv: row 2" in error
    assert page(study) == page(built)
    assert index(study).count("out of date") == 1
    assert (study / "results/site/other/scoring.pdf").exists()

    (study / "data/bad.csv").unlink()
    edit_study(study, lambda file: file["competitions"].pop("other"))
    (study / "results/afl/scoring/tables/pregame.csv").unlink()
    build(study)
    assert published(study) == published(built)


@pytest.mark.parametrize("kill", [os.killpg, os.kill], ids=["all processes", "the command alone"])
def test_killed_build_loses_nothing_and_carries_on(study, built, kill):
    edit_study(study, lambda file: settings(file).update(resamples=60))
    command = [*MATCHPAPER, "build", study]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as first:
        assert any("done: afl scoring select" in line for line in first.stderr)
        assert "Another build is running" in run("build", study, ok=False).stderr
        kill(first.pid, signal.SIGKILL)
    assert page(study) == page(built)
    edit_study(study, lambda file: settings(file).update(resamples=50))
    build(study)
    assert published(study) == published(built)


def test_a_results_folder_of_the_users_is_left_alone(tmp_path):
    scoring_study(tmp_path)
    (tmp_path / "data").rename(tmp_path / "results")
    before = published(tmp_path)
    assert "was not made by matchpaper" in run("build", tmp_path, ok=False).stderr
    assert published(tmp_path) == before
    assert len(list((tmp_path / "results").iterdir())) == len(before)


def test_files_saved_among_the_results_outlive_their_paper(study):
    mine = [study / "results/afl" / name for name in ("notes.docx", "scoring/tables/pregame.xlsx")]
    for path in mine:
        path.write_text("mine")
    build(study)
    edit_study(study, lambda file: file["competitions"].update(vfl=file["competitions"].pop("afl")))
    build(study, "--no-render")
    assert sorted(filter(os.path.isfile, (study / "results/afl").rglob("*"))) == mine
    assert not (study / "results/site/afl").exists()


def test_an_input_inside_results_stops_the_build(study):
    shutil.copy(study / "data/2022.csv", study / "results/afl/mine.csv")
    edit_study(study, lambda file: file["competitions"]["afl"].update(results="results/afl/*.csv"))
    assert "is inside results/" in run("build", study, ok=False).stderr
    assert (study / "results/afl/mine.csv").exists()
