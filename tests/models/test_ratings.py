import numpy as np
import pandas as pd
import pytest
from studies import league

from matchpaper.models.grounds import Grounds
from matchpaper.models.ratings import STARTING_POINT, Setting, rate
from matchpaper.papers.settings import League
from matchpaper.papers.shared.ratings import playing_time
from matchpaper.tables.matches import SCORES

DEMO = league(teams=16, seasons=10, unplayed_rounds=0)
MATCHES = DEMO["results"].assign(length=1.0, final=False)


def forecasts(matches, neutral=False):
    return rate(matches, Setting({}, neutral), STARTING_POINT).forecasts


def test_ratings_recover_the_true_expectations_and_know_their_own_error():
    ours, truth = forecasts(MATCHES)[400:], DEMO["truth"][400:]
    assert np.corrcoef(ours["expected_margin"], truth["expected_margin"])[0, 1] > 0.85
    error = ours["expected_margin"] - truth["expected_margin"]
    assert abs(error.mean()) < 2
    played = MATCHES[400:]
    margin = played[SCORES].to_numpy(float) @ [6, 1, -6, -1]
    assert ((margin > ours["margin_low"]) & (margin < ours["margin_high"])).mean() == pytest.approx(
        0.9, abs=0.025
    )


def test_stopping_shots_is_defence_and_kicking_straight_is_rated():
    matches = MATCHES[:900].copy()
    for side, other in (("home", "away"), ("away", "home")):
        matches[[f"{side}_goals", f"{side}_behinds"]] = 13
        matches.loc[matches[other] == "Eastwick", [f"{side}_goals", f"{side}_behinds"]] = 10
        matches.loc[matches[side] == "Ironbark", f"{side}_goals"] += 3
        matches.loc[matches[side] == "Ironbark", f"{side}_behinds"] -= 3
    rated = rate(matches, Setting({}, neutral=True), STARTING_POINT)
    now = rated.history.groupby("team").last()
    # Six shots stopped, less the league's average and the filters' pull toward it.
    assert now.loc["Eastwick", ["attack", "defence"]].tolist() == pytest.approx([0, 4.5], abs=1)
    assert now.loc["Ironbark", ["attack", "defence"]].tolist() == pytest.approx([0, 0], abs=1)
    margin = rated.outlook.forecast("Ironbark", "Oakhurst")["expected_margin"]
    assert margin == pytest.approx(now["rating"]["Ironbark"] - now["rating"]["Oakhurst"], abs=0.2)
    assert margin > 2  # the untuned filter believes little of a 15-point edge in accuracy


@pytest.mark.parametrize("cut", [700, 176 * 5], ids=["in a season", "between seasons"])
def test_outlook_equals_the_forecast_made_once_the_match_is_in_the_data(cut):
    cut = np.searchsorted(MATCHES["date"], MATCHES["date"][cut])
    known = MATCHES.copy()
    known.loc[cut:, SCORES] = pd.NA
    outlook = rate(known, Setting({}), STARTING_POINT).outlook
    ahead = outlook.forecast(*MATCHES.loc[cut, ["home", "away", "venue"]])
    assert ahead == pytest.approx(forecasts(MATCHES).loc[cut, list(ahead)].to_dict())


@pytest.mark.parametrize("case", ["neutral", "finals"])
def test_naming_the_winner_first_tells_the_ratings_nothing(case):
    matches = MATCHES.assign(final=case == "finals", venue="One ground")
    lost = matches[SCORES].to_numpy(float) @ [6, 1, -6, -1] < 0
    sides = ["home", "away", *SCORES]
    turned = matches.copy()
    turned.loc[lost, sides] = matches.loc[
        lost, ["away", "home", *SCORES[2:], *SCORES[:2]]
    ].to_numpy()
    straight, leaky = (
        forecasts(m, case == "neutral")["expected_margin"] for m in (matches, turned)
    )
    assert np.where(lost, -leaky, leaky) == pytest.approx(straight.to_numpy(), abs=1e-8)


def test_short_quarters_shrink_expectations_at_once():
    short = MATCHES.assign(length=np.where(MATCHES["season"] == 2020, 0.8, 1))
    first = np.flatnonzero(MATCHES["season"] == 2020)[0]
    columns = ["expected_home_shots", "expected_margin"]
    ratio = forecasts(short).loc[first, columns] / forecasts(MATCHES).loc[first, columns]
    assert ratio.tolist() == pytest.approx([0.8, 0.8])


def test_only_the_afl_takes_its_built_in_quarters():
    local = pd.DataFrame({"season": [2019, 2020], "home": "Geelong", "away": "Redgum"})
    afl, default = local.assign(away="Carlton"), League(sport="afl")
    assert playing_time(local, default).tolist() == [1, 1]
    assert playing_time(afl, default).tolist() == [1, 0.8]
    own = League(sport="afl", period_minutes={"default": 15, 2019: 10})
    assert playing_time(afl, own).tolist() == [0.5, 0.75]


def test_familiarity_fades_and_travel_follows_distance():
    grounds = Grounds({"Melbourne": (-37.8, 145.0), "Perth": (-32.0, 115.9)})
    grounds.record("East", "Other", "Melbourne", 0)
    grounds.record("West", "Other", "Perth", 0)
    edges = grounds.edges("West", "East", None, 4 * 365)
    assert edges == pytest.approx((1, np.log(1.5), np.sqrt(2.72)), rel=0.005)
