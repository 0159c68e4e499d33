"""The margin over the rest of a match, as scoring shots that are goals or behinds.

Shots come as a Poisson count with mean m. Each belongs to the home side with chance (1 + tilt) / 2
and is a goal with chance c. With psi(t) = c e^(6it) + (1 - c) e^(it), the margin's characteristic
function is exp(m [Re psi - 1 + i tilt Im psi]). Strengths on the day are uncertain, so the tilt is
Normal about its estimate, which multiplies that function by exp(-(m sd Im psi)^2 / 2).
"""

from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr, ndtri

from matchpaper.models.in_running.forecast import LEVELS, Forecast
from matchpaper.stats.arrays import FloatArray, IntArray

_REACH = 384
_MARGINS = np.arange(-_REACH, _REACH)
_ROOT_SHOTS = np.linspace(0, 9, 46)
_TILTS = np.linspace(-0.9, 0.9, 13)


def remainder_mass(
    shots: FloatArray, tilt: FloatArray, tilt_sd: float, conversion: float
) -> FloatArray:
    """Return the chance of each margin from -384 to 383, along a new last axis.

    `shots` is the expected number of scoring shots left, `tilt` the home share of them less the
    away share, `tilt_sd` its standard deviation, and `conversion` the chance that one is a goal.
    """
    angle = 2 * np.pi * np.fft.rfftfreq(len(_MARGINS))
    shot = conversion * np.exp(-6j * angle) + (1 - conversion) * np.exp(-1j * angle)
    swing = shots[..., None] * shot.imag
    decay = shots[..., None] * (shot.real - 1) - (tilt_sd * swing) ** 2 / 2
    spectrum = np.exp(decay + 1j * tilt[..., None] * swing)
    return np.maximum(np.fft.fftshift(np.fft.irfft(spectrum), axes=-1), 0)


def forecast_remainder(
    lead: FloatArray, shots: FloatArray, tilt: FloatArray, tilt_sd: float, conversion: float
) -> Forecast:
    """Forecast the final margin from a `lead` in points, interpolating `remainder_mass`."""
    ahead, quantiles = _on_grid(tilt_sd, conversion)
    rows, row_weights = _neighbours(np.sqrt(shots), _ROOT_SHOTS)
    columns, column_weights = _neighbours(tilt, _TILTS)
    cells = (rows[:, None] * len(_TILTS) + columns).reshape(4, -1).T
    weights = (row_weights[:, None] * column_weights).reshape(4, -1).T
    to_overcome = np.clip(_REACH - lead, 0, len(_MARGINS) - 1).astype(np.int64)
    probits = np.einsum("ij,ij->i", weights, ndtri(ahead[cells, to_overcome[:, None]]))
    starts, shape = 4 * np.arange(len(lead) + 1), (len(lead), len(quantiles))
    margins = csr_array((weights.ravel(), cells.ravel(), starts), shape) @ quantiles
    margins += lead[:, None]
    return Forecast(ndtr(probits), margins)


@lru_cache(maxsize=2)
def _on_grid(tilt_sd: float, conversion: float) -> tuple[FloatArray, FloatArray]:
    """Return, for each cell, the chance of beating each margin, and the margin's quantiles."""
    mass = remainder_mass(_ROOT_SHOTS[:, None] ** 2, _TILTS, tilt_sd, conversion)
    mass = mass.reshape(-1, len(_MARGINS))
    below = mass.cumsum(axis=1)
    # Each whole margin is spread over a point's width, so that ranges hold their stated share.
    quantiles = np.array([np.interp(LEVELS, row, _MARGINS + 0.5) for row in below])
    return np.clip(1 - below + mass / 2, 1e-9, 1 - 1e-9), quantiles


def _neighbours(values: FloatArray, grid: FloatArray) -> tuple[IntArray, FloatArray]:
    """Return the two grid points about each value and their linear weights, as [2, values]."""
    place = np.interp(values, grid, np.arange(len(grid)))
    lower = np.minimum(place.astype(np.int64), len(grid) - 2)
    return np.array([lower, lower + 1]), np.array([lower + 1 - place, place - lower])
