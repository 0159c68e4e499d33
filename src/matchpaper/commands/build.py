"""`matchpaper build`."""

import html
import json
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from matchpaper.commands.progress import live_progress
from matchpaper.errors import UserError
from matchpaper.papers.settings import unknown
from matchpaper.pipeline.folder import SETTLED, SITE, STAGED, claim, write_atomically
from matchpaper.pipeline.launch import start_server
from matchpaper.pipeline.plan import Plan, open_plan
from matchpaper.pipeline.publishing import CHANGES, publish, report_is_current
from matchpaper.pipeline.running import Run, run_snakemake
from matchpaper.publish.changes import Change
from matchpaper.publish.numbers import plural
from matchpaper.publish.pages import Entry
from matchpaper.publish.quarto import require_quarto

Targets = dict[str, str]  # staged files, with the stamps that they should have

_VERDICTS_SHOWN = 5


@dataclass(frozen=True)
class Request:
    """What to build, and how."""

    papers: list[str] = field(default_factory=list)
    render: bool = True
    cores: int | None = None
    dry_run: bool = False
    snakemake_flags: list[str] = field(default_factory=list)


def run(folder: Path, request: Request) -> None:
    """Build a study, and end with a summary. Raises UserError if any paper failed."""
    started = time.monotonic()
    plan = open_plan(folder.resolve())
    chosen = _choose(plan, request.papers)
    targets = _targets(plan, chosen, request.render)
    if request.dry_run or {"-n", "--dry-run", "--dryrun"} & set(request.snakemake_flags):
        _explain(plan, chosen, targets)
        return
    if request.render:
        require_quarto()
    if not all(report_is_current(plan, *key) for key in chosen):
        start_server()
    outcome = build_targets(plan, targets, request)
    entries, changes = publish(plan, start_site=request.render)
    for key in chosen:
        ready = entries[key].current if request.render else report_is_current(plan, *key)
        print(_summary(entries[key], ready, with_headlines=request.render))
    for change in changes:
        print(_moved(change, plan.results / CHANGES))
    steps = (
        f"Ran {plural(len(outcome.finished), 'step')}" if outcome.finished else "Rebuilt nothing"
    )
    print(f"{steps} in {time.monotonic() - started:.1f} s.")
    print(plan.results / SITE / "index.html" if request.render else plan.results)
    raise_failures(outcome)


def build_targets(plan: Plan, targets: Targets, request: Request) -> Run:
    """Bring staged files up to date, showing progress."""
    claim(plan.results)
    plan.digests.save()
    due = list(targets) if request.snakemake_flags else _unsettled(plan, targets)
    if not due:  # starting Snakemake would take longer than all the rest
        return Run()
    arguments = [*due, "--cores", str(request.cores or "all")]
    if 2 * sum(path.endswith("/page") for path in due) <= (request.cores or os.cpu_count() or 1):
        arguments += ["--set-threads", "render=2"]
    with live_progress() as show:
        outcome = run_snakemake(plan, arguments + request.snakemake_flags, show)
    if not (outcome.failed or request.snakemake_flags):
        write_atomically(plan.results / SETTLED, json.dumps(targets).encode())
    return outcome


def _unsettled(plan: Plan, targets: Targets) -> list[str]:
    record = plan.results / SETTLED
    reached = json.loads(record.read_bytes()) if record.exists() else {}
    return [
        path
        for path, stamp in targets.items()
        if reached.get(path) != stamp or not (plan.results / path).exists()
    ]


def raise_failures(outcome: Run) -> None:
    """Report each job that failed, if any did."""
    if outcome.failed:
        raise UserError("\n".join(f"{task.name}: {task.error()}" for task in outcome.failed))


def _choose(plan: Plan, names: list[str]) -> list[tuple[str, str]]:
    known = {name for key in plan.papers for name in (key[1], "/".join(key))}
    for name in names:
        if name not in known:
            raise UserError(f"--paper: {unknown('paper', name, sorted(known))}")
    return [key for key in plan.papers if not names or {key[1], "/".join(key)} & set(names)]


def _targets(plan: Plan, chosen: list[tuple[str, str]], render: bool) -> Targets:
    last, spec = ("page", plan.render) if render else ("report", plan.report)
    papers = {f"{STAGED}/{key}/{paper}/{last}": spec(key, paper)["stamp"] for key, paper in chosen}
    return papers | {
        f"{STAGED}/{key}/{model}.json": getattr(plan, model)(key)["stamp"]
        for key, paper in chosen
        for model in plan.catalogue[paper].stores
    }


def _explain(plan: Plan, chosen: list[tuple[str, str]], targets: Targets) -> None:
    if not (plan.results / STAGED).exists():
        for competition, paper in chosen:
            print(f"{competition} {paper}: every step would run: not built yet")
        return
    claim(plan.results)
    arguments = [*targets, "--cores", "1", "--dry-run"]
    due = run_snakemake(plan, arguments, lambda _: None).running.values()
    for task in due:
        print(f"{task.name}: {task.reason()}")
    if any(task.spec["job"] == "select" for task in due):
        print("Where `select` reruns, the analysis follows if its rows, settings or code changed.")
    if not due:
        print("Nothing to do: everything is up to date.")


def _summary(entry: Entry, ready: bool, with_headlines: bool) -> str:
    name = f"{entry.competition}/{entry.paper}"
    if not ready:
        return f"{name}: not built" + ("; its last page is kept" if entry.has_page else "")
    headlines = entry.summary["headlines"] if with_headlines else []
    lines = [f"{name}: up to date", *(f"  - {html.unescape(line)}" for line in headlines)]
    if with_headlines and (letters := entry.summary["no_font"]):
        lines.append(
            f"  This machine has no font for {letters[:20]}, so the PDF shows boxes. Install one, "
            "such as Noto, and run `matchpaper build -- --forcerun render`."
        )
    return "\n".join(lines)


def _moved(change: Change, page: Path) -> str:
    lines = [f"{change.paper} changed since the last build ({page}):"]
    lines += [f"  was: {html.unescape(line)}" for line in change.old_headlines]
    lines += [f"  now: {html.unescape(line)}" for line in change.new_headlines]
    shown, rest = change.verdicts[:_VERDICTS_SHOWN], change.verdicts[_VERDICTS_SHOWN:]
    lines += [f"  {subject}: {before} -> {now}" for subject, before, now in shown]
    return "\n".join(lines + [f"  and {plural(len(rest), 'more verdict')}"] * bool(rest))
