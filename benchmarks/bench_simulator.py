"""Simulated matches, beside NumPy stepping all their periods at once through the same tables."""

from collections.abc import Iterator

import numpy as np

from benchmarks.timing import Comparison, fastest
from matchpaper.models.simulator.moves import file_moves
from matchpaper.models.simulator.play import Played, Simulator
from matchpaper.stats.arrays import FloatArray
from tests.toy_play import toy_league

MATCHES = 10_000


def numpy_play(simulator: Simulator, edges: FloatArray, rng: np.random.Generator) -> Played:
    """Do the work of `Simulator.play`, keeping the unfinished periods packed in plain arrays.

    The whole part of one scaled uniform picks a move, and its fraction accepts or rejects it.
    """
    match, drawn = simulator.draw_periods(len(edges), rng)
    periods, sizes = simulator.moves.periods, np.diff(simulator.starts)
    cells, left, lead = (
        periods[name].to_numpy()[drawn] for name in ("cell", "live", "closing_points")
    )
    tilts, lead = edges[match] / simulator.variance, lead.astype(float)
    margins, counts = np.zeros(len(edges)), np.zeros(len(simulator.records), int)
    while len(match):
        spots = rng.random(len(match)) * sizes.take(cells)
        places = spots.astype(int)
        rows = simulator.starts.take(cells) + places
        moves = simulator.records.take(rows)
        ceilings = 1 + np.abs(tilts) * simulator.reach.take(cells)
        made = (spots - places) * ceilings <= 1 + tilts * moves["advantage"]
        over = made & (moves["live"] / 2 > left)
        made &= ~over
        np.add.at(counts, rows[made], 1)
        cells = np.where(made, moves["next_cell"], cells)
        left -= made * moves["live"]
        lead += made * moves["points"]
        if over.any():
            np.add.at(margins, match[over], lead[over])
            match, cells, left, lead, tilts = (a[~over] for a in (match, cells, left, lead, tilts))
    return Played(margins, counts, np.bincount(drawn, minlength=len(periods)))


def comparisons() -> Iterator[Comparison]:
    """Time uneven sides in a league of an AFL season's size: 207 matches of about 850 moves."""
    rng = np.random.default_rng(0)
    transitions, _, periods = toy_league(207, rng, periods=4, moves=212)
    simulator = Simulator(file_moves(transitions, periods))
    edges = rng.normal(0, simulator.variance**0.5, MATCHES)

    def ours() -> Played:
        return simulator.play(edges, np.random.default_rng(1))

    def theirs() -> Played:
        return numpy_play(simulator, edges, np.random.default_rng(1))

    note = f"sd of margins {ours().margins.std():.2f} against {theirs().margins.std():.2f}"
    task = f"Simulate {MATCHES:,} matches with team effects"
    yield Comparison(task, fastest(ours, 3), "Vectorised NumPy", fastest(theirs, 3), note)
