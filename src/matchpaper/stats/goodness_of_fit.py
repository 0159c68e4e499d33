"""Whether a family fits counts in bins: Anderson-Darling, with a parametric bootstrap."""

from typing import NamedTuple

import numpy as np

from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.families import Family
from matchpaper.stats.grouped_fit import Fits, fit, refit
from matchpaper.stats.grouping import Bins
from matchpaper.stats.significance import monte_carlo_p


class Goodness(NamedTuple):
    """A fit and its test. Without convergence, every number is missing.

    `largest_gap` is the effect size: the greatest difference, over the edges, between the
    observed and the fitted distribution function. `mass` is the fitted chance of each bin.
    """

    parameters: dict[str, float]
    mass: FloatArray
    log_likelihood: float = np.nan
    aic: float = np.nan
    anderson_darling: float = np.nan
    p_value: float = np.nan
    largest_gap: float = np.nan
    at_bound: bool = False
    converged: bool = False


def anderson_darling(counts: FloatArray, mass: FloatArray) -> FloatArray:
    """Return the grouped statistic of Choulakian, Lockhart and Stephens (1994), for each row.

    A² = n Σ (O_j − H_j)² t_j / (H_j (1 − H_j)) over the inner edges, where O and H are the
    observed and fitted cumulative shares, and t is the mean mass of the bins on either side.
    """
    below = mass.cumsum(axis=-1)[..., :-1]
    above = mass[..., ::-1].cumsum(axis=-1)[..., -2::-1]
    weight = (mass[..., :-1] + mass[..., 1:]) / (2 * below * above)
    return np.asarray(counts.sum(axis=-1) * (_gaps(counts, mass) ** 2 * weight).sum(axis=-1))


def goodness_of_fit(
    family: Family, counts: FloatArray, bins: Bins, rng: np.random.Generator, resamples: int
) -> Goodness:
    """Fit a family, and rank its statistic among those of samples drawn from the fit.

    Values are taken to be independent. Each sample is counted in the same bins and fitted again,
    starting from the fit. One whose climb stops short is kept, which errs towards a larger
    p-value. A family needs more edges than parameters to be tested.
    """
    missing = Goodness({}, np.full(len(counts), np.nan))
    if len(bins.edges) <= len(family.parameters):
        return missing
    best = fit(family, counts[None], bins)
    if not best.converged[0]:
        return missing
    mass = best.mass[0]
    statistic = float(anderson_darling(counts, mass))
    drawn = rng.multinomial(int(counts.sum()), mass / mass.sum(), resamples).astype(float)
    null = _null_statistics(family, drawn, bins, best, statistic)
    return Goodness(
        parameters=family.describe(best.points[0], bins.unit),
        mass=mass,
        log_likelihood=float(best.log_likelihood[0]),
        aic=float(2 * (len(family.parameters) - best.log_likelihood[0])),
        anderson_darling=statistic,
        p_value=float(monte_carlo_p(statistic, null)),
        largest_gap=float(np.abs(_gaps(counts, mass)).max()),
        at_bound=bool(best.at_bound[0]),
        converged=True,
    )


def _null_statistics(
    family: Family, drawn: FloatArray, bins: Bins, best: Fits, observed: float
) -> FloatArray:
    """Return each sample's statistic after a refit, or a bound on it if that is under `observed`.

    By the Cauchy-Schwarz inequality A² is under Pearson's X², which a refit all but minimises. So
    X² before the refit is such a bound, and a generous one.
    """
    expected = best.mass * drawn[0].sum()
    null = np.asarray(((drawn - expected) ** 2 / expected).sum(axis=1))
    if (rivals := null >= observed).any():
        # This tolerance is a tenth of a standard error, and saves long walks on flat ridges.
        refits = refit(family, drawn[rivals], bins, best.points, tolerance=0.005)
        null[rivals] = anderson_darling(drawn[rivals], refits.mass)
    return null


def _gaps(counts: FloatArray, mass: FloatArray) -> FloatArray:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True) - mass).cumsum(axis=-1)[..., :-1]
