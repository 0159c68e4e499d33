"""The whole paper: on play with opposite answers, on very little, and on the real season."""

import re

import numpy as np
import pandas as pd
from manuscripts import write_paper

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


def write(tables):
    paper = write_paper("point-process", tables, selected=True, resamples=50, simulations=10)
    return paper.parts, paper.findings


def test_the_text_turns_with_the_memory_and_the_clustering_of_play():
    (plain, _), (eventful, found) = (
        write(play(10, 400, eventful=eventful)) for eventful in (False, True)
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


def test_undated_matches_give_a_whole_paper():
    tables = play(10, 100, eventful=True)
    tables["matches"]["date"] = pd.NaT
    parts, _ = write(tables)
    assert "a passage of Ash against Elm. The model" in parts[1]


def test_two_matches_give_no_verdict():
    parts, found = write(play(2, 60, eventful=True))
    assert "too few to say whether event times cluster" in parts[0]
    assert not re.search("better than|worse than|improve|The share from", "".join(parts))
    assert found["replication"]["rows"] == []
    assert "an interval on none of its claims" in parts[1]
