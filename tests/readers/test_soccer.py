import json
import shutil
import subprocess
import sys
from pathlib import Path

import kloppy
import pandas as pd
import pytest
from kloppy import statsbomb, wyscout

from matchpaper.commands.check import run
from matchpaper.errors import UserError
from matchpaper.pipeline.digests import digest
from matchpaper.pipeline.parse_cache import parse
from matchpaper.readers.files import Reader, combine
from matchpaper.readers.soccer.actions import NOWHERE, Action, reconcile
from matchpaper.readers.soccer.conversion import convert
from matchpaper.readers.soccer.statsbomb import without_unused
from matchpaper.readers.soccer.wyscout_v2 import actions_of
from matchpaper.study.files import find_files
from matchpaper.tables import soccer_feeds, soccer_play
from matchpaper.tables.events import totals
from matchpaper.tables.minutes import minutes_played
from matchpaper.tables.sides import sides
from matchpaper.tables.soccer_types import POINTS, SHOTS

SAMPLES = Path(kloppy.__file__).parent / "tests" / "files"
HILL, VALE = 1, 2
ACCURATE, GOAL, OWN_GOAL, WON, LOST, INTERCEPTION, RED = 1801, 101, 102, 703, 701, 1401, 1701
PLAIN = """match,period,seconds,team,player,type,outcome,x,y,end_x,end_y,home,away
7,1,0,Sydney,Ann,pass,complete,0,0,10,5,Sydney,Brisbane
7,1,4,Sydney,Bea,shot,goal,40,5,,,,
7,ET1,9,Brisbane,Cat,shot,saved,-40,0,,,,
7,5,9,Brisbane,Cat,penalty,goal,-41,0,,,,
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(*paths, sport=None, provider=None):
    reader, files = Reader("events", sport, provider), find_files(list(map(str, paths)), Path())
    frames = [
        reader.read(source, [files[name] for name in source.names]).assign(file=source.names[0])
        for source in reader.sources(files)
    ]
    table, left_out = combine("events", pd.concat(frames, ignore_index=True))
    return table, dict(left_out.to_numpy())


def save(name, document):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps(document))


def event(second, player, kind, start, end=(0, 0), tags=(), period="1H"):
    return {
        "id": second,
        "matchPeriod": period,
        "eventSec": second,
        "teamId": player // 10,
        "playerId": player,
        "eventId": kind // 10,
        "subEventId": kind,
        "positions": [{"x": x, "y": y} for x, y in (start, end)],
        "tags": [{"id": tag} for tag in tags],
    }


PLAY = [
    event(1, 11, 85, (50, 50), (60, 19), [ACCURATE]),
    event(5, 22, 12, (16, 81), tags=[LOST, INTERCEPTION]),
    event(5, 12, 11, (84, 19), tags=[WON]),
    event(7, 12, 100, (84, 19), tags=[GOAL]),
    event(8, 21, 90, (100, 100), (16, 81), [GOAL]),
    event(70, 21, 34, (0, 0), (40, 50)),
    event(75, 22, 72, (6, 50), tags=[OWN_GOAL]),
    event(1500, 22, 20, (30, 30), tags=[RED], period="2H"),
    event(2700, 13, 85, (30, 30), (100, 100), [1802], period="2H"),
    event(9, 21, 35, (90, 50), tags=[GOAL], period="P"),
]


def save_wyscout(match=501, play=PLAY):
    names = {VALE: "Vale", HILL: "Hill"}
    people = {
        team: [
            {"wyId": 10 * team + n, "firstName": "A", "lastName": "B", "shortName": rf"I\u0107 {n}"}
            for n in (1, 2, 3)
        ]
        for team in names
    }
    document = {
        "events": [item | {"matchId": match} for item in play],
        "teams": {t: {"team": {"name": n, "officialName": f"{n} FC"}} for t, n in names.items()},
        "players": {team: [{"player": player} for player in people[team]] for team in names},
    }
    save(f"data/{match}.json", document)


def save_wyscout_list(score=2):
    def side(team, name, goals, changes):
        lineup = [{"playerId": 10 * team + n, "redCards": "0"} for n in (1, 2)]
        formation = {"lineup": lineup, "bench": [], "substitutions": changes}
        return {"side": name, "score": goals, "scoreET": 0, "formation": formation}

    change = [{"playerIn": 13, "playerOut": 11, "minute": 46}]
    teams = {HILL: side(HILL, "home", score, change), VALE: side(VALE, "away", 0, "null")}
    days = {500: "2030-08-10", 501: "2031-02-01"}
    matches = [{"wyId": n, "seasonId": 1, "dateutc": days[n], "teamsData": teams} for n in days]
    save("data/matches_Land.json", matches)


def test_wyscout_match_row_by_row():
    save_wyscout(), save_wyscout_list()
    table, left_out = read("data")
    play = table[table["x"].notna()].fillna({"outcome": ""})
    assert play[["team", "type", "outcome", "x", "y"]].to_numpy().tolist()[:8] == [
        ["Hill", "kick_off", "success", 0, 0],
        ["Hill", "carry", "success", 10.59, 20.16],
        ["Hill", "take_on", "success", 36, 20.16],  # the corner of the penalty area
        ["Hill", "shot", "goal", 36, 20.16],
        ["Hill", "goal", "", 52.5, 0],
        ["Vale", "goal_kick", "success", 47, 0],
        ["Vale", "touch", "fail", 47, 0],
        ["Hill", "goal", "own_goal", 52.5, 0],
    ]
    assert list(play["type"][8:]) == ["foul", "red_card", "pass"]
    assert play["end_x"].isna().iloc[-1]
    assert list(table.iloc[0]["date":"away_final"]) == [
        *(pd.Timestamp("2031-02-01"), 2030, "Hill", "Vale", 2, 0)
    ]
    assert set(table["player"].dropna()) == {"Ić 1", "Ić 2", "Ić 3"}
    minutes = minutes_played(table).set_index("player_id")["minutes"].to_dict()
    assert minutes == {"11": 1.25, "12": 46.25, "13": 45, "21": 46.25, "22": 26.25}
    assert left_out == {soccer_feeds.NO_EVENTS: 1}


def as_ours(action, event):
    """Say what kloppy's reading of Wyscout's version 2 leaves in the raw event."""
    kind = event.raw_event["subEventId"]
    if kind == 11:
        action.type = "take_on"
    elif action.type == "recovery":
        action.type = "touch" if kind == 72 else ""
    if event.result and event.result.name == "POST":  # it exchanges the two posts
        action.end = action.end[0], round(100 - action.end[1], 2)
    if action.end in ((0, 0), (100, 100)):
        action.end = NOWHERE
    if action.start in ((0, 0), (100, 100)) and action.type != "corner":
        action.start = NOWHERE


def test_wyscout_version_2_is_read_as_kloppy_reads_it():
    raw = json.loads((SAMPLES / "wyscout_events_v2.json").read_bytes())
    ours = actions_of(raw["events"], *raw["teams"])
    for duel in (item for item in raw["events"] if item["eventName"] == 1):
        duel["tags"] = [tag for tag in duel["tags"] if tag["id"] != INTERCEPTION]
    save("match.json", raw)
    assert len(ours) == 1451
    assert ours == convert(wyscout.load("match.json", coordinates="wyscout"), as_ours)


def test_statsbomb_events_that_kloppy_is_spared_change_nothing():
    events, lineups = (SAMPLES / f"statsbomb_15986_{part}.json" for part in ("event", "lineup"))
    whole, pruned = (
        convert(statsbomb.load(source, lineups, coordinates="statsbomb"))
        for source in (events, without_unused(events.read_bytes()))
    )
    assert pruned == whole


def test_batches_of_matches_merge_as_one(monkeypatch):
    save_wyscout(501), save_wyscout(500), save_wyscout_list(score=3)
    Path("data/plain.csv").write_text(PLAIN)
    table, left_out = read("data")
    assert list(table["match"].drop_duplicates()) == ["500", "501", "7"]
    monkeypatch.setattr(soccer_play, "MATCHES_A_BATCH", 1)
    batched = read("data")
    assert batched[0].equals(table)
    assert batched[1] == left_out
    Path("data/plain.csv").write_text(PLAIN.replace("\n7,", "\n500,"))
    with pytest.raises(UserError, match="Match 500 is in a provider's files and in a table"):
        read("data")


def test_a_match_that_misses_its_score_is_named(capsys):
    save_wyscout(), save_wyscout_list(score=3)
    run("events", ["data"], as_csv=False, provider="wyscout")
    printed = capsys.readouterr().out
    assert "add up to the final score in 0 of 1" in printed
    assert "Hill v Vale (2031-02-01): it ended 3-0" in printed


def test_a_period_logged_back_to_front_is_turned_round():
    save_wyscout(play=[event(n, 21, 100, (10, 50)) for n in (1, 2, 3)])
    table, _ = read("data")
    assert list(sides(table) * table["x"]) == [41.5] * 3


def test_the_clock_neither_steps_back_nor_leaps():
    times = [10, 20, 19, 30, 900, 40, 50, 60]
    save_wyscout(play=[event(second, 21, 71, (10, 50)) for second in times])
    assert list(read("data")[0]["seconds"]) == [10, 20, 20, 30, 40, 40, 50, 60]


def test_a_new_match_or_list_is_parsed_alone(capsys):
    def parsed():
        reader, files = Reader("events"), find_files(["data"], Path())
        keys = {one: digest(files[one.names[0]].read_text()) for one in reader.sources(files)}
        parse(reader, files, keys, Path("cache"), cores=1)
        return capsys.readouterr().out.splitlines()[1:]

    save_wyscout(), save_wyscout_list(), parsed()
    save_wyscout(500)
    assert parsed() == ["data/500.json"]
    save_wyscout_list(score=3)
    assert parsed() == ["data/matches_Land.json"]


def save_statsbomb():
    for folder, part in (("events", "event"), ("lineups", "lineup")):
        Path("open/data", folder).mkdir(parents=True)
        for match in (3788741, 999):
            shutil.copy(
                SAMPLES / f"statsbomb_3788741_{part}.json", f"open/data/{folder}/{match}.json"
            )
    details = {
        "match_date": "2021-06-11",
        "season": {"season_name": "2020/2021"},
        "home_team": {"home_team_name": "Italy"},
        "away_team": {"away_team_name": "Turkey"},
        "home_score": 3,
        "away_score": 0,
    }
    save("open/data/matches/1/2.json", [{"match_id": n, **details} for n in (3788741, 5)])
    save("open/data/competitions.json", [{"competition_id": 1}])
    Path("open/LICENSE.pdf").write_bytes(b"%PDF\0")


def test_statsbomb_download():
    save_statsbomb()
    table, left_out = read("open", sport="soccer", provider="statsbomb")
    assert left_out == {soccer_feeds.NO_EVENTS: 1, soccer_feeds.NOT_LISTED: 1}
    match = totals(table, POINTS).iloc[0]
    assert list(match[["match", "season", "home", "home_points"]]) == ["3788741", 2020, "Italy", 3]
    assert (table["outcome"] == "own_goal").sum() == 1
    assert {"Jorginho", "Giorgio Chiellini"} <= set(table["player"])
    assert_sound(table)


def test_a_year_in_the_names_does_not_pair_the_wrong_files():
    for match in (15986, 3788741):
        for part in ("event", "lineup"):
            shutil.copy(SAMPLES / f"statsbomb_{match}_{part}.json", f"wc2018_{match}_{part}.json")
    sources = Reader("events").sources(find_files(["."], Path()))
    assert [source.names[1] for source in sources] == [
        "wc2018_15986_lineup.json",
        "wc2018_3788741_lineup.json",
    ]


def test_a_pass_is_not_judged_by_a_substitution_or_by_the_next_half():
    rows = [(1, "A", "pass"), (1, "A", "player_on"), (1, "B", "throw_in"), (2, "B", "kick_off")]
    actions = [Action(period, 0, team, None, kind) for period, team, kind in rows]
    assert [action.outcome for action in reconcile(actions, "A", "B")[:3]] == ["fail", None, "fail"]


def assert_sound(table):
    shots = table[table["type"].isin(SHOTS)]
    assert (sides(shots) * shots["x"] > 0).all()
    assert (table.groupby("period")["seconds"].diff().dropna() >= 0).all()
    length = table.groupby("period")["seconds"].max().sum() / 60
    players = minutes_played(table).groupby("team")["minutes"].sum() / length
    assert players.max() == pytest.approx(11)
    carries, following = (rows[table["type"] == "carry"] for rows in (table, table.shift(-1)))
    assert (carries["end_x"] == following["x"]).mean() > 0.99


@pytest.mark.parametrize(
    ("files", "season", "home", "score"),
    [
        ("wyscout_events_v3.json", 2020, "Juventus", [3, 0]),
        ("statsperform_event_ma?.json", 2021, "Hamburger SV", [2, 1]),
        ("statsperform_event_ma?.xml", 2021, "Hamburger SV", [2, 1]),
    ],
)
def test_whole_matches_add_up(files, season, home, score):
    table, left_out = read(SAMPLES / files)
    match = totals(table, POINTS).iloc[0]
    assert list(match[["season", "home", "home_points", "away_points"]]) == [season, home, *score]
    assert not left_out
    assert_sound(table)


def test_opta_has_no_shoot_out_and_its_own_goal_at_the_right_end():
    table, _ = read(SAMPLES / "opta_f7.xml", SAMPLES / "opta_f24.xml")
    assert table["date"][0] == pd.Timestamp("2018-09-23")
    assert (table["type"] == "penalty").sum() == 1
    goal = table.index[table["outcome"] == "own_goal"][0]
    assert list(table.loc[[goal - 1, goal], "x"] > 30) == [True, True]


def test_sportec_sides_keep_their_ends():
    table, _ = read(SAMPLES / "sportec_events.xml", SAMPLES / "sportec_meta.xml")
    shots = table[table["type"].isin(SHOTS)]
    assert list(sides(shots) * shots["x"] > 0) == [True] * 5
    assert table["season"][0] == 2019


def test_plain_table_keeps_its_clubs_and_gains_goals_and_carries():
    Path("a.csv").write_text(PLAIN)
    table, left_out = read("a.csv")
    assert table[["period", "team", "player_id", "type", "x"]].to_numpy().tolist() == [
        [1, "Sydney", "Ann", "kick_off", 0],
        [1, "Sydney", "Bea", "carry", 10],
        [1, "Sydney", "Bea", "shot", 40],
        [1, "Sydney", "Bea", "goal", 52.5],
        [3, "Brisbane", "Cat", "shot", -40],
    ]
    assert left_out == {"Events of shoot-outs": 1}


def test_printed_table_reads_back_the_same(capsys):
    save_wyscout(), save_wyscout_list()
    run("events", ["data"], as_csv=True)
    Path("a.csv").write_text(capsys.readouterr().out)
    pd.testing.assert_frame_equal(read("a.csv")[0], read("data")[0])


@pytest.mark.parametrize(
    ("path", "options", "message"),
    [
        ("data", {"provider": "opta"}, "is a wyscout file, but the provider is opta"),
        ("data", {"sport": "afl"}, "holds soccer events, but the sport is afl"),
        ("soccer.csv", {"sport": "afl"}, "holds soccer events, but the sport is afl"),
        ("soccer.csv", {"provider": "wyscout"}, "is not a wyscout file"),
        ("afl.csv", {"sport": "soccer"}, "holds AFL events, but the sport is soccer"),
        ("[as]*.csv", {}, "soccer.csv holds soccer events and afl.csv AFL events"),
        ("reversed.csv", {}, "shots are at the wrong end"),
        ("corner.csv", {}, "row 3: x '93' is off the pitch"),
        ("cut.json", {}, "cut.json: cannot be read as wyscout data"),
        ("timeless.json", {}, "timeless.json: cannot be read as wyscout data"),
        (SAMPLES / "statsbomb_15986_event.json", {}, "need the lineups file of match 15986"),
        (SAMPLES / "opta_f7.xml", {}, "no events to read"),
    ],
)
def test_errors(path, options, message):
    save_wyscout()
    Path("cut.json").write_text(Path("data/501.json").read_text()[:500])
    Path("timeless.json").write_text(Path("data/501.json").read_text().replace(": 2700", ": NaN"))
    Path("soccer.csv").write_text(PLAIN)
    Path("corner.csv").write_text(PLAIN.replace(",40,", ",93,"))
    Path("reversed.csv").write_text(PLAIN.replace("Sydney,Brisbane", "Brisbane,Sydney"))
    Path("afl.csv").write_text("match,period,seconds,team,type\n1,1,0,Hill,kick\n")
    with pytest.raises(UserError, match=message):
        read(path, **options)


def test_kloppy_is_imported_only_for_a_providers_file():
    code = "import sys, matchpaper.commands.check; sys.exit('kloppy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.slow
def test_world_cup_adds_up(reference):
    table, left_out = read(reference / "soccer/world-cup")
    matches = totals(table, POINTS)
    assert len(matches) == 64
    assert matches[["home_points", "away_points"]].to_numpy().sum() == 169
    assert list(left_out) == [soccer_feeds.TURNED]
