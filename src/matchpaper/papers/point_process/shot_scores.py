"""Score the forecasts of shots, with intervals that resample whole matches."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.point_process.paper import Settings
from matchpaper.stats.arrays import FloatArray, IntArray
from matchpaper.stats.by_match import FEWEST_MATCHES
from matchpaper.stats.resample import (
    bootstrap,
    bootstrap_weights,
    percentile_intervals,
)
from matchpaper.stats.roc import areas
from matchpaper.stats.scores import calibration_line, log_loss, reliability

NAMES = {
    "best": "Renewal process",
    "study": "Study’s process",
    "last_event": "Last-event regression",
    "side_and_zone": "Side and zone",
    "average_5": "Average of last 5",
    "average_10": "Average of last 10",
    "average_15": "Average of last 15",
}
CALIBRATED = ("best", "study", "last_event")

_GROUPS = 10
_MOST_REFITS = 200


def score_shots(tables: Tables, settings: Settings, rng: np.random.Generator) -> Tables:
    """Score every model on the same resamples, so that differences are paired.

    `shot_scores` has the area under the ROC curve and the log loss, for each side and both, as
    they are (`less` is "nothing") and less those of each other model. `shot_calibration` has the
    share of intervals with a shot by tenth of the forecasts, and `shot_calibration_line` the
    regression of shots on forecast log odds. Too few matches leave `low` and `high` missing.
    """
    forecasts = tables["_shot_forecasts"]
    forecasts = forecasts.assign(match=pd.factorize(forecasts["match"])[0])
    matches = forecasts["match"].nunique()
    weights = bootstrap_weights(matches, rng, settings.resamples)
    sides = dict(list(forecasts.groupby("side"))) | {"both": forecasts}
    judged = list(forecasts[forecasts["model"].isin(CALIBRATED)].groupby("model"))
    parts = {
        "shot_scores": [_scores(rows, weights).assign(side=side) for side, rows in sides.items()],
        "shot_calibration": [
            _reliability(rows, rng, settings.resamples).assign(model=name) for name, rows in judged
        ],
        "shot_calibration_line": [
            _line(rows, rng, min(settings.resamples, _MOST_REFITS)).assign(model=name)
            for name, rows in judged
        ],
    }
    unknown = {} if matches >= FEWEST_MATCHES else {"low": np.nan, "high": np.nan}
    return {name: pd.concat(part).assign(**unknown) for name, part in parts.items()}


def charted(matches: pd.DataFrame) -> pd.Series:
    """Take the first tested match, so that the choice owes nothing to how the forecasts did."""
    return matches.query("tested").iloc[0]


def _scores(forecasts: pd.DataFrame, weights: FloatArray) -> pd.DataFrame:
    draws = {name: _draws(rows, weights) for name, rows in forecasts.groupby("model")}
    gaps = {
        (name, less): ours - theirs
        for name, ours in draws.items()
        for less, theirs in ({"nothing": 0} | draws).items()
        if less == "nothing" or (name in ("best", "study") and less != name)
    }
    return pd.concat(
        percentile_intervals(gap, ["auc", "log_loss"]).assign(model=name, less=less)
        for (name, less), gap in gaps.items()
    )


def _draws(rows: pd.DataFrame, weights: FloatArray) -> FloatArray:
    """Return the area and the mean log loss under each row of weights, as [samples, 2]."""
    p, shot, match = (rows[name].to_numpy() for name in ("p", "shot", "match"))
    losses = np.bincount(match, log_loss(p, shot.astype(float)))
    mean_loss = (weights @ losses) / (weights @ np.bincount(match))
    return np.column_stack([areas(p, shot, match, weights), mean_loss])


def _reliability(rows: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    p, shot, match = (rows[name].to_numpy() for name in ("p", "shot", "match"))
    return reliability(p, shot, match, _GROUPS, rng, resamples)


def _line(rows: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    by_match = [match[["p", "shot"]].to_numpy(float) for _, match in rows.groupby("match")]

    def line(drawn: IntArray) -> dict[str, float]:
        return calibration_line(*np.concatenate([by_match[match] for match in drawn]).T)

    return bootstrap(line, len(by_match), rng, resamples)
