import json
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pypdf import PdfReader
from studies import build, edit_study, findings, league, run, scoring_study

AWKWARD = [
    "<b>Bold</b> & *Co*",
    "{{< meta title >}}",
    "$x$ @mos2014",
    "#set [text] \\n",
    '=1+1 "O\'Neil"',
    "<< 7 >> a--b...",
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    results = league(teams=6, seasons=8)["results"]
    results = results.replace(dict(zip(sorted(set(results["home"])), AWKWARD, strict=True)))
    folder = scoring_study(tmp_path_factory.mktemp("awkward"), results)
    edit_study(folder, lambda file: file.update(title=AWKWARD[1], authors=[{"name": AWKWARD[0]}]))
    edit_study(folder, lambda file: file["competitions"]["afl"].update(name=" ".join(AWKWARD)))
    build(folder)
    return folder


def visible_text(path):
    from lxml import html

    return html.fromstring(path.read_bytes()).text_content()


def test_names_appear_literally_everywhere(study):
    site = study / "results/site"
    pdf = "".join(page.extract_text() for page in PdfReader(site / "afl/scoring.pdf").pages)
    figure = visible_text(site / "afl/scoring/ratings.svg")
    for name in AWKWARD:
        assert visible_text(site / "afl/scoring.html").count(name) >= 3
        assert name in visible_text(site / "index.html")
        assert name in figure
        assert re.sub(r"\s", "", pdf).count(name.replace(" ", "")) >= 3
    heading = visible_text(site / "afl/scoring.html").partition("Abstract")[0]
    assert " ".join(AWKWARD) in heading
    assert heading.count(AWKWARD[1]) == 2  # the site's title too
    assert "".join(AWKWARD).replace(" ", "") in re.sub(r"\s", "", pdf)
    pregame = (study / "results/afl/scoring/tables/pregame.csv").read_text()
    assert "'=1+1" in pregame
    assert not re.search(r',"?=', pregame)


def test_site_is_self_contained_and_names_no_path(study):
    for path in (study / "results/site").rglob("*.html"):
        text = path.read_text("utf-8")
        assert str(study) not in text
        for target in re.findall(r'(?:src=|<link[^>]*href=)"([^"]+)"', text):
            assert (path.parent / target).is_file()


def test_forecast_of_the_coming_round_matches_the_table(study):
    coming = pd.DataFrame(json.loads(run("forecast", "--study", study, "--json").stdout))
    table = pd.read_csv(study / "results/afl/scoring/tables/upcoming.csv")
    assert (len(coming), len(table)) == (3, 9)
    assert coming["p_home"].tolist() == pytest.approx(table["p_home"].head(3).tolist())
    assert coming["home"].tolist() == [match["home"] for match in findings(study)["next_round"]]


def test_forecast_of_one_match_favours_home_unless_neutral(study):
    def chance(*arguments):
        return json.loads(run("forecast", *arguments, "--study", study, "--json").stdout)["p_home"]

    first, second = AWKWARD[:2]
    neutral = chance(first, second, "--neutral")
    assert neutral + chance(second, first.upper(), "--neutral") == pytest.approx(1)
    assert chance(first, second) > neutral
    error = run("forecast", "$x$ @mos2015", second, "--study", study, ok=False).stderr
    assert "Did you mean '$x$ @mos2014'?" in error


def test_forecast_builds_its_ratings_when_results_change(tmp_path):
    results = league()["results"]
    scoring_study(tmp_path, results.query("season < 2024"))
    assert "no fixture" in run("forecast", "--study", tmp_path).stdout
    scoring_study(tmp_path, results)
    assert run("forecast", "--study", tmp_path).stdout.count("win chance") == 4


def test_too_few_matches_is_a_clear_error(tmp_path):
    scoring_study(tmp_path, league()["results"].head(3))
    assert "at least 30 played matches, and has 3" in run("build", tmp_path, ok=False).stderr


def test_one_short_season_gives_an_honest_paper(tmp_path):
    build(scoring_study(tmp_path, league(seasons=1)["results"], test_from=2025))
    text = " ".join(visible_text(tmp_path / "results/site/afl/scoring.html").split())
    assert "too few to test" in text
    assert "the forecasts are not scored" in text


def test_init_keeps_an_existing_study(tmp_path):
    run("init", tmp_path / "new")
    assert (
        "demo scoring: every step would run" in run("build", tmp_path / "new", "--dry-run").stdout
    )
    assert not (tmp_path / "new/results").exists()
    assert "already exists" in run("init", tmp_path / "new", ok=False).stderr


def test_snakemake_builds_the_same_site(tmp_path):
    scoring_study(tmp_path, league(seasons=2)["results"])
    command = [sys.executable, "-m", "snakemake", "--cores", "2", "--config", f"study={tmp_path}"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    assert "Read the paper" in (tmp_path / "results/site/index.html").read_text("utf-8")
    assert build(tmp_path, "--", "--printshellcmds") == set()


def test_a_missing_executor_says_what_to_install(tmp_path):
    done = run("build", scoring_study(tmp_path), "--", "--executor", "absent", ok=False)
    assert "pip install snakemake-executor-plugin-absent" in done.stderr
