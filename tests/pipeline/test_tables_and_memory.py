"""What a paper's own code may return and remember."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from matchpaper.errors import UserError
from matchpaper.pipeline.bundles import Bundles, write_bundle
from matchpaper.pipeline.digests import data_digest
from matchpaper.pipeline.folder import STAGED
from matchpaper.pipeline.jobs.findings import plain
from matchpaper.pipeline.memory import Memory


def test_a_table_grouped_by_team_keeps_its_teams(tmp_path):
    rows = pd.DataFrame({"team": ["Hill", "Vale", "Hill"], "margin": [1, 5, 3]})
    write_bundle(tmp_path / "a.zip", {"means": rows.groupby("team").mean()})
    assert Bundles(tmp_path / "a.zip")["means"].to_numpy().tolist() == [["Hill", 2], ["Vale", 5]]


def test_findings_may_hold_any_list_or_date():
    teams = pd.Series(["Hill", "Hill"])
    days = [date(2031, 4, 5), np.datetime64("2031-04-05"), pd.NaT]
    assert plain([teams.unique(), teams.index, days]) == [
        ["Hill"],
        [0, 1],
        ["2031-04-05", "2031-04-05", None],
    ]


@pytest.mark.parametrize("holder", [np.array, pd.Series, pd.DataFrame, lambda x: [np.array(x)]])
def test_long_arguments_that_differ_in_the_middle_are_not_confused(tmp_path, monkeypatch, holder):
    monkeypatch.chdir(tmp_path)
    remember, calls = Memory(STAGED / "step.zip", "code"), []

    def total(values):
        calls.append(values)
        return {"total": pd.DataFrame({"value": [np.sum(np.asarray(values))]})}

    totals = [
        remember(total, holder([0] * 1000 + [middle] + [0] * 1000))["total"]["value"].item()
        for middle in (1, 2, 1)
    ]
    assert (totals, len(calls)) == ([1, 2, 1], 2)
    with pytest.raises(UserError, match="def"):
        remember(lambda: {})


def test_names_of_files_count_only_for_events():
    assert data_digest("results", {"111.json": "a"}) == data_digest("results", {"222.json": "a"})
    assert data_digest("events", {"111.json": "a"}) != data_digest("events", {"222.json": "a"})
