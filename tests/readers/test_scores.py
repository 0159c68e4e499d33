import pandas as pd
import pytest
from reading import read_file

from matchpaper.errors import UserError
from matchpaper.readers.afltables import INCONSISTENT, NO_PROGRESSION

# An invented match, with tags left open where AFL Tables leaves them open.
PAGE = """<html>
<head><title>AFL Tables - Hill v Vale &amp; Dale - Sat, 6-Sep-2031 7:20 PM - Match Stats</title>
</head><body><table width=70%"><tr><td rowspan=6><a href="0.html">&larr;</a></td>
<td colspan=6><b>Round: </b>Semi Final <b>Venue: </b><a href="low.html">Low Park</a>
<b>Date: </b>Sat, 6-Sep-2031 7:20 PM (7:50 PM) <b>Attendance:</b> 412</td></tr>
<tr><td><a href="hill.html">Hill</a></td><td>1.0.<b>6</b></td><td>1.0.<b>6</b></td>
<td>1.0.<b>6</b></td><td>1.1.<b>7</b></td><td>1.1.<b>7</b></tr>
<tr><td><a href="vale.html">Vale &amp; Dale</a></td><td>0.1.<b>1</b></td><td>0.1.<b>1</b></td>
<td>0.1.<b>1</b></td><td>1.1.<b>7</b></td><td>1.2.<b>8</b></tr>
<tr><td>Qrt margin</td><td>HI by <b>5</b></td></tr></table>
[<a href="#prog">Scoring progression</a>]<table><tr><td>Players</td></tr></table>
<a name="prog"></a><table width=100%"><tr><th colspan=5>Scoring progression</th></tr>
<tr><td colspan=5><b>1st quarter (29m 2s)
<tr><td><b>Al Ash goal</b></td><td>0m 45s</td><td>1.0.<b>6</b> - 0.0.<b>0</td><td>&nbsp;</td></tr>
<tr><td>&nbsp;</td><td>1.0.<b>6</b> - 0.1.<b>1</td><td>12m 34s</td><td><i>Rushed behind</i></td>
<tr><td colspan=5><b>2nd quarter (25m 0s)<tr><td colspan=5><b>3rd quarter (26m 0s)
<tr><td colspan=5><b>Final quarter (30m 0s)
<tr><td>&nbsp;</td><td>1.0.<b>6</b> - 1.1.<b>7</td><td>3m 0s</td><td><b>Bo Elm goal</b></td></tr>
<tr><td>Al Ash behind</td><td>29m 59s</td><td>1.1.<b>7</b> - 1.1.<b>7</td><td>&nbsp;</td></tr>
<tr><td colspan=5><b>1st Extra Time (5m 0s)<tr><td colspan=5><b>2nd Extra Time (6m 0s)
<tr><td>&nbsp;</td><td>1.1.<b>7</b> - 1.2.<b>8</td><td>1m 1s</td><td>Bo Elm behind</td></tr>
<tr><td><b>Biggest lead:6</b> (Q1 0m 45s)</td><td><b>Game time:121m 2s</td></tr></table>
</body></html>
"""
SCORE = {
    "date": "2031-04-05",
    "home": "Western Bulldogs",
    "away": "Vale",
    "quarter": "1",
    "seconds": "754",
    "team": "Vale",
    "type": "goal",
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "file").write_text(text, encoding="utf-8")
        return read_file("scores", tmp_path / "file", "mine")

    return read


def table(**cells):
    row = SCORE | cells
    return pd.DataFrame([row]).loc[:, [cell is not None for cell in row.values()]].to_csv()


def test_a_whole_minute_is_read_beside_a_time_that_shows_its_units(read):
    text = table(seconds="0:12:00") + table(seconds="0:12:34")
    assert read(text)["seconds"].tolist() == [720, 754]


def test_page(read):
    rows = read(PAGE)
    match = rows[["date", "season", "round", "venue", "home", "away", "format"]].drop_duplicates()
    day = pd.Timestamp("2031-09-06")
    assert match.to_numpy().tolist() == [
        [day, 2031, "Semi Final", "Low Park", "Hill", "Vale & Dale", "afltables_page"]
    ]
    assert rows[["period", "seconds", "period_seconds", "side", "points"]].to_numpy().tolist() == [
        [1, 45, 1742, "home", 6],
        [1, 754, 1742, "away", 1],
        [4, 180, 1800, "away", 6],
        [4, 1799, 1800, "home", 1],
        [6, 61, 360, "away", 1],
    ]


@pytest.mark.parametrize("heading", ["Final quarter", "Final quarter (20m 0s)"])
def test_a_missing_or_impossible_length_on_a_page_is_unknown(read, heading):
    rows = read(PAGE.replace("Final quarter (30m 0s)", heading))
    assert rows["period_seconds"].isna().tolist() == [False, False, True, True, False]


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        (PAGE.replace("Scoring progression", ""), NO_PROGRESSION),
        ("<html><title>AFL Tables - 2031 Season Scores</title></html>", NO_PROGRESSION),
        (PAGE.replace("<td>1.2.<b>8</b></tr>", "<td>1.3.<b>9</b></tr>"), INCONSISTENT),
        (PAGE.replace("<td>3m 0s</td>", "<td></td>"), INCONSISTENT),
    ],
    ids=["old match", "season index", "last score missing", "score with no time"],
)
def test_pages_left_out(read, page, reason):
    assert read(page)["left_out"].tolist() == [reason]


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<html><title>404 Not Found</title></html>", "It may be an error page"),
        ("<html><title>AFL Tables - Page not found</title></html>", "It may be an error page"),
        (PAGE[:600], "cut short"),
        (PAGE[:-200], "cut short"),
        (PAGE.replace("Round:", ""), "does not start with the round"),
    ],
    ids=["error", "site's error", "cut early", "cut late", "no summary"],
)
def test_pages_refused(read, page, message):
    with pytest.raises(UserError, match=f"^mine: .*{message}"):
        read(page)


@pytest.mark.parametrize(
    ("heading", "cells", "column", "value"),
    [
        ("quarter", ["2", "2.0", "Q2", "2nd", "2nd quarter", "Qtr 2"], "period", 2),
        ("quarter", ["4th", "Final quarter"], "period", 4),
        ("quarter", ["5", "ET1"], "period", 5),
        ("seconds", ["1234", "1,234", "1234,0", "20:34", "20m 34s", "0:20:34"], "seconds", 1234),
        ("seconds", ["61:05", "1:01:05"], "seconds", 3665),
        ("quarter_length", ["1800", "30:00", "30m"], "period_seconds", 1800),
        ("team", ["Footscray", "WESTERN BULLDOGS", "Home"], "side", "home"),
        ("team", ["vale", "away"], "side", "away"),
        ("type", ["Goal", "G", "6"], "points", 6),
        ("type", ["behind", "Rushed behind", "B", "1"], "points", 1),
    ],
)
def test_ways_to_write_a_cell(read, heading, cells, column, value):
    assert {read(table(**{heading: cell}))[column].item() for cell in cells} == {value}


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"quarter": "0"}, "quarter '0' is not a quarter"),
        ({"seconds": ""}, "seconds '' is not a time"),
        ({"seconds": "-5"}, "seconds '-5' is not a time"),
        ({"seconds": "1.234"}, "seconds '1.234' is not a time"),
        ({"seconds": "12:74"}, "seconds '12:74' is not a time"),
        ({"seconds": "12:34:00"}, "seconds '12:34:00' is hours long"),
        ({"seconds": "00:45:00"}, "seconds '00:45:00' is ambiguous"),
        ({"seconds": None, "time": "12.34"}, "time '12.34' has no unit"),
        ({"team": "Port"}, "team 'Port' is neither Western Bulldogs nor Vale"),
        ({"type": "mark"}, "type 'mark' is not a score"),
    ],
)
def test_cells_refused(read, cells, message):
    with pytest.raises(UserError, match=f"^mine: row 2: {message}"):
        read(table(**cells))
