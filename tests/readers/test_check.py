from pathlib import Path

import pytest

from matchpaper.commands.check import run
from matchpaper.errors import UserError

HEADER = "date,home,away,home_goals,home_behinds,away_goals,away_behinds\n"


@pytest.fixture(autouse=True)
def _two_overlapping_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(HEADER + "2030-04-06,Hill,Vale,12,14,9,8\n")
    Path("b.csv").write_text(HEADER + "2030-04-06,Hill,Vale,12,14,9,8\n2031-04-05,Vale,Port\n")


def test_summary(capsys):
    run("results", ["."], as_csv=False)
    assert capsys.readouterr().out.splitlines() == [
        "Files:    2",
        "Rows:     3",
        "Matches:  2",
        "Unplayed: 1",
        "Seasons:  2, 2030 to 2031",
        "Teams:    3 (Hill, Port, Vale)",
        "Left out: 1",
        "  Repeats of another row, merged with it: 1",
    ]


def test_csv_is_the_canonical_table(capsys):
    run("results", ["*.csv"], as_csv=True)
    assert capsys.readouterr().out.splitlines() == [
        "date,season,round,home,away,venue,home_goals,home_behinds,away_goals,away_behinds",
        "2030-04-06,2030,,Hill,Vale,,12,14,9,8",
        "2031-04-05,2031,,Vale,Port,,,,,",
    ]


def test_every_bad_file_is_reported_and_no_partial_table_printed(capsys):
    Path("c.csv").write_text(HEADER + "soon,Hill,Vale,1,2,3,4\n")
    Path("d.json").write_text("{")
    with pytest.raises(UserError, match=r"c\.csv: row 2: date 'soon'.*\nd\.json: line 1"):
        run("results", ["."], as_csv=True)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(
    ("kind", "text", "line"),
    [
        ("odds", "date,home,away,home_odds,away_odds\n2031-04-05,A,B,1.5,2.6", "Seasons:  2031"),
        ("tips", "game_id,source,hconfidence\n7,Elo,60", "Sources:  1 (Elo)"),
    ],
)
def test_other_kinds(capsys, kind, text, line):
    Path("other.txt").write_text(text)
    run(kind, ["other.txt"], as_csv=False)
    assert line in capsys.readouterr().out.splitlines()


def test_scores_are_counted_apart_from_their_matches(capsys):
    Path("scores.txt").write_text(
        "date,home,away,quarter,seconds,team,type\n"
        "2030-04-06,Hill,Vale,1,60,Hill,goal\n"
        "2030-04-06,Hill,Vale,2,90,Vale,behind\n"
        "2031-04-05,Vale,Port,4,30,Port,goal\n"
    )
    run("scores", ["scores.txt"], as_csv=False)
    assert capsys.readouterr().out.splitlines()[2:5] == [
        "Scores:   3",
        "Matches:  2",
        "Seasons:  2, 2030 to 2031",
    ]


def test_a_broken_link_is_reported_with_the_other_faults():
    Path("c.csv").symlink_to("gone.csv")
    Path("d.csv").write_text("Shopping list")
    with pytest.raises(UserError, match=r"c\.csv: cannot be read.*\nd\.csv: has no row"):
        run("results", ["."], as_csv=False)
