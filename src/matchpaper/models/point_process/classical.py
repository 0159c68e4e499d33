"""The two models that tie times to marks: homogeneous Poisson, and the classical marked Hawkes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from matchpaper.models.point_process.marks import MARKS, OTHER_SIDE, ZONES
from matchpaper.models.point_process.times import gaps_before
from matchpaper.stats.arrays import FloatArray
from matchpaper.stats.gaps import gamma_log_density
from matchpaper.stats.hawkes import Hawkes, Sequences, fit_hawkes

_DECAYS, _FIRST_DECAY = (1 / 300, 10.0), 0.3  # per second


@dataclass(frozen=True)
class Poisson:
    """Constant `rates` of events a second, as [zone, mark]."""

    rates: FloatArray
    resolution: float

    def log_density(self, marks: pd.DataFrame) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the log densities of each event's time, zone, and mark given its zone."""
        gaps, zone = gaps_before(marks), marks["zone"].to_numpy()
        total = self.rates.sum()
        in_zone = np.where(np.isnan(gaps), np.nan, self.rates.sum(axis=1)[zone])
        return (
            gamma_log_density(gaps, 1.0, total, self.resolution),
            np.log(in_zone / total),
            np.log(self.rates[zone, marks["mark"].to_numpy()] / in_zone),
        )


def fit_poisson(marks: pd.DataFrame, resolution: float) -> Poisson:
    """Share the overall rate of events among zones and marks by their Dirichlet(1) means."""
    gaps = gaps_before(marks)
    later = marks[~np.isnan(gaps)]
    counts = np.ones((ZONES, len(MARKS)))
    np.add.at(counts, (later["zone"].to_numpy(), later["mark"].to_numpy()), 1)
    rate = (len(later) + 1) / (np.nansum(gaps) + resolution)
    return Poisson(rate * counts / counts.sum(), resolution)


def fit_marked_hawkes(marks: pd.DataFrame, resolution: float) -> Hawkes:
    """Fit the joint intensity of times and marks. It has no zones."""
    return fit_hawkes(sequences(marks, resolution), len(MARKS), _DECAYS, _FIRST_DECAY)


def sequences(marks: pd.DataFrame, resolution: float) -> Sequences:
    """Return the events as a Hawkes process takes them."""
    return Sequences(gaps_before(marks), marks["mark"].to_numpy(np.int64, copy=True), resolution)


def with_mirror_image(marks: pd.DataFrame) -> pd.DataFrame:
    """Add a copy with sides and ends swapped, so that a fit finds no effect of being at home."""
    image = marks.assign(
        sequence=-1 - marks["sequence"],
        zone=ZONES - 1 - marks["zone"],
        mark=OTHER_SIDE[marks["mark"]],
    )
    return pd.concat([marks, image], ignore_index=True)
