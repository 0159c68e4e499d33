import csv
import subprocess
import sys

import pytest

from matchpaper.resources import DATA
from matchpaper.tables.names import known_teams, round_name, team_name, usual_spellings, venue_name


@pytest.mark.parametrize(
    ("canonical", "text", "expected"),
    [
        (team_name, "g.w.s. GIANTS", "Greater Western Sydney"),
        (team_name, "St. Kilda", "St Kilda"),
        (team_name, "Kangaroos", "North Melbourne"),
        (team_name, "Eagles", "Eagles"),
        (team_name, " Hill   Town ", "Hill Town"),
        (venue_name, "mcg", "M.C.G."),
        (venue_name, "Cazaly’s Stadium", "Cazaly's Stadium"),
        (venue_name, "Ninja Stadium", "Bellerive Oval"),
        (round_name, "Rd 07", "7"),
        (round_name, "Opening Round", "0"),
        (round_name, "Elimination Final", "Finals Week 1"),
        (round_name, "Semi-Finals", "Semi Final"),
        (round_name, "Pool A", "Pool A"),
    ],
)
def test_canonical_names(canonical, text, expected):
    assert canonical(text) == expected


@pytest.mark.parametrize(("kind", "canonical"), [("teams", team_name), ("venues", venue_name)])
def test_no_alias_has_two_meanings(kind, canonical):
    for row in csv.DictReader((DATA / "names" / f"{kind}.csv").read_text("utf-8").splitlines()):
        for alias in filter(None, [row["name"], *row["aliases"].split("|")]):
            assert canonical(alias) == row["name"]


def test_known_teams_are_canonical():
    assert {"Sydney", "Fitzroy"} <= known_teams()
    assert "Footscray" not in known_teams()


def test_mixed_case_is_the_usual_spelling():
    assert set(usual_spellings(["HILLTOWN", "HILLTOWN", "Hill Town"]).values()) == {"Hill Town"}


def test_full_stops_do_not_make_another_team_but_decimal_points_do():
    spellings = usual_spellings(["St Anne", "St. Anne", "St Anne.", "Model 1.5", "Model 15"])
    assert set(spellings.values()) == {"St Anne", "Model 1.5", "Model 15"}


def test_names_do_not_import_pandas():
    code = "import sys, matchpaper.tables.names; sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
