"""Turn score progressions into 200 states a match."""

import numpy as np
import pandas as pd

from matchpaper.laws import QUARTERS
from matchpaper.models.in_running.forecast import STEPS, STEPS_A_QUARTER
from matchpaper.stats.arrays import FloatArray, IntArray

# A quarter of 20 minutes' playing time lasts about 30 on the clock.
USUAL_QUARTER_SECONDS = 1800
LONGEST_QUARTER = 1.5
_PRE_GAME = ("prior_margin", "expected_margin", "expected_shots", "expected_points")


def regulation_clock(scores: pd.DataFrame) -> pd.DataFrame:
    """Drop extra time, give every quarter a length, and cut long stoppages out of the clock.

    `scores` needs `match` and `length`. A quarter of unknown length takes the usual one, or ends
    with its last score if that is later. In a quarter half as long again as usual, the longest
    spell without a score is shortened by the excess. `stopped` marks such quarters.
    """
    scores = scores[scores["period"] <= QUARTERS].reset_index(drop=True)
    quarter = [scores["match"], scores["period"]]
    usual = USUAL_QUARTER_SECONDS * scores["length"]
    last = scores["seconds"].groupby(quarter).transform("max")
    length = np.maximum(scores["period_seconds"].fillna(usual), last)
    gap = scores["seconds"].groupby(quarter).diff().fillna(scores["seconds"])
    longest = np.maximum(gap.groupby(quarter).transform("max"), length - last)
    stopped = length > LONGEST_QUARTER * usual
    cut = np.minimum(length - usual, longest).where(stopped, 0)
    after_the_stop = (gap == longest).groupby(quarter).cummax()
    seconds = scores["seconds"] - cut * after_the_stop
    return scores.assign(seconds=seconds, period_seconds=length - cut, stopped=stopped)


def match_states(matches: pd.DataFrame, scores: pd.DataFrame) -> dict[str, FloatArray]:
    """Return the states after 0/200 to 199/200 of each match, in the order of `matches`.

    Both tables have a `match` label, and the scores are in order on the regulation clock. Beside
    the usual fields are `step`, `quarter` (from 0) and `seconds` into it at standard length.
    """
    position = pd.Index(matches["match"]).get_indexer(scores["match"])
    scores, position = scores[position >= 0], position[position >= 0]
    totals = _running_totals(scores, position, len(matches))
    quarters = np.full((len(matches), QUARTERS), float(USUAL_QUARTER_SECONDS))
    lengths = scores["period_seconds"] / matches["length"].to_numpy()[position]
    quarters[position, scores["period"].to_numpy() - 1] = lengths
    step = np.arange(STEPS, dtype=float)
    per_step = {"step": step, "left": 1 - step / STEPS, "quarter": step // STEPS_A_QUARTER}
    per_match = {
        "final_margin": totals["lead"][:, -1],
        "final_shots": totals["shots"][:, -1],
        **{name: matches[name] for name in _PRE_GAME},
    }
    return {
        **{name: total[:, :-1].ravel() for name, total in totals.items()},
        **{name: np.repeat(np.asarray(value, float), STEPS) for name, value in per_match.items()},
        **{name: np.tile(value, len(matches)) for name, value in per_step.items()},
        "seconds": np.outer(quarters, np.arange(STEPS_A_QUARTER) / STEPS_A_QUARTER).ravel(),
    }


def _running_totals(scores: pd.DataFrame, match: IntArray, matches: int) -> dict[str, FloatArray]:
    """Return each total as [matches, 201]. A score counts from the first step not before it."""
    within = np.ceil(STEPS_A_QUARTER * scores["seconds"] / scores["period_seconds"]).clip(lower=1)
    step = ((scores["period"] - 1) * STEPS_A_QUARTER + within).to_numpy(np.int64)
    sign, points = np.where(scores["side"] == "home", 1.0, -1.0), scores["points"].to_numpy(float)
    opens = np.diff(match, prepend=-1) != 0
    streak = np.cumsum(opens | (np.diff(sign, prepend=0) != 0))
    run = pd.Series(sign).groupby(streak).cumsum().to_numpy()
    changes = {
        "lead": sign * points,
        "shot_lead": sign,
        "points": points,
        "shots": np.ones(len(sign)),
        "run": np.where(opens, run, np.diff(run, prepend=0)),
    }
    cell, cells = match * (STEPS + 1) + step, matches * (STEPS + 1)
    return {
        name: np.bincount(cell, change, cells).reshape(matches, STEPS + 1).cumsum(axis=1)
        for name, change in changes.items()
    }
