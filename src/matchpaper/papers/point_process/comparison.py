"""Compare every model by its log predictive density on the tested matches."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.point_process.marking import constructed_gaps
from matchpaper.papers.point_process.paper import Settings
from matchpaper.stats.by_match import means_by_match

PARTS = ("time", "zone", "mark")
BASELINE = "markov_zone"
CONTRASTS = {
    "excitation": ("best", BASELINE),
    "zone": (BASELINE, "markov"),
    "gap": ("markov_gap", BASELINE),
    "beyond_gap": ("best", "markov_gap"),
    "plain_beyond_gap": ("best_no_abilities", "markov_gap"),
    "memory": ("best", "latest_only"),
    "chain_over_poisson": ("markov", "poisson"),
    "scalar_over_chain": ("scalar", "markov"),
    "vector_over_scalar": ("vector", "scalar"),
    "matrix_over_vector": ("matrix_5_100", "vector"),
    "matrix_over_chain": ("matrix_5_100", "markov"),
    "matrix_over_zoned_chain": ("matrix_5_100", BASELINE),
    "more_rules": ("matrix_5_100", "matrix_5_50"),
    "shorter_window": ("matrix_5_100", "matrix_10_100"),
    "study_abilities": ("abilities", "matrix_5_100"),
    "abilities": ("best", "best_no_abilities"),
    "covariates": ("best_covariates", "best"),
}
_GROUPS = ("chain", "simple", "matrix", "ability", "recommended")
_CLASSICAL = ("poisson", "hawkes")


def compare_models(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    tables: Tables,
    settings: Settings,
    rng: np.random.Generator,
) -> Tables:
    """Return held-out log densities an event, for the models whose fits converged.

    `models` has the whole density and `model_parts` its three parts. `model_gains` has each model's
    paired difference from the Markov chain with the zone, and `model_contrasts` other differences.
    `model_fits` says which fits converged, and counts the parameters of all three parts.
    `constructed_gaps` has the `share` of events whose gap is of our making, and the part of the
    gap's `gain` an event that falls on them.
    """
    held, fits = tables["_time_zone_densities"], _fits(tables)
    by_mark = pd.concat([tables[f"_{group}_densities"] for group in _GROUPS], axis=1)
    parts = {
        model: held[[f"{model}_{part}" for part in PARTS]].set_axis(PARTS, axis=1)
        if model in _CLASSICAL
        else held[["time", "zone"]].assign(mark=by_mark[model])
        for model in fits.loc[fits["converged"], "model"]
    }
    totals = pd.DataFrame({model: part.sum(axis=1, skipna=False) for model, part in parts.items()})
    scores = _means(totals, held["match"]).rename_axis("model").reset_index()
    by_part = {model: _means(part, held["match"]) for model, part in parts.items()}

    def differences(pairs: dict[str, tuple[str, str]]) -> pd.DataFrame:
        known = {name: pair for name, pair in pairs.items() if set(pair) <= set(totals)}
        gains = pd.DataFrame(
            {name: totals[a] - totals[b] for name, (a, b) in known.items()}, held.index
        )
        return means_by_match(gains, held["match"], rng, settings.resamples)

    gap_gain = by_mark["markov_gap"] - by_mark[BASELINE]
    ours = constructed_gaps(marks[marks["match"].isin(matches.loc[matches["tested"], "match"])])
    made = pd.DataFrame({"share": ours * 1.0, "gain": ours * gap_gain})[gap_gain.notna()]
    return {
        "models": fits[["model", "parameters"]].merge(scores),
        "model_parts": pd.concat(by_part, names=["model", "part"]).reset_index(),
        "model_gains": differences({model: (model, BASELINE) for model in totals}),
        "model_contrasts": differences(CONTRASTS),
        "model_fits": fits,
        "constructed_gaps": means_by_match(made, held["match"], rng, settings.resamples),
    }


def _fits(tables: Tables) -> pd.DataFrame:
    others = tables["_time_zone_parameters"]
    shared = others[others["model"].isin(PARTS)]
    marks = pd.concat([tables[f"_{group}_fits"] for group in _GROUPS])
    marks["parameters"] += shared["parameters"].sum()
    marks["converged"] &= shared["converged"].all()
    return pd.concat([others[others["model"].isin(_CLASSICAL)], marks], ignore_index=True)


def _means(densities: pd.DataFrame, match: pd.Series) -> pd.DataFrame:
    """Return each column's mean, and the standard error of that ratio over independent matches."""
    sums, counts = densities.groupby(match).sum(), densities.groupby(match).count()
    mean = sums.sum() / counts.sum()
    error = (sums - mean * counts).sem() / counts.mean()
    return pd.DataFrame({"log_density_per_event": mean, "standard_error": error})
