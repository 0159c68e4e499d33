"""Copy finished work from staging to the visible part of `results/`.

No rule writes there, so a failed or killed job cannot take away the last good page. Work is
finished when its stamp equals the plan's.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from matchpaper.pipeline.folder import SITE, STAGED
from matchpaper.pipeline.ledger import Ledger, write_if_changed
from matchpaper.pipeline.plan import Plan
from matchpaper.publish.changes import Change, changes
from matchpaper.publish.pages import Entry, changes_page, index_page
from matchpaper.publish.quarto import SUFFIXES
from matchpaper.resources import REPORTS

CHANGES = "changes.html"
_SUMMARY = ".summary.json"


def publish(
    plan: Plan, start_site: bool = True
) -> tuple[dict[tuple[str, str], Entry], list[Change]]:
    """Publish what is finished and remove what left the study.

    Returns each paper's entry on the index, and what moved in those that were rebuilt.
    """
    ledger = Ledger(plan.results)
    ledger.keep_only(_places(plan))
    for competition in plan.competitions:
        _publish_competition(plan, ledger, competition)
    before = _summaries(plan)
    entries = {key: _publish_paper(plan, ledger, *key) for key in plan.papers}
    site = plan.results / SITE
    if start_site or site.exists():
        write_if_changed(site / "style.css", (REPORTS / "style.css").read_bytes())
        page = index_page(plan.study.model_dump(include={"title", "authors"}), entries.values())
        write_if_changed(site / "index.html", page.encode())
    after = _summaries(plan)
    moved = changes(before, after)
    if after != before:
        write_if_changed(plan.results / CHANGES, changes_page(moved).encode())
    return entries, moved


def report_is_current(plan: Plan, competition: str, paper: str) -> bool:
    """Say whether a paper's findings, tables and figures follow from the study as it stands."""
    report = plan.results / STAGED / competition / paper / "report"
    return _is_stamped(report, plan.report(competition, paper)["stamp"])


def _publish_competition(plan: Plan, ledger: Ledger, competition: str) -> None:
    staged, target = plan.results / STAGED / competition, Path(competition)
    models = [name for name in plan.stored_models(competition) if (staged / name).exists()]
    ledger.mirror({target / name: staged / name for name in models})
    if plan.competitions[competition].demo and (staged / "simulated").exists():
        ledger.mirror(_files(staged / "simulated", target / "simulated"), target / "simulated")


def _publish_paper(plan: Plan, ledger: Ledger, competition: str, paper: str) -> Entry:
    staged = plan.results / STAGED / competition / paper
    target, site = Path(competition, paper), SITE / competition
    if report_is_current(plan, competition, paper):
        files = _files(staged / "report", target) | _files(staged / "figures", target / "figures")
        ledger.mirror(files, target)
    spec, page = plan.render(competition, paper), staged / "page"
    if _is_stamped(page, spec["stamp"]):
        files = {site / name: page / name for name in _pages(paper)}
        files |= _files(page / paper, site / paper)
        ledger.mirror(files | {_summary_path(competition, paper): page / _SUMMARY}, site / paper)
    has_page = (plan.results / site / f"{paper}.html").exists()
    summary = _summary(plan, competition, paper)
    current = has_page and summary.get("stamp") == spec["stamp"]
    return Entry(competition, spec["competition"], paper, has_page, current, summary)


def _pages(paper: str) -> list[str]:
    return [paper + suffix for suffix in SUFFIXES]


def _summary_path(competition: str, paper: str) -> Path:
    return Path(competition, f".{paper}{_SUMMARY}")


def _summary(plan: Plan, competition: str, paper: str) -> dict[str, Any]:
    path = plan.results / _summary_path(competition, paper)
    return dict(json.loads(path.read_bytes())) if path.exists() else {}


def _summaries(plan: Plan) -> dict[str, dict[str, Any]]:
    return {"/".join(key): _summary(plan, *key) for key in plan.papers}


def _places(plan: Plan) -> Iterator[Path]:
    """Yield the files and folders of the competitions and papers that the study still has."""
    for competition, paper in plan.papers:
        yield _summary_path(competition, paper)
        yield from (SITE / competition / name for name in (paper, *_pages(paper)))
        yield from (Path(competition, name) for name in (paper, *plan.stored_models(competition)))
        if plan.competitions[competition].demo:
            yield Path(competition, "simulated")


def _is_stamped(folder: Path, stamp: str) -> bool:
    return (folder / ".stamp").exists() and (folder / ".stamp").read_text() == stamp


def _files(folder: Path, target: Path) -> dict[Path, Path]:
    """Return the files to publish from a folder, by where they go."""
    files = filter(Path.is_file, folder.rglob("[!.]*"))
    return {target / path.relative_to(folder): path for path in files}
