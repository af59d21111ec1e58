import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import binom
from sklearn.metrics import roc_auc_score

import skpointmachine as spm
from skpointmachine.datasets import make_current_curves
from skpointmachine.signals import check_signals

HEALTHY = make_current_curves(1000, 0, random_state=0)[0]
UNSEEN = [signal[0] for signal in check_signals(make_current_curves(1000, 0, random_state=1)[0])]
FAULTS, _, DETAILS = make_current_curves(0, 300, return_details=True, random_state=2)


@pytest.fixture(scope="module")
def model():
    return spm.make_current_detector().fit(HEALTHY)


@pytest.mark.parametrize("rate", [0.01, 0.05])
@pytest.mark.parametrize("n_faults", [0, 100])
def test_alarms_keep_their_rate_and_catch_faults(rate, n_faults):
    model = spm.make_current_detector(false_alarm_rate=rate)
    model.fit(np.vstack([HEALTHY, FAULTS[:n_faults]]))
    flagged = model.predict(UNSEEN) == -1
    assert flagged.sum() <= binom.ppf(0.995, len(UNSEEN), rate)
    assert (model.predict(FAULTS[100:]) == -1).mean() > 0.75
    assert_array_equal(flagged, spm.p_values(model, UNSEEN) <= rate)


def test_the_rate_holds_once_k_has_reached_its_cap():
    model = spm.make_current_detector().fit(make_current_curves(5000, 0, random_state=5)[0])
    assert (model.predict(UNSEEN) == -1).sum() <= binom.ppf(0.995, len(UNSEEN), 0.01)


def test_p_values_of_healthy_curves_are_uniform(model):
    levels = np.linspace(0.1, 0.9, 9)
    assert np.abs(np.quantile(spm.p_values(model, UNSEEN), levels) - levels).max() < 0.06


@pytest.mark.parametrize(
    "edit",
    [
        np.zeros_like,
        lambda x: x[:10],
        lambda x: x.repeat(2),
        lambda x: np.r_[x[:10], 1.3 * x[10:120], x[120:]],
        lambda x: np.r_[x[:-3], 3.6, x[-2:]],
    ],
    ids=["dead", "cut", "stretched", "heavy", "late-spike"],
)
def test_gross_edits_are_flagged(model, edit):
    assert (model.predict([edit(x) for x in UNSEEN]) == -1).mean() >= 0.95


@pytest.mark.parametrize(
    "edit", [lambda x: x[:-1], lambda x: np.r_[x, x[-1]]], ids=["less", "more"]
)
def test_one_last_sample_hardly_matters(model, edit):
    assert (model.predict([edit(x) for x in UNSEEN]) != model.predict(UNSEEN)).mean() <= 0.02


def test_only_the_duration_sees_a_slow_throw_that_is_recorded_without_its_end():
    running = np.random.default_rng(0).normal(2, 0.02, (150, 160))
    for duration, caught in ((True, 1), (False, 0)):
        detector = spm.ThrowDetector(phases=spm.PhaseStatistics(duration=duration))
        flagged = detector.fit(running[:100, :100]).predict(running[100:]) == -1
        assert flagged.mean() == pytest.approx(caught, abs=0.1)


@pytest.mark.parametrize("glitch", [9999, 65_535e3, 3.4e38])
def test_one_glitch_in_training_blinds_nothing(glitch):
    X = HEALTHY[:300].copy()
    X[0, 50] = glitch
    detector = spm.ThrowDetector()
    assert detector.fit_predict(X)[0] == -1
    assert (detector.predict(FAULTS) == -1).mean() > 0.85
    assert (detector.predict(UNSEEN) == -1).mean() < 0.03


def test_fit_predict_judges_each_curve_against_the_others():
    X = np.vstack([HEALTHY[:200], FAULTS[:15]])
    detector = spm.ThrowDetector()
    assert_array_equal(detector.fit_predict(X), detector.predict(X))
    assert_array_equal(detector.training_scores_, detector.score_samples(X))


def test_explanations_point_at_the_fault(model):
    flagged = model.predict(FAULTS) == -1
    explanations = spm.explain(model, FAULTS[flagged])
    peaks, places = np.array([each.sample for each in explanations]), DETAILS[flagged]
    assert ((places["start"] <= peaks) & (peaks < places["stop"])).mean() >= 0.9
    for each in explanations[:20]:
        assert_array_equal(each.nearest[0], HEALTHY[each.nearest_id, : each.nearest.shape[1]])
        assert model[-1].training_scores_[each.nearest_id] >= model[-1].offset_


def test_explanations_name_the_channel_and_never_the_curve_itself():
    X = make_current_curves(100, 0, n_channels=3, random_state=0)[0]
    detector = spm.ThrowDetector().fit(X)
    assert all(each.nearest_id != row for row, each in enumerate(detector.explain(X)))
    X[0, 2, 70:73] += 1
    [explanation] = detector.explain(X[:1])
    assert explanation.channel == 2
    assert_array_equal(explanation.spans(2), [[70, 73]])


def test_any_transformer_can_be_a_view(curves):
    X, y = curves
    detector = spm.ThrowDetector(shape=spm.FixedLength(), phases="drop").fit(X)
    assert roc_auc_score(y == "healthy", detector.training_scores_) > 0.85


@pytest.mark.parametrize("n_faults", [0, 2000])
def test_a_fleets_rare_shape_is_not_flagged(n_faults):
    X, y = make_current_curves(22_000, n_faults, random_state=3)
    rare = make_current_curves((0, 140, 0), 0, random_state=4)[0] * 1.5
    detector = spm.ThrowDetector(max_references=1024).fit(np.vstack([X, rare[:90]]))
    assert (detector.predict(rare[90:]) == -1).mean() <= 0.1
    assert (detector.predict(FAULTS) == -1).mean() > 0.7
    assert (detector.predict(X[y == "healthy"][:2000]) == -1).mean() < 0.02
