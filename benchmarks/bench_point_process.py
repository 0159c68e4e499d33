"""One log density with gradient of the ability model, beside the same in jitted JAX.

JAX is not a dependency. Set MATCHPAPER_JAX_PYTHON to a Python that has it. The events are invented,
unless MATCHPAPER_MARKS names a folder with the paper's `marks.parquet` and `matches.parquet`.
"""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Comparison, command, fastest
from matchpaper.models.point_process.design import Design, Form, design
from matchpaper.models.point_process.marks import MARKS, ZONES
from matchpaper.models.point_process.pairs import ROWS, window_pairs
from matchpaper.models.point_process.posterior import Posterior, effects
from matchpaper.stats.arrays import FloatArray

EVENTS = 27_660
FORM = Form("matrix", window=10, rules=100, ability_sd=0.1)


def comparisons() -> Iterator[Comparison]:
    """Time as many events as the source study fitted, and note the cost of four times as many."""
    if not (python := os.environ.get("MATCHPAPER_JAX_PYTHON")):
        print("Skipped the point process: MATCHPAPER_JAX_PYTHON is not set.", file=sys.stderr)
        return
    marks, matches = _play()
    plan = design(marks[:EVENTS], matches, FORM)
    parameters = np.random.default_rng(0).normal(plan.prior_mean, plan.prior_sd / 2)
    small, large = (Posterior(plan, marks[:size], matches) for size in (EVENTS, 4 * EVENTS))
    value, gradient = small(parameters)
    ours, longer = fastest(lambda: small(parameters), 50), fastest(lambda: large(parameters), 20)
    theirs = _in_jax(python, plan, marks[:EVENTS], matches, parameters)
    np.testing.assert_allclose(value, theirs["value"], rtol=1e-9)
    np.testing.assert_allclose(gradient, theirs["gradient"], atol=1e-5)
    gap = np.abs(gradient - theirs["gradient"]).max()
    note = f"gradients differ by {gap:.0e}; 4 times the events cost {longer / ours:.1f} times"
    task = f"Ability model's gradient, {EVENTS:,} events"
    yield Comparison(task, ours, "JAX", float(theirs["seconds"]), note)


def _play() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the folder's marks and matches, or invented ones in which most events are passes."""
    if folder := os.environ.get("MATCHPAPER_MARKS"):
        return pd.read_parquet(Path(folder, "marks.parquet")), pd.read_parquet(
            Path(folder, "matches.parquet")
        )
    rng, index = np.random.default_rng(0), np.arange(4 * EVENTS)
    kind = np.where(rng.random(len(index)) < 0.6, 2, rng.integers(15, size=len(index)))
    side = (rng.random(len(index)) < 0.25).cumsum() % 2
    marks = pd.DataFrame(
        {"match": index // 1383, "sequence": index // 1383, "mark": kind + 15 * side}
    )
    marks = marks.assign(
        seconds=rng.exponential(4, len(index)).cumsum(),
        zone=rng.integers(ZONES, size=len(index)),
        **dict.fromkeys(("lead", "subs", "reds"), 0),
    )
    match = marks["match"].unique()
    sides = {"home": (match % 20).astype(str), "away": ((match + 7) % 20).astype(str)}
    return marks, pd.DataFrame({"match": match, **sides})


def _in_jax(
    python: str, plan: Design, marks: pd.DataFrame, matches: pd.DataFrame, parameters: FloatArray
) -> dict[str, FloatArray]:
    """Give the peer each pair that has rules, with its row's rules padded to one width."""
    matrix, rule_row = plan.matrix.tocoo(), plan.source * ZONES + plan.zone
    event, source, age = window_pairs(marks, FORM.window)
    row = source * ZONES + marks["zone"].to_numpy()[event]
    live = np.isin(row, rule_row)
    place = pd.Series(rule_row).groupby(rule_row).cumcount().to_numpy()
    slots = np.full((ROWS, place.max() + 1), -1)
    slots[rule_row, place] = np.arange(len(place))
    slot_of = np.full((ROWS, len(MARKS)), -1)
    slot_of[rule_row, plan.mark] = place
    with tempfile.TemporaryDirectory() as folder:
        given, found = Path(folder, "given.npz"), Path(folder, "found.npz")
        np.savez(
            given, parameters=parameters, prior_mean=plan.prior_mean, prior_sd=plan.prior_sd,
            entries=matrix.data, general=matrix.row, parameter=matrix.col, size=matrix.shape[0],
            effects=effects(plan, marks.drop_duplicates("match"), matches), slots=slots,
            rule_mark=plan.mark, scored=marks["sequence"].duplicated(),
            zone=marks["zone"], mark=marks["mark"], event=event[live], row=row[live], age=age[live],
            run=marks["match"].factorize()[0][event[live]],
            hit=slot_of[row, marks["mark"].to_numpy()[event]][live],
        )  # fmt: skip
        command([python, Path(__file__).with_name("jax_marks.py"), given, found])()
        return dict(np.load(found))
