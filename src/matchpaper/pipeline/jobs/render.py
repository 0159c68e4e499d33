"""Fill a paper's text with its findings, and render it to HTML and PDF."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from matchpaper.pipeline.job import Job
from matchpaper.publish.changes import verdicts
from matchpaper.publish.fonts import letters_without_a_font
from matchpaper.publish.quarto import SUFFIXES, render
from matchpaper.publish.sources import Sources, text_sources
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
    shutil.copytree(figures, page / paper)
    words.add_images(page / paper)
    # One Quarto for both formats is less work, and one for each ends sooner if a core is spare.
    shares = [[suffix] for suffix in SUFFIXES] if job.cores > 1 else [list(SUFFIXES)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(partial(_typeset, text, words, page / paper), shares))
    (page / ".summary.json").write_text(json.dumps(summary))
    (page / ".stamp").write_text(job.spec["stamp"])


def _typeset(text: str, words: Sources, images: Path, suffixes: list[str]) -> None:
    """Render a text, and put the files beside the folder of its images, under the same name."""
    # Quarto writes beside its source and Typst cannot read above it, so each render has a folder.
    # It is not in the study, because Quarto reads brackets in a path as a pattern and stalls.
    with TemporaryDirectory(prefix="matchpaper-") as scratch:
        source = Path(scratch).resolve() / f"{images.name}.qmd"
        shutil.copytree(images, source.with_name(images.name))
        words.stage(source.parent)
        source.write_text(text, encoding="utf-8")
        for rendered in render(source, suffixes):
            shutil.move(rendered, images.parent)
