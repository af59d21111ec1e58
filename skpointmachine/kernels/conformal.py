"""Thresholds and p-values from held-out scores. Higher scores are healthier."""

import math

import numpy as np

TAIL_QUANTILES = (0.5, 0.15)  # where the healthy tail is measured: clear of 10% faults
FENCE = 1e-4  # tail probability beyond which a training curve is taken for a fault


def curves_needed(rate: float) -> int:
    """Return the fewest held-out scores from which a p-value can reach `rate`."""
    return math.ceil(1 / rate - 1e-9) - 1


def fault_fence(scores: np.ndarray) -> float:
    """Return the score below which a curve is far beyond the healthy ones' tail.

    The tail is extrapolated as an exponential from two quantiles that faults do not reach.
    """
    centre, shoulder = np.quantile(scores, TAIL_QUANTILES)
    decay = (centre - shoulder) / math.log(TAIL_QUANTILES[0] / TAIL_QUANTILES[1])
    return centre - decay * math.log(TAIL_QUANTILES[0] / FENCE)


def drop_faults(scores: np.ndarray, max_share: float) -> np.ndarray:
    """Return the scores in rising order, less those below the fence, up to `max_share`."""
    n_faults = min((scores < fault_fence(scores)).sum(), math.ceil(max_share * (len(scores) - 1)))
    return np.sort(scores)[n_faults:]


def threshold(calibration: np.ndarray, rate: float) -> float:
    """Return the score below which the p-value is at most `rate`; `calibration` is rising."""
    n_below = math.floor(rate * (len(calibration) + 1) + 1e-9)
    return float(calibration[min(n_below, len(calibration)) - 1])


def p_values(calibration: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the share of `calibration`, the new score included, that is no healthier."""
    return (1 + np.searchsorted(calibration, scores, side="right")) / (len(calibration) + 1)
