import pandas as pd
import pytest

from matchpaper.errors import UserError
from matchpaper.tables.merging import REPEATED
from matchpaper.tables.scores import NO_RESULT, WRONG_TOTAL, final_results, reconcile

FIRST_QUARTER = [
    "2031-04-05,Hill,Vale,1,300,Vale,goal,",
    "2031-04-05,Hill,Vale,1,60,Hill,behind,1800",
    "2031-04-05,Hill,Vale,1,60,Vale,behind,",
]
EXTRA_TIME = ["2031-04-05,Hill,Vale,5,10,Hill,goal,"]
MATCH = FIRST_QUARTER + EXTRA_TIME


def turned(lines):
    return [line.replace("05,Hill,Vale", "06,Vale,Hill") for line in lines]


def counts(merged):
    return dict(merged.left_out.to_numpy())


def test_scores_are_in_order_and_share_their_quarters_length(merge):
    table = merge("scores", EXTRA_TIME + FIRST_QUARTER).table.fillna({"period_seconds": 0})
    assert table.loc[:, "period":].to_numpy().tolist() == [
        [1, 60, 1800, "home", 1],
        [1, 60, 1800, "away", 1],
        [1, 300, 1800, "away", 6],
        [5, 10, 0, "home", 6],
    ]


@pytest.mark.parametrize(
    ("files", "repeats"),
    [
        ((MATCH, MATCH), {REPEATED: 4}),
        ((MATCH + MATCH,), {REPEATED: 4}),
        ((turned(MATCH), MATCH), {REPEATED: 4}),
        ((FIRST_QUARTER, MATCH), {REPEATED: 3}),
        ((turned(EXTRA_TIME), FIRST_QUARTER), {}),
    ],
)
def test_overlapping_files_make_one_match(merge, files, repeats):
    merged = merge("scores", *files)
    pd.testing.assert_frame_equal(merged.table, merge("scores", MATCH).table)
    assert counts(merged) == repeats


def test_the_order_of_files_does_not_settle_the_order_within_a_second(merge):
    one, other = merge("scores", MATCH, MATCH[::-1]), merge("scores", MATCH[::-1], MATCH)
    pd.testing.assert_frame_equal(one.table, other.table)


def test_like_scores_in_one_second_of_one_file_both_count(merge):
    assert len(merge("scores", MATCH + EXTRA_TIME, MATCH + EXTRA_TIME).table) == 5


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (MATCH[1:], "in quarter 1, the first has 3 scores and the second 2"),
        (
            [line.replace("300", "310") for line in MATCH],
            "a goal to Vale at 300 s and the second a goal to Vale at 310 s",
        ),
        ([line.replace("1800", "1900") for line in MATCH], "1800 in the first and 1900"),
    ],
)
def test_files_that_disagree_are_both_named(merge, other, message):
    with pytest.raises(UserError, match=f"a, row . and b, row . disagree on Hill v .*{message}"):
        merge("scores", MATCH, other)


def test_a_score_after_the_end_of_its_quarter(merge):
    with pytest.raises(UserError, match="a, row 6: a score at 1801 s comes after the end"):
        merge("scores", [*MATCH, "2031-04-05,Hill,Vale,1,1801,Vale,goal,"])


def test_final_results(merge):
    expected = merge("results", ["2031-04-05,,Hill,Vale,1.1.7,1.1.7,"]).table
    pd.testing.assert_frame_equal(final_results(merge("scores", MATCH).table), expected)


def test_reconciled_scores_follow_the_result(merge):
    matches = merge("results", ["2031-04-06,3,Vale,Hill,1.1.7,0.1.1,Low Park"]).table
    table, left_out = reconcile(matches, merge("scores", FIRST_QUARTER).table)
    assert left_out.empty
    assert table.loc[:, :"away"].drop_duplicates().to_numpy().tolist() == [
        [pd.Timestamp("2031-04-06"), 2031, "3", "Low Park", "Vale", "Hill"]
    ]
    assert table["side"].tolist() == ["away", "home", "home"]


@pytest.mark.parametrize(
    ("result", "reason"),
    [
        ("2031-04-05,1,Hill,Vale,0.1.1,1.1.7,", WRONG_TOTAL),
        ("2031-04-05,1,Hill,Vale,0.7.7,1.1.7,", WRONG_TOTAL),
        ("2031-04-05,1,Hill,Vale,,,", NO_RESULT),
        ("2031-04-12,1,Hill,Vale,1.1.7,1.1.7,", NO_RESULT),
    ],
)
def test_matches_that_do_not_reconcile_are_counted(merge, result, reason):
    scores = merge("scores", MATCH).table
    merged = reconcile(merge("results", [result]).table, scores)
    pd.testing.assert_frame_equal(merged.table, scores[:0])
    assert counts(merged) == {reason: 1}


def test_no_usable_scores(merge):
    merged = merge("scores", "<html><title>AFL Tables - 2031 Season Scores</title></html>")
    assert list(counts(merged).values()) == [1]
    assert reconcile(final_results(merged.table), merged.table).table.empty
