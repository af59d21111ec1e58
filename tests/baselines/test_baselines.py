import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import skpointmachine as spm


def test_fixed_length_is_not_sized_by_a_runaway_curve():
    assert spm.FixedLength().fit([np.ones(10)] * 5 + [np.ones(9999)]).length_ == 20


def test_handcrafted_phases_on_paper():
    extractor = spm.HandcraftedFeatures()
    [row] = extractor.fit_transform([[6, 4, 3] + [2] * 7 + [0.5, 0.5]])
    features = dict(zip(extractor.get_feature_names_out(), row, strict=True))
    expected = {"startup_max": 6, "unlocking_slope": -1, "switching_length": 7, "locking_mean": 0.5}
    assert {name: features[f"channel0_{name}"] for name in expected} == expected


@pytest.mark.parametrize("method", ["spdae-80", "stdae-150-50", "gru-40"])
def test_the_networks_learn(method, curves):
    model = spm.make_current_detector(method, random_state=0).set_params(encode__max_epochs=25)
    history = model.fit(curves[0])["encode"].history_
    for layer in history if isinstance(history, list) else [history]:
        assert layer["loss"][-1] < layer["loss"][0] / 2


def test_the_gru_masks_padding():
    X = np.random.default_rng(0).random((4, 20))
    encoder = spm.GRUAutoencoder(3, n_units=4, max_epochs=1).fit(X)
    codes = encoder.transform(X)
    encoder.length_ = 200
    assert_allclose(encoder.transform(X), codes, atol=1e-6)
    assert codes.std(axis=0).all()


def test_emd_separates_tones_in_any_unit_and_fills_with_zeros():
    t = np.arange(1000)
    fast, slow = np.sin(0.8 * t), np.sin(0.05 * t)
    [modes] = spm.EMDDecomposer().fit_transform([1e-6 * (fast + slow)]) * 1e6
    assert_allclose(modes[:2, 200:-200], [fast[200:-200], slow[200:-200]], atol=0.1)
    assert_array_equal(modes[-1], 0)
