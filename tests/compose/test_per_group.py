import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import skpointmachine as spm
from skpointmachine.datasets import make_current_curves, make_vibration_signals

GROUPS = np.array(["light", "heavy"] * 50 + ["small"] * 5, dtype=object)
X = make_current_curves(105, 0, random_state=0)[0] * np.where(GROUPS == "heavy", 1.5, 1)[:, None]


@pytest.fixture(scope="module")
def model():
    return spm.PerGroup(spm.make_current_detector()).fit(X, groups=GROUPS)


@given(st.lists(st.sampled_from(["light", "heavy", "small", "new", None]), min_size=1, max_size=8))
def test_each_signal_goes_to_its_own_model_or_the_pooled_one(model, groups):
    training = {"light": X[GROUPS == "light"], "heavy": X[GROUPS == "heavy"]}
    models = {
        group: spm.make_current_detector()[-1].fit(training.get(group, X)) for group in set(groups)
    }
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
    model = spm.PerGroup(spm.make_vibration_classifier(), min_group_size=2)
    model.fit(signals, y, groups, classify__groups=np.arange(64))
    assert list(model.estimators_) == ["whole"]
    assert model.predict_proba(signals, groups).shape == (64, 8)
    assert model.score(signals, y, groups) > 0.9


def features_detector():
    return make_pipeline(spm.HandcraftedFeatures(), spm.LOFDetector())


SIDES = np.repeat([1, 2], [50, 55])
COLUMNS = pd.DataFrame({"machine": GROUPS, "side": SIDES}, index=np.arange(105)[::-1])


@pytest.mark.parametrize(
    "form",
    [
        lambda: COLUMNS,
        lambda: COLUMNS[["side", "machine"]],
        COLUMNS.to_numpy,
        lambda: list(zip(GROUPS, SIDES, strict=True)),
        lambda: pd.MultiIndex.from_frame(COLUMNS),
        lambda: pytest.importorskip("polars").DataFrame(COLUMNS.to_dict("list")),
    ],
)
def test_several_columns_make_one_group(form):
    joined = [f"{machine}{side}" for machine, side in zip(GROUPS, SIDES, strict=True)]
    model = spm.PerGroup(features_detector(), min_group_size=20)
    expected = model.fit(X, groups=joined).score_samples(X, joined)
    assert set(model.fit(X, groups=COLUMNS).estimators_) == {
        (machine, side) for machine in ("light", "heavy") for side in (1, 2)
    }
    assert_array_equal(model.score_samples(X, form()), expected)
    with pytest.raises(ValueError, match="fitted on .'machine', 'side'"):
        model.predict(X, GROUPS)


def test_a_row_with_one_missing_column_is_pooled():
    model = spm.PerGroup(features_detector(), min_group_size=20).fit(X, groups=COLUMNS)
    [(answering, _)] = model.assign([("light", None), (np.nan, 1)])
    assert answering is model.pooled_


@pytest.mark.parametrize("layout", ["column", "level", "instance and time"])
def test_groups_kept_in_the_frame_reach_every_method(layout):
    frame = pd.DataFrame(X[:, :90], pd.MultiIndex.from_arrays([GROUPS, range(105)]))
    frame = frame.rename_axis(["machine", "throw"])
    frame = {"column": frame.reset_index("machine"), "level": frame}.get(layout, frame.stack())
    expected = spm.PerGroup(features_detector()).fit(X[:, :90], groups=GROUPS).training_scores_
    model = spm.PerGroup(features_detector(), by="machine").fit(frame)
    assert_array_equal(model.score_samples(frame), expected)


TABLE = np.random.default_rng(0).normal(size=(200, 1))
MACHINES = np.arange(200) % 2
CLASSES = (TABLE[:, 0] > 0) ^ (MACHINES == 1)  # opposite rules, which no pooled model can learn


def test_cross_val_predict_sees_the_groups():
    frame = pd.DataFrame({"x": TABLE[:, 0], "machine": MACHINES})
    model = spm.PerGroup(LogisticRegression(), by="machine")
    assert (cross_val_predict(model, frame, CLASSES) == CLASSES).mean() > 0.9


@pytest.mark.parametrize("routing", [False, True])
def test_weights_reach_the_last_step_of_each_group(routing):
    weights, classifier, scaler = np.arange(200.0), LogisticRegression(), StandardScaler()
    with config_context(enable_metadata_routing=routing):
        if routing:
            classifier.set_fit_request(sample_weight=True)
            scaler.set_fit_request(sample_weight=False)
        model = spm.PerGroup(make_pipeline(scaler, classifier))
        model.fit(TABLE, CLASSES, MACHINES, sample_weight=weights)
    scaled = StandardScaler().fit_transform(TABLE[1::2])
    expected = LogisticRegression().fit(scaled, CLASSES[1::2], weights[1::2])
    assert_array_equal(model.estimators_[1][-1].coef_, expected.coef_)


def test_routing_takes_the_groups_to_the_fit_and_to_the_score():
    is_faulty = np.arange(200) % 20 < 2
    levels = TABLE + 30 * (MACHINES ^ is_faulty)[:, None]  # a fault looks like the other machine
    detector = GridSearchCV(
        spm.PerGroup(spm.LOFDetector(30)), {}, scoring=spm.detection_auc(False), cv=KFold(2)
    )
    classifier = GridSearchCV(spm.PerGroup(LogisticRegression()), {}, cv=2)
    with config_context(enable_metadata_routing=True):
        assert detector.fit(levels, is_faulty, groups=MACHINES).best_score_ == 1
        assert classifier.fit(TABLE, CLASSES, groups=MACHINES).best_score_ > 0.9


def test_known_healthy_is_passed_on_and_set_aside_rows_count_in_the_whole_set():
    table = TABLE + 30 * MACHINES[:, None]
    table[[7, 10, 121], 0] += [-300, 900, 400]
    model = spm.PerGroup(make_pipeline(StandardScaler(), spm.LOFDetector()))
    assert {7, 10, 121} <= set(model.fit(table, groups=MACHINES).set_aside_)
    model.fit(table, groups=MACHINES, known_healthy=~np.isin(np.arange(200), [10, 121]))
    assert (model.set_aside_.tolist(), model.n_set_aside_) == ([10, 121], 2)


@pytest.mark.parametrize("lost", [slice(None), slice(1)])
def test_a_machine_that_shows_only_sensor_noise_is_not_its_own_normal(lost):
    throws, _ = make_current_curves(120, 0, n_channels=3, random_state=0)
    noise = np.random.default_rng(0).uniform(0, 0.02, throws.shape) + 0 * throws
    throws[:40, lost] = noise[:40, lost]
    groups = np.repeat(["dead", "a", "b"], 40)
    model = spm.PerGroup(spm.make_current_detector())
    assert (model.fit_predict(throws, groups=groups)[:40] == -1).all()
    assert set(model.estimators_) == {"a", "b"}
    model.fit(throws, groups=groups, known_healthy=groups == "dead")
    assert (model.predict(throws, groups)[:40] == 1).all()


@pytest.mark.parametrize(("gain", "hiss", "verdict"), [(0, 0, -1), (0, 1e-3, -1), (0.01, 0, 1)])
def test_a_dead_sensor_gets_no_model_of_its_own_but_a_quiet_machine_does(gain, hiss, verdict):
    X, _ = make_vibration_signals([0, 90, 0, 0, 0, 0, 0, 0], n_samples=1024, random_state=0)
    X[:30] = gain * X[:30] + np.random.default_rng(0).normal(0, hiss, X[:30].shape)
    groups = np.repeat(["odd", "a", "b"], 30)
    model = spm.PerGroup(spm.make_vibration_detector()).fit(X, groups=groups)
    assert np.median(model.predict(X[:30], groups[:30])) == verdict
