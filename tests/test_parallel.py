import runpy
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import skpointmachine as spm
from skpointmachine import progress
from skpointmachine.kernels.jit import kernel

X = np.random.default_rng(0).normal(size=(40, 90))


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("backend", ["sequential", "threading", "loky", "multiprocessing"])
def test_each_backend_gives_the_same_results_and_names_the_same_row(backend):
    entropy = spm.MultiscalePermutationEntropy()
    expected, broken = entropy.transform(np.sqrt(X**2)), X**2
    broken[29, 3] = -1
    steps = spm.PerSignal(make_pipeline(FunctionTransformer(np.sqrt), entropy), n_jobs=2)
    with joblib.parallel_config(backend):
        assert_array_equal(steps.transform(X**2), expected)
        with pytest.raises(spm.SignalError, match="row 29 has NaN at sample 3"):
            steps.transform(broken)


def test_a_long_transform_shows_progress_to_a_person_only(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    spm.MultiscalePermutationEntropy().transform(X)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    spm.MultiscalePermutationEntropy().transform(X)
    assert "/40" in capsys.readouterr().err


def test_reading_in_parts_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    list(spm.iter_signals(pd.DataFrame({"curve": ["0,3,2", "0,4,2"]})))
    assert "Parts read" in capsys.readouterr().err


def test_a_person_is_told_once_that_loops_are_being_compiled(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    progress.announce_compiling.cache_clear()
    Path("loops.py").write_text("def one():\n    return 1\n\n\ndef two():\n    return 2\n")
    loops = runpy.run_path("loops.py")
    assert (kernel(loops["one"])(), kernel(loops["two"])()) == (1, 2)
    assert capsys.readouterr().err.count("compiling") == 1
