import json
from contextlib import suppress
from datetime import date

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from reading import read_file

from matchpaper.errors import UserError
from matchpaper.readers.files import combine

HEADER = "date,round,home,away,venue,home_goals,home_behinds,away_goals,away_behinds\n"
PLAIN = (
    HEADER + "2031-04-05,1,Sydney,Côte d’Or,S.C.G.,12,14,9,8\n"
    "2031-09-27,Grand Final,Western Bulldogs,Sydney,Docklands,10,10,11,0\n"
)
GAME_KEYS = ["id", "localtime", "roundname", "hteam", "ateam", "venue"]
SCORE_KEYS = ["hgoals", "hbehinds", "agoals", "abehinds"]
GAMES = [
    {"date": "2031-01-01 00:00:00", "complete": 100}
    | dict(zip(GAME_KEYS + SCORE_KEYS, game + score, strict=True))
    for game, score in [
        ([7, "2031-04-05 14:00:00", "Round 1", "Sydney", "Côte d’Or", "SCG"], [12, 14, 9, 8]),
        ([9, "2031-09-27", "Grand Final", "Footscray", "Sydney", "Marvel"], [10, 10, 11, 0]),
    ]
]
SAME_MATCHES = {
    "plain": PLAIN,
    "squiggle": json.dumps({"games": GAMES}),
    "bg3": "All games in chronological order\n\n"
    "1.  5-Apr-2031   R1  South Melbourne  12.14.86  Côte d’Or  9.8.62   S.C.G.\n"
    "2.  27-Sep-2031  GF  Footscray        10.10.70  Sydney     11.0.66  Docklands\n",
    "fitzroy afl tables": "Date,Round,Home.Team,Home.Goals,Home.Behinds,Home.Points,Away.Team,"
    "Away.Goals,Away.Behinds,Away.Points,Venue,Season,Round.Type\n"
    "2031-04-05,R1,Sydney,12,14,86,Côte d’Or,9,8,62,S.C.G.,2031,Regular\n"
    "2031-09-27,GF,Footscray,10,10,70,Sydney,11,0,66,Docklands,2031,Finals\n",
    "fitzroy afl": "match.date,match.status,match.venueLocalStartTime,match.homeTeam.name,"
    "match.awayTeam.name,venue.name,round.name,homeTeamScore.matchScore.goals,"
    "homeTeamScore.matchScore.behinds,awayTeamScore.matchScore.goals,"
    "awayTeamScore.matchScore.behinds\n"
    "2031-04-04 23:00:00,CONCLUDED,2031-04-05T10:00,Sydney Swans,Côte d’Or,SCG,Round 1,12,14,9,8\n"
    "2031-09-27,POSTGAME,2031-09-27T14:30,Footscray,Sydney Swans,Marvel,Grand Final,10,10,11,0\n",
    "quarter scores": "round_num,venue,date,team_1_team_name,team_1_final_goals,"
    "team_1_final_behinds,team_2_team_name,team_2_final_goals,team_2_final_behinds\n"
    "1,S.C.G.,2031-04-05 14:00,Sydney,12.0,14.0,Côte d’Or,9.0,8.0\n"
    "Semi Final,Gabba,2031-09-13 19:20,,,,,,\n"
    "Grand Final,Docklands,2031-09-27 14:30,Western Bulldogs,10.0,10.0,Sydney,11.0,0.0\n",
    "typed": "Our season, so far\n\n Date ;Round;Home Team;AWAY TEAM;Ground;Home Score;Away Score\n"
    "5/4/2031;Rd 1; sydney ;Côte  d’Or;scg;12.14 (86);9.8 (62)\n;;;;;;\n"
    "12/4/2031;2;Sydney;BYE\n27/9/2031;GF;footscray;SYDNEY;Etihad Stadium;10.10.70;11.0.66\n"
    "Total;;;;;156;128\n",
    "tabs and CRLF": PLAIN.replace(",", "\t").replace("\n", "\r\n"),
    "BOM": PLAIN.encode("utf-8-sig"),
    "joined with cat": b"".join(
        (HEADER + line).encode("utf-8-sig") for line in PLAIN.splitlines(keepends=True)[1:]
    ),
    "a cell of two lines": PLAIN.replace("Grand Final", '"Grand\nFinal"'),
    "UTF-16": PLAIN.encode("utf-16"),
    "Windows-1252": PLAIN.encode("cp1252"),
}
EXPECTED = [
    [pd.Timestamp("2031-04-05"), 2031, "1", "Sydney", "Côte d’Or", "S.C.G."],
    [pd.Timestamp("2031-09-27"), 2031, "Grand Final", "Western Bulldogs", "Sydney", "Docklands"],
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "results"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file("results", path, "mine.csv")

    return read


def assert_expected(rows):
    table = combine("results", rows.assign(file="mine.csv")).table
    assert table.iloc[:, :6].to_numpy().tolist() == EXPECTED
    assert table.iloc[:, 6:10].to_numpy().tolist() == [[12, 14, 9, 8], [10, 10, 11, 0]]


@pytest.mark.parametrize("name", SAME_MATCHES)
def test_every_format_gives_the_same_matches(read, name):
    assert_expected(read(SAME_MATCHES[name]))


def test_a_workbook_with_a_sheet_for_each_part_of_the_season(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    for title, line in zip(["Rounds", "Finals"], PLAIN.splitlines()[1:], strict=True):
        day, *cells = line.split(",")
        sheet = book.create_sheet(title)
        sheet.append([])
        sheet.append(HEADER.strip().split(","))
        sheet.append([date.fromisoformat(day), *cells[:4], *map(float, cells[4:])])
    book.save(tmp_path / "a.xlsx")
    rows = read_file("results", tmp_path / "a.xlsx", "a.xlsx")
    assert_expected(rows)
    assert rows["row"].tolist() == ["row 3 of sheet Rounds", "row 3 of sheet Finals"]

    book["Finals"]["I2"] = "away_behind"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(UserError, match="row 2 of sheet Finals: the headings lack away_behinds"):
        read_file("results", tmp_path / "a.xlsx", "a.xlsx")


@pytest.mark.parametrize("content", ["", HEADER, '{"games": []}', *SAME_MATCHES.values()])
def test_dtypes_are_fixed_and_survive_parquet(read, tmp_path, content):
    rows = read(content)
    rows.to_parquet(tmp_path / "cache.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "cache.parquet"), rows)
    assert rows.dtypes.to_dict() == read(PLAIN).dtypes.to_dict()


def test_a_half_played_match_is_a_fixture_and_an_undecided_final_is_left_out(read):
    undecided = {"hteam": None, "ateam": None, "complete": 0}
    rows = read(json.dumps({"games": [GAMES[0] | {"complete": 50}, GAMES[1] | undecided]}))
    assert rows["home_goals"].isna().all()
    assert rows["left_out"].notna().tolist() == [False, True]
    assert rows["row"].tolist() == ["game 1", "game 2"]


def test_a_fixture_filled_with_zeros_is_no_draw(read):
    rows = read(HEADER + "2031-04-05,1,A,B,,0,0,0,0\n2031-04-12,2,A,B,,0,0,0,1\n")
    assert rows["home_goals"].isna().tolist() == [True, False]


def test_teams_may_be_called_na_or_none(read):
    rows = read(HEADER + "2031-04-05,NA,NA,None,NA,1,2,3,4\n")
    assert rows.loc[0, ["home", "away"]].tolist() == ["NA", "None"]
    assert rows.loc[0, ["round", "venue"]].isna().all()


SCORES = "date,home,away,home_score,away_score\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER + "\n2031-04-05,1,A,B,,-1,2,3,4", "row 3: home_goals '-1' is not a whole number"),
        (HEADER + "2031-04-05,1,A,B,,1,2.5,3,4", "row 2: home_behinds '2.5' is not a whole"),
        (HEADER + "2031-04-05,1,A,B,,1,,3,4", "row 2: home_behinds '' leaves the score partly"),
        (HEADER + "2031-04-05,1,A,B,,1,2,,", "row 2: only one team has a score"),
        (HEADER + "2031-04-05,1,Sydney,Sydney Swans,,1,2,3,4", "row 2: Sydney plays itself"),
        (HEADER + "2031-04-05,1,A,,,1,2,3,4", "row 2: away '' is empty"),
        (HEADER + "3/4/2031,1,A,B,,1,2,3,4", "row 2: date '3/4/2031' could be day first"),
        (HEADER + "2031-04-05,1,A,B,Park, North,1,2,3,4", "row 2: has 10 cells under 9"),
        (HEADER + "2031-04-05;1;A;B;;1;2;3;4", "row 2: is all in one cell"),
        (PLAIN.replace("S.C.G.", '"S.C.G.'), "row 2: a quotation mark is not closed"),
        (PLAIN.replace("S.C.G.", '"S.C.G.') + '"\n', "row 2: a quotation mark is not closed"),
        (SCORES + "2031-04-05,A,B,12.14.85,1.1.7", "'12.14.85' disagrees .* make 86 points"),
        (SCORES + "2031-04-05,A,B,86,7", "home_score '86' does not give goals, behinds"),
        (HEADER.replace("away_goals", "ag"), "row 1: the headings lack away_goals"),
        (HEADER.replace("venue", "Home"), "row 1: two columns are headed 'Home'"),
        (SAME_MATCHES["bg3"] + "3.  4-Oct-2031  GF  Footsc", "row 5: .* is not a whole match"),
        (json.dumps({"games": [GAMES[0] | {"hscore": 80}]}), "game 1: hscore '80' disagrees"),
        ('{"games": [{"id"', "the JSON is broken"),
        (json.dumps({"games": [GAMES[0] | {"hteam": "A\ud800"}]}), "has a broken character"),
        ('{"error": "busy"}', "no list of"),
        pytest.param("[" * 100_000, "nested far too deeply", id="deep JSON"),
        ("<html>Not found</html>", "is a web page"),
        ("Shopping list", "no row of headings"),
        (b"PK\x03\x04junk", "not a readable workbook"),
        (bytes(range(256)), "neither text nor a workbook"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(UserError, match=f"^mine.csv: .*{message}"):
        read(content)


def test_a_missing_file(tmp_path):
    with pytest.raises(UserError, match=r"gone\.csv: cannot be read"):
        read_file("results", tmp_path / "gone.csv", "gone.csv")


@seed(2)
@settings(deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(["plain", "squiggle", "bg3", "typed"]),
    start=st.integers(0, 400),
    length=st.integers(0, 12),
    damage=st.text(max_size=6),
)
def test_a_damaged_file_is_read_or_refused_but_never_crashes(read, name, start, length, damage):
    text = SAME_MATCHES[name]
    with suppress(UserError):
        combine("results", read(text[:start] + damage + text[start + length :]).assign(file="a"))
