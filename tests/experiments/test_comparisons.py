import numpy as np
import pytest

import skpointmachine as spm
from skpointmachine.datasets import make_vibration_signals
from skpointmachine.vibration import svc


def test_the_current_table_holds_each_methods_auc(curves):
    X, y = curves
    sweeps = {"alpha": {"weight__alpha": [0, 10]}}
    methods = ["average-ii", "recommended"]
    result = spm.compare_current(
        X, y, methods=methods, n_neighbors=[5, 20], sweeps=sweeps, n_seeds=2
    )
    assert (list(result.auc.index), list(result.auc.columns)) == (methods, [5, 20])
    direct = spm.make_current_detector(n_neighbors=20).fit(X)
    assert result.auc.loc["recommended", 20] == spm.detection_auc("healthy")(direct, X, y)
    assert result.spread.loc["recommended", 20] == 0 < result.spread.loc["average-ii", 20]
    sweep = result.sweeps["alpha"].set_index(["alpha", "k"])
    assert sweep.loc[(0, 5), "auc"] == result.auc.loc["average-ii", 5]


def test_the_current_comparison_splits_by_group(curves, monkeypatch):
    X, y = curves
    groups, fitted, fit = np.arange(200) // 4, [], spm.ThrowDetector.fit
    monkeypatch.setattr(
        spm.ThrowDetector, "fit", lambda m, X, y: fitted.append(X[:, 0]) or fit(m, X)
    )
    marked = np.column_stack([groups, X])
    spm.compare_current(
        marked, y, groups=groups, methods=["recommended"], n_neighbors=[9], sweeps=None, n_seeds=1
    )
    assert len(fitted) == 3
    assert all(set(np.unique(seen, return_counts=True)[1]) == {4} for seen in fitted)


def test_a_missing_healthy_label_is_refused(curves):
    with pytest.raises(ValueError, match="'ok' does not occur"):
        spm.compare_current(*curves, healthy="ok")


def test_the_vibration_tables_have_the_papers_test_sizes():
    X, y = make_vibration_signals(n_samples=256, random_state=0)
    directions = np.repeat(["out", "back"], len(y))
    result = spm.compare_vibration(
        np.vstack([X, X]), np.tile(y, 2), directions=directions, methods=["recommended"], n_seeds=2
    )
    counts = result.counts.loc["out"]
    assert sorted(counts["n_test"]) == [16, 16, 23, 24, 24, 24, 24, 24]
    assert result.accuracy.loc["out", "recommended"] == pytest.approx(
        counts["recommended"].sum() / 175
    )


def test_too_few_recordings_for_the_swarm_are_refused_at_once():
    with pytest.raises(ValueError, match="need three"):
        spm.compare_vibration(
            *make_vibration_signals(2, n_samples=64, random_state=0), groups=range(16)
        )


def test_windows_of_a_recording_stay_on_one_side_down_to_the_swarm(monkeypatch):
    # The labels are arbitrary, so only recognising a recording could beat chance.
    X, _ = make_vibration_signals(4, n_samples=512, random_state=0)
    X = X.repeat(3, axis=0) + np.random.default_rng(0).normal(0, 0.001, (96, 512))
    groups, given, splits = np.arange(96) // 3, [], svc.stratified_splits
    monkeypatch.setattr(svc, "stratified_splits", lambda *a: given.append(a[1]) or splits(*a))
    result = spm.compare_vibration(X, groups % 2, groups=groups, methods=["vmd-mpe"], n_seeds=3)
    assert result.accuracy.iloc[0, 0] < 0.7
    for trained, (_, tested) in zip(
        given, result.predictions.groupby("seed", sort=False), strict=True
    ):
        assert set(trained) == set(groups) - set(groups[tested["row"]])
