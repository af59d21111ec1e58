"""Where a throw starts and stops, between idle time."""

import numpy as np

from skpointmachine.kernels.jit import exact_kernel, kernel

WEAK = 0.04, 0.25  # of the usual level: too much for sensor noise, too little for the same machine
MANY = 0.12  # more than faults account for


def usual_level(levels: np.ndarray, quantile: float) -> float:
    """Return a quantile of running levels, or that of much weaker machines if there are many."""
    level = float(np.quantile(levels, quantile))
    while (is_weak := (WEAK[0] * level < levels) & (levels < WEAK[1] * level)).mean() > MANY:
        level = float(np.median(levels[is_weak]))
    return level


@kernel
def running_levels(samples: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Return ``(n, channels, 2)``: each channel's level while it runs, and how one-signed it is.

    The level is the mean magnitude weighted by itself, which idle time does not lower. The second
    number is 1 for a current that never changes sign, and about 0 for an alternating one.
    """
    levels = np.zeros((len(bounds) - 1, len(samples), 2))
    for signal in range(len(levels)):
        for channel in range(len(samples)):
            curve = samples[channel, bounds[signal] : bounds[signal + 1]]
            total = magnitude = energy = 0.0
            for t in range(len(curve)):
                total += curve[t]
                magnitude += abs(curve[t])
                energy += curve[t] ** 2
            if magnitude > 0:
                levels[signal, channel, 0] = energy / magnitude
                levels[signal, channel, 1] = abs(total) / magnitude
    return levels


@exact_kernel
def throw_spans(
    samples: np.ndarray, bounds: np.ndarray, idle_levels: np.ndarray, blip: tuple[int, float]
) -> np.ndarray:
    """Return ``(n, 2)``: each throw's start and stop, counted from its signal's first sample.

    A throw goes on for as long as some channel exceeds its idle level. A blip in the idle time
    is noise, up to ``blip[0]`` samples and ``blip[1]`` idle levels. A signal that is all faint
    gets lower idle levels, and one that is all zeros an empty span.
    """
    spans = np.zeros((len(bounds) - 1, 2), np.int64)
    for signal in range(len(spans)):
        curves = samples[:, bounds[signal] : bounds[signal + 1]]
        length, share = curves.shape[1], 0.0
        for channel in range(len(curves)):
            clear, t = 2 * blip[1] * idle_levels[channel], 0
            while t < length and share < 1:
                share, t = max(share, min(abs(curves[channel, t]) / (clear + 1e-300), 1.0)), t + 1
        start, stop = length, 0
        for channel in range(len(curves)):
            curve, level = curves[channel], share * idle_levels[channel]
            start = min(start, _idle_samples(curve, level, 1, blip))
            stop = max(stop, length - _idle_samples(curve, level, -1, blip))
        spans[signal, 0], spans[signal, 1] = min(start, stop), stop
    return spans


@exact_kernel
def _idle_samples(curve: np.ndarray, level: float, direction: int, blip: tuple[int, float]) -> int:
    """Count the idle samples at the start (`direction` 1) or the end (-1)."""
    n_above = 0
    for step in range(len(curve)):
        size = abs(curve[step if direction > 0 else len(curve) - 1 - step])
        n_above = n_above + 1 if size > level else 0
        if n_above > blip[0] or size > blip[1] * level:
            return step + 1 - n_above
    return len(curve)


@exact_kernel
def retimed(throw: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Drop or repeat the one sample that gives a throw the usual one's length, and fits it best."""
    length, shift = usual.shape[1], throw.shape[1] - usual.shape[1]
    weights = np.array([1 / (np.abs(channel).max() + 1e-300) for channel in usual])
    # The cost of shifting from `t` on, less that of shifting from sample 1 on.
    cost, lowest, start = 0.0, 0.0, 1
    for t in range(1, min(length, throw.shape[1]) - (shift > 0)):
        for c in range(len(usual)):
            kept, moved = throw[c, t] - usual[c, t], throw[c, t + shift] - usual[c, t]
            cost += weights[c] * (abs(kept) - abs(moved))
        if cost < lowest - 1e-9:  # round-off, which depends on the unit, settles no tie
            lowest, start = cost, t + 1
    aligned = np.empty_like(usual)
    for c in range(len(usual)):
        for t in range(length):
            aligned[c, t] = throw[c, t + shift if t >= start else t]
        if shift > 0:  # a spike must survive: it replaces its nearer neighbour
            before, dropped, after = throw[c, start - 1 : start + 2]
            if (dropped - before) * (dropped - after) > 0:
                aligned[c, start - (abs(dropped - before) < abs(dropped - after))] = dropped
    return aligned
