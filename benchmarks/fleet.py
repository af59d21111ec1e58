"""The default detector from ten thousand curves to a million.

Usage: python -m benchmarks.fleet [PART ...]
"""

from typing import Any

import numpy as np
from sklearn.neighbors import LocalOutlierFactor

import skpointmachine as spm
from benchmarks.timing import chosen, duration, header, once, resident, row, time_and_peak, versus
from skpointmachine.datasets import make_current_curves

RARE_SHARE = 0.001


def rare_shape(n: int, seed: int) -> np.ndarray:
    """Healthy throws of a machine that is 30% slower."""
    return make_current_curves(n, 0, random_state=seed)[0][:, (np.arange(300) / 1.3).astype(int)]


def fleet(size: int, fault_share: float) -> np.ndarray:
    n_faulty = round(fault_share * size)
    X = make_current_curves(size - n_faulty, n_faulty, random_state=13)[0]
    X[: round(RARE_SHARE * size)] = rare_shape(round(RARE_SHARE * size), 14)
    return X


def measure(size: int, fault_share: float) -> list[Any]:
    X, model = fleet(size, fault_share), spm.make_current_detector()
    before = resident()
    elapsed, peak = time_and_peak(lambda: model.fit(X).score_samples(X))
    unseen, y = make_current_curves(5000, 1400, random_state=15)
    flagged = model.predict(unseen) == -1
    return [
        duration(elapsed),
        f"{peak - before:.0f} MB",
        spm.detection_auc("healthy")(model, unseen, y),
        flagged[y == "healthy"].mean(),
        flagged[y != "healthy"].mean(),
        (model.predict(rare_shape(500, 16)) == -1).mean(),
    ]


def scaling() -> None:
    measure(1000, 0)
    results = "AUC", "False alarms", "Faults caught", "Rare shape flagged"
    header("Curves", "Faults among them", "Fit and score", "Memory beyond the input", *results)
    for fault_share in (0, 0.09):
        for size in (10_000, 100_000, 1_000_000):
            row(f"{size:,}", f"{fault_share:.0%}", *measure(size, fault_share))


def stock_lof() -> None:
    X = fleet(100_000, 0.09)
    padded = np.nan_to_num(X)
    spm.make_current_detector().fit(X[:100])
    ours = once(lambda: spm.make_current_detector().fit(X).score_samples(X))
    theirs = once(lambda: LocalOutlierFactor(novelty=True).fit(padded).score_samples(padded))
    header("Work", "Ours", "Peer", "Theirs", "Ratio")
    versus("Fit and score 100,000 curves", ours, "`LocalOutlierFactor` on padded curves", theirs)


if __name__ == "__main__":
    for part in chosen([scaling, stock_lof]):
        part()
