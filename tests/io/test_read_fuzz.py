"""Whatever the damage, a reader gives a clear error or a right result."""

import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io import savemat, wavfile

from skpointmachine.io import read_signals

X = np.random.default_rng(0).normal(size=(4, 6)).round(3)
IDS = ["a", "b", "c", "d"]
TABLES = {
    "cell": pd.DataFrame(
        {"id": IDS, "time": "2024-03-01", "curve": [",".join(map(str, row)) for row in X]}
    ),
    "long": pd.DataFrame({"id": np.repeat(IDS, 6), "t": list(range(6)) * 4, "current": X.ravel()}),
    "rows": pd.DataFrame(X).add_prefix("s").assign(id=IDS),
}
WRITERS = {
    "cell.csv": lambda path: TABLES["cell"].to_csv(path, index=False),
    "long.csv": lambda path: TABLES["long"].to_csv(path, index=False),
    "rows.csv": lambda path: TABLES["rows"].to_csv(path, index=False),
    "bare.txt": lambda path: np.savetxt(path, X, fmt="%g"),
    "cell.xlsx": lambda path: TABLES["cell"].to_excel(path, index=False),
    "long.parquet": lambda path: TABLES["long"].to_parquet(path),
    "x.mat": lambda path: savemat(path, {"X": X}, do_compression=True),
    "x.wav": lambda path: wavfile.write(path, 8000, X.ravel()),
    "x.npy": lambda path: np.save(path, X),
    "x.npz": lambda path: np.savez(path, X=X, y=[0, 0, 1, 1]),
}
quick = settings(
    max_examples=int(os.environ.get("FUZZ", 20)), derandomize=True, deadline=None, database=None
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    for name, write in WRITERS.items():
        write(folder / name)
    return folder


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", WRITERS)
@quick
@given(
    where=st.integers(0, 999),
    n_removed=st.sampled_from([0, 1, 2, 9, 10**6]),
    inserted=st.binary(max_size=2) | st.text(',;"\n\0-.e9 ', max_size=3).map(str.encode),
)
def test_damaged_bytes(folder, name, where, n_removed, inserted):
    whole, path = (folder / name).read_bytes(), folder / f"damaged-{name}"
    at = where * len(whole) // 1000
    path.write_bytes(whole[:at] + inserted + whole[at + n_removed :])
    try:
        result = read_signals(path, on_error="keep")
    except ValueError as error:
        assert str(error).startswith(str(path))
        return
    assert len(result.table) == len(result.signals) > 0
    for signal, problem in zip(result.signals, result.table["problem"], strict=True):
        assert signal.dtype == np.float64
        assert np.isfinite(signal).all()
        assert bool(problem) == (signal.size == 0)
    if name in ("x.npz", "x.mat", "cell.xlsx"):  # These formats have checksums.
        assert np.array_equal(result.signals, X)


@pytest.mark.parametrize("through_file", [False, True])
@pytest.mark.parametrize("layout", TABLES)
@quick
@given(
    row=st.integers(0, 3),
    sample=st.integers(0, 4),
    junk=st.sampled_from(["", " ", "NaN", "inf", "1e999", "#REF!", "1.2.3", "--1", "五", "1 A"]),
)
def test_a_damaged_sample_spoils_its_own_signal_only(
    folder, layout, through_file, row, sample, junk
):
    source = TABLES[layout].astype(object)
    if layout == "cell":
        cells = [junk if at == sample else str(value) for at, value in enumerate(X[row])]
        source.loc[row, "curve"] = ",".join(cells)
    elif layout == "long":
        source.loc[6 * row + sample, "current"] = junk
    else:
        source.loc[row, f"s{sample}"] = junk
    if through_file:
        source.to_csv(folder / "table.csv", index=False)
    result = read_signals(folder / "table.csv" if through_file else source, on_error="keep")
    assert result.table["id"].tolist() == IDS
    assert f"sample {sample + 1}" in result.table["problem"][row]
    assert np.array_equal(result.signals[:row] + result.signals[row + 1 :], np.delete(X, row, 0))
