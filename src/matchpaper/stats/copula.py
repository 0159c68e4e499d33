"""Two counts joined by a Gaussian copula, which allows a negative correlation.

Mehler's expansion gives the joint mass as P(i, j) = sum_k r^k a_k(i) b_k(j). Here r is the
correlation of the latent Normals, and a_k(i) is the integral of the k-th orthonormal Hermite
polynomial against the Normal density, over the latent values that give count i.
"""

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.optimize import brentq
from scipy.special import ndtri

from matchpaper.stats.arrays import FloatArray, IntArray

STRONGEST_CORRELATION = 0.9


def terms_needed(correlation: float) -> int:
    """Return how many terms make the expansion exact to about 1e-13 at this Pearson correlation."""
    return int(np.log(1e-13) / np.log(_latent_bound(correlation))) + 1


def hermite_terms(mass: FloatArray, terms: int) -> FloatArray:
    """Return a_k(i) as [terms, counts], for a mass function on 0, 1, 2, ..."""
    cuts = _latent_cuts(mass)
    # Row k holds h_(k-1)(cut) * density(cut), which is -sqrt(k) times the integral of h_k.
    edges = np.zeros((terms, len(mass) + 1))
    edges[1, 1:-1] = np.exp(-(cuts**2) / 2) / np.sqrt(2 * np.pi)
    for k in range(1, terms - 1):
        edges[k + 1, 1:-1] = (cuts * edges[k, 1:-1] - (k - 1) ** 0.5 * edges[k - 1, 1:-1]) / k**0.5
    return np.vstack([mass, -np.diff(edges[1:]) / np.sqrt(np.arange(1, terms))[:, None]])


def latent_correlation(first: FloatArray, second: FloatArray, correlation: float) -> float:
    """Return the r at which two counts, given as Hermite terms, have this Pearson correlation."""
    loadings = _loadings(first) * _loadings(second)
    bound = _latent_bound(correlation)
    if not polyval(-bound, loadings) <= correlation <= polyval(bound, loadings):
        raise ValueError(f"These counts cannot have a correlation of {correlation:.2f}")
    return float(brentq(lambda r: polyval(r, loadings) - correlation, -bound, bound, xtol=1e-13))


def term_weights(first: FloatArray, second: FloatArray, correlation: float) -> FloatArray:
    """Return r^k for each term of the expansion."""
    return latent_correlation(first, second, correlation) ** np.arange(len(first), dtype=float)


def sample_pairs(
    first: FloatArray, second: FloatArray, correlation: float, size: int, rng: np.random.Generator
) -> tuple[IntArray, IntArray]:
    """Draw pairs of counts by cutting correlated Normals at the quantiles of each mass function."""
    a, b = (hermite_terms(mass, terms_needed(correlation)) for mass in (first, second))
    r = latent_correlation(a, b, correlation)
    shared, own = rng.standard_normal((2, size))
    return (
        np.searchsorted(_latent_cuts(first), shared),
        np.searchsorted(_latent_cuts(second), r * shared + np.sqrt(1 - r**2) * own),
    )


def _latent_bound(correlation: float) -> float:
    """Bound |r|, which is a little above |correlation| because counts are coarse."""
    return min(0.97, 1.25 * abs(correlation) + 0.05)


def _latent_cuts(mass: FloatArray) -> FloatArray:
    return np.asarray(ndtri(np.clip(np.cumsum(mass)[:-1], 1e-16, 1 - 1e-16)))


def _loadings(terms: FloatArray) -> FloatArray:
    """Return the correlation of the count with each Hermite polynomial."""
    centred = np.arange(terms.shape[1]) - terms[0] @ np.arange(terms.shape[1])
    return np.asarray(terms @ centred / np.sqrt(terms[0] @ centred**2))
