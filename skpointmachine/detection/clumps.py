"""Keeping a clump of gross faults out of the references, where they would vouch for each other."""

from collections.abc import Sequence

import numpy as np

from skpointmachine.detection.panel import Panel, fit_panel, panel_scores
from skpointmachine.detection.training_set import neighbour_counts
from skpointmachine.kernels.conformal import USUAL_SHARE, find_faults

GROUP_SHARE = 0.12  # more than any clump of faults: so many alike signals are a kind of machine
SUSPECT, GROSS = 0.03, 1e-4  # the chances that a healthy signal scores so badly
MIN_CLUMP = 5  # fewer outliers are as likely the fringe of a small healthy set


def panel_without_clumps(
    tables: list[np.ndarray],
    is_known_healthy: np.ndarray,
    n_neighbors: Sequence[float],
    combine: str,
    max_share: float,
) -> tuple[Panel, np.ndarray, np.ndarray]:
    """Return a panel, the rows that it keeps as references, and their scores.

    A clump stands out only a little while it is among the references. So the suspects are taken
    out, and those that then prove gross stay out.
    """
    rows = np.arange(len(is_known_healthy))

    def fit(kept: np.ndarray) -> tuple[Panel, np.ndarray, list[np.ndarray]]:
        sizes = neighbour_counts(n_neighbors, len(kept))
        group_size = max(4, round(GROUP_SHARE * len(kept)))
        return fit_panel([table[kept] for table in tables], sizes, combine, group_size)

    def faults(scores: np.ndarray, share: float, probability: float) -> np.ndarray:
        found = find_faults(scores, share, probability)
        return found[~is_known_healthy[found]]

    whole, whole_scores, wide = fit(rows)
    max_share = min(max_share, USUAL_SHARE)  # more suspects may be a kind of machine
    for probability in (SUSPECT, GROSS):
        suspects = max((faults(scores, max_share, probability) for scores in wide), key=len)
        kept, scores = np.delete(rows, suspects), np.empty(len(rows))
        if len(suspects) < MIN_CLUMP or len(kept) <= whole["views"][0]["sizes"][-1]:
            break
        panel, scores[kept], _ = fit(kept)
        scores[suspects] = panel_scores(panel, [table[suspects] for table in tables])
        gross = faults(scores, 2 * GROUP_SHARE, GROSS)
        if len(gross) > GROUP_SHARE * len(rows):  # the suspects were part of a kind of machine
            continue
        gross = np.intersect1d(suspects, gross)
        if len(gross) < MIN_CLUMP:
            break
        if len(gross) < len(suspects):
            kept = np.delete(rows, gross)
            panel, scores[kept], _ = fit(kept)
        return panel, kept, scores[kept]
    return whole, rows, whole_scores
