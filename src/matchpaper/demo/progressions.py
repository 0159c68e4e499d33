"""When the goals and behinds of simulated matches were scored."""

from typing import Any

import numpy as np
import pandas as pd

from matchpaper.laws import QUARTERS
from matchpaper.tables.matches import SCORES
from matchpaper.tables.scores import KEY


def score_progressions(
    results: pd.DataFrame, truth: dict[str, Any], rng: np.random.Generator
) -> pd.DataFrame:
    """Return a plain table of scores that add up to the results.

    Each score falls in any quarter, and anywhere in it, with equal chance. The clock runs on while
    play restarts, so every goal makes its quarter longer.
    """
    counts = results[SCORES].to_numpy("int64")
    match, column = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(SCORES))
    is_home, is_goal = column < 2, column % 2 == 0
    quarter = rng.integers(QUARTERS, size=len(match))

    lengths = rng.normal(truth["quarter_seconds"], truth["quarter_sd"], (len(results), QUARTERS))
    np.add.at(lengths, (match, quarter), truth["seconds_per_goal"] * is_goal)
    length = lengths.round().astype(np.int64)[match, quarter]

    scores = results[["date", "season", "round", "venue", "home", "away"]].iloc[match]
    scores = scores.assign(
        quarter=quarter + 1,
        seconds=rng.integers(1, length, endpoint=True),
        quarter_length=length,
        team=np.where(is_home, scores["home"], scores["away"]),
        score=np.where(is_goal, "goal", "behind"),
    )
    # Scores in the same second are put in random order, so that neither side tends to be first.
    shuffled = scores.iloc[rng.permutation(len(scores))]
    return shuffled.sort_values([*KEY, "quarter", "seconds"], ignore_index=True)
