"""Fit a mark model: its posterior mode, and the Laplace approximation around it."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import cholesky
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dtrtri

from matchpaper.models.point_process.design import Design
from matchpaper.models.point_process.excitation import MarkModel
from matchpaper.models.point_process.marks import MARKS
from matchpaper.models.point_process.posterior import Posterior, mark_model
from matchpaper.models.point_process.rules import support
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.ascent import ascend

# The gain in log density that is left when a search ends: in all, or an event if that is more.
_TOLERANCE, _TOLERANCE_AN_EVENT, _ROUGH_TOLERANCE = 0.03, 2e-7, 3.0
_FEWEST_ROUGH_EVENTS = 10_000
_RUNS = 400  # of events, whose scores precondition the search
_SCORES_A_PARAMETER = 10


class Fit(NamedTuple):
    """A design and its posterior mode."""

    design: Design
    mode: FloatArray
    converged: bool

    @property
    def model(self) -> MarkModel:
        """The model at the mode."""
        return mark_model(self.design, self.mode)

    @property
    def parameters(self) -> pd.Series:
        """The mode, by block and key."""
        return pd.Series(self.mode, self.design.labels, name="value")

    def log_densities(self, marks: pd.DataFrame, matches: pd.DataFrame) -> FloatArray:
        """Return the log probability of each event's mark, or NaN for the first of a half."""
        return Posterior(self.design, marks, matches).log_densities(self.mode)


def fit_marks(
    plan: Design, marks: pd.DataFrame, matches: pd.DataFrame, start: pd.Series | None = None
) -> Fit:
    """Find the posterior mode.

    The search begins at `start`, the `parameters` of a similar fit, or else at rough fits to the
    first quarter of the events, and to the first quarter of those, and so on.
    """
    place = _guess(plan, marks)
    if start is None:
        sizes = [len(marks) // 4**stage for stage in range(5, 0, -1)]
        for size in (size for size in sizes if size >= _FEWEST_ROUGH_EVENTS):
            place = _climb(plan, marks[:size], matches, place, _ROUGH_TOLERANCE).mode
    else:
        known = start.reindex(plan.labels).to_numpy()
        place = np.where(np.isnan(known), place, known)
    return _climb(plan, marks, matches, place, max(_TOLERANCE, _TOLERANCE_AN_EVENT * len(marks)))


def laplace_root(fit: Fit, marks: pd.DataFrame, matches: pd.DataFrame) -> FloatArray:
    """Return R such that mode + R z, with z standard normal, is the Laplace approximation.

    The precision is the prior's plus the information, estimated by the outer products of scores.
    Scores are uncorrelated, so with many events those of a few in a row are added up first.
    """
    length = max(1, len(marks) // (_SCORES_A_PARAMETER * len(fit.mode)))
    precision = np.diag(fit.design.prior_sd**-2).T
    for scores in Posterior(fit.design, marks, matches, length).scores(fit.mode):
        precision = dsyrk(1.0, scores.T, 1.0, precision, trans=1, overwrite_c=True)
    return np.asarray(dtrtri(cholesky(precision))[0])


def clustered_root(fit: Fit, marks: pd.DataFrame, matches: pd.DataFrame) -> FloatArray:
    """Return R such that mode + R z allows for dependence between the events of a match.

    R R' is the sandwich C (P + S S') C, where C is the Laplace covariance, P the prior's precision
    and S each match's centred score. If the model is right, that is C again.
    """
    root = laplace_root(fit, marks, matches)
    scores = np.hstack(list(Posterior(fit.design, marks, matches).scores(fit.mode)))
    centred = scores - scores.mean(axis=1, keepdims=True)
    filling = np.hstack([root.T @ centred, root.T / fit.design.prior_sd])
    return np.asarray(root @ cholesky(filling @ filling.T, lower=True))


def _guess(plan: Design, marks: pd.DataFrame) -> FloatArray:
    """Return the prior mean, with conversions in proportion to how often a mark comes next."""
    logs = np.log(support(marks, 1) + 0.5)[plan.source % len(MARKS), plan.zone, plan.mark]
    centred = logs - pd.Series(logs).groupby([plan.source, plan.zone]).transform("mean").to_numpy()
    general = np.zeros(plan.matrix.shape[0])
    plan.split(general)[2][:] = centred
    is_conversion = plan.labels.get_level_values("block") == "conversion"
    averages = general @ plan.matrix / np.maximum(plan.matrix.sum(axis=0), 1)
    return np.where(is_conversion, averages, plan.prior_mean)


def _climb(
    plan: Design, marks: pd.DataFrame, matches: pd.DataFrame, place: FloatArray, tolerance: float
) -> Fit:
    posterior = in_pieces = Posterior(plan, marks, matches)
    if marks["match"].nunique() <= _RUNS / 2:
        in_pieces = Posterior(plan, marks, matches, max(1, len(marks) // _RUNS))
    return Fit(plan, *ascend(posterior, partial(_rough_covariance, in_pieces), place, tolerance))


def _rough_covariance(posterior: Posterior, place: FloatArray) -> sparse.csr_array:
    """Return the covariance as if parameters of different clusters were independent.

    One is added to the precision, to shorten steps in directions that the scores have not felt.
    """
    plan = posterior.design
    clusters = [np.flatnonzero(plan.cluster == cluster) for cluster in np.unique(plan.cluster)]
    precisions = [np.diag(plan.prior_sd[members] ** -2 + 1) for members in clusters]
    for scores in posterior.scores(place):
        for members, precision in zip(clusters, precisions, strict=True):
            own = scores[members]
            precision += own @ own.T
    entries = np.concatenate([np.linalg.inv(precision) for precision in precisions], axis=None)
    rows = np.concatenate([members.repeat(len(members)) for members in clusters])
    columns = np.concatenate([np.tile(members, len(members)) for members in clusters])
    return sparse.csr_array((entries, (rows, columns)))
