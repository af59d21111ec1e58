"""The whole vibration study at the paper's size: memory, workers, and the reference packages.

Usage: python -m benchmarks.study
"""

from functools import partial

import numpy as np
from sklearn.pipeline import make_pipeline

import skpointmachine as spm
from benchmarks.peers import antropy_entropies
from benchmarks.timing import header, once, seconds, time_and_peak, versus
from skpointmachine.datasets import make_vibration_signals

N_TRAIN = 261
N_SAMPLED = 3  # recordings timed on the slow side


def main() -> None:
    X, y = make_vibration_signals(random_state=12)
    model = spm.make_vibration_classifier("vmd-mpe-relieff", random_state=0)

    def study() -> None:
        model.fit(X[:N_TRAIN], y[:N_TRAIN]).predict(X[N_TRAIN:])

    peak = time_and_peak(study)[1]
    ours = seconds(study, 2, warm_up=False)
    header("Work", "Ours", "Peer", "Theirs", "Ratio")
    for method in ("vmd-mpe", "recommended"):
        one, two = (
            seconds(partial(spm.make_vibration_classifier(method, n_jobs=n)[0].transform, X), 3)
            for n in (1, 2)
        )
        versus(f"Features of `{method}`, two workers", two, "one worker", one)

    table = model[0].transform(X)
    antropy_entropies(X[:1, :1000])
    slow_features = [
        once(lambda x=signal: antropy_entropies(spm.vmd(x, n_keep=12, engine="vmdpy").modes))  # type: ignore[misc]
        for signal in X[:N_SAMPLED]
    ]
    slow = make_pipeline(
        spm.ReliefFSelector(engine="skrebate"), spm.PSOTunedSVC(engine="pyswarms", random_state=0)
    )
    learning = once(lambda: slow.fit(table[:N_TRAIN], y[:N_TRAIN]).predict(table[N_TRAIN:]))
    peer = f"vmdpy and antropy (scaled up from {N_SAMPLED} recordings), skrebate, pyswarms"
    theirs = len(X) * float(np.mean(slow_features)) + learning
    versus("Whole study, 436 recordings, one worker", ours, peer, theirs)
    print(f"\nPeak memory of the process in our study, recordings included: {peak:.0f} MB")


if __name__ == "__main__":
    main()
