import numpy as np
from numpy.testing import assert_allclose

from skpointmachine.classification.extents import class_limits


def test_a_class_gets_the_more_room_the_fewer_its_examples():
    extents = np.r_[np.linspace(0, 1, 101), np.linspace(0, 1, 3), 0][:, None]
    low, high = class_limits(extents, np.repeat([0, 1, 2], [101, 3, 1]), np.e - 1)[..., 0]
    assert_allclose(low, [-1.1, -6, -np.inf])
    assert_allclose(high, [2.1, 7, np.inf])
