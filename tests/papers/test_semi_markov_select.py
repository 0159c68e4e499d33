import numpy as np
import pandas as pd
import pytest

from matchpaper.errors import UserError
from matchpaper.papers.semi_markov import select as selection
from matchpaper.papers.semi_markov.paper import Settings
from matchpaper.papers.semi_markov.states import AFL
from matchpaper.papers.settings import League
from matchpaper.tables.events import COLUMNS
from matchpaper.tables.merging import tally

NAN = np.nan
PASSAGE = [
    (0, None, "centre_bounce", 0, 0),
    (5, "Hill", "handball", 3, 4),
    (5, "Hill", "kick", 6, 8),
    (8, "Vale", "mark", 30, 8),
    (11, "Vale", "kick", 36, 48),
    (15, None, "throw_in", 36, 58),
    (35, "Hill", "kick", 36, 40),
    (38, "Hill", "behind", 76, 10),
    (50, "Vale", "kick_in", 70, 0),
    (60, "Vale", "kick", -40, 0),
    (63, "Vale", "goal", -80, 0),
    (110, None, "centre_bounce", 0, 0),
    (120, "Hill", "kick", 40, 0),
    (122, "Hill", "goal", 80, 0),
]


def select(passage=PASSAGE, matches=20, **settings):
    play = pd.DataFrame(passage, columns=["seconds", "team", "type", "x", "y"])
    events = pd.concat(
        [play.assign(match=f"m{n}", season=2000 + n) for n in range(matches)], ignore_index=True
    )
    events = events.assign(period=1, home="Hill", away="Vale").reindex(columns=list(COLUMNS))
    return selection.select(
        events.astype(COLUMNS), tally({}), Settings(**settings), League(sport="afl")
    )


def counts(tables):
    return tables["left_out"].set_index("reason")["count"].to_dict()


def test_measures_of_a_passage_worked_by_hand():
    tables = select()
    first = tables["transitions"].query("match == 0")
    expected = {
        "gap": [5, 0, 6, 4, 20, 3, 12, 10, 50, 10],
        "time": [5, 0, 6, 4, 20, 3, 12, 10, NAN, 10],
        "distance": [5, 5, 50, 10, 18, 50, NAN, 110, NAN, 40],
        "speed": [1, NAN, 50 / 6, 2.5, NAN, 50 / 3, NAN, 11, NAN, 4],
        "points": [0, 0, 0, 0, 0, 1, 0, 0, -6, 0],
        "side": [0, 1, 1, -1, 0, 1, 1, -1, -1, 0],
    }
    for column, values in expected.items():
        np.testing.assert_allclose(first[column], values, err_msg=column)
    assert tables["periods"].loc[0, ["seconds", "closing_points"]].tolist() == [122, 6]
    match = tables["matches"].loc[0, ["home_points", "away_points", "time_resolution"]]
    assert match.tolist() == [7, 6, 1]
    assert counts(tables) == {selection.UNMAPPED: 3 * 20}


def test_default_structural_zeros():
    states = list(AFL.default_states)
    zeros = {(a, b) for a in states for b in states} - set(
        AFL.allowed(AFL.default_states, AFL.types)
    )
    assert zeros == (
        {(a, "centre_bounce") for a in states if a != "kick"}
        | {(a, "kick_in") for a in states if a != "behind"}
        | {("behind", b) for b in states if b != "kick_in"}
    )


def test_zeros_follow_the_mapping():
    states = {"start": ("centre_bounce",), "in": ("kick_in",), "hand": ("handball",)}
    assert len(AFL.allowed(states, AFL.types)) == 9
    allowed = AFL.allowed(states | {"foot": ("kick",)}, AFL.types)
    assert ("hand", "in") in allowed
    assert ("hand", "start") not in allowed


def test_points_of_unmapped_scores_are_kept():
    tables = select(states={"disposal": ["Kick", "handball"], "restart": ["Kick-in", "throw_in"]})
    assert tables["transitions"].query("match == 0")["points"].tolist() == [0, 0, 0, 0, 1, 0, -6]
    assert tables["breaches"].empty


@pytest.mark.parametrize(("missing", "state"), [(8, "behind"), (11, "kick")])
def test_a_missing_restart_is_a_counted_breach(missing, state):
    faulty = PASSAGE[:missing] + PASSAGE[missing + 1 :]
    tables = select(
        [
            *faulty,
            (170, None, "centre_bounce", 0, 0),
            *[(t + 170, *rest) for t, *rest in PASSAGE[1:]],
        ]
    )
    assert tables["breaches"].to_numpy().tolist() == [[state, "kick", 20]]
    assert tables["transitions"]["sequence"].nunique() == 40


def test_backward_steps_and_suspensions_are_dropped():
    passage = [(t + 2000 * (t > 15), *rest) for t, *rest in PASSAGE]
    passage[2] = (4, *passage[2][1:])
    tables = select(passage)
    assert counts(tables)[selection.BACKWARDS] == counts(tables)[selection.SUSPENDED] == 20
    assert tables["transitions"]["gap"].between(0, 50).all()
    assert tables["periods"].loc[0, "seconds"] == 102


def test_goals_are_implied_where_none_is_logged():
    tables = select([row for row in PASSAGE if row[2] != "goal"])
    pd.testing.assert_frame_equal(tables["transitions"], select()["transitions"])


def test_window():
    tables = select(to=2011)
    assert tables["matches"]["season"].tolist() == list(range(2000, 2012))
    assert counts(tables)["Outside the chosen dates"] == 8 * len(PASSAGE)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"states": {"a": ["kick"], "b": ["handbal"]}}, "Did you mean 'handball'"),
        ({"states": {"a": ["kick"], "b": ["Kick"]}}, "under 'a' and again under 'b'"),
        ({"states": {"a": ["kick"], "b": []}}, "'b' has no types"),
        ({"to": 1990}, "needs 100 transitions between states, and has 0"),
        ({"matches": 2}, "and has 20"),
    ],
)
def test_mistakes_are_explained(settings, message):
    with pytest.raises(UserError, match=message):
        select(**settings)
