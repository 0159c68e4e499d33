"""Copy finished work from staging to the visible part of `results/`.

No rule writes there, so a failed or killed job cannot take away the last good page. Work is
finished when its stamp equals the plan's.
"""

import filecmp
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matchpaper.pipeline.folder import SITE, STAGED, remove, write_atomically
from matchpaper.pipeline.plan import Plan
from matchpaper.publish.changes import Change, changes
from matchpaper.publish.pages import Entry, changes_page, index_page
from matchpaper.resources import REPORTS
from matchpaper.study.files import RESULTS_MARKER

CHANGES = "changes.html"
_SUMMARY = ".summary.json"


def publish(
    plan: Plan, start_site: bool = True
) -> tuple[dict[tuple[str, str], Entry], list[Change]]:
    """Publish what is finished and remove what left the study.

    Returns each paper's entry on the index, and what moved in those that were rebuilt.
    """
    _remove_departed(plan)
    for competition in plan.competitions:
        _publish_competition(plan, competition)
    before = _summaries(plan)
    entries = {key: _publish_paper(plan, *key) for key in plan.papers}
    site = plan.results / SITE
    if start_site or site.exists():
        _write(site / "style.css", (REPORTS / "style.css").read_bytes())
        page = index_page(plan.study.model_dump(include={"title", "authors"}), entries.values())
        _write(site / "index.html", page.encode())
    after = _summaries(plan)
    moved = changes(before, after)
    if after != before:
        _write(plan.results / CHANGES, changes_page(moved).encode())
    return entries, moved


def report_is_current(plan: Plan, competition: str, paper: str) -> bool:
    """Say whether a paper's findings, tables and figures follow from the study as it stands."""
    report = plan.results / STAGED / competition / paper / "report"
    return _is_stamped(report, plan.report(competition, paper)["stamp"])


def _publish_competition(plan: Plan, competition: str) -> None:
    staged, target = plan.results / STAGED / competition, plan.results / competition
    for name in plan.stored_models(competition):
        if (staged / name).exists():
            _write(target / name, (staged / name).read_bytes())
    if plan.competitions[competition].demo and (staged / "simulated").exists():
        _mirror(_files(staged / "simulated"), target / "simulated")


def _publish_paper(plan: Plan, competition: str, paper: str) -> Entry:
    staged = plan.results / STAGED / competition / paper
    target, site = plan.results / competition / paper, plan.results / SITE / competition
    if report_is_current(plan, competition, paper):
        figures = {"figures" / name: path for name, path in _files(staged / "figures").items()}
        _mirror(_files(staged / "report") | figures, target)
    spec = plan.render(competition, paper)
    if _is_stamped(staged / "page", spec["stamp"]):
        _mirror(_files(staged / "page" / paper), site / paper)
        for name in (f"{paper}.pdf", f"{paper}.html"):
            _write(site / name, (staged / "page" / name).read_bytes())
        _write(target / _SUMMARY, (staged / "page" / _SUMMARY).read_bytes())
    has_page = (site / f"{paper}.html").exists()
    summary = _summary(target)
    current = has_page and summary.get("stamp") == spec["stamp"]
    return Entry(competition, spec["competition"], paper, has_page, current, summary)


def _summary(folder: Path) -> dict[str, Any]:
    return (
        dict(json.loads((folder / _SUMMARY).read_bytes())) if (folder / _SUMMARY).exists() else {}
    )


def _summaries(plan: Plan) -> dict[str, dict[str, Any]]:
    return {"/".join(key): _summary(plan.results.joinpath(*key)) for key in plan.papers}


def _remove_departed(plan: Plan) -> None:
    """Remove the output of competitions and papers that the study no longer has.

    The marker file lists the competitions, so that folders which others made are left alone.
    """
    marker = plan.results / RESULTS_MARKER
    for competition in {*marker.read_text("utf-8").split(), *plan.competitions}:
        papers = [paper for key, paper in plan.papers if key == competition]
        pages = [f"{paper}{suffix}" for paper in papers for suffix in ("", ".html", ".pdf")]
        _keep_only(plan.results / SITE / competition, pages)
        shared = plan.stored_models(competition)
        shared += ["simulated"] if papers and plan.competitions[competition].demo else []
        _keep_only(plan.results / competition, papers + shared)
    _write(marker, "".join(f"{key}\n" for key in plan.competitions).encode())


def _keep_only(folder: Path, names: Iterable[str]) -> None:
    for path in set(folder.glob("*")) - {folder / name for name in names}:
        remove(path)
    if folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()


def _is_stamped(folder: Path, stamp: str) -> bool:
    return (folder / ".stamp").exists() and (folder / ".stamp").read_text() == stamp


def _files(folder: Path) -> dict[Path, Path]:
    """Return the files to publish from a folder, by their path within it."""
    return {path.relative_to(folder): path for path in folder.rglob("[!.]*") if path.is_file()}


def _mirror(files: dict[Path, Path], target: Path) -> None:
    for name, path in files.items():
        if not ((target / name).exists() and filecmp.cmp(path, target / name, shallow=False)):
            write_atomically(target / name, path.read_bytes())
    for path in target.rglob("*"):
        if path.is_file() and path.relative_to(target) not in files and path.name != _SUMMARY:
            path.unlink()


def _write(path: Path, content: bytes) -> None:
    """Write only what has changed, so that modification times tell the truth."""
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
