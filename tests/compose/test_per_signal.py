import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn import config_context
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

import skpointmachine as spm
from skpointmachine.vibration import decomposition


@pytest.fixture
def decompositions(monkeypatch):
    calls, decompose = [], decomposition.decompose
    monkeypatch.setattr(
        decomposition, "decompose", lambda *a, **k: calls.append(1) or decompose(*a, **k)
    )
    return calls


def steps(**params):
    return make_pipeline(spm.VMDDecomposer(3, **params), spm.MultiscalePermutationEntropy())


def test_it_gives_what_the_steps_give(recordings):
    X = recordings[0]
    assert_array_equal(spm.PerSignal(steps(), n_jobs=2).fit_transform(X), steps().fit_transform(X))


def test_a_global_wish_for_dataframes_applies_to_the_outside_only(recordings):
    with config_context(transform_output="pandas"):
        table = spm.PerSignal(steps()).fit_transform(recordings[0])
    assert table.columns[-1] == "channel0_mode2_scale20"


def test_a_search_decomposes_each_recording_once(recordings, decompositions, tmp_path):
    model = spm.make_vibration_classifier("vmd-mpe-relieff", memory=tmp_path)
    grid = {"select__n_neighbors": [2, 4], "classify__n_particles": [2, 3]}
    GridSearchCV(model, grid, cv=2).fit(*recordings)
    assert len(decompositions) == len(recordings[0])


def test_the_cache_sees_parameters_but_not_padding_or_workers(decompositions, tmp_path):
    signal = np.random.default_rng(0).normal(size=100)
    spm.PerSignal(steps(), memory=tmp_path).transform([signal])
    spm.PerSignal(steps(n_jobs=2), memory=tmp_path).transform([np.r_[signal, np.nan]])
    assert len(decompositions) == 1
    spm.PerSignal(steps(alpha=500), memory=tmp_path).transform([signal])
    assert len(decompositions) == 2


def test_steps_that_learn_are_refused(recordings):
    with pytest.raises(ValueError, match="StandardScaler.. must be fitted"):
        spm.PerSignal(make_pipeline(steps(), StandardScaler())).fit(recordings[0])


def test_a_short_signal_is_named_before_any_work(decompositions):
    with pytest.raises(ValueError, match="row 2 has 50 samples"):
        spm.PerSignal(steps()).transform([np.arange(99), np.arange(99), np.arange(50)])
    assert not decompositions


def test_a_foreign_step_cannot_change_the_input():
    X = np.ones((2, 5))
    doubled = spm.PerSignal(FunctionTransformer(lambda x: np.multiply(x, 2, out=x))).fit_transform(
        X
    )
    assert (X.sum(), doubled.sum()) == (10, 20)
