"""Workbooks, Parquet, arrays, sound and folders."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy.io import savemat, wavfile

from skpointmachine.io import limits, read_signals

X = np.random.default_rng(0).normal(size=(3, 2, 30))


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    path = tmp_path / "export.xlsx"
    throws = pd.DataFrame({"time": pd.to_datetime(["2024-02-01"]), "id": [7], "curve": ["1,2,3"]})
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"About": ["North yard"]}).to_excel(book, sheet_name="Notes", index=False)
        throws.to_excel(book, sheet_name="Throws", index=False, startrow=2)
        book.sheets["Throws"]["A1"] = "Throws in February"
    result = read_signals(path)
    assert_array_equal(result.signals, [[1, 2, 3]])
    assert result.table.loc[0, ["id", "time"]].tolist() == ["7", pd.Timestamp("2024-02-01")]
    assert result.table["place"][0].endswith("row 4")

    with pd.ExcelWriter(path, mode="a") as book:
        throws.assign(curve="4,5,6").to_excel(book, sheet_name="March", index=False)
    with pytest.raises(ValueError, match=r"'Throws', 'March'.*sheet="):
        read_signals(path)
    assert_array_equal(read_signals(path, sheet="march").signals, [[4, 5, 6]])


def test_parquet_with_a_list_per_channel(tmp_path):
    path = tmp_path / "export.parquet"
    pd.DataFrame({"a": list(X[:, 0]), "b": list(X[:, 1])}).to_parquet(path)
    assert_array_equal(read_signals(path, channels=["a", "b"]).signals, X)


@pytest.mark.parametrize("name", ["data.npz", "data.mat"])
def test_x_and_y(tmp_path, name):
    path, variables = tmp_path / name, {"X": X, "y": np.array([0, 1, 1]), "fs": 25}
    np.savez(path, **variables) if name.endswith("npz") else savemat(path, variables)
    result = read_signals(path)
    assert_array_equal(result.signals, X)
    assert (result.table["label"].tolist(), result.sampling_rate) == (["0", "1", "1"], 25)
    assert_array_equal(read_signals(path, channels=[2], where={"label": 1}).signals, X[1:, 1])


def test_pickled_arrays_are_refused(tmp_path):
    np.savez(tmp_path / "data.npz", X=np.array([[1], [1, 2]], dtype=object))
    with pytest.raises(ValueError, match="allow_pickle"):
        read_signals(tmp_path / "data.npz")


def test_a_tall_array_is_asked_about(tmp_path):
    path = tmp_path / "data.npy"
    np.save(path, X[0].T)
    with pytest.raises(ValueError, match="layout="):
        read_signals(path)
    assert_array_equal(read_signals(path, layout="recording").signals, X[:1])
    np.save(path, np.column_stack([np.arange(30), X[0, 0]]))
    with pytest.raises(ValueError, match="channel 1 only rises"):
        read_signals(path, layout="recording")


def test_matlab_variables_are_picked_by_name(tmp_path):
    path = tmp_path / "bearing.mat"
    savemat(path, {"X1_DE": X[0, 0], "X1_FE": X[0, 1], "t": np.arange(30)}, oned_as="column")
    with pytest.raises(ValueError, match=r"of 'X1_DE', 'X1_FE'\..*channels="):
        read_signals(path)
    assert_array_equal(
        read_signals(path, channels="*_FE", window=10).signals, X[0, 1].reshape(3, 10)
    )


def test_sound_has_a_rate_and_a_full_scale_of_one(tmp_path):
    path = tmp_path / "throw.wav"
    wavfile.write(path, 8000, np.array([[0, 16384], [-32768, 0], [8192, 0]], dtype=np.int16))
    result = read_signals(path)
    assert_array_equal(result.signals, [[[0, -1, 0.25], [0.5, 0, 0]]])
    assert result.sampling_rate == 8000
    with pytest.raises(ValueError, match="8000 Hz"):
        read_signals(path, sampling_rate=5120)
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(ValueError, match="cut short"):
        read_signals(path)


def test_a_folder_is_labelled_by_its_subfolders(tmp_path):
    for label, signal in zip(["gear", "healthy", "leak"], X.round(6), strict=True):
        (tmp_path / label).mkdir()
        frame = pd.DataFrame({"Time": range(30), "x": signal[0], "y": signal[1], "Temp": 20})
        frame.to_csv(tmp_path / label / "1.txt", sep="\t", index=False)
    (tmp_path / "gear" / "2.txt").write_bytes(b"\xff\xfe")
    (tmp_path / "README.txt").write_text("Strokes of March")
    with pytest.raises(ValueError, match=r"of 'x', 'y', 'Temp'\..*channels="):
        read_signals(tmp_path)

    result = read_signals(tmp_path, channels=["x", "y"], on_error="keep")
    assert result.table["id"].tolist() == ["gear/1", "gear/2", "healthy/1", "leak/1"]
    assert result.table["label"].tolist() == ["gear", "gear", "healthy", "leak"]
    assert "encoding=" in result.table["problem"][1]
    assert_array_equal([result.signals[at] for at in (0, 2, 3)], X.round(6))
    assert "README.txt" in result.notes[0]
    one = read_signals(tmp_path / "leak" / "1.txt", **asdict(result.options))
    assert_array_equal(one.signals, X[2:].round(6))


def test_a_file_at_another_rate_than_its_folder_is_unreadable(tmp_path):
    for name, rate in [("a", 4000), ("b", 8000), ("c", 8000)]:
        wavfile.write(tmp_path / f"{name}.wav", rate, X[0, 0])
    result = read_signals(tmp_path, on_error="keep")
    assert [signal.size for signal in result.signals] == [0, 30, 30]
    assert "4000 Hz" in result.table["problem"][0]
    assert result.sampling_rate == 8000


def test_a_missing_path(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        read_signals(tmp_path / "absent.csv")


def test_the_limits_count_what_a_file_unpacks_to(tmp_path, monkeypatch):
    zeros = np.zeros(100_000)
    np.savez_compressed(tmp_path / "a.npz", X=zeros)
    savemat(tmp_path / "a.mat", {"X": zeros}, do_compression=True)
    pd.DataFrame({"current": zeros}).to_parquet(tmp_path / "a.parquet")
    monkeypatch.setattr(limits, "MAX_BYTES", 50_000)
    monkeypatch.setattr(limits, "MAX_SAMPLES", 50_000)
    for path in tmp_path.iterdir():
        with pytest.raises(ValueError, match="past the limit"):
            read_signals(path)


def test_a_matlab_file_with_a_damaged_type_is_refused(tmp_path):
    path = tmp_path / "data.mat"
    savemat(path, {"X": X[0]})
    damaged = bytearray(path.read_bytes())
    damaged[176] = 0xFF  # The type of the samples.
    path.write_bytes(damaged)
    with pytest.raises(ValueError, match="damaged"):
        read_signals(path)
