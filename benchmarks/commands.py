"""What a user waits for: each command as a whole process, and each step of a cold build."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd

from benchmarks import studies
from benchmarks.timing import REFERENCE

STUDIES = ["demo", *studies.REAL]
_MATCHPAPER = [sys.executable, "-m", "matchpaper"]
_REPEATS = 5
_CHECKS = {
    "demo": {"scores": "results/demo/simulated/scores.csv"},
    "reference": {
        "results": "afl/squiggle",
        "scores": "afl/afltables",
        "events, AFL": "afl/chains",
        "events, soccer": "soccer/england",
    },
}


class Cost(NamedTuple):
    """A command's seconds, its largest process, and the share of all cores that was busy."""

    seconds: float
    peak_mb: float
    busy: float


class Timed(NamedTuple):
    """A row of the table of commands."""

    command: str
    cost: Cost
    note: str = ""


def time_study(name: str, folder: Path) -> tuple[list[Timed], pd.DataFrame]:
    """Write a study in an empty folder, and return its commands' costs and its steps'."""
    if name == "demo":
        studies.demo(folder)
    else:
        assert REFERENCE
        studies.REAL[name](folder, REFERENCE)
    with TemporaryDirectory() as compiled:
        os.environ["NUMBA_CACHE_DIR"] = compiled
        cold = _run(folder, "build")
        steps = job_costs(folder)
        rows = [Timed("`build`, cold", cold, f"{len(steps)} steps; cores {cold.busy:.0%} busy")]
        rows += _warm_commands(name, folder)
        if name == "reference":
            with TemporaryDirectory() as scratch:
                rows += _new_data(shutil.copytree(folder, Path(scratch, name), symlinks=True), cold)
        del os.environ["NUMBA_CACHE_DIR"]
    return rows, steps


def job_costs(folder: Path, since: float = 0) -> pd.DataFrame:
    """Return the last line of each job's log, by the job's name."""
    logs = folder / "results/logs"
    costs = {
        str(log.relative_to(logs).with_suffix("")): json.loads(log.read_bytes().splitlines()[-1])
        for log in sorted(logs.rglob("*.log"))
        if log.stat().st_mtime >= since
    }
    return pd.DataFrame.from_dict(costs, "index", columns=["seconds", "cpu_seconds", "peak_mb"])


def _warm_commands(name: str, folder: Path) -> Iterator[Timed]:
    idle, bare = _fastest(folder, "build"), _bare_snakemake()
    yield Timed("`build`, nothing to do", idle, _beside(idle, bare, "bare Snakemake's"))
    yield _reworded(folder)
    if any(folder.glob("results/*/ratings.json")):
        [model] = folder.glob("results/*/ratings.json")
        outlook = json.loads(model.read_bytes())["outlook"]
        teams = list(outlook["shot_difference"]["teams"])[-2:]
        yield Timed("`forecast`", _fastest(folder, "forecast", *teams))
        if model.with_name("live.json").exists():
            live = "--quarter", "3", "--clock", "12:30", "--score", "6.9-5.8"
            yield Timed("`forecast`, under way", _fastest(folder, "forecast", *teams, *live))
    for kind, path in _CHECKS.get(name, {}).items():
        yield Timed(f"`check` {kind}", _run(folder, "check", kind.partition(",")[0], path))
    if name == "demo":
        yield Timed("`--help`", _fastest(folder, "--help"))


def _reworded(folder: Path) -> Timed:
    log = min(folder.glob("results/logs/*/*/render.log"))
    paper = log.parent.name
    _run(folder, "edit", paper)

    def reword(*flags: str) -> tuple[Cost, float]:
        with (folder / f"reports/{paper}.qmd").open("a") as text:
            text.write("\n")
        cost = _run(folder, "build", *flags)
        return cost, float(re.findall(r"Quarto took (\S+) s", log.read_text("utf-8"))[0])

    # Told of one core, the build makes a single call to Quarto for both formats, as a user would.
    quarto = min(reword("--cores", "1")[1] for _ in range(3))
    cost = min(reword()[0] for _ in range(3))
    return Timed(f"`build`, `{paper}` reworded", cost, _beside(cost, quarto, "Quarto's"))


def _new_data(folder: Path, cold: Cost) -> Iterator[Timed]:
    assert REFERENCE
    studies.afl_before(studies.LAST_SEASON, folder, REFERENCE)
    _run(folder, "build")
    for added, day in (("season", studies.LAST_ROUND), ("round", studies.FINALS)):
        studies.afl_before(day, folder, REFERENCE)
        cost = _run(folder, "build")
        yield Timed(f"`build`, a new AFL {added}", cost, _beside(cost, cold.seconds, "the cold"))


def _beside(cost: Cost, seconds: float, whose: str) -> str:
    return f"{cost.seconds / seconds:.2f} times {whose} {seconds:.3g} s"


def _bare_snakemake() -> float:
    with TemporaryDirectory() as scratch:
        Path(scratch, "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
        command = [sys.executable, "-m", "snakemake", "--cores", "2"]
        return min(_measure(command, Path(scratch)) for _ in range(_REPEATS)).seconds


def _fastest(folder: Path, *arguments: str) -> Cost:
    return min(_run(folder, *arguments) for _ in range(_REPEATS))


def _run(folder: Path, *arguments: str) -> Cost:
    """Time matchpaper. Jobs are not its children, so their memory comes from their logs."""
    started = time.time()
    cost = _measure([*_MATCHPAPER, *arguments], folder)
    return cost._replace(peak_mb=max([cost.peak_mb, *job_costs(folder, started)["peak_mb"]]))


def _measure(command: list[str], folder: Path) -> Cost:
    timer = [sys.executable, str(Path(__file__).with_name("measure.py"))]
    done = subprocess.run([*timer, *command], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise ChildProcessError(done.stderr)
    return Cost(*map(float, done.stdout.split()))
