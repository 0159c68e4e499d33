"""Check the Laplace approximation against the No-U-Turn sampler, on a few matches."""

from importlib.util import find_spec

import numpy as np
import pandas as pd

from matchpaper.errors import UserError
from matchpaper.models.point_process.design import Form, design
from matchpaper.models.point_process.mark_fit import Fit, fit_marks, laplace_root
from matchpaper.models.point_process.posterior import Posterior
from matchpaper.papers.interface import Remember, Tables
from matchpaper.papers.point_process.paper import Settings
from matchpaper.stats import nuts
from matchpaper.stats.arrays import FloatArray

_HIGHEST_R_HAT = 1.05


def sample_posterior(
    marks: pd.DataFrame,
    matches: pd.DataFrame,
    form: Form,
    settings: Settings,
    remember: Remember,
    rng: np.random.Generator,
) -> Tables:
    """Sample the posterior of `form` on the first `nuts_matches` of the `matches`.

    `nuts_parameters` sets each parameter's posterior beside its Laplace approximation, and
    `nuts_summary` has one row of diagnostics.
    """
    if not (find_spec("nutpie") and find_spec("arviz_stats")):
        raise UserError(
            "`inference: nuts` needs an optional sampler. Run `pip install nutpie arviz-stats`, "
            "or set `inference: laplace`."
        )
    used = matches.head(settings.nuts_matches)
    rows, seed = marks[marks["match"].isin(used["match"])], int(rng.integers(2**63))
    return remember(_sample, rows, used, form, settings.draws, seed)


def agreement(fit: Fit, root: FloatArray, sample: nuts.Sample) -> Tables:
    """Compare the posteriors. `shift` is mode less mean, in sampled standard deviations."""
    pooled = sample.draws.reshape(-1, len(fit.mode))
    table = fit.design.labels.to_frame(index=False).assign(
        mode=fit.mode,
        laplace_sd=np.linalg.norm(root, axis=1),
        mean=pooled.mean(axis=0),
        sd=pooled.std(axis=0, ddof=1),
        r_hat=sample.r_hat,
        effective_size=sample.effective_size,
    )
    table["shift"] = (table["mode"] - table["mean"]) / table["sd"]
    table["sd_ratio"] = table["laplace_sd"] / table["sd"]
    summary = {
        "chains": nuts.CHAINS,
        "draws": sample.draws.shape[1],
        "r_hat": sample.r_hat.max(),
        "effective_size": sample.effective_size.min(),
        "parameters": len(table),
        "unmixed": (sample.r_hat >= _HIGHEST_R_HAT).sum(),
        "divergences": sample.divergences,
        "gradients": sample.gradients,
        "converged": fit.converged and sample.r_hat.max() < _HIGHEST_R_HAT,
        "shift_median": table["shift"].abs().median(),
        "shift_95": table["shift"].abs().quantile(0.95),
        "sd_ratio_5": table["sd_ratio"].quantile(0.05),
        "sd_ratio_median": table["sd_ratio"].median(),
        "sd_ratio_95": table["sd_ratio"].quantile(0.95),
    }
    return {"nuts_parameters": table, "nuts_summary": pd.DataFrame([summary])}


def _sample(
    marks: pd.DataFrame, matches: pd.DataFrame, form: Form, draws: int, seed: int
) -> Tables:
    fit = fit_marks(design(marks, matches, form), marks, matches)
    root, posterior = laplace_root(fit, marks, matches), Posterior(fit.design, marks, matches)
    found = agreement(
        fit, root, nuts.sample(posterior, fit.mode, root, draws, np.random.default_rng(seed))
    )
    found["nuts_summary"] = found["nuts_summary"].assign(matches=len(matches), events=len(marks))
    return found
