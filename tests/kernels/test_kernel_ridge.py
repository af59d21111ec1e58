"""The weighted kernel ridge against SciPy and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn import kernel_ridge
from sklearn.utils.class_weight import compute_sample_weight

from skpointmachine.kernels.kernel_ridge import KernelRidge
from skpointmachine.kernels.neighbours import city_block

CLASSES = np.repeat([0, 1, 2], [40, 7, 3])
TABLE = np.random.default_rng(0).uniform(size=(50, 6)).astype(np.float32)
TABLE[:, 0] += CLASSES
TABLE[:, 5] = 7


def fit(table, starts=(0,)):
    return KernelRidge.fit(table, CLASSES, np.ones(50), np.array(starts), alpha=0.1, gamma=0.5)


@pytest.mark.parametrize("n", [1, 3, 33, 50])
def test_distances_are_scipys(n):
    expected = cdist(TABLE, TABLE[:n], "cityblock")
    assert_allclose(city_block(TABLE, TABLE[:n], False), expected, rtol=1e-5)
    assert_allclose(np.tril(city_block(TABLE[:n], TABLE[:n], True)), np.tril(expected[:n]), 1e-5)


def test_scores_are_scikit_learns_plus_the_mean_miss_of_rows_left_out():
    model = fit(TABLE)
    placed, targets = TABLE.astype(float) * model.axes[2], np.eye(3)[CLASSES] - 1 / 3
    weights = compute_sample_weight("balanced", CLASSES)

    def theirs(rows):
        ridge = kernel_ridge.KernelRidge(alpha=0.1, kernel="laplacian", gamma=1)
        return ridge.fit(placed[rows], targets[rows], weights[rows]).predict(placed)

    misses = targets - [theirs(np.arange(50) != row)[row] for row in range(50)]
    means = [misses[k == CLASSES].sum(axis=0) / (n + 0.25) for k, n in enumerate([40, 7, 3])]
    assert_allclose(model.evaluate(TABLE)[0], theirs(slice(None)) + np.mean(means, 0), atol=1e-4)


def test_a_column_counts_as_far_as_it_tells_classes_apart():
    _, spread, gain = fit(TABLE).axes
    assert (spread * gain)[0] > 0.4
    assert (spread * gain).sum() == pytest.approx(0.5)
    assert gain[5] == 0


def test_a_view_nine_times_as_wide_counts_three_times_as_much():
    gain = fit(TABLE[:, :1].repeat(10, axis=1), starts=(0, 1)).axes[2]
    assert gain[1:].sum() == pytest.approx(3 * gain[0])
