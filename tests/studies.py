"""Small simulated studies, and the command line as a user runs it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import yaml

from matchpaper.demo.afl import simulate_league

MATCHPAPER = [sys.executable, "-m", "matchpaper"]
QUICK_SCORING = {"test_from": 2023, "resamples": 50, "games": 10_000}


def run(*arguments, ok=True, **options):
    done = subprocess.run(
        [*MATCHPAPER, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def build(folder, *flags, ok=True, **options):
    """Build a study, and return the names of the jobs that ran."""
    done = run("build", folder, *flags, ok=ok, **options)
    return {line[6:] for line in done.stderr.splitlines() if line.startswith("done: ")}


def league(seed=1, teams=8, seasons=5, **truth):
    return simulate_league(
        np.random.default_rng(seed),
        teams,
        seasons,
        **{"seasons_with_scores": 0, "matches_with_events": 0} | truth,
    )


def write_study(folder, competitions, **top):
    folder.mkdir(parents=True, exist_ok=True)
    study = {"title": "Test", "seed": 1, **top, "competitions": competitions}
    (folder / "study.yaml").write_text(yaml.safe_dump(study), encoding="utf-8")
    return folder


def scoring_study(folder, results=None, **settings):
    """Write a study with one file of results a season."""
    results = league()["results"] if results is None else results
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for season, rows in results.groupby("season"):
        rows.to_csv(folder / "data" / f"{season}.csv", index=False)
    papers = {"scoring": QUICK_SCORING | settings}
    return write_study(folder, {"afl": {"sport": "afl", "results": "data", "papers": papers}})


def edit_study(folder, change):
    study = yaml.safe_load((folder / "study.yaml").read_bytes())
    change(study)
    (folder / "study.yaml").write_text(yaml.safe_dump(study), encoding="utf-8")


def findings(folder, paper="afl/scoring"):
    return json.loads((folder / "results" / paper / "findings.json").read_bytes())


def published(folder):
    """Return the bytes of everything in results/ but logs, caches and the page of changes."""
    results = folder / "results"
    return {
        str(path.relative_to(results)): path.read_bytes()
        for path in results.rglob("*")
        if path.is_file()
        and path.relative_to(results).parts[0]
        not in ("logs", ".cache", ".snakemake", "changes.html")
    }


def private_copy(folder):
    """Copy the project for a test to edit, and return the environment that runs the copy."""
    root = Path(__file__).parents[1]
    folder.mkdir()
    parts = [root / name for name in ("src", "workflow", "reports", "data", "Snakefile")]
    subprocess.run(["cp", "-Rp", *parts, folder], check=True)
    return os.environ | {"PYTHONPATH": str(folder / "src")}
