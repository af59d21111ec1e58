import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from skpointmachine import SegmentBlender
from skpointmachine.signals import stack_padded
from skpointmachine.testing import signal_collections


def test_the_aligned_tail_on_paper():
    records = SegmentBlender(2).transform([[1, 2, 3, 4, 5]])
    assert_array_equal(records["raw"][:, 0], [[1, 2], [3, 4], [4, 5]])
    assert_array_equal(records["share"], [1, 1, 0.5])
    assert_array_equal(records["blended"][:, 0], [[4, 6], [1 + 3 + 2, 2 + 4 + 2.5], [7, 9]])


def test_the_dropped_tail_and_overlap_on_paper():
    records = SegmentBlender(3, stride=2, tail="drop").transform([[1, 2, 3, 4, 5, 6]])
    assert_array_equal(records["raw"][:, 0], [[1, 2, 3], [3, 4, 5]])
    assert_array_equal(records["blended"][:, 0], [[4, 6, 8], [4, 6, 8]])


def test_a_short_curve_is_one_segment():
    for tail in ("align", "drop"):
        assert_array_equal(
            SegmentBlender(4, tail=tail).transform([[7]])["blended"], [[[7, 0, 0, 0]]]
        )


@given(signal_collections(), st.integers(1, 40), st.data())
def test_segments_join_into_the_curves(X, window, data):
    blender = SegmentBlender(window, stride=data.draw(st.integers(1, window)))
    assert_allclose(blender.inverse_transform(blender.transform(X)), stack_padded(X))


@given(signal_collections(min_signals=2))
def test_records_index_by_signal(X):
    records, reverse = SegmentBlender().transform(X), np.arange(len(X))[::-1]
    assert_array_equal(records[reverse], SegmentBlender().transform(X[::-1]))
    assert_array_equal(records[1], records[1:2].table)


def test_one_long_curve_does_not_pad_the_others():
    records = SegmentBlender().transform([np.ones(30)] * 100 + [np.ones(30_000)])
    assert (records.shape, len(records.table)) == ((101, 1000), 1100)
