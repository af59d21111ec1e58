"""Thresholds and p-values from held-out scores. Higher scores are healthier."""

import math

import numpy as np

SHOULDER, N_BEYOND = (0.06, 0.15), 15  # the tail is measured where so many scores lie beyond
EVIDENT_SHARE = 0.03  # so many outliers are more than a heavy healthy tail accounts for
USUAL_SHARE = 0.1  # more outliers than this may be a part of the healthy signals, and so
TENFOLD_SHARE = 0.05  # each such share more must be ten times as unlikely
ROUND_OFF = 1e-6


def scores_needed(rate: float) -> int:
    """Return the fewest held-out scores from which a p-value can reach `rate`."""
    return max(1, math.ceil(1 / rate - 1e-9) - 1)


def fence(scores: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return the scores that a healthy signal falls below with these probabilities.

    The tail is extrapolated as an exponential from two quantiles.
    """
    outer = float(np.clip(N_BEYOND / len(scores), *SHOULDER))
    inner = min(5 * outer, 0.5)
    high, low = np.quantile(scores, [inner, outer])
    return high - (high - low) / math.log(inner / outer) * np.log(inner / probabilities)


def find_faults(scores: np.ndarray, max_share: float, probability: float) -> np.ndarray:
    """Return the positions of the scores, up to `max_share` of them, that are taken for faults.

    They are the largest number of lowest scores that all lie beyond the fence of the rest. The
    fence is at `probability` where faults are evidently about, and farther out for a few or many.
    """
    order = np.argsort(scores, kind="stable")
    ranked = scores[order]
    n_faults = math.ceil(max_share * (len(scores) - 1))
    shares = np.arange(1, n_faults + 1) / len(scores)
    evidence = np.minimum(shares / EVIDENT_SHARE, 1) ** 2
    evidence *= 0.1 ** (np.maximum(shares - USUAL_SHARE, 0) / TENFOLD_SHARE)
    while n_faults:
        is_beyond = ranked[:n_faults] < fence(ranked[n_faults:], probability * evidence[:n_faults])
        if is_beyond[-1]:
            break
        n_faults = np.flatnonzero(is_beyond).max(initial=-1) + 1
    return order[:n_faults]


def calibration_scores(scores: np.ndarray, rate: float) -> np.ndarray:
    """Sort the scores. Where they are too few for the rate, the worst stands in for the missing."""
    ranked = with_slack(np.sort(scores))
    return np.pad(ranked, (max(0, scores_needed(rate) - len(scores)), 0), mode="edge")


def with_slack(scores: np.ndarray, share: float = ROUND_OFF) -> np.ndarray:
    """Lower scores a hair: the signal that set the threshold must pass it on any machine."""
    return scores - share * np.abs(scores)


def threshold(calibration: np.ndarray, rate: float) -> float:
    """Return the score below which the p-value is at most `rate`; `calibration` is rising."""
    n_below = math.floor(rate * (len(calibration) + 1) + 1e-9)
    return float(calibration[min(n_below, len(calibration)) - 1])


def p_values(calibration: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the share of `calibration`, the new score included, that is no healthier."""
    return (1 + np.searchsorted(calibration, scores, side="right")) / (len(calibration) + 1)
