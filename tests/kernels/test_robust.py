import numpy as np
import pytest
from scipy.ndimage import median_filter

from skpointmachine.kernels.robust import running_median


@pytest.mark.parametrize(("length", "width"), [(1, 1), (2, 7), (50, 1), (50, 3), (50, 21)])
def test_the_running_median_is_scipys(length, width):
    rows = np.random.default_rng(0).normal(size=(3, length)).round(1)
    expected = median_filter(rows, (1, width), mode="nearest")
    assert (running_median(rows, width) == expected).all()
