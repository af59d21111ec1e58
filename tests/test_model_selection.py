import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import LocalOutlierFactor

import skpointmachine as spm
from skpointmachine.current import autoencoder

rng = np.random.default_rng(0)
TABLE = np.vstack([rng.normal(size=(60, 3)), rng.normal(size=(9, 3)) * 9])
IS_HEALTHY = np.arange(69) < 60


@pytest.mark.parametrize(("good", "bad"), [(0, 1), (1, 0), (1, -1), ("ok", "jam"), (False, True)])
def test_no_label_convention_inverts_the_score(good, bad):
    y, model = np.where(IS_HEALTHY, good, bad), spm.LOFDetector().fit(TABLE)
    assert spm.detection_auc(healthy=good)(model, TABLE, y) > 0.95


@pytest.mark.parametrize(
    ("y", "message"), [(np.full(69, "ok"), "all one class"), (IS_HEALTHY, "'ok' does not occur")]
)
def test_useless_labels_stop_the_scorer_and_the_search(y, message):
    scorer = spm.detection_auc(healthy="ok")
    with pytest.raises(ValueError, match=message):
        scorer(spm.LOFDetector().fit(TABLE), TABLE, y)
    for scoring, refit in ((scorer, True), ({"auc": scorer}, "auc")):
        with pytest.raises(ValueError, match=message):
            GridSearchCV(spm.LOFDetector(), {"n_neighbors": [5]}, scoring=scoring, refit=refit).fit(
                TABLE, y
            )


def test_an_unstratified_fold_stops_the_search():
    search = GridSearchCV(
        spm.LOFDetector(), {"n_neighbors": [5]}, scoring=spm.detection_auc(True), cv=3
    )
    with pytest.raises(ValueError, match="DetectionKFold"):
        search.fit(TABLE, IS_HEALTHY)


@pytest.mark.parametrize("detector", [LocalOutlierFactor(), spm.LOFDetector()])
def test_rank_fitted_is_the_papers_protocol(detector):
    y = rng.permutation(IS_HEALTHY)
    scoring = spm.detection_auc(True, rank_fitted=True)
    search = GridSearchCV(detector, {"n_neighbors": [7]}, scoring=scoring, cv=spm.RankFitted())
    expected = roc_auc_score(y, LocalOutlierFactor(7).fit(TABLE).negative_outlier_factor_)
    assert search.fit(TABLE, y).best_score_ == pytest.approx(expected)


@pytest.mark.parametrize("healthy_only", [False, True])
def test_folds_are_stratified_and_keep_groups_whole(healthy_only):
    groups = np.arange(69) // 3
    folds = spm.DetectionKFold(3, healthy=True, healthy_only=healthy_only)
    splits = list(folds.split(TABLE, IS_HEALTHY, groups))
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(69))
    for train, test in splits:
        assert (~IS_HEALTHY[test]).sum() == 3
        assert IS_HEALTHY[train].all() == healthy_only
        assert not set(groups[train]) & set(groups[test])


def test_too_few_faulty_groups_are_refused():
    with pytest.raises(ValueError, match="lower n_splits"):
        next(spm.DetectionKFold(5, healthy=True).split(TABLE, IS_HEALTHY, np.arange(69) // 3))


def test_the_papers_search_trains_seven_networks(curves, tmp_path, monkeypatch):
    trainings, train = [], autoencoder.train
    monkeypatch.setattr(autoencoder, "train", lambda *args: trainings.append(1) or train(*args))
    grid = {
        "blend__window_size": [20, 30],
        "weight__alpha": [0.1, 1, 10],
        "weight__n_bins": [5, 10, 20],
        "detect__n_neighbors": [5, 10, 15, 20, 25],
    }

    def search(cache, n_jobs):
        model = spm.make_current_detector("weighted-ii", random_state=0, memory=tmp_path / cache)
        model.set_params(encode__max_epochs=3)
        cv, scoring = spm.DetectionKFold(3, healthy="healthy"), spm.detection_auc("healthy")
        return (
            GridSearchCV(model, grid, scoring=scoring, cv=cv, n_jobs=n_jobs)
            .fit(*curves)
            .cv_results_
        )

    serial = search("serial", None)
    assert len(trainings) == 7
    assert_array_equal(search("parallel", 2)["mean_test_score"], serial["mean_test_score"])
