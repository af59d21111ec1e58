import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from skpointmachine import signals as module
from skpointmachine.signals import check_signals
from skpointmachine.testing import containers, signal_collections

nan = np.nan


@given(signal_collections(), st.data())
def test_every_container_gives_the_same_signals(collection, data):
    signals = check_signals(data.draw(containers(collection)))
    batched = [signal for batch in signals.batches() for signal in batch.split()]
    for expected, single, from_batch in zip(collection, signals, batched, strict=True):
        assert_array_equal(single, expected)
        assert_array_equal(from_batch, expected)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1, 2, 3], [1, nan, 3]], "row 1 has NaN at sample 1"),
        (np.array([[1, 2], [nan, 2]]), "row 1 has NaN at sample 0"),
        ([[[1, 2], [1, nan]]], "row 0 has NaN at sample 1"),
        ([[1], [2], [1, -np.inf]], "row 2 has infinity"),
        ([[1], [nan, nan]], "row 1 is all NaN"),
        ([[1], []], "row 1 has no samples"),
        ([], "no signals"),
        (np.empty((0, 5)), "no signals"),
        ([1.0, 2.0], r"pass \[signal\]"),
        ([[1, 2], ["a", "b"]], "row 1 is not an array of real numbers"),
        ([np.ones((2, 5)), np.ones((3, 5))], "row 1 has 3 channel"),
    ],
)
def test_bad_input_names_the_row(X, message):
    with pytest.raises(ValueError, match=message):
        check_signals(X)


def test_rows_are_counted_across_batches(monkeypatch):
    monkeypatch.setattr(module, "BATCH_VALUES", 10)
    X = np.ones((20, 4))
    assert len(list(check_signals(X).batches())) > 5
    X[17, 1] = nan
    with pytest.raises(ValueError, match="row 17 has NaN"):
        check_signals(X)


def test_a_changed_channel_count_is_refused():
    with pytest.raises(ValueError, match="2 channel.*fitted on 3"):
        check_signals(np.ones((1, 2, 5)), n_channels=3)


def test_masked_samples_are_padding():
    assert_array_equal(
        check_signals(np.ma.masked_equal([[1, 2, 3], [4, 5, -1]], -1)).lengths, [3, 2]
    )


def test_missing_values_of_nullable_columns_are_padding():
    frame = pd.DataFrame([[1, 2, 3], [4, 5, None]], dtype="Int64")
    assert_array_equal(check_signals(frame).lengths, [3, 2])
