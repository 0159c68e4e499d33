"""Fill a paper's text with its findings, and render it to HTML and PDF."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from matchpaper.pipeline.job import Job
from matchpaper.publish.changes import verdicts
from matchpaper.publish.fonts import letters_without_a_font
from matchpaper.publish.quarto import render
from matchpaper.publish.sources import text_sources
from matchpaper.publish.templates import fill
from matchpaper.resources import DATA


def run(job: Job) -> None:
    """Write the files of the paper's pages, with a summary for the index."""
    report, figures = job.inputs
    page, paper = job.outputs[0], job.spec["paper"]
    sources = json.loads((report / ".sources.json").read_bytes())
    owners = yaml.safe_load((DATA / "credits.yaml").read_bytes())
    context = job.spec | {
        "f": json.loads((report / "findings.json").read_bytes()),
        "left_out": sources["left_out"],
        "credits": list(dict.fromkeys(filter(None, map(owners.get, sources["formats"])))),
    }
    words = text_sources(job.study, paper)
    text, summary = fill(words.template, context)
    summary |= {"verdicts": dict(verdicts(context["f"])), "stamp": job.spec["stamp"]}
    drawn = "".join(path.read_text("utf-8") for path in figures.glob("*.svg"))
    summary["no_font"] = letters_without_a_font(text + drawn)
    page.mkdir(exist_ok=True)
    # Quarto writes beside its source and Typst cannot read above it, so each render has a folder.
    # It is not in the study, because Quarto reads brackets in a path as a pattern and stalls.
    with TemporaryDirectory(prefix="matchpaper-") as scratch:
        folder = Path(scratch).resolve()
        shutil.copytree(figures, folder / paper)
        words.stage(folder)
        (folder / f"{paper}.qmd").write_text(text, encoding="utf-8")
        for rendered in render(folder / f"{paper}.qmd"):
            shutil.move(rendered, page)
        shutil.move(folder / paper, page)
    (page / ".summary.json").write_text(json.dumps(summary))
    (page / ".stamp").write_text(job.spec["stamp"])
