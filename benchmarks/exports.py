"""Padded curves written in each layout and format, for timing the readers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.io import savemat, wavfile


def cell_table(X: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "time": pd.date_range("2025-01-01", periods=len(X), freq="min"),
            "machine": [f"W{row % 50}" for row in range(len(X))],
            "curve": [",".join(map(str, curve[~np.isnan(curve)].tolist())) for curve in X],
        }
    )


def long_table(X: np.ndarray) -> pd.DataFrame:
    throw, sample = np.nonzero(~np.isnan(X))
    return pd.DataFrame({"id": throw, "sample": sample, "current": X[throw, sample]})


def folder(X: np.ndarray, path: Path) -> None:
    path.mkdir()
    for row, curve in enumerate(X):
        samples = "\n".join(map(str, curve[~np.isnan(curve)].tolist()))
        (path / f"{row}.csv").write_text(f"current\n{samples}\n")


WRITERS: dict[str, Callable[[np.ndarray, Path], Any]] = {
    "cell.csv": lambda X, path: cell_table(X).to_csv(path, index=False),
    "cell.xlsx": lambda X, path: cell_table(X).to_excel(path, index=False),
    "long.csv": lambda X, path: long_table(X).to_csv(path, index=False),
    "long.parquet": lambda X, path: long_table(X).to_parquet(path),
    "rows.csv": lambda X, path: pd.DataFrame(X).add_prefix("s").to_csv(path, index=False),
    "rows.npz": lambda X, path: np.savez(path, X=X),
    "rows.mat": lambda X, path: savemat(path, {"X": X}),
    "recording.wav": lambda X, path: wavfile.write(path, 25, X[~np.isnan(X)]),
    "folder": folder,
}
