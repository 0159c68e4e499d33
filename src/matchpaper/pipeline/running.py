"""Run Snakemake, and follow its log records instead of showing them."""

import io
import json
import logging
import re
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from matchpaper.errors import UserError
from matchpaper.pipeline.job import USER_ERROR
from matchpaper.pipeline.plan import Plan
from matchpaper.resources import ROOT

_PROFILES = ROOT / "workflow" / "profiles"
_CHANGES = {"code": "code", "data": "data", "paths": "data", "text": "text", "versions": "code"}


@dataclass(frozen=True)
class Task:
    """A job that Snakemake started or, in a dry run, would start."""

    name: str
    log: Path
    spec: dict[str, Any]
    has_output: bool

    def reason(self) -> str:
        """Say why the job is due, by comparing its spec with the one that starts its last log."""
        if not (self.has_output and self.log.exists()):
            return "not built yet"
        with suppress(ValueError, IndexError):
            last = json.loads(self.log.read_bytes().splitlines()[0])
            changed = {key for key in self.spec if self.spec[key] != last.get(key)} - {"stamp"}
            if causes := sorted({_CHANGES.get(key, "settings") for key in changed}):
                return f"its {' and '.join(causes)} changed"
        return "an earlier step reruns"

    def error(self) -> str:
        """Return the job's message for the user or, after a crash, its last line."""
        text = self.log.read_text("utf-8", errors="replace") if self.log.exists() else ""
        if USER_ERROR in text:
            return text.rpartition(USER_ERROR)[2].strip()
        if not text:
            return "It never started. On a cluster, the scheduler's own log says why."
        lines = text.strip().splitlines()[1:] or ["It was stopped."]
        return f"{lines[-1]} (details in {self.log})"


@dataclass
class Run:
    """What has happened so far in one run of Snakemake."""

    running: dict[int, Task] = field(default_factory=dict)
    finished: list[Task] = field(default_factory=list)
    failed: list[Task] = field(default_factory=list)
    total: int = 0
    last_error: str = ""


def run_snakemake(plan: Plan, arguments: list[str], on_change: Callable[[Run], None]) -> Run:
    """Run the workflow in this process, so that killing the command stops the scheduler too."""
    from snakemake.cli import args_to_api
    from snakemake.logging import logger

    run = Run()

    def follow(record: logging.LogRecord) -> bool:
        _note(run, record, plan)
        on_change(run)
        return False

    parser, parsed = _parse(arguments)
    parsed.config = [*(parsed.config or []), f"study={plan.folder}"]
    logger.addFilter(follow)
    with chdir(plan.results):
        succeeded = args_to_api(parsed, parser)
    logger.removeFilter(follow)
    if not succeeded and not run.failed:
        raise UserError(f"Snakemake stopped: {run.last_error or 'it was interrupted'}")
    return run


def _parse(arguments: list[str]) -> tuple[Any, Any]:
    from snakemake.cli import parse_args

    fixed = ["--snakefile", str(ROOT / "Snakefile")]
    fixed += ["--workflow-profile", str(_PROFILES / "default")]
    with redirect_stderr(io.StringIO()) as said:
        try:
            parser, parsed = parse_args([*_with_profiles_found(arguments), *fixed])
        except SystemExit as stop:
            if not stop.code:
                raise
            reason = said.getvalue().strip().splitlines()[-1]
            if absent := re.search(r"--executor\S*: invalid choice: '([\w-]+)'", reason):
                reason = (
                    f"Snakemake has no executor called {absent[1]}. Check the name, or run "
                    f"`pip install snakemake-executor-plugin-{absent[1]}`."
                )
            raise UserError(reason) from None
    return parser, parsed


def _with_profiles_found(arguments: list[str]) -> list[str]:
    """Let `--profile NAME` mean a shipped profile, unless the user has one of that name."""
    from snakemake.cli import get_profile_dir

    words = [
        word
        for argument in arguments
        for word in (argument.split("=", 1) if argument.startswith("--profile=") else [argument])
    ]
    return [
        str(_PROFILES / word)
        if flag == "--profile" and (_PROFILES / word).is_dir() and not get_profile_dir(word)
        else word
        for flag, word in pairwise(["", *words])
    ]


def _note(run: Run, record: logging.LogRecord, plan: Plan) -> None:
    details = vars(record)
    match details.get("event"):
        case "job_info":
            log, wildcards = Path(details["log"][0]), details["wildcards"]
            spec = plan.spec(log.stem if "paper" in wildcards else details["rule_name"], wildcards)
            name = " ".join(log.with_suffix("").parts[1:]).replace("_", " ")
            has_output = "Missing output" not in details["reason"]
            run.running[details["jobid"]] = Task(name, plan.results / log, spec, has_output)
        case "job_finished" if details["job_id"] in run.running:
            run.finished.append(run.running.pop(details["job_id"]))
        case "job_error" if details["jobid"] in run.running:
            run.failed.append(run.running.pop(details["jobid"]))
        case "progress":
            run.total = details["total"]
        case _ if record.levelno >= logging.ERROR:
            run.last_error = run.last_error or record.getMessage().strip()
