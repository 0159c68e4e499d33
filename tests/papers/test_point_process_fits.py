"""Choosing, comparing and describing the mark models."""

from operator import call

import numpy as np
import pandas as pd
import pytest

from matchpaper.models.point_process.excitation import MarkModel
from matchpaper.models.point_process.marks import MARKS
from matchpaper.papers.point_process import abilities, comparison
from matchpaper.papers.point_process.mark_fits import choose_mark_model
from matchpaper.papers.point_process.marking import constructed_gaps
from matchpaper.papers.settings import League

PASS, SHOT, AWAY_PASS, AWAY_SHOT = map(
    MARKS.index, ("Home_Pass_S", "Home_Shot", "Away_Pass_S", "Away_Shot")
)


def test_the_tested_matches_play_no_part_in_the_choice():
    rng, match = np.random.default_rng(0), np.arange(160) // 40
    marks = pd.DataFrame({"match": match, "sequence": match, "seconds": np.arange(160.0)})
    marks = marks.assign(mark=rng.choice([PASS, SHOT], 160), zone=1, lead=0, subs=0, reds=0)
    matches = pd.DataFrame({"match": range(4), "home": "A", "away": "B"}).eval("tested = match > 2")
    first, second = (
        choose_mark_model(rows, matches, League(sport="soccer"), call)["mark_choice"]
        for rows in (marks, marks.assign(mark=marks["mark"].mask(match > 2, AWAY_PASS)))
    )
    pd.testing.assert_frame_equal(first, second)
    assert first["log_density_per_event"].idxmax() == first["chosen"].idxmax()


def test_each_venues_conversion_is_read_at_its_own_end_and_tilted_by_team():
    conversion, tilts = np.zeros((60, 3, 30)), np.zeros((2, 30))
    conversion[PASS, 2, [PASS, SHOT]] = 0.75, 0.25
    conversion[AWAY_PASS, 0, [AWAY_PASS, AWAY_SHOT]] = 0.9, 0.1
    tilts[1, SHOT] = np.log(3)
    # Half of the home row goes to a rule that fades at once, which must not halve the others.
    decay = np.ones_like(conversion)
    conversion[PASS, 2, AWAY_PASS], decay[PASS, 2, AWAY_PASS] = 1, 300
    conversion[PASS, 2] /= 2
    model = MarkModel(5, False, tilts, tilts, conversion, decay, ("A", "B"), tilts, 0 * tilts)
    found = abilities._teams(model, lambda of: abilities._interval([model] * 2, of), neutral=False)
    teams = found["team_abilities"]
    assert teams["value"].tolist() == pytest.approx([0.25, 0.5, 0.1, 0.1])
    assert teams["rank"].tolist() == [2, 1, 1, 1]
    assert found["home_advantage"]["value"].tolist() == pytest.approx([0.15])


def test_a_decay_as_vague_as_its_prior_is_not_reported():
    rates = pd.DataFrame(
        {"mark": ["Home_Pass_S", "Home_Shot"], "low": [0.07, 0.3], "high": [0.1, 12]}
    )
    assert list(abilities.corner_decays(rates.assign(source="Home_Out_Corner", zone=2))) == [
        "Pass_S"
    ]


def test_gaps_beside_an_inferred_ball_out_and_inside_a_split_action_are_constructed():
    names = ["Win", "Pass_S", "Pass_U", "Out_Throw", "Pass_S", "Win", "Pass_S"]
    marks = pd.DataFrame(
        {
            "mark": [MARKS.index(f"Away_{name}") for name in names],
            "seconds": [1, 1, 1, 4, 20, 22, 23],
            "recorded": [1, 1, 1, 20, 20, 22, 23],
        }
    )
    assert np.flatnonzero(constructed_gaps(marks)).tolist() == [1, 3, 4]


def test_a_standard_error_counts_matches_and_not_events():
    densities = pd.DataFrame({"best": np.repeat([-1.0, -2, -3], 50)})
    found = comparison._means(densities, pd.Series(np.repeat([0, 1, 2], 50)))
    assert found.loc["best"].tolist() == pytest.approx([-2, 1 / np.sqrt(3)])
