"""The log posterior density of a mark model's parameters, given some play."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import softmax

from matchpaper.models.point_process.design import COVARIATES, Design
from matchpaper.models.point_process.excitation import SOURCES, MarkModel
from matchpaper.models.point_process.likelihood import Evaluation, Rules, evaluate
from matchpaper.models.point_process.marks import MARKS, ZONES, follows
from matchpaper.models.point_process.pairs import ROWS, Layout, lay_out, window_pairs
from matchpaper.stats.arrays import FloatArray, IntArray

LONGEST_RUN = 4096  # events
_BATCH_EVENTS, _BATCH_RUNS = 50_000, 360  # evaluated at once, which bounds the working memory


class _Batch(NamedTuple):
    """Some whole matches."""

    layout: Layout
    run: IntArray  # [scored event]
    effects: FloatArray  # [run, effect]


class Posterior:
    """The posterior on `marks`. The first event of each half is conditioned on.

    A run ends with its match, when a covariate in use changes, and after `longest_run` events.
    """

    def __init__(
        self,
        design: Design,
        marks: pd.DataFrame,
        matches: pd.DataFrame,
        longest_run: int = LONGEST_RUN,
    ) -> None:
        self.design = design
        self._scored = follows(marks)
        self._starts = np.searchsorted(design.source * ZONES + design.zone, np.arange(ROWS + 1))
        self._transposed = design.matrix.T.tocsr()
        self._batches = list(_batches(design, marks, matches, longest_run))

    def __call__(self, parameters: FloatArray) -> tuple[float, FloatArray]:
        """Return the log posterior density, up to a constant, and its gradient."""
        standard = (parameters - self.design.prior_mean) / self.design.prior_sd
        density, general = -standard @ standard / 2, np.zeros(self.design.matrix.shape[0])
        for batch, background, out in self._evaluate(parameters, by_run=False):
            density += np.log(out.chosen / out.total).sum()
            by_background = _by_background(background, batch.layout.cell, out.chosen, 1)
            by_effect = batch.effects.T @ out.by_tilt
            general += np.concatenate([by_background, out.by_rule, by_effect], axis=None)
        return float(density), self._transposed @ general - standard / self.design.prior_sd

    def log_densities(self, parameters: FloatArray) -> FloatArray:
        """Return the log probability of each event's mark, or NaN for the first of a half."""
        chances = [out.chosen / out.total for *_, out in self._evaluate(parameters, by_run=False)]
        densities = np.full(len(self._scored), np.nan)
        densities[self._scored] = np.log(np.concatenate(chances))
        return densities

    def scores(self, parameters: FloatArray) -> Iterator[FloatArray]:
        """Yield the gradient of each run's log likelihood, in batches of [parameter, run]."""
        for batch, background, out in self._evaluate(parameters, by_run=True):
            runs, cell = len(batch.effects), batch.run * background.size + batch.layout.cell
            parts = (
                _by_background(background, cell, out.chosen, runs),
                out.by_rule,
                batch.effects[:, :, None] * out.by_tilt[:, None],
            )
            general = np.empty((self.design.matrix.shape[0], runs))
            np.concatenate([part.reshape(runs, -1).T for part in parts], out=general)
            yield self._transposed @ general

    def _evaluate(
        self, parameters: FloatArray, *, by_run: bool
    ) -> Iterator[tuple[_Batch, FloatArray, Evaluation]]:
        """Yield each batch with the background and its evaluation."""
        logits, strength, logit, decay, tilt = self.design.expand(parameters)
        background = softmax(logits.reshape(ZONES, -1), axis=1)
        one_rate = self.design.form.decay in ("scalar", "vector")
        rules = Rules(
            self._starts, self.design.mark, np.exp(logit), np.exp(strength), np.exp(decay), one_rate
        )
        for batch in self._batches:
            tilts = np.exp(batch.effects @ tilt.reshape(-1, len(MARKS)))
            yield batch, background, evaluate(batch.layout, background, rules, tilts, by_run=by_run)


def mark_model(design: Design, parameters: FloatArray) -> MarkModel:
    """Return the model that `parameters` stand for, with any covariates at zero."""
    background, strength, logit, decay, tilt = design.expand(parameters)
    dense = np.zeros((3, SOURCES, ZONES, len(MARKS)))
    dense[:, design.source, design.zone, design.mark] = np.exp([strength, logit, decay])
    totals = dense[1].sum(axis=2, keepdims=True)
    at_home, away = np.split(tilt.reshape(-1, len(MARKS))[: -len(COVARIATES)], 2)
    return MarkModel(
        window=design.form.window,
        power_law=design.form.decay == "recency",
        background=softmax(background.reshape(ZONES, -1), axis=1),
        strength=dense[0].max(axis=2),
        conversion=dense[1] / np.where(totals > 0, totals, 1),
        decay=dense[2],
        teams=design.teams,
        at_home=at_home,
        away=away,
    )


def effects(design: Design, openers: pd.DataFrame, matches: pd.DataFrame) -> FloatArray:
    """Return each run's home team and away team as indicators, and then its covariates."""
    sides = matches.set_index("match").loc[openers["match"]]
    playing = [
        np.equal.outer(sides[side].to_numpy(object), np.array(design.teams, object))
        for side in ("home", "away")
    ]
    return np.hstack([*playing, openers[list(COVARIATES)].fillna(0).to_numpy(float).clip(-2, 2)])


def _batches(
    design: Design, marks: pd.DataFrame, matches: pd.DataFrame, longest_run: int
) -> Iterator[_Batch]:
    shared = marks[["match", *COVARIATES] if design.form.covariates else ["match"]].to_numpy()
    position, changes = np.arange(len(marks)), np.diff(shared, axis=0, prepend=-1) != 0
    kick_off = np.maximum.accumulate(position * changes[:, 0])
    opens = changes.any(axis=1) | ((position - kick_off) % longest_run == 0)
    runs, of_runs = opens.cumsum() - 1, effects(design, marks[opens], matches)
    is_rule = np.zeros((ROWS, len(MARKS)), bool)
    is_rule[design.source * ZONES + design.zone, design.mark] = True
    places = np.where(is_rule, is_rule.cumsum(axis=1) - 1, -1)
    batch = kick_off // min(_BATCH_EVENTS, _BATCH_RUNS * longest_run)
    for start, stop in pairwise([*np.flatnonzero(np.diff(batch, prepend=-1)), len(marks)]):
        rows, run = marks[start:stop], runs[start:stop] - runs[start]
        pairs = window_pairs(rows, design.form.window)
        if design.form.decay == "recency":
            pairs = pairs._replace(elapsed=np.log1p(pairs.elapsed))
        scored = follows(rows)
        own = of_runs[runs[start] : runs[stop - 1] + 1]
        yield _Batch(lay_out(rows, pairs, run, places), run[scored], own)


def _by_background(
    background: FloatArray, cell: IntArray, chosen: FloatArray, runs: int
) -> FloatArray:
    """Return the derivatives by the background's logits, as [run, zone, mark]."""
    visits = np.bincount(cell, 1 / chosen, runs * background.size)
    credited = background * visits.reshape(runs, *background.shape)
    return np.asarray(credited - background * credited.sum(axis=2, keepdims=True))
