"""The whole paper: on play with opposite answers, on very little, and on the real season."""

import html
import inspect
import re
from importlib import import_module
from operator import call

import numpy as np
import pandas as pd
import pytest
from afl_papers import audit
from studies import build, findings, reference_study

from matchpaper.papers.point_process.paper import PAPER, Settings
from matchpaper.papers.settings import League
from matchpaper.pipeline.jobs.findings import _plain
from matchpaper.publish.templates import fill
from matchpaper.resources import REPORTS

MARKS = [2, 3, 4, 17, 18, 19]  # each side's passes and shots


def play(matches, size, *, eventful):
    """Return independent marks at regular times, or echoes of the last but one, in bursts."""
    rng, events = np.random.default_rng(1), matches * size
    mark = rng.choice(MARKS, events, p=[0.3, 0.17, 0.03] * 2)
    for event in np.flatnonzero(rng.random(events) < 0.7 * eventful):
        mark[event] = mark[event - 2]
    gaps = rng.gamma(20, 0.2, events)
    if eventful:
        gaps *= np.where(rng.random(events) < 0.05, 15, 0.25)
    match = np.arange(events) // size
    seconds = pd.Series(gaps).groupby(match).cumsum().round(1)
    marks = pd.DataFrame({"match": match, "sequence": match, "seconds": seconds, "mark": mark})
    marks = marks.assign(period=1, zone=1, x=0.0, y=0.0, lead=0, subs=0, reds=0, recorded=seconds)
    fixtures = pd.DataFrame({"match": range(matches), "home": "Ash", "away": "Elm"}).assign(
        date=pd.date_range("2020-01-01", periods=matches),
        tested=np.arange(matches) >= matches / 2,
        time_resolution=0.1,
    )
    return {"marks": marks, "matches": fixtures}


def write_paper(tables):
    """Return the abstract, results and conclusion as plain text, and the findings."""
    settings = Settings(resamples=50, simulations=10)
    context = {"settings": settings, "league": League(sport="soccer"), "tables": tables}
    context |= {"rng": np.random.default_rng(0), "remember": call}

    def run(name):
        function, offered = getattr(import_module(PAPER.module_of(name)), name), tables | context
        return function(**{key: offered[key] for key in inspect.signature(function).parameters})

    for step in PAPER.steps:
        tables |= run(step.name)
    about = {
        "f": _plain(run("findings")),
        "study": {"title": "Test", "authors": [], "seed": 1},
        "competition": {"name": "Test", "simulated": True, "credit": "", "neutral": False},
    }
    about |= {"paper": PAPER.name, "left_out": [], "credits": []}
    about |= {"settings": {}, "data": {}, "versions": {}}
    text = " ".join(html.unescape(fill(REPORTS / "point-process.qmd", about)[0]).split())
    abstract, _, *rest = re.split("# Introduction|# Results|# Conclusion and limits", text)
    return [abstract, *rest], about["f"]


def test_the_text_turns_with_the_memory_and_the_clustering_of_play():
    (plain, _), (eventful, found) = (
        write_paper(play(10, 400, eventful=eventful)) for eventful in (False, True)
    )
    remembered = r"(before the latest|earlier events) improve the prediction"
    clustered = r"On the real clock, events (within 20 s of each other )?cluster"
    for without, within in zip(plain, eventful, strict=True):
        for claim in (remembered, clustered):
            assert re.search(claim, within)
            assert not re.search(claim, without)
        assert re.search(clustered.replace("cluster", "are more regular than chance"), without)
    assert found["marks"]["contrasts"]["memory"]["low"] > 0.05
    assert found["marks"]["contrasts"]["beyond_gap"]["low"] > 0.05


def test_two_matches_give_no_verdict():
    parts, found = write_paper(play(2, 60, eventful=True))
    assert "too few to say whether event times cluster" in parts[0]
    assert not re.search("better than|worse than|improve|Conversion", "".join(parts))
    assert found["replication"]["rows"] == []


@pytest.mark.slow
def test_the_real_season_beats_the_zoned_chain_and_foresees_shots(reference, tmp_path):
    build(reference_study(reference, tmp_path, "england", "point-process"))
    audit("point_process", tmp_path)
    table = tmp_path / "results/england/point-process/tables/models.csv"
    models = pd.read_csv(table, index_col="model")
    assert list(models) == ["parameters", "log_density_per_event", "standard_error"]
    assert models["log_density_per_event"]["best"] > models["log_density_per_event"]["markov_zone"]
    shots = findings(tmp_path, "england/point-process")["shots"]
    assert shots["matches"] == 80
    assert shots["scores"]["best"]["nothing"]["home"]["auc"]["value"] >= 0.77
