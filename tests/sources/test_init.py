import shutil
import subprocess
import sys

import pytest
import yaml
from studies import run

from matchpaper.commands import init
from matchpaper.study.loading import load_study
from matchpaper.study.sources import FETCHED_FOLDERS, named_sources

ACTIONLINT = shutil.which("actionlint", path=f"{sys.prefix}/bin") or shutil.which("actionlint")


def test_the_public_example_names_its_sources_and_takes_a_contact(tmp_path):
    run("init", tmp_path, "--example", "public", "--contact", "me@example.org")
    study = yaml.safe_load((tmp_path / "study.yaml").read_text())
    assert study["contact"] == "me@example.org"
    services = [
        source.service.name
        for competition in study["competitions"].values()
        for kind in ("results", "tips", "scores", "events")
        for source in named_sources(kind, competition.get(kind))
    ]
    assert services == ["squiggle", "squiggle", "afltables", "wyscout"]


def test_loading_a_study_imports_no_http_library():
    code = "import sys, matchpaper.study.loading; sys.exit('httpx' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_pages_are_added_to_a_study_without_overwriting(tmp_path, capsys):
    mine = {"study.yaml": "title: Mine\n", ".gitignore": "/results/\n"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    init.run(tmp_path, "public", "", github_pages=True)
    assert {name: (tmp_path / name).read_text() for name in mine} == mine
    advice = capsys.readouterr().out.split()
    assert "/data/squiggle/" in advice
    assert "/results/" not in advice
    assert (tmp_path / init.WORKFLOW).exists()


def test_every_source_is_cached_and_kept_out_of_the_repository(tmp_path):
    init.run(tmp_path, "demo", "me@example.org", github_pages=True)
    assert load_study(tmp_path).contact == "me@example.org"
    cached = yaml.safe_load((tmp_path / init.WORKFLOW).read_text())["env"]["CACHED"].split()
    assert {f"{path}/" for path in cached} == {*FETCHED_FOLDERS, "results/"}
    assert {f"/{path}/" for path in cached} <= set((tmp_path / ".gitignore").read_text().split())


@pytest.mark.skipif(not ACTIONLINT, reason="actionlint is not installed")
def test_the_workflow_passes_actionlint(tmp_path):
    init.run(tmp_path, "public", "", github_pages=True)
    subprocess.run([ACTIONLINT, init.WORKFLOW], cwd=tmp_path, check=True)
