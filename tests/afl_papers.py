"""Write an Australian football paper in this process, without Snakemake or Quarto."""

import html
import inspect
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import numpy as np

from matchpaper.papers.catalogue import catalogue
from matchpaper.papers.settings import League
from matchpaper.papers.shared.ratings import ratings
from matchpaper.papers.shared.settings import RatingsSettings
from matchpaper.pipeline.jobs.findings import _plain
from matchpaper.publish.templates import fill
from matchpaper.readers.files import combine, read_file
from matchpaper.resources import REPORTS
from matchpaper.tables.scores import final_results


def afresh(function, *arguments):
    return function(*arguments)


def canonical(folder, tuning_seasons=0, **plain):
    """Return plain tables as a paper's `select` is given them."""
    tables = {}
    for kind, table in plain.items():
        table.to_csv(path := folder / f"{kind}.csv", index=False)
        rows = read_file(kind, path, path.name).assign(file=path.name)
        tables[kind], tables[f"{kind}_left_out"] = combine(kind, rows)
    if "results" not in tables:
        tables["results"] = final_results(tables["scores"])
        tables["results_left_out"] = tables["scores_left_out"]
    settings = RatingsSettings(tuning_seasons=tuning_seasons)
    return tables | ratings(tables["results"], None, settings, League(sport="afl"), afresh)[0]


def write_paper(name, tables, **settings):
    """Return a paper's abstract, results and conclusion as plain text, and its findings."""
    paper = catalogue()[name]
    settings = paper.settings(resamples=100, **settings)
    context = {"settings": settings, "rng": np.random.default_rng(0), "remember": afresh}

    def call(step, given):
        function = getattr(import_module(paper.module_of(step)), step)
        offered = given | context | {"tables": given}
        return function(**{key: offered[key] for key in inspect.signature(function).parameters})

    tables = call("select", tables)
    for step in paper.steps:
        tables |= call(step.name, tables)
    found = _plain(call("findings", tables))
    about = {
        "study": {"title": "Test", "authors": [], "seed": 1},
        "competition": {"name": "Test", "simulated": True, "credit": "", "neutral": False},
        "settings": settings.model_dump(mode="json"),
    }
    about |= {"f": found, "paper": name, "left_out": [], "credits": [], "data": {}, "versions": {}}
    text = " ".join(html.unescape(fill(REPORTS / f"{name}.qmd", about)[0]).split())
    parts = re.split("# Introduction|# Results|# Conclusion and limits", text)
    return {"abstract": parts[0], "results": parts[2], "conclusion": parts[3]}, found


def audit(name, study):
    """Run a paper's audit on a built study."""
    script = Path(__file__).parents[1] / "audit" / f"{name}.py"
    subprocess.run([sys.executable, script, study], check=True)
