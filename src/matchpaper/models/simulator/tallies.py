"""What a simulator is checked on, counted the same way in real and in simulated play."""

import numpy as np
import pandas as pd
from scipy.special import chdtri

from matchpaper.models.simulator.moves import Moves
from matchpaper.models.simulator.play import Played
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.resample import bootstrap, ratio_intervals, widened
from matchpaper.stats.tabulate import tabulate


def real_figures(
    transitions: pd.DataFrame,
    periods: pd.DataFrame,
    matches: pd.DataFrame,
    rng: np.random.Generator,
    resamples: int,
) -> pd.DataFrame:
    """Return `quantity, value, low, high` for `matches`, which is indexed by match.

    Quantities are `events:<state>`, `scores` and `total score` (all a match), `chain length`
    (states in a row by one side) and `sd of margins`.
    """
    rows, ends = (
        table.assign(weight=1, unit=matches.index.get_indexer(table["match"]))
        for table in (transitions, periods[periods["match"].isin(matches.index)])
    )
    tallies = _tally(rows, ends, len(matches))
    tallies["total score"] = (matches["home_points"] + matches["away_points"]).to_numpy(float)
    means = widened(ratio_intervals(*_ratios(tallies, 1), rng, resamples), len(tallies))
    spread = _sd_interval(home_margins(matches).to_numpy(), rng, resamples)
    return pd.concat([means.assign(low=means["low"].clip(lower=0)), spread], ignore_index=True)


def tally_played(moves: Moves, played: Played) -> pd.Series:
    """Return sums over simulated matches, which can be added to those of other runs."""
    rows = moves.rows.assign(weight=played.row_counts, unit=0)
    return _tally(rows, moves.periods.assign(weight=played.period_counts, unit=0), 1).iloc[0]


def simulated_figures(tallies: pd.Series, margins: FloatArray) -> pd.Series:
    """Return the quantities of `real_figures` for the simulated matches with these margins."""
    sums, counts = _ratios(tallies.to_frame().T, margins.size)
    return pd.Series((sums / counts).iloc[0].to_dict() | {"sd of margins": margins.std()})


def home_margins(matches: pd.DataFrame) -> pd.Series:
    """Return the home side's points less the away side's."""
    return (matches["home_points"] - matches["away_points"]).astype(float)


def _sd_interval(margins: FloatArray, rng: np.random.Generator, resamples: int) -> pd.DataFrame:
    """Span the bootstrap's interval and Normal theory's: a few matches hide how far margins go."""
    sd = bootstrap(
        lambda rows: {"sd of margins": margins[rows].std(ddof=1)}, len(margins), rng, resamples
    )
    freedom = len(margins) - 1
    low, high = margins.std(ddof=1) * np.sqrt(freedom / chdtri(freedom, [0.025, 0.975]))
    return sd.assign(low=sd["low"].clip(upper=low), high=sd["high"].clip(lower=high))


def _tally(rows: pd.DataFrame, periods: pd.DataFrame, units: int) -> pd.DataFrame:
    """Sum over rows and periods, each counted `weight` times, for each `unit`."""

    def total(table: pd.DataFrame, values: pd.Series) -> FloatArray:
        counted = np.flatnonzero(values)
        unit, weight, value = (
            a.to_numpy()[counted] for a in (table["unit"], table["weight"], values)
        )
        return tabulate([unit], weight * value, [units])

    states, held = rows["state"].cat, rows["side"] != 0
    events = tabulate([rows["unit"], states.codes], rows["weight"], [units, len(states.categories)])
    points, closing = rows["points"], periods["closing_points"]
    return pd.DataFrame(
        dict(zip("events:" + states.categories, events.T, strict=True))
        | {
            "held": total(rows, held),
            "chains": total(rows, held & (rows["next_side"] != rows["side"])),
            "scores": total(rows, points != 0) + total(periods, closing != 0),
            "total score": total(rows, points.abs()) + total(periods, closing.abs()),
        }
    )


def _ratios(tallies: pd.DataFrame, matches: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the numerators and denominators of the means, where a row covers `matches`."""
    sums = tallies.drop(columns="chains").rename(columns={"held": "chain length"})
    counts = pd.DataFrame(matches, sums.index, sums.columns)
    return sums, counts.assign(**{"chain length": tallies["chains"]})
