"""Compare every model by its log predictive density on the tested matches."""

import numpy as np
import pandas as pd

from matchpaper.papers.interface import Tables
from matchpaper.papers.point_process.marking import constructed_gaps
from matchpaper.papers.point_process.paper import Settings
from matchpaper.stats.by_match import means_by_match

Pairs = dict[str, tuple[str, str]]  # a model and its rival, by the name of their difference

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
    "restored_over_zoned_chain": ("matrix_restored", BASELINE),
    "more_rules": ("matrix_5_100", "matrix_5_50"),
    "shorter_window": ("matrix_5_100", "matrix_10_100"),
    "study_abilities": ("abilities", "matrix_5_100"),
    "abilities": ("best", "best_no_abilities"),
    "covariates": ("best_covariates", "best"),
}
_GROUPS = ("chain", "simple", "matrix", "restored", "ability", "recommended")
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
    `clock_contrasts` repeats some of those differences with marks fitted on the study's clock.
    `constructed_gaps` has the `share` of events whose gap is of our making, and the parts that fall
    on them of two gains an event: the gap's for marks (`gain`) and the Gamma's for times (`time`).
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

    seed = rng.integers(2**63)  # one set of resamples, so a difference has one interval everywhere

    def differences(pairs: Pairs, densities: pd.DataFrame = totals) -> pd.DataFrame:
        known = {name: pair for name, pair in pairs.items() if set(pair) <= set(densities)}
        gains = {name: densities[a] - densities[b] for name, (a, b) in known.items()}
        draws = np.random.default_rng(seed)
        return means_by_match(
            pd.DataFrame(gains, held.index), held["match"], draws, settings.resamples
        )

    refitted = tables["_clock_densities"][tables["_clock_fits"].query("converged")["model"]]
    made = _constructed(marks, matches, held, by_mark)
    return {
        "models": fits[["model", "parameters"]].merge(scores),
        "model_parts": pd.concat(by_part, names=["model", "part"]).reset_index(),
        "model_gains": differences({model: (model, BASELINE) for model in totals}),
        "model_contrasts": differences(CONTRASTS),
        "clock_contrasts": differences(CONTRASTS, refitted.join(by_mark[["markov", BASELINE]])),
        "model_fits": fits,
        "constructed_gaps": means_by_match(made, held["match"], rng, settings.resamples),
    }


def _constructed(
    marks: pd.DataFrame, matches: pd.DataFrame, held: pd.DataFrame, by_mark: pd.DataFrame
) -> pd.DataFrame:
    """Return 1 and two gains for each scored event whose gap is constructed, and 0 for others."""
    ours = constructed_gaps(marks[marks["match"].isin(matches.loc[matches["tested"], "match"])])
    gains = {
        "gain": by_mark["markov_gap"] - by_mark[BASELINE],
        "time": held["time"] - held["poisson_time"],
    }
    return pd.DataFrame({"share": 1.0} | gains).mul(ours, axis=0).dropna()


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
