"""Bad labels are refused with their rows."""

import pickle

import numpy as np
import pandas as pd
import pytest

import skpointmachine as spm
from skpointmachine.folds import stratified_splits
from skpointmachine.labels import LabelError, check_labels

TABLE = np.random.default_rng(0).normal(size=(6, 3))


@pytest.mark.parametrize(
    "y",
    [
        ["a", "b", np.nan, "a", np.nan, "b"],
        ["a", "b", None, "a", " ", "b"],
        np.array(["a", "b", np.nan, "a", "", "b"]),
        [0, 1, None, 0, np.nan, 1],
        np.array([[0], [1], [np.nan], [0], [np.nan], [1]]),
        pd.Series(["a", "b", None, "a", None, "b"], dtype="string", index=range(10, 16)),
        pd.Series([0, 1, None, 0, None, 1], dtype="Int64"),
        pd.Categorical(["a", "b", None, "a", None, "b"]),
    ],
)
@pytest.mark.parametrize("name", ["ConditionClassifier", "ReliefFSelector", "PSOTunedSVC"])
def test_missing_labels_are_named(name, y):
    with pytest.raises(LabelError, match="rows 2, 4: The label is missing") as caught:
        getattr(spm, name)().fit(TABLE, y)
    assert caught.value.rows == [2, 4]


@pytest.mark.parametrize("odd", ["Dry slide", "dry slide ", "dry  slide", "dry\xa0slide"])
def test_the_rarer_spelling_is_named(odd):
    with pytest.raises(LabelError, match="from 'dry slide' only in case or spacing") as caught:
        check_labels([odd, "jam", "dry slide", "dry slide"])
    assert caught.value.rows == [0]


def test_none_is_a_name_like_any_other():
    model = spm.ConditionClassifier().fit(TABLE, ["None", "jam"] * 3)
    assert model.classes_.tolist() == ["None", "jam"]


def test_a_class_too_small_to_split_is_named():
    with pytest.raises(LabelError, match="row 2: Class 'b' has only 1 sample"):
        stratified_splits(np.array(["a", "a", "b", "a"]), None, 5, 0)


def test_the_error_keeps_every_row_across_processes_and_prints_a_few():
    error = pickle.loads(pickle.dumps(LabelError(np.arange(100), "Wrong.")))
    assert error.rows == list(range(100))
    assert str(error) == "In rows 0, 1, 2, 3, 4 and 95 more: Wrong."
