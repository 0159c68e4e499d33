import doctest
import shutil
from pathlib import Path

import pytest
from studies import build, edit_study, findings, league, run, scoring_study

from matchpaper.errors import UserError
from matchpaper.papers.catalogue import catalogue

DOCS = Path(__file__).parents[2] / "docs"
CODE = "papers/home-advantage.py"


def rewrite(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_the_manuals_paper_builds_rebuilds_and_reports_what_moved(tmp_path):
    study = shutil.copytree(DOCS / "home-advantage", tmp_path / "own")
    (study / "papers/other_script.py").write_text("raise SystemExit('never run')")
    results = league(teams=12, seasons=6, home_advantage=4)["results"]
    results.to_csv(study / "results.csv", index=False)
    edit_study(study, lambda file: file["competitions"]["league"].update(results="results.csv"))
    edit_study(study, lambda file: file["competitions"]["league"].pop("demo"))
    edit_study(study, lambda file: file["competitions"]["league"].update(name="Unknown League"))
    build(study)
    assert findings(study, "league/home-advantage")["margin"]["value"] == pytest.approx(14.7, abs=5)
    assert "Playing at home helps" in (study / "results/site/index.html").read_text("utf-8")
    assert build(study) == set()
    assert not list(study.rglob("__pycache__"))

    rewrite(study / CODE, 'matches[["margin"]]', '-matches[["margin"]]')
    said = run("build", study).stdout
    assert "was: Playing at home helps" in said
    assert "verdict: above -> below" in said
    assert "Playing at home hurts" in (study / "results/changes.html").read_text("utf-8")


def test_own_words_references_and_images_replace_the_built_in_text(tmp_path):
    study = scoring_study(tmp_path, league(seasons=2)["results"])
    build(study, "--no-render")
    run("edit", "scoring", study)
    assert "already exists" in run("edit", "scoring", study, ok=False).stderr
    text = study / "reports/scoring.qmd"
    rewrite(text, "# Data\n", "# Data\n\nAs @almanac says. ![Our club](scoring/club.svg)\n")
    (study / "reports/references.bib").write_text(
        "@book{almanac, title={Club almanac}, year={1999}}"
    )
    assert "club.svg" in run("build", study, ok=False).stderr
    (study / "reports/scoring").mkdir()
    (study / "reports/scoring/club.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    )
    assert build(study) == {"afl scoring render"}
    assert "Club Almanac" in (study / "results/site/afl/scoring.html").read_text("utf-8")
    assert (study / "results/site/afl/scoring/club.svg").exists()

    line = text.read_text("utf-8").splitlines().index("# Data") + 1
    rewrite(text, "# Data\n", "# Data << f.data.mathces >>\n")
    error = run("build", study, ok=False).stderr.splitlines()[-1]
    assert f"reports/scoring.qmd: line {line}:" in error
    assert "mathces" in error


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import numpy as np", "import nompy as np", "line 3: ModuleNotFoundError"),
        ("def figures(", "def plots(", "define the function `figures`"),
        ('name="home-advantage"', 'name="home"', 'declare PAPER = Paper(name="home-advantage"'),
        ('Step("measure")', 'Step("measure", needs=("fit",))', "follow the steps that it needs"),
    ],
)
def test_a_fault_in_a_papers_file_is_named(tmp_path, old, new, message):
    study = shutil.copytree(DOCS / "home-advantage", tmp_path / "own")
    rewrite(study / CODE, old, new)
    with pytest.raises(UserError, match=CODE) as error:
        catalogue(study)
    assert message in str(error.value)


def test_the_notebook_examples_hold():
    outcome = doctest.testfile(str(DOCS / "notebooks.md"), module_relative=False)
    assert outcome.attempted > 0
    assert outcome.failed == 0
