import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import rosen, rosen_der

from matchpaper.stats.ascent import ascend


def identity(place):
    return sparse.eye_array(len(place), format="csr")


def test_the_top_of_a_curved_ridge_is_found_in_few_gradients():
    calls = []

    def density(place):
        calls.append(place)
        return -rosen(place), -rosen_der(place)

    top, converged = ascend(density, identity, np.zeros(6), 1e-14)
    assert converged
    assert top == pytest.approx(np.ones(6), abs=1e-6)
    assert len(calls) < 100


def test_the_true_covariance_takes_one_step_to_a_normals_mean():
    precision, calls = np.array([1e-2, 1, 1e4]), []

    def density(place):
        calls.append(place)
        return -precision @ (place - 1) ** 2 / 2, -precision * (place - 1)

    top, _ = ascend(density, lambda _: sparse.diags_array(1 / precision), np.zeros(3), 1e-9)
    assert (top.tolist(), len(calls)) == (pytest.approx([1, 1, 1]), 2)


def test_a_density_without_a_top_is_reported():
    assert not ascend(lambda place: (place.sum(), np.ones(2)), identity, np.zeros(2), 0.1)[1]
