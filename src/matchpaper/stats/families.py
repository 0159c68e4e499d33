"""Families of distributions for durations and other positive measures.

A family works on values divided by their mean, so one set of starts and bounds suits any unit.
Its parameters are an array [samples, parameters] on the scale on which they are searched: scales
and shapes as logarithms, weights as log odds, and a threshold as it is.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from matchpaper.stats.arrays import FloatArray

# The chance of a larger value, and then its slope in each parameter on the search scale.
Terms = tuple[FloatArray, ...]
_NUDGE = 1e-6


class Parameter(NamedTuple):
    """A parameter's name, its bounds on the search scale, and the way back from that scale."""

    name: str
    low: float
    high: float
    natural: Callable[[FloatArray], FloatArray]
    has_unit: bool


class Family(NamedTuple):
    """A survival function of the excess over a threshold, which is 0 unless it is a parameter.

    `survival` takes the excess and then each parameter but the threshold, which comes last. A
    family with a threshold has its scale first.
    """

    name: str
    survival: Callable[..., Terms]
    parameters: tuple[Parameter, ...]
    starts: tuple[tuple[float, ...], ...]

    @property
    def displaced(self) -> bool:
        """Whether the threshold is estimated."""
        return self.parameters[-1].name == "threshold"

    def describe(self, point: FloatArray, unit: float) -> dict[str, float]:
        """Return one point's parameters by name, for values whose mean is `unit`."""
        return {
            parameter.name: float(parameter.natural(value)) * (unit if parameter.has_unit else 1)
            for parameter, value in zip(self.parameters, point, strict=True)
        }


def _scale(name: str) -> Parameter:
    return Parameter(name, np.log(0.005), np.log(100), np.exp, has_unit=True)


def _shape(name: str) -> Parameter:
    return Parameter(name, np.log(0.02), np.log(500), np.exp, has_unit=False)


def _threshold(low: float) -> Parameter:
    # The upper bound depends on the data: the lowest bin must stay possible.
    return Parameter("threshold", low, np.inf, np.positive, has_unit=True)


def _exponential(x: FloatArray, mean: FloatArray) -> Terms:
    survival = np.exp(-(z := x / mean))
    return survival, z * survival


def _log_normal(x: FloatArray, median: FloatArray, sigma: FloatArray) -> Terms:
    return _normal(np.log(x), np.log(median), sigma)


def _log_logistic(x: FloatArray, median: FloatArray, shape: FloatArray) -> Terms:
    survival = special.expit(z := shape * np.log(median / x))
    density = survival * (1 - survival)
    return survival, shape * density, z * density


def _gamma(x: FloatArray, mean: FloatArray, shape: FloatArray) -> Terms:
    survival = special.gammaincc(shape, z := x * (shape / mean))
    # The slope in the shape has no closed form.
    nudged = special.gammaincc(shape * (1 + _NUDGE), z * (1 + _NUDGE))
    by_mean = np.exp(shape * np.log(z) - z - special.gammaln(shape))
    return survival, by_mean, (nudged - survival) / _NUDGE


def _weibull(x: FloatArray, scale: FloatArray, shape: FloatArray) -> Terms:
    z = np.minimum(shape * np.log(x / scale), 10)  # beyond this nothing survives
    survival = np.exp(-(hazard := np.exp(z)))
    return survival, shape * hazard * survival, -z * hazard * survival


def _normal(x: FloatArray, mean: FloatArray, sd: FloatArray) -> Terms:
    z = (mean - x) / sd
    density = np.exp(-z * z / 2) / np.sqrt(2 * np.pi)
    return special.ndtr(z), density / sd, -z * density


def _two_exponentials(
    x: FloatArray, weight: FloatArray, first: FloatArray, second: FloatArray
) -> Terms:
    return _mixture(weight, _exponential(x, first), _exponential(x, second))


def _two_gammas(x: FloatArray, weight: FloatArray, *parts: FloatArray) -> Terms:
    return _mixture(weight, _gamma(x, *parts[:2]), _gamma(x, *parts[2:]))


def _mixture(weight: FloatArray, first: Terms, second: Terms) -> Terms:
    return (
        weight * first[0] + (1 - weight) * second[0],
        weight * (1 - weight) * (first[0] - second[0]),
        *(weight * slope for slope in first[1:]),
        *((1 - weight) * slope for slope in second[1:]),
    )


_WEIGHT = Parameter("first weight", -7, 7, special.expit, has_unit=False)
# Further below zero than this, a three-parameter family is hard to tell from its limit.
_FREE_THRESHOLD = _threshold(-3)

EXPONENTIAL = Family("exponential", _exponential, (_scale("mean"),), ((0,),))
DISPLACED_EXPONENTIAL = Family(
    "displaced exponential", _exponential, (_scale("scale"), _threshold(0)), ((0, 0), (-0.5, 0.5))
)
LOG_NORMAL = Family(
    "log-normal",
    _log_normal,
    (_scale("scale"), _shape("sigma"), _FREE_THRESHOLD),
    ((-0.3, -0.3, 0), (0.7, -1.2, -1), (-1, 0, 0.5)),
)
LOG_LOGISTIC = Family(
    "log-logistic",
    _log_logistic,
    (_scale("scale"), _shape("shape"), _FREE_THRESHOLD),
    ((-0.3, 0.8, 0), (0.7, 1.7, -1), (-1, 0.5, 0.5)),
)
GAMMA = Family(
    "gamma",
    _gamma,
    (_scale("mean excess"), _shape("shape"), _FREE_THRESHOLD),
    ((0, 0.5, 0), (0.7, 2.3, -1), (-0.5, 0, 0.5)),
)
WEIBULL = Family(
    "Weibull",
    _weibull,
    (_scale("scale"), _shape("shape"), _FREE_THRESHOLD),
    ((0, 0.3, 0), (0.8, 1.1, -1), (-0.5, 0, 0.5)),
)
CENSORED_NORMAL = Family(
    "censored normal",
    _normal,
    (Parameter("mean", -20, 20, np.positive, has_unit=True), _scale("sd")),
    ((1, 0),),
)
EXPONENTIAL_MIXTURE = Family(
    "exponential mixture",
    _two_exponentials,
    (_WEIGHT, _scale("first mean"), _scale("second mean")),
    ((0, -0.7, 0.4), (2.5, -0.2, 1.2), (-2, -2.5, 0.1), (6, 0, 2)),
)
GAMMA_MIXTURE = Family(
    "gamma mixture",
    _two_gammas,
    (
        _WEIGHT,
        _scale("first mean"),
        _shape("first shape"),
        _scale("second mean"),
        _shape("second shape"),
    ),
    (
        (0, -0.7, 1.2, 0.4, 1.2),
        (2, -0.2, 1.5, 0.9, 0.7),
        (-1.5, -1.5, 0, 0.15, 1.5),
        (0, 0, 2.5, 0, 0),
        (1, -0.3, 0.3, 0.5, 2.7),
    ),
)
FAMILIES = (
    EXPONENTIAL,
    DISPLACED_EXPONENTIAL,
    LOG_NORMAL,
    LOG_LOGISTIC,
    GAMMA,
    WEIBULL,
    CENSORED_NORMAL,
    EXPONENTIAL_MIXTURE,
    GAMMA_MIXTURE,
)
