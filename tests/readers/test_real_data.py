import pandas as pd
import pytest
from reading import read_file

from matchpaper.readers.files import combine
from matchpaper.tables.joins import attach_odds, attach_tips
from matchpaper.tables.scores import final_results, reconcile

pytestmark = pytest.mark.slow

MATCHES_IN = {
    "formats/bg3.txt": 14_993,
    "formats/fitzroy_afltables.csv": 16_019,
    "formats/fitzroy_afl_2013.csv": 207,
    "formats/fitzroy_afl_2021.csv": 207,
    "formats/quarter_scores_2017.csv": 206,
    "afl/odds.xlsx": 2_705,
}


def rows_of(kind, *paths):
    return pd.concat(read_file(kind, path, path.name).assign(file=path.name) for path in paths)


@pytest.fixture(scope="module")
def squiggle_rows(reference):
    return rows_of("results", *(reference / "afl/squiggle").iterdir())


@pytest.fixture(scope="module")
def matches(squiggle_rows):
    return combine("results", squiggle_rows).table


@pytest.fixture(scope="module")
def tips(reference):
    return combine("tips", rows_of("tips", reference / "afl/tips.csv")).table


@pytest.mark.parametrize("name", MATCHES_IN)
def test_every_format_agrees_with_squiggle(reference, squiggle_rows, matches, name):
    rows = rows_of("results", reference / name)
    alone = combine("results", rows).table
    assert (len(alone), len(matches)) == (MATCHES_IN[name], 16_190)
    assert set(alone["venue"]) <= set(matches["venue"])
    merged = combine("results", pd.concat([rows, squiggle_rows])).table
    pd.testing.assert_frame_equal(merged, matches)


def test_all_odds_join(reference, matches):
    odds = combine("odds", rows_of("odds", reference / "afl/odds.xlsx")).table
    table, left_out = attach_odds(matches, odds)
    assert left_out.empty
    assert table["home_price"].count() == 2_705
    # The workbook has the other team at home in this Grand Final.
    final = table[table["date"] == "2015-10-03"].iloc[0]
    assert final["home"] == "Hawthorn"
    assert final["home_line"] < 0
    assert final["home_price"] < final["away_price"]


def test_all_tips_join(matches, tips):
    table, left_out = attach_tips(matches, tips)
    assert left_out.empty
    assert len(table) == 20_230


def test_tips_join_by_round_as_they_do_by_id(matches, tips):
    by_round = attach_tips(matches.assign(squiggle_id=matches["squiggle_id"] * pd.NA), tips).table
    pd.testing.assert_frame_equal(by_round, attach_tips(matches, tips).table)


def test_every_match_page_adds_up_to_squiggles_result(reference, matches):
    rows = rows_of("scores", *(reference / "afl/afltables").glob("*/*.html"))
    scores, left_out = reconcile(matches, combine("scores", rows).table)
    assert left_out.empty
    assert (len(final_results(scores)), len(scores)) == (2_966, 140_730)
    assert scores["period_seconds"].notna().all()
    extra_time = scores[scores["period"] > 4]
    assert set(extra_time["date"]) == {pd.Timestamp("2017-09-09")}
    assert extra_time.groupby("side")["points"].sum().to_dict() == {"home": 16, "away": 18}
