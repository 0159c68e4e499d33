"""Linear quantile regression at many levels, each solved exactly on a band of rows.

Rows far from a good guess at the fit will keep the signs of their residuals, so they enter the
loss only through one pooled sum (Portnoy and Koenker, 1997). A fit is accepted once they all have.
"""

import numpy as np

from matchpaper.stats.arrays import BoolArray, FloatArray, IntArray
from matchpaper.stats.simplex import descend

COLLINEAR = 1e-9  # a column is dropped if earlier ones leave less than this share of it
JITTER = 1e-9  # of the size of y
BAND = 2  # rows in the first band, over sqrt(rows * columns)
FAR = 0.03  # across a wider gap between levels, a sample guesses better than extrapolation
THINNING = 17  # a prime, so that regular samples do not fall into step with the rows


def fit_quantiles(design: FloatArray, y: FloatArray, levels: FloatArray) -> FloatArray:
    """Return the coefficients that minimise the check loss, as [levels, columns].

        loss = sum of r (level - [r < 0]), with r = y - design . coefficients

    A column that is a combination of earlier ones gets zero. Where several fits share the least
    loss, the same call always picks the same one. Raises ArithmeticError if it cannot converge.
    """
    design, y, levels = (np.asarray(values, dtype=float) for values in (design, y, levels))
    _check(design, y, levels)
    x, triangle, kept = _orthogonalise(design)
    coefficients = np.zeros((len(levels), design.shape[1]))
    if kept and len(levels):
        distinct, position = np.unique(levels, return_inverse=True)
        bases = _trace(x, _break_ties(x, y), distinct)
        fits = np.array([_through(x, y, basis) for basis in bases])
        coefficients[:, kept] = np.linalg.solve(triangle, fits.T).T[position]
    return coefficients


def _check(design: FloatArray, y: FloatArray, levels: FloatArray) -> None:
    if design.ndim != 2 or y.shape != design.shape[:1] or not len(y):
        raise ValueError("The design needs one row for each y, and at least one")
    if not (np.isfinite(design).all() and np.isfinite(y).all()):
        raise ValueError("The design and y must be finite")
    if levels.ndim != 1 or not ((levels > 0) & (levels < 1)).all():
        raise ValueError("Levels must be a list of numbers strictly between 0 and 1")


def _orthogonalise(design: FloatArray) -> tuple[FloatArray, FloatArray, list[int]]:
    """Return x, triangle and kept, where design[:, kept] = x' triangle and x x' / rows = I.

    Gram-Schmidt, unlike LAPACK's QR, leaves equal rows equal and drops columns in order.
    """
    rows, columns = design.shape
    x, triangle = design.T.copy(), np.zeros((columns, columns))
    kept: list[int] = []
    for j, column in enumerate(x):
        size = np.sqrt(np.mean(column**2))
        for k in kept:
            triangle[k, j] = np.einsum("i,i", x[k], column) / rows
            column -= triangle[k, j] * x[k]
        triangle[j, j] = np.sqrt(np.mean(column**2))
        if triangle[j, j] > COLLINEAR * size and len(kept) < rows:
            column /= triangle[j, j]
            kept.append(j)
    return x if len(kept) == columns else x[kept], triangle[np.ix_(kept, kept)], kept


def _break_ties(x: FloatArray, y: FloatArray) -> FloatArray:
    """Return a jittered y with the same best bases, since ties can make a simplex method cycle.

    Taking off the least-squares fit keeps the jitter small beside the residuals when y is far
    from zero. It is left on when outliers make it worse than no fit.
    """

    def typical(values: FloatArray) -> float:
        return float(np.median(np.abs(values[values != 0]))) if values.any() else 1.0

    centred = y - np.einsum("j,ji", np.einsum("ji,i", x, y) / len(y), x)
    y = min(y, centred, key=typical)
    return y + JITTER * (np.abs(y) + typical(y)) * np.random.default_rng(0).uniform(-1, 1, len(y))


class _Sides:
    """Which rows lie below a fit. Few change from fit to fit, so their sum is kept up to date."""

    def __init__(self, x: FloatArray) -> None:
        self._x, self._total = x, x.sum(axis=1)
        self.below: BoolArray = np.zeros(x.shape[1], bool)
        self._total_below = np.zeros(len(x))

    def pull(self, residual: FloatArray, level: float) -> FloatArray:
        """Move to a fit with residuals r, and return the sum of (level - [r < 0]) x."""
        below = residual < 0
        changed = np.flatnonzero(below != self.below)
        self._total_below += self._x.take(changed, axis=1) @ (2.0 * below[changed] - 1)
        self.below = below
        return np.asarray(level * self._total - self._total_below)


def _trace(x: FloatArray, y: FloatArray, levels: FloatArray) -> list[IntArray]:
    """Return the basis at each of the rising levels, extrapolating each guess from earlier fits."""
    bases, sides, before, last = [], _Sides(x), y, y
    error = np.sqrt(np.einsum("ji,ji->i", x, x)) + 1e-12  # a guess errs most at outlying rows
    for k, level in enumerate(levels):
        if k < 2 or level - levels[k - 1] > FAR:
            guess = y - _rough_fit(x, y, level) @ x
        else:
            ahead = (level - levels[k - 1]) / (levels[k - 1] - levels[k - 2])
            guess = last + min(ahead, 2) * (last - before)
        basis, residual = _solve(x, y, level, guess, error, sides)
        bases.append(basis)
        before, last = last, residual
    return bases


def _rough_fit(x: FloatArray, y: FloatArray, level: float) -> FloatArray:
    """Return the fit to a sample of the rows, or zero if the sample does not determine one."""
    x, y = x[:, ::THINNING].copy(), y[::THINNING].copy()
    basis = descend(x, y, _Sides(x).pull(y, level))
    return np.zeros(len(x)) if basis is None else _through(x, y, basis)


def _solve(
    x: FloatArray, y: FloatArray, level: float, guess: FloatArray, error: FloatArray, sides: _Sides
) -> tuple[IntArray, FloatArray]:
    """Return the best basis and its residuals, doubling the band until no row outside it crosses.

    The band holds the rows whose residuals from the guess are least beside its likely `error`.
    """
    size = int(BAND * np.sqrt(x.size))
    while True:
        band = _nearest(guess, error, size)
        basis = descend(x.take(band, axis=1), guess[band], sides.pull(guess, level))
        if basis is not None:
            residual = y - _through(x, y, band[basis]) @ x
            crossed = (residual < 0) != sides.below
            crossed[band] = False
            if not crossed.any():
                return band[basis], residual
            if crossed.sum() < size:  # otherwise the band's fit is probably worse than the guess
                guess = residual
        if size >= len(y):
            raise ArithmeticError(f"The quantile regression at level {level:g} did not converge")
        size *= 2


def _nearest(residual: FloatArray, error: FloatArray, size: int) -> IntArray:
    """Return about `size` rows with the least |residual| / error, and all if there are no more."""
    if size >= len(residual):
        return np.arange(len(residual))
    score, rank = np.abs(residual), size // THINNING
    score /= error
    return np.flatnonzero(score <= np.partition(score[::THINNING], rank)[rank])


def _through(x: FloatArray, y: FloatArray, basis: IntArray) -> FloatArray:
    """Return the fit that passes through the rows of a basis."""
    return np.linalg.solve(x[:, basis].T, y[basis]).astype(float)
