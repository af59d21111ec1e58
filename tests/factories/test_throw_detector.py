import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.stats import binom

import skpointmachine as spm
from skpointmachine.datasets import make_current_curves
from skpointmachine.signals import check_signals

HEALTHY = make_current_curves(1000, 0, random_state=0)[0]
UNSEEN = [signal[0] for signal in check_signals(make_current_curves(1000, 0, random_state=1)[0])]
ONE_SHAPE = make_current_curves((0, 0, 1000), 0, random_state=8)[0]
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


def test_the_rate_holds_once_the_references_are_a_sample():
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
        views = [("shape", spm.CurveShape()), ("phases", spm.PhaseStatistics(duration=duration))]
        flagged = spm.ThrowDetector(views).fit(running[:100, :100]).predict(running[100:]) == -1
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


def flagged(model, X):
    return model.predict(X) == -1


def with_idle(curves, noise, offset=0.0):
    rng = np.random.default_rng(1)

    def idle():
        return rng.normal(offset, noise, rng.integers(60))

    return [np.concatenate([idle(), x, idle()]) for x in curves]


@pytest.mark.parametrize(("noise", "offset"), [(0, 0), (0.02, 0), (0.005, 0.05)])
def test_idle_time_changes_no_score(model, noise, offset):
    curves = UNSEEN[:200]
    assert_array_equal(
        model.score_samples(with_idle(curves, noise, offset)), model.score_samples(curves)
    )


def test_loud_idle_noise_changes_few_verdicts(model):
    curves = UNSEEN[:300]
    assert (model.predict(with_idle(curves, 0.055)) != model.predict(curves)).mean() < 0.02


def test_idle_time_in_training_changes_no_verdict():
    plain, idle = (
        spm.ThrowDetector().fit(X) for X in (UNSEEN[:300], with_idle(UNSEEN[:300], 0.01))
    )
    assert_array_equal(idle.predict(FAULTS), plain.predict(FAULTS))


@pytest.mark.parametrize("share", [0.02, 0.3, 0.7])
@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize("lost", [[1], [0, 1, 2]], ids=["phase", "motor"])
def test_no_current_is_a_fault_however_common(share, noise, lost):
    X = make_current_curves(200, 0, n_channels=3, random_state=6)[0]
    is_lost = np.arange(200) < share * 200
    for channel in lost:
        X[is_lost, channel] *= np.random.default_rng(0).normal(0, noise / 2, X[is_lost, 0].shape)
    detector = spm.ThrowDetector().fit(X)
    assert flagged(detector, X[is_lost]).all()
    assert flagged(detector, X[~is_lost]).mean() < 0.05
    assert set(np.flatnonzero(is_lost)) <= set(detector.set_aside_)
    assert detector.explain(X[:1])[0].view == "rule"


def test_a_spare_channel_is_no_fault_once_throws_are_known_to_be_healthy():
    X = make_current_curves(100, 0, n_channels=3, random_state=6)[0] * [[1], [1], [0]]
    assert flagged(spm.ThrowDetector().fit(X), X).all()
    told = spm.ThrowDetector().fit(X[:60], known_healthy=np.arange(60) < 5)
    assert flagged(told, X[60:]).mean() < 0.1


@pytest.mark.parametrize("share", [0.01, 0.04, 0.09])
@pytest.mark.parametrize(
    "fault",
    [lambda x: x[:75], lambda x: np.r_[x[:60], np.full(180, 2.5)], lambda x: x / 2],
    ids=["cut", "jam", "half"],
)
def test_gross_faults_do_not_vouch_for_each_other(share, fault):
    n = round(share * 300)
    verdicts = spm.ThrowDetector().fit_predict([*map(fault, UNSEEN[:n]), *UNSEEN[n:300]])
    assert (verdicts[:n] == -1).all()
    assert (verdicts[n:] == -1).mean() < 0.04


def test_a_much_weaker_kind_of_machine_still_draws_current():
    X = [x / 6 ** (row % 3) for row, x in enumerate(ONE_SHAPE)]
    detector = spm.ThrowDetector().fit(X[:600])
    assert flagged(detector, X[602::3]).mean() < 0.1
    assert flagged(detector, [0 * X[0]]).all()


def test_a_second_kind_of_machine_is_no_fault():
    X = [x * (1.6 if row % 6 == 0 else 1) for row, x in enumerate(ONE_SHAPE)]
    assert flagged(spm.ThrowDetector().fit(X[:600]), X[600::6]).mean() < 0.1


@pytest.mark.parametrize("place", [20, 100])
@pytest.mark.parametrize("n_copies", [0, 2], ids=["shorter", "longer"])
def test_one_sample_is_no_cliff_for_a_steady_machine(place, n_copies):
    rng, throw = np.random.default_rng(0), UNSEEN[0]
    retimed = throw.repeat(np.where(np.arange(len(throw)) == place, n_copies, 1))
    usual, other = (x + (x > 0.2) * rng.normal(0, 0.01, (120, len(x))) for x in (throw, retimed))
    assert flagged(spm.ThrowDetector().fit(usual), other).mean() < 0.1


def test_a_rare_shape_is_accepted_only_when_known_to_be_healthy():
    rare = make_current_curves((0, 0, 60), 0, random_state=4)[0] * 1.5
    X, known = np.vstack([HEALTHY, rare[:10]]), np.arange(1010) >= 1000
    assert flagged(spm.ThrowDetector().fit(X), rare).all()
    told = spm.make_current_detector().fit(X, detect__known_healthy=known)
    assert not flagged(told, rare[:10]).any()
    assert flagged(told, rare[10:]).mean() <= 0.2
    assert flagged(told, FAULTS).mean() > 0.85
    assert not known[told[-1].set_aside_].any()


def test_a_large_fleet_hides_no_faults():
    X, y = make_current_curves(9100, 900, random_state=7)
    verdicts = spm.ThrowDetector().fit_predict(X)
    assert (verdicts[y != "healthy"] == -1).mean() > 0.87
    assert (verdicts[y == "healthy"] == -1).mean() < 0.015


def test_explanations_name_the_view_that_scores_worst_and_a_level_that_is_too_high(model):
    heavy = [np.where(x > 1.2, 1.15 * x, x) for x in UNSEEN[:20]]
    worst = np.array(model[-1].view_names_)[model[-1].view_scores(heavy).argmin(axis=1)]
    explanations = spm.explain(model, heavy)
    assert [each.view for each in explanations] == list(worst)
    assert np.mean(["too high" in each.reason for each in explanations]) >= 0.9
    assert np.mean([each.marked[0, 20:110].mean() for each in explanations]) > 0.8


def test_a_faint_throw_that_is_known_to_be_healthy_lowers_the_level_of_no_current():
    X, faint = [*UNSEEN[:50], UNSEEN[50] / 100], [UNSEEN[51] / 100, 0 * UNSEEN[52]]
    assert list(spm.NoCurrentRule().fit(X).predict(faint)) == [-1, -1]
    told = spm.NoCurrentRule().fit(X, known_healthy=np.ones(51, bool))
    assert list(told.predict(faint)) == [1, -1]


def test_one_odd_machine_in_nine_does_not_raise_the_threshold_above_the_faults():
    usual, other = (make_current_curves(n, 0, random_state=1)[0] for n in (267, (0, 0, 33)))
    faults = make_current_curves(0, 100, random_state=4)[0]
    alone = (spm.make_current_detector().fit(usual).predict(faults) == -1).mean()
    pooled = spm.make_current_detector().fit(np.vstack([usual, 1.5 * other]))
    assert (pooled.predict(faults) == -1).mean() > alone - 0.1 > 0.7
