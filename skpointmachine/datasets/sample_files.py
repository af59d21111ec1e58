"""Simulated signals written in the layouts that users bring."""

from pathlib import Path

import numpy as np
import pandas as pd

from skpointmachine.datasets.current import make_current_curves
from skpointmachine.datasets.vibration import make_vibration_signals

PHASES = ("A", "B", "C")


def write_sample_files(folder: Path) -> None:
    """Write a monitoring export, a long table, a row per curve, and two folders of strokes."""
    folder.mkdir(parents=True, exist_ok=True)
    _monitoring_export().to_excel(folder / "monitoring_export.xlsx", index=False)

    X, y = make_current_curves(135, 15, random_state=2)
    rows = pd.DataFrame(X.round(1)).add_prefix("s")
    rows.insert(0, "label", y)
    rows.to_csv(folder / "row_per_curve.csv", index=False)
    throw, sample = np.nonzero(~np.isnan(X))
    columns = {
        "id": throw + 1,
        "time": (sample * 0.04).round(2),
        "current": X[throw, sample].round(1),
    }
    pd.DataFrame(columns).to_csv(folder / "long_table.csv", index=False)

    for name, count, seed in (("strokes", 8, 3), ("new_strokes", 1, 4)):
        X, y = make_vibration_signals(count, n_samples=4096, random_state=seed)
        for condition in np.unique(y):
            (folder / name / condition).mkdir(parents=True, exist_ok=True)
            for number, signal in enumerate(X[y == condition], start=1):
                table = pd.DataFrame({"acceleration": signal.round(3)})
                table.to_csv(folder / name / condition / f"{number}.csv", index_label="sample")


def _monitoring_export() -> pd.DataFrame:
    """A row per phase of each throw, with the curve in one cell, in hundredths of an ampere."""
    X, _ = make_current_curves(228, 12, n_channels=3, resolution=0.01, random_state=1)
    times = pd.date_range("2025-03-03 05:00", periods=len(X), freq="97min")
    rows = [
        (
            time,
            f"W{throw % 4 + 1}",
            phase,
            ",".join(f"{100 * v:.0f}" for v in curve[~np.isnan(curve)]),
        )
        for throw, time in enumerate(times)
        for phase, curve in zip(PHASES, X[throw], strict=True)
    ]
    return pd.DataFrame(rows, columns=["time", "machine", "phase", "curve"])
