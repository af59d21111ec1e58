import hashlib
import pickle
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import skpointmachine as spm
from skpointmachine.detection import panel

TABLE = np.random.default_rng(0).normal(size=(12, 2))


def reloaded(model):
    spm.save_model(model, "model")
    return spm.load_model("model")


@pytest.mark.parametrize(
    "method", ["recommended", "weighted-ii", "features", "stdae-150-50", "gru-40"]
)
def test_a_loaded_detector_scores_exactly_alike(method, curves, tmp_path):
    model = spm.make_current_detector(method, memory=tmp_path / "cache")
    model.set_params(**{key: 1 for key in model.get_params() if key.endswith("max_epochs")})
    loaded = reloaded(model.fit(curves[0][50:]))
    assert_array_equal(loaded.score_samples(curves[0]), model.score_samples(curves[0]))
    assert_array_equal(spm.p_values(loaded, curves[0]), spm.p_values(model, curves[0]))
    assert loaded.memory is None


@pytest.mark.parametrize(
    ("method", "params", "output"),
    [
        ("recommended", {"classify__unknown_rate": 0.1}, "predict_proba"),
        ("vmd-mpe-relieff", {"classify__cv": StratifiedKFold(2)}, "decision_function"),
        ("vmd-mpe", {"classify__probability": True, "select": StandardScaler()}, "predict_proba"),
    ],
)
def test_a_loaded_classifier_answers_exactly_alike(method, params, output, recordings):
    X, y = recordings
    model = (
        spm.make_vibration_classifier(method).set_params(**params).fit(X[8:], y[8:].astype(object))
    )
    loaded = reloaded(model)
    assert_array_equal(getattr(loaded, output)(X), getattr(model, output)(X))
    assert_array_equal(loaded.predict(X), model.predict(X))


def test_groups_and_metadata_come_back(curves):
    groups = np.arange(200) % 2
    model = spm.PerGroup(spm.make_current_detector()).fit(curves[0], groups=groups)
    spm.save_model(model, "model", metadata={"depot": ("north", 3)})
    loaded, metadata, versions = spm.read_model_file("model")
    assert_array_equal(loaded.p_values(curves[0], groups), model.p_values(curves[0], groups))
    assert metadata == {"depot": ("north", 3)}
    assert versions["numpy"] == np.__version__


def test_what_cannot_be_stored_is_refused_and_the_old_file_kept():
    Path("model").write_bytes(b"old")
    with pytest.raises(TypeError, match="Use LOFDetector"):
        spm.save_model(make_pipeline(LocalOutlierFactor(3)).fit(TABLE), "model")
    with pytest.raises(NotFittedError):
        spm.save_model(spm.make_current_detector(), "model")
    assert Path("model").read_bytes() == b"old"


def rewrite(old, new, *, signed=False):
    """Copy the file with some bytes replaced; `signed` gives it the checksum that then fits."""
    with zipfile.ZipFile("model") as source, zipfile.ZipFile("edited", "w") as target:
        members = {name: source.read(name).replace(old, new) for name in source.namelist()}
        assert any(content != source.read(name) for name, content in members.items())
        if signed:
            members["manifest.sha256"] = hashlib.sha256(members["manifest.json"]).hexdigest()
        for name, content in members.items():
            target.writestr(name, content)


@pytest.mark.parametrize(
    ("old", "new", "signed", "message"),
    [
        (b'"format_version": 2', b'"format_version": 3', False, "newer format version 3"),
        (b'"format_version": 2', b'"format_version": 1', False, "was edited"),
        (b"skpointmachine-model", b"other", False, "not a skpointmachine model"),
        (b'["offset_", -', b'["offset_", -1', False, "manifest does not match"),
        (b'["max_contamination", 0.3], ', b"", False, "manifest does not match"),
        (b"\xf0\xbf", b"\xf1\xbf", False, "arrays do not match"),
        (b'"LOFDetector"', b'"save_model"', True, "unknown class"),
        (b'"offset_"', b'"_compare"', True, "more than parameters"),
    ],
)
def test_an_edited_file_is_refused(old, new, signed, message):
    spm.save_model(spm.LOFDetector().fit(TABLE), "model")
    rewrite(old, new, signed=signed)
    with pytest.raises(ValueError, match=message):
        spm.load_model("edited")


def test_no_constant_of_the_code_changes_a_stored_detector(curves, monkeypatch):
    X, y = curves
    model = spm.make_current_detector().fit(X[50:], detect__known_healthy=y[50:] == "healthy")
    spm.save_model(model, "model")
    expected, n_changed = model.score_samples(X), 0
    parts = ("detection.", "current.", "kernels.outlier_factor", "kernels.conformal")
    for name, module in list(sys.modules.items()):
        for key, value in vars(module).items() if any(part in name for part in parts) else ():
            if name.startswith("skpointmachine.") and key.isupper() and isinstance(value, float):
                monkeypatch.setattr(module, key, 1.5 * value)
                n_changed += 1
    assert n_changed > 15
    assert_array_equal(spm.load_model("model").score_samples(X), expected)


def test_code_that_reads_the_numbers_differently_is_noticed(curves, monkeypatch):
    spm.save_model(spm.make_current_detector().fit(curves[0]), "model")
    monkeypatch.setattr(panel, "_mean_of", lambda parts: np.median(parts, axis=0))
    with pytest.raises(ValueError, match="does not give the answers that it gave"):
        spm.load_model("model")


def test_a_pickle_is_not_opened():
    Path("model").write_bytes(pickle.dumps(spm.LOFDetector().fit(TABLE)))
    with pytest.raises(ValueError, match="not a skpointmachine model"):
        spm.load_model("model")


@settings(max_examples=150)
@given(st.data())
def test_damage_gives_a_clear_error_or_the_right_model(data):
    model = spm.LOFDetector().fit(TABLE)
    spm.save_model(model, "model")
    content = bytearray(Path("model").read_bytes())
    start = data.draw(st.integers(0, len(content)))
    stop = start + data.draw(st.sampled_from([0, 1, 2, len(content)]))
    content[start:stop] = data.draw(st.binary(max_size=2))
    Path("model").write_bytes(content)
    try:
        loaded = spm.load_model("model")
    except ValueError as error:
        assert str(error).startswith(
            ("model is truncated or damaged", "model is not a", "model unpacks", "model was ed")
        )
    else:
        assert_array_equal(loaded.p_values(TABLE + 0.1), model.p_values(TABLE + 0.1))
