"""Write a paper in this process, without Snakemake or Quarto."""

import html
import re
from functools import reduce
from importlib import import_module
from operator import call, or_
from typing import NamedTuple

import numpy as np
from reading import read_file

from matchpaper.papers.catalogue import catalogue
from matchpaper.papers.settings import League
from matchpaper.papers.shared.ratings import ratings
from matchpaper.papers.shared.settings import RatingsSettings
from matchpaper.pipeline.calling import call_by_name
from matchpaper.pipeline.jobs.findings import plain
from matchpaper.publish.templates import fill
from matchpaper.readers.files import combine
from matchpaper.resources import REPORTS
from matchpaper.tables.scores import final_results


class Manuscript(NamedTuple):
    """A paper's three main parts as plain text, its findings, and all its tables."""

    abstract: str
    results: str
    conclusion: str
    findings: dict
    tables: dict

    @property
    def parts(self):
        return self[:3]


def afl_tables(folder, tuning_seasons=0, **files):
    """Return plain tables as an AFL paper's `select` is given them."""
    tables = {}
    for kind, table in files.items():
        table.to_csv(path := folder / f"{kind}.csv", index=False)
        rows = read_file(kind, path, path.name).assign(file=path.name)
        tables[kind], tables[f"{kind}_left_out"] = combine(kind, rows)
    if "results" not in tables:
        tables["results"] = final_results(tables["scores"])
        tables["results_left_out"] = tables["scores_left_out"]
    settings = RatingsSettings(tuning_seasons=tuning_seasons)
    return tables | ratings(tables["results"], None, settings, League(sport="afl"), call)[0]


def write_paper(name, tables, *, sport=None, selected=False, seed=0, **settings):
    """Run a paper's steps and fill its text. `selected` tables are those that `select` returns."""
    paper = catalogue()[name]
    league, settings = League(sport=sport or paper.sports[0]), paper.settings(**settings)
    context = {"settings": settings, "league": league, "remember": call}
    context["rng"] = np.random.default_rng(seed)

    def run(step, given):
        function = getattr(import_module(paper.module_of(step)), step)
        return call_by_name(function, given | context | {"tables": given})

    rows, made = tables if selected else run("select", tables), {}
    for step in paper.steps:
        made[step.name] = run(step.name, reduce(or_, map(made.get, step.needs), rows))
    tables = reduce(or_, made.values(), rows)
    about = {
        "f": plain(run("findings", tables)),
        "paper": name,
        "study": {"title": "Test", "authors": [], "seed": 1},
        "competition": {"name": "Test", "simulated": True, "credit": "", **league.model_dump()},
        "settings": settings.model_dump(mode="json"),
        **{key: {} for key in ("left_out", "credits", "data", "versions")},
    }
    text = " ".join(html.unescape(fill(REPORTS / f"{name}.qmd", about)[0]).split())
    assert not re.findall(r".{0,30}(?:\b(?:nan|inf|None(?! is))\b|[a-z] [,.] )", text)
    abstract, _, results, conclusion = re.split("# (?:Introduction|Results|Conclusion)", text)
    return Manuscript(abstract, results, conclusion, about["f"], tables)
