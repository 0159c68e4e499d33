import json
from pathlib import Path

import pandas as pd
import pytest
from reading import read_file

from matchpaper.commands.check import run
from matchpaper.errors import UserError
from matchpaper.readers import chain_events
from matchpaper.readers.files import combine
from matchpaper.tables.events import totals
from matchpaper.tables.merging import REPEATED

HOME, AWAY = "Carlton", "Essendon"
IDS = {HOME: "CD_T30", AWAY: "CD_T50", None: None}
# An invented passage: each chain's team, first and last state, and rows in that team's frame.
CHAINS = [
    (AWAY, "centreBounce", "turnover", [
        (0, None, "Centre Bounce", 0, 0),
        (4, HOME, "Handball", 2, 1),
        (7, AWAY, "Ground Kick", 5, 3),
        (7, AWAY, "Kick Into F50", 5, 3),
        (10, HOME, "Uncontested Mark", 40, 20),
    ]),
    (HOME, "possGain", "ballUpCall", [
        (10, HOME, "Uncontested Mark", -40, -20),
        (15, HOME, "Kick", -42, -20),
        (20, None, "Ball Up Call", 30, -10),
    ]),
    (AWAY, "ballUp", "outOfBounds", [(31, None, "Out of Bounds", -33, 50)]),
    (HOME, "throwIn", "rushed", [(50, HOME, "Kick", 35, -45), (53, AWAY, "Spoil", 78, 0)]),
    (AWAY, "kickIn", "rushedOpp", [
        (60, AWAY, "Kickin play on", -68, 4),
        (63, AWAY, "Kick", -68, 4),
        (66, AWAY, "Handball", -70, 9),
    ]),
    (AWAY, "kickIn", "goal", [
        (80, AWAY, "Kickin long", 20, 5),
        (90, AWAY, "Kick", 45, 5),
        (93, AWAY, "Goal", 45, 5),
    ]),
]  # fmt: skip
EVENTS = [
    ["centre_bounce", "", 0, 0],
    ["handball", HOME, -2, -1],
    ["kick", AWAY, -5, -3],
    ["uncontested_mark", HOME, -40, -20],
    ["kick", HOME, -42, -20],
    ["ball_up", "", 30, -10],
    ["throw_in", "", 33, -50],
    ["kick", HOME, 35, -45],
    ["spoil", AWAY, 78, 0],
    ["behind", HOME, 80, 0],
    ["kick_in", AWAY, 68, -4],
    ["handball", AWAY, 70, -9],
    ["behind", HOME, 80, 0],
    ["kick_in", AWAY, 71, 0],
    ["kick", AWAY, -45, -5],
    ["goal", AWAY, -80, 0],
]
HEADER = "match,period,seconds,team,type,x,y\n"
PLAY = ["1,1,0,,Centre Bounce,0,0\n", "1,1,5,Vale,kick,2,1\n", "1,1,9,Hill,Hand pass,40,3\n"]
PLAY += ["1,1,9,Hill,kick,38,3\n", "1,2,3.125,Vale,Ball-up,1,0\n"]


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def chains_csv():
    rows = pd.DataFrame(
        [(n, *chain[1:3], *row) for n, chain in enumerate(CHAINS, start=1) for row in chain[3]],
        columns=["chain_number", "initialState", "finalState", "periodSeconds",
                 "team.teamName", "description", "x", "y"],
    )  # fmt: skip
    match = {"date": "2031-04-05", "homeTeam.teamName": HOME, "awayTeam.teamName": AWAY}
    match |= {"homeTeamScore.totalScore": 2, "awayTeamScore.totalScore": 6, "period": 1}
    players = {"playerName.surname": rows["team.teamName"] + " player", "displayOrder": rows.index}
    return rows.assign(**match, **players).to_csv(index=False, na_rep="NA")


def chains_json(**changes):
    order = iter(range(100))
    chains = [
        {"teamId": IDS[owner], "initialState": first, "finalState": last, "period": 1}
        | {
            "stats": [
                {"displayOrder": next(order), "periodSeconds": seconds, "description": name}
                | {"teamId": IDS[team], "playerId": team and f"CD_I{len(team)}", "x": x, "y": y}
                for seconds, team, name, x, y in rows
            ]
        }
        for owner, first, last, rows in CHAINS
    ]
    match = {"matchId": "CD_M20310140101", "homeTeamId": IDS[HOME], "awayTeamId": IDS[AWAY]}
    return json.dumps(match | {"matchChains": chains} | changes)


def read(*texts):
    frames = []
    for number, text in enumerate(texts):
        Path(name := f"{number}.txt").write_text(text)
        frames.append(read_file("events", Path(name), name).assign(file=name))
    table, left_out = combine("events", pd.concat(frames, ignore_index=True))
    return table, dict(left_out.to_numpy())


@pytest.mark.parametrize("text", [chains_csv(), chains_json()], ids=["csv", "json"])
def test_chains_become_events_in_the_home_teams_frame(text):
    events, left_out = read(text)
    assert events[["type", "team", "x", "y"]].fillna("").to_numpy().tolist() == EVENTS
    assert events.loc[0, ["season", "home", "away"]].tolist() == [2031, HOME, AWAY]
    reasons = [chain_events.ANNOTATION, chain_events.DOUBLED, chain_events.PLAYED_ON]
    assert left_out == dict.fromkeys(reasons, 1)


def test_chains_survive_sorting_pasting_and_a_copy_in_the_other_format():
    header, *lines = chains_csv().splitlines(keepends=True)
    events, _ = read(chains_json(), "".join([header, *reversed(lines), header, *lines]))
    pd.testing.assert_frame_equal(events, read(chains_csv())[0])


def test_check_compares_events_with_the_final_score(capsys):
    Path("a.csv").write_text(chains_csv())
    run("events", ["a.csv"], as_csv=False)
    lines = capsys.readouterr().out.splitlines()
    assert lines[2:4] == [
        "Events:   16",
        "Matches:  1 (events add up to the final score in 1 of 1)",
    ]


def test_check_warns_of_scores_at_the_wrong_end(capsys):
    Path("a.csv").write_text(HEADER + "1,1,5,home,goal,80,0\n1,1,70,away,goal,80,0\n")
    run("events", ["a.csv"], as_csv=False)
    assert "1 of 2 scores are at the wrong end" in capsys.readouterr().out


def test_unnamed_home_team_is_the_one_that_attacks_positive_x():
    events, _ = read(HEADER + "".join(PLAY))
    assert events.loc[0, ["home", "away"]].tolist() == ["Vale", "Hill"]
    assert events["type"].tolist() == ["centre_bounce", "kick", "handball", "kick", "ball_up"]
    assert events["seconds"].iloc[-1] == 3.125


def test_one_row_may_describe_the_match():
    events, _ = read(
        "Game;Qtr;Time;Team;Event;Date;Home;Away\nA;Q1;1:05;away;kick;;;\n"
        "A;Q1;0:59;HILL;kick;5 Apr 2031;Hill;Vale\n"
    )
    assert events[["seconds", "team", "season"]].to_numpy().tolist() == [
        [59, "Hill", 2031],
        [65, "Vale", 2031],
    ]


@pytest.mark.parametrize("parts", [[PLAY[2:], PLAY[:3]], [PLAY[1:3], PLAY], [PLAY + PLAY]])
def test_overlapping_files_merge(parts):
    events, left_out = read(*(HEADER + "".join(part) for part in parts))
    pd.testing.assert_frame_equal(events, read(HEADER + "".join(PLAY))[0])
    assert left_out == {REPEATED: sum(map(len, parts)) - len(PLAY)}


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([HEADER + PLAY[0] + "1,1,5,Vale,kick,far,1"], "0.txt: row 3: x 'far' is not a number"),
        ([HEADER + "1,1,5,Vale,kick,150,1"], "x '150' is off the ground"),
        ([HEADER + "1,1,5,Vale,,1,1"], "row 2: type '' is not a type"),
        ([HEADER + "".join(PLAY) + "1,2,9,Vael,kick,1,1"], "row 7: team 'Vael' is not one side"),
        ([HEADER + "".join(PLAY), HEADER + "1,1,5,Vale,mark,2,1"], "1.txt, row 2: 0.txt covers"),
        (["season," + HEADER + f"2030,{PLAY[1]}2031,{PLAY[2]}"], "disagree on the season"),
        (["match,period,team,type\n1,1,Vale,kick"], "the headings lack seconds"),
        ([chains_json(filter={"teamId": "CD_T30"})], "Download it with no filter"),
        ([chains_json(matchChains=[1])], 'no list of "matchChains"'),
    ],
)
def test_faults_are_named(texts, message):
    with pytest.raises(UserError, match=message):
        read(*texts)


@pytest.mark.slow
def test_real_chains_add_up_and_attack_the_right_end(reference):
    events, _ = read(*(path.read_text() for path in sorted((reference / "afl/chains").iterdir())))
    matches = totals(events)
    errors = matches.eval("abs(home_points - home_final) + abs(away_points - away_final)")
    assert errors.value_counts().to_dict() == {0: 200, 1: 7}
    kicks = events.shift()[events["type"] == "goal"]
    assert ((kicks["x"] > 0) == (kicks["team"] == kicks["home"])).all()


@pytest.mark.slow
def test_recovered_frame_is_the_one_that_the_json_states(reference, monkeypatch):
    text = (reference / "formats/match_chains.json").read_text()
    stated, _ = read(text)
    monkeypatch.setattr(
        "matchpaper.readers.chains.to_events",
        lambda rows: chain_events.to_events(rows.drop(columns="side")),
    )
    pd.testing.assert_frame_equal(read(text)[0], stated)
