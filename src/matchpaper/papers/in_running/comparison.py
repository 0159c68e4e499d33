"""Score the models and the priors against one another, paired by match."""

import numpy as np
import pandas as pd

from matchpaper.models.in_running.forecast import STEPS, STEPS_A_QUARTER
from matchpaper.papers.in_running.one_season import FAN, SEGMENT_STEPS
from matchpaper.papers.in_running.paper import Settings
from matchpaper.papers.in_running.paths import gather
from matchpaper.papers.interface import Tables
from matchpaper.papers.shared.matches import MATCH_KEY
from matchpaper.stats.resample import mean_intervals

SCORES = ["log_loss", "brier", "crps", "coverage_50", "coverage_90"]


def compare_models(
    tables: Tables, matches: pd.DataFrame, settings: Settings, rng: np.random.Generator
) -> Tables:
    """Score every model on the tested matches: overall, by quarter, and in the closing minutes."""
    losses = gather(tables, "losses")
    losses = losses[losses["match"].isin(matches.loc[matches["tested"], "match"])]
    parts = {"match": losses, "closing": losses[losses["step"] == STEPS - SEGMENT_STEPS]}
    best = losses[losses["model"] == "best"]
    parts |= {f"quarter {q + 1}": rows for q, rows in best.groupby(best["step"] // STEPS_A_QUARTER)}
    by_match = pd.concat(
        {
            part: rows.groupby(["match", "prior", "model"])[SCORES].mean()
            for part, rows in parts.items()
        },
        names=["part"],
    )
    wide = (
        by_match.rename_axis(columns="score")
        .unstack(["part", "prior", "model"])
        .dropna(axis=1, how="all")
    )
    wide = wide.reorder_levels(["part", "prior", "model", "score"], axis=1).sort_index(axis=1)
    contrasts = {
        "value": wide,
        "less_baseline": _less(wide, "model", "baseline"),
        "less_informed": _less(wide, "model", "informed"),
        "less_shots": _less(wide, "model", "shots"),
        "less_ratings": _less(wide, "prior", "ratings"),
    }
    return {
        "model_scores": _intervals(
            pd.concat(contrasts, axis=1, names=["contrast"]), rng, settings.resamples
        ),
        "loss_by_time": _by_time(losses, rng, settings.resamples),
        "choices": gather(tables, "choices"),
        "forecasts": _forecasts(tables, matches),
    }


def _less(wide: pd.DataFrame, level: str, reference: str) -> pd.DataFrame:
    """Subtract from each column its twin that has `reference` at this level."""
    labels = wide.columns.to_frame()
    twins = pd.MultiIndex.from_frame(labels.assign(**{level: reference}))
    differences = wide - wide.reindex(columns=twins).to_numpy()
    return differences.loc[:, labels[level] != reference].dropna(axis=1, how="all")


def _intervals(wide: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    labels = wide.count().rename("matches").reset_index()
    return labels.join(mean_intervals(wide, rng, resamples).drop(columns="quantity"))


def _by_time(losses: pd.DataFrame, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    """Return each model's log loss less the baseline's, by twentieth of the match."""
    wide = losses.pivot(index="match", columns=["prior", "model", "step"], values="log_loss")
    return _intervals(_less(wide, "model", "baseline"), rng, resamples)


def _forecasts(tables: Tables, matches: pd.DataFrame) -> pd.DataFrame:
    columns = ["step", "model", "prior", "p_home", *FAN]
    rows = pd.concat(
        [gather(tables, "paths").query("tested"), gather(tables, "rivals")], join="inner"
    )
    table = (
        matches[MATCH_KEY]
        .take(rows["match"])
        .reset_index(drop=True)
        .join(rows[columns].reset_index(drop=True))
    )
    table.attrs["large"] = True
    return table
