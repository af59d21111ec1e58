"""Naming faults from simulated current, as a user would."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import FunctionTransformer

import skpointmachine as spm
from skpointmachine.classification import view_classifier
from skpointmachine.datasets import make_current_curves
from skpointmachine.signals import check_signals

X, Y = make_current_curves(70, 140, random_state=0)
NEW, TRUTH = make_current_curves(100, 350, random_state=1)


def fit(X=X, y=Y, *, groups=None, sample_weight=None, **params):
    model = spm.make_current_classifier()
    model[-1].set_params(**params)
    return model.fit(X, y, classify__groups=groups, classify__sample_weight=sample_weight)


@pytest.fixture(scope="module")
def model():
    return fit()


def test_it_names_faults_about_as_often_as_it_claims(model):
    predicted, probabilities = model.predict(NEW), model.predict_proba(NEW)
    assert_array_equal(predicted, model.classes_[probabilities.argmax(axis=1)])
    assert balanced_accuracy_score(TRUTH, predicted) > 0.85
    assert probabilities.max(axis=1).mean() == pytest.approx((predicted == TRUTH).mean(), abs=0.08)


@pytest.mark.parametrize("n_healthy", [3, 600])
def test_three_examples_of_a_fault_are_enough_beside_any_number_of_healthy(n_healthy):
    curves, y = make_current_curves(n_healthy, 21, n_channels=3, random_state=2)
    new, truth = make_current_curves(30, 210, n_channels=3, random_state=3)
    assert (fit(curves, y).predict(new) == truth).mean() > 0.55  # chance is 0.125


def test_a_class_of_one_example_is_learnt():
    rows = np.r_[np.flatnonzero(Y == "healthy"), np.flatnonzero(Y == "jam")[0]]
    assert fit(X[rows], Y[rows]).predict(X[rows[-2:]]).tolist() == ["healthy", "jam"]
    assert fit(X[rows[-2:]], Y[rows[-2:]]).predict_proba(X).max() < 0.8


@pytest.mark.parametrize("label", [None, "Healthy "])
def test_a_bad_label_is_named_by_its_row(label):
    with pytest.raises(spm.LabelError, match="In row 5:"):
        fit(y=[*Y[:5], label, *Y[6:]])


def test_a_grossly_odd_throw_is_unknown_in_the_labels_type(model):
    odd = [np.zeros(150), NEW[0, :4], np.ones(1), NEW[0] * 1000, np.full(150, 1e30)]
    assert set(model.predict(odd)) == {"unknown"}
    assert_allclose(model.predict_proba(odd).sum(axis=1), 1)
    assert set(fit(y=np.unique(Y, return_inverse=True)[1]).predict(odd)) == {-1}
    assert set(fit(max_distance=None, max_excess=None, rule=None).predict(odd)) <= set(Y)


def test_dead_and_short_throws_can_be_classes():
    curves = [*X, *(np.zeros(n) for n in (1, 90, 150)), *X[:3, :7]]
    learnt = fit(curves, [*Y, *["dead"] * 3, *["tripped"] * 3])
    assert learnt.predict([np.zeros(40), NEW[0, :7]]).tolist() == ["dead", "tripped"]


def test_the_unknown_rate_holds_and_finds_a_new_fault():
    learnt = fit(X[Y != "chatter"], Y[Y != "chatter"], unknown_rate=0.1)
    is_unknown = learnt.predict(NEW) == "unknown"
    assert 0.02 < is_unknown[TRUTH != "chatter"].mean() < 0.15
    assert is_unknown[TRUTH == "chatter"].mean() > 0.7


def test_groups_keep_near_copies_from_vouching_for_each_other():
    rows = np.concatenate([np.flatnonzero(label == Y)[:5] for label in np.unique(Y)]).repeat(3)
    curves = X[rows] * np.random.default_rng(0).normal(1, 1e-4, (len(rows), 1))
    apart, together = (fit(curves, Y[rows], groups=g, unknown_rate=0.1) for g in (None, rows))
    assert (together.predict(NEW) == "unknown").mean() < 0.2
    assert (apart.predict(NEW) == "unknown").mean() > 0.8


def test_idle_time_changes_nothing(model):
    rng = np.random.default_rng(0)

    def idling(curves):
        noise = (rng.uniform(0, 0.02, (2, 1, rng.integers(80))) for _ in curves)
        throws = check_signals(curves)
        return [np.hstack([a, throw, b]) for throw, (a, b) in zip(throws, noise, strict=True)]

    expected = model.predict_proba(NEW)
    assert_allclose(model.predict_proba(idling(NEW)), expected, atol=1e-9)
    assert_allclose(fit(idling(X)).predict_proba(NEW), expected, atol=0.02)


def test_the_unit_and_the_order_of_rows_change_nothing(model):
    converted = fit(X[::-1] * 1000, Y[::-1])
    assert_allclose(converted.predict_proba(NEW * 1000), model.predict_proba(NEW), atol=1e-3)


def test_a_weight_counts_as_repeats():
    weights = np.random.default_rng(0).integers(4, size=len(Y))
    repeated = fit(X.repeat(weights, axis=0), Y.repeat(weights)).predict_proba(NEW)
    assert_allclose(fit(sample_weight=weights).predict_proba(NEW), repeated, atol=1e-9)
    assert abs(fit(sample_weight=weights > 0).predict_proba(NEW) - repeated).max() > 0.01


def test_a_large_set_is_thinned_and_its_rare_faults_kept():
    curves, y = make_current_curves(2000, 35, random_state=0)
    kept = y[fit(curves, y, max_references=100)[-1].reference_rows_]
    assert (len(kept), (kept != "healthy").sum()) == (100, 35)


def test_a_views_failure_names_the_users_row(monkeypatch):
    monkeypatch.setattr(view_classifier, "CHUNK", 4)
    peak = FunctionTransformer(lambda curves: [np.nan if c.max() > 50 else c.max() for c in curves])
    spoilt = X * np.where(np.arange(len(X)) == 9, 100, 1)[:, None]
    for work in (
        lambda: fit(spoilt, views=[("peak", peak)], sample_weight=np.arange(len(X)) > 2),
        lambda: fit(views=[("peak", peak)]).predict(spoilt),
    ):
        with pytest.raises(spm.SignalError) as caught:
            work()
        assert caught.value.row == 9


def test_a_model_file_gives_the_same_answers(tmp_path):
    learnt = fit(unknown_rate=0.1)
    spm.save_model(learnt, tmp_path / "names.spm")
    loaded = spm.load_model(tmp_path / "names.spm")
    assert_array_equal(loaded.predict(NEW), learnt.predict(NEW))
    assert_array_equal(loaded.predict_proba(NEW), learnt.predict_proba(NEW))


def test_a_search_reaches_the_views():
    grid = {"classify__patterns__n_widths": [2, 10], "classify__details": ["drop"]}
    search = GridSearchCV(spm.make_current_classifier(), grid, cv=2).fit(X, Y)
    assert "details" not in search.best_estimator_[-1].view_names_
    assert search.best_score_ > 0.7


def test_each_direction_gets_its_own_model(model):
    directions = np.repeat(["normal", "reverse"], len(Y))
    both = spm.PerGroup(spm.make_current_classifier())
    both.fit(np.vstack([X, 2 * X]), np.tile(Y, 2), groups=directions)
    assert_array_equal(both.predict(2 * NEW, groups=["reverse"] * len(NEW)), model.predict(NEW))


@pytest.mark.parametrize(
    "edit",
    [lambda x: x[: len(x) // 2], lambda x: x.repeat(2), lambda x: 1.4 * x, lambda x: 0.6 * x],
    ids=["cut", "slow", "heavy", "light"],
)
def test_a_change_of_time_or_current_that_no_class_shows_is_unknown(edit):
    X, y = make_current_curves(100, 140, random_state=3)
    trained = np.isin(y, ["healthy", "spike", "chatter"])
    model = spm.make_current_classifier().fit(X[trained], y[trained])
    healthy = [x[~np.isnan(x)] for x in make_current_curves(4, 0, random_state=4)[0]]
    assert "unknown" not in model.predict(healthy)
    assert set(model.predict(list(map(edit, healthy)))) == {"unknown"}
