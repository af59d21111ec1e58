import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import skpointmachine as spm
from skpointmachine.datasets import make_current_curves

GROUPS = np.array(["light", "heavy"] * 50 + ["small"] * 5, dtype=object)
X = make_current_curves(105, 0, random_state=0)[0] * np.where(GROUPS == "heavy", 1.5, 1)[:, None]


@pytest.fixture(scope="module")
def model():
    return spm.PerGroup(spm.make_current_detector()).fit(X, groups=GROUPS)


@given(st.lists(st.sampled_from(["light", "heavy", "small", "new", None]), min_size=1, max_size=8))
def test_each_signal_goes_to_its_own_model_or_the_pooled_one(model, groups):
    training = {"light": X[GROUPS == "light"], "heavy": X[GROUPS == "heavy"]}
    models = {group: spm.ThrowDetector().fit(training.get(group, X)) for group in set(groups)}
    rows, copy = X[: len(groups)], pickle.loads(pickle.dumps(model))
    for method in ("score_samples", "predict", "p_values"):
        expected = [getattr(models[g], method)([x])[0] for x, g in zip(rows, groups, strict=True)]
        assert_array_equal(getattr(copy, method)(rows, groups), expected)


def test_explanations_count_rows_of_the_whole_training_set(model):
    [explanation] = spm.explain(model, X[:1], groups=["heavy"])
    assert GROUPS[explanation.nearest_id] == "heavy"
    assert_array_equal(explanation.nearest[0, :100], X[explanation.nearest_id, :100])


def test_errors_count_rows_as_the_user_does(model):
    broken = X[:4].copy()
    broken[3, 5] = np.nan
    with pytest.raises(ValueError, match="row 3"):
        model.predict(broken, GROUPS[:4])
    with pytest.raises(ValueError, match="needs groups="):
        model.predict(X)
    with pytest.raises(ValueError, match="105, 2"):
        model.predict(X, GROUPS[:2])


def test_a_group_too_small_for_the_rate_is_pooled():
    detector = spm.make_current_detector(false_alarm_rate=0.01)
    assert spm.PerGroup(detector).fit(X, groups=GROUPS).estimators_ == {}


def test_a_group_that_lacks_a_class_is_pooled(recordings):
    signals, y = recordings
    groups = np.where((y == "obstacle") | (np.arange(64) > 6), "whole", "lacking")
    model = spm.PerGroup(spm.make_vibration_classifier(), min_group_size=2, n_jobs=2)
    model.fit(signals, y, groups, classify__groups=np.arange(64))
    assert list(model.estimators_) == ["whole"]
    assert model.predict_proba(signals, groups).shape == (64, 8)
    assert model.score(signals, y, groups) > 0.9
