"""Thresholds and p-values from held-out scores. Higher scores are healthier."""

import math

import numpy as np

TAIL_QUANTILES = (0.5, 0.15)  # where the healthy tail is measured: clear of 10% faults
NEAR_FENCE, FAR_FENCE = 1e-3, 1e-10  # probabilities under that tail
EVIDENT_SHARE = 0.03  # beyond the near fence: more than a heavy healthy tail accounts for


def scores_needed(rate: float) -> int:
    """Return the fewest held-out scores from which a p-value can reach `rate`."""
    return max(1, math.ceil(1 / rate - 1e-9) - 1)


def fence(scores: np.ndarray, probability: float = NEAR_FENCE) -> float:
    """Return the score that a healthy curve falls below with the given probability.

    The tail is extrapolated as an exponential from two quantiles that faults do not reach.
    """
    centre, shoulder = np.quantile(scores, TAIL_QUANTILES)
    decay = (centre - shoulder) / math.log(TAIL_QUANTILES[0] / TAIL_QUANTILES[1])
    return centre - decay * math.log(TAIL_QUANTILES[0] / probability)


def drop_faults(scores: np.ndarray, max_share: float, rate: float) -> np.ndarray:
    """Return the scores in rising order, less up to `max_share` that are taken for faults.

    Gross outliers always go. Milder ones go only where there are evidently faults about.
    """
    is_fault = scores < fence(scores, min(NEAR_FENCE, rate / 10))
    if is_fault.mean() < EVIDENT_SHARE:
        is_fault = scores < fence(scores, FAR_FENCE)
    return np.sort(scores)[min(is_fault.sum(), math.ceil(max_share * (len(scores) - 1))) :]


def threshold(calibration: np.ndarray, rate: float) -> float:
    """Return the score below which the p-value is at most `rate`; `calibration` is rising."""
    n_below = math.floor(rate * (len(calibration) + 1) + 1e-9)
    return float(calibration[min(n_below, len(calibration)) - 1])


def p_values(calibration: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the share of `calibration`, the new score included, that is no healthier."""
    return (1 + np.searchsorted(calibration, scores, side="right")) / (len(calibration) + 1)
