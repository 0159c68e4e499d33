"""Possession chains on a simulated season, beside SciPy and penaltyblog's expected threat.

penaltyblog is no dependency of ours. Set PENALTYBLOG_PYTHON to a Python that has it.
"""

import os
import subprocess
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import linalg

from benchmarks.timing import Comparison, fastest
from matchpaper.demo.soccer import simulate_league
from matchpaper.models.possession.actions import cut_possessions, on_the_ball
from matchpaper.models.possession.chain import Chain, lay_out
from matchpaper.models.possession.zones import Grid
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.resample import resample_counts

MATCHES, REFITS = 384, 200
GRIDS = (Grid(6, 5), Grid(16, 12))

# Like ours, its fit is timed from a table of actions that is already in memory.
_PEER = """
import sys, timeit, pandas
from penaltyblog.xt import XTModel
rows, model = pandas.read_csv(sys.stdin), XTModel(*map(int, sys.argv[1:]))
print(min(timeit.repeat(lambda: model.fit(rows), number=1, repeat=3)))
"""


def comparisons() -> Iterator[Comparison]:
    """Time the bootstrap of second order, and one fit of first order."""
    rng = np.random.default_rng(0)
    events = simulate_league(rng, teams=4, seasons=MATCHES // 12)["events"]
    played = events[on_the_ball(events)]
    actions = cut_possessions(played).assign(match=pd.factorize(played["match"])[0])
    weights = resample_counts(MATCHES, rng, REFITS)
    yield from (_second_order(actions, grid, weights) for grid in GRIDS)
    if python := os.environ.get("PENALTYBLOG_PYTHON"):
        yield from (_first_order(played, actions, grid, python) for grid in GRIDS)
    else:
        print("Skipping penaltyblog: PENALTYBLOG_PYTHON is not set.", file=sys.stderr)


def _second_order(actions: pd.DataFrame, grid: Grid, weights: FloatArray) -> Comparison:
    """Both start from the tallied moves, and neither shrinks, which would cost SciPy more."""
    chain = lay_out(actions, grid, 2)
    ours = fastest(lambda: chain.shot_chance(weights), 3)
    theirs = fastest(lambda: [_bicgstab(chain, row) for row in weights], 2)
    whole = np.ones((1, MATCHES))
    gap = np.abs(chain.shot_chance(whole)[0, : len(chain.state)] - _bicgstab(chain, whole[0])).max()
    task = f"{REFITS} refits of second order, {grid.along} by {grid.across}"
    note = f"{len(chain.state):,} pairs; values differ by {gap:.0e}"
    return Comparison(task, ours, "scipy.sparse.linalg.bicgstab", theirs, note)


def _bicgstab(chain: Chain, weights: FloatArray) -> FloatArray:
    """Solve by a method that is faster here than GMRES or LGMRES, and no slower than CGS."""
    moves, pairs = chain.moves, len(chain.state)
    counts = sparse.csr_array(
        (moves.made @ weights, moves.targets, moves.move_starts), (pairs, chain.nodes)
    )
    left, shots = counts.sum(axis=1).clip(1), np.zeros(chain.nodes)
    shots[pairs:-1] = 1
    inner = counts[:, :pairs]
    system = linalg.LinearOperator((pairs, pairs), lambda v: v - inner @ v / left, dtype=float)
    return np.asarray(linalg.bicgstab(system, counts @ shots / left, rtol=1e-9)[0])


def _first_order(
    played: pd.DataFrame, actions: pd.DataFrame, grid: Grid, python: str
) -> Comparison:
    ours = fastest(lambda: lay_out(actions, grid, 1).threat(np.ones((1, MATCHES))))
    start = (actions[["x", "y"]] / (1.05, 0.68) + 50).clip(0, 100)
    rows = start.join(start.shift(-1).add_prefix("end_")).assign(
        event_type=played["type"].replace(dict.fromkeys(("take_on", "miscontrol"), "carry")),
        is_success=actions["goal"] | ~actions["first"].shift(-1, fill_value=True),
    )
    words = [python, "-c", _PEER, str(grid.along), str(grid.across)]
    theirs = subprocess.check_output(words, input=rows.to_csv(index=False), text=True)
    task = f"Expected threat, {grid.along} by {grid.across}"
    return Comparison(task, ours, "penaltyblog", float(theirs), f"{len(actions):,} actions")
