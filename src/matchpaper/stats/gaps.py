"""The Gamma distribution of gaps that a clock records in whole steps, so that some are zero."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from matchpaper.stats.arrays import FloatArray

_PRIOR_SD = 1.0  # of the log shape and the log mean
# The density has no derivative by its shape in closed form, so differences stand in.
_STEP, _STENCIL = 1e-5, np.array([[0, 0], [1, 0], [0, 1], [-1, 0], [0, -1]])


@dataclass(frozen=True)
class Gamma:
    """A fitted Gamma distribution, whose mean is shape / rate."""

    shape: float
    rate: float
    converged: bool = True


def bounds(gaps: FloatArray, resolution: float) -> tuple[FloatArray, FloatArray]:
    """Return the ends of the interval of true gaps that round to the same step as each gap."""
    steps = np.round(gaps / resolution)
    return np.maximum(steps - 0.5, 0) * resolution, (steps + 0.5) * resolution


def gamma_log_density(
    gaps: FloatArray, shape: FloatArray | float, rate: FloatArray | float, resolution: float
) -> FloatArray:
    """Return log(P(the gap rounds as it did) / resolution), a density per unit of time."""
    low, high = (rate * end for end in bounds(gaps, resolution))
    shape, upper = np.broadcast_to(shape, low.shape), low >= shape
    mass = np.empty(low.shape)
    # Each tail is measured from its own end, where the difference keeps its digits.
    for tail, rows in ((special.gammainc, ~upper), (special.gammaincc, upper)):
        mass[rows] = np.abs(tail(shape[rows], high[rows]) - tail(shape[rows], low[rows]))
    middle = (low + high) / 2
    # Far out in a tail the mass underflows, and the density at the middle stands in.
    far = (shape - 1) * np.log(middle) - middle - special.gammaln(shape) + np.log(high - low)
    return np.asarray(np.log(mass, out=far, where=mass > 1e-290) - np.log(resolution))


def fit_gamma(
    gaps: FloatArray, counts: FloatArray, resolution: float, towards: Gamma | None = None
) -> Gamma:
    """Fit a Gamma distribution to gaps that were each seen `counts` times.

    The fit is the posterior mode. The log shape and log mean have normal priors with unit variance,
    centred on `towards` or else on the exponential with the gaps' mean, so a few gaps will do.
    """
    if towards is None:
        towards = Gamma(1.0, (counts.sum() + 1) / (float(counts @ gaps) + resolution))
    centre = np.log([towards.shape, towards.shape / towards.rate])

    def loss(point: FloatArray) -> tuple[float, FloatArray]:
        points = point + _STEP * _STENCIL
        shape, mean = np.exp(points.T[:, :, None])
        fit = gamma_log_density(gaps, shape, shape / mean, resolution) @ counts
        values = ((((points - centre) / _PRIOR_SD) ** 2).sum(axis=1) / 2 - fit) / (counts.sum() + 1)
        return values[0], (values[1:3] - values[3:]) / (2 * _STEP)

    start = centre[0], np.log((counts @ gaps + np.exp(centre[1])) / (counts.sum() + 1))
    limits = optimize.Bounds(centre - 8, centre + 8)
    found = optimize.minimize(loss, start, method="L-BFGS-B", jac=True, bounds=limits)
    shape, mean = np.exp(found.x)
    return Gamma(float(shape), float(shape / mean), bool(found.success))


def tally(gaps: FloatArray, resolution: float) -> tuple[FloatArray, FloatArray]:
    """Return the distinct gaps, rounded to whole steps, and how often each occurs."""
    steps, counts = np.unique(np.round(gaps / resolution), return_counts=True)
    return steps * resolution, counts.astype(float)
