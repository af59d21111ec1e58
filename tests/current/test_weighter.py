import numpy as np
import pytest
from numpy.testing import assert_allclose

from skpointmachine import SegmentBlender, VarianceBinWeighter, make_current_detector


def codes(*variances):
    """Two curves, of three segments and of one."""
    segments = SegmentBlender(1).transform([[0, 0, 0], [0]])
    return segments.with_fields(code=np.array([[1.0], [2], [3], [4]]), variance=np.array(variances))


@pytest.mark.parametrize(
    ("frequency", "alpha"), [("count", np.log(3)), ("fraction", 4 * np.log(3))]
)
def test_weights_and_pooling_on_paper(frequency, alpha):
    # The bins hold three segments and one, so they weigh 2 / (1 + 27) and 2 / (1 + 3).
    weighter = VarianceBinWeighter(alpha, n_bins=2, frequency=frequency)
    assert_allclose(weighter.fit_transform(codes(0, 1, 4, 1)), [[(3 / 14 + 3 / 2) / 3], [4 / 14]])
    assert_allclose(weighter.segment_weights(codes(-5, 1.9, 2, 99)), [1 / 14, 1 / 14, 1 / 2, 1 / 2])


def test_alpha_zero_averages_and_equal_variances_work():
    assert_allclose(VarianceBinWeighter(0).fit_transform(codes(1, 1, 1, 1)), [[2], [4]])


def test_an_aligned_tail_counts_for_its_share():
    records = (
        SegmentBlender(4).transform([[0] * 5]).with_fields(code=np.eye(2), variance=np.zeros(2))
    )
    assert_allclose(VarianceBinWeighter(0).fit_transform(records), [[0.8, 0.2]])


@pytest.mark.parametrize("change", [{"weight__alpha": 10}, {"weight__n_bins": 3}])
def test_alpha_and_the_bins_change_the_ranking(change, curves, tmp_path):
    model = make_current_detector("weighted-ii", random_state=0, memory=tmp_path)
    before = model.fit(curves[0])[-1].training_scores_.argsort()
    after = model.set_params(**change).fit(curves[0])[-1].training_scores_.argsort()
    assert (before != after).mean() > 0.2
