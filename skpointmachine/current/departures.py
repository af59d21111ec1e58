"""Measuring, and wording, how a throw departs from a few healthy ones aligned with it."""

from collections.abc import Iterator
from statistics import median

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d, uniform_filter1d

from skpointmachine.current.explanation import Departure, runs_of
from skpointmachine.kernels.robust import running_median

JITTER = 3  # samples: an edge that comes one sample early or late is no deviation
LEVEL_SHARE = 0.12  # of the throw: a level holds for so long, and a spike does not
MAX_WIDTH = 65  # samples, which keeps the cost linear in the length
LEAST_CHANGE = 0.01  # of the running level, or of the duration: the smallest tolerance
NO_CURRENT = 0.04  # of the running level
WORTH_SAYING = 1.0  # tolerances


def compare_aligned(
    curve: np.ndarray, healthy: np.ndarray, durations: np.ndarray, spread: np.ndarray
) -> tuple[np.ndarray, tuple[Departure, ...]]:
    """Return each sample's deviation, and the two largest departures.

    `curve` is ``(channels, T)`` and `healthy` is ``(k, channels, T)``. `durations` has the throw's
    and then theirs, and `spread` is what varies anyway in each channel.
    """
    curves = np.concatenate([curve[None], healthy])
    running = (healthy**2).sum(axis=(0, 2)) / np.maximum(np.abs(healthy).sum(axis=(0, 2)), 1e-300)
    least = np.maximum(LEAST_CHANGE * running[:, None], 1e-3 * spread)
    own, *others = durations.tolist()
    width = min(int(LEVEL_SHARE * median(others)), MAX_WIDTH) | 1
    levels = running_median(curves.reshape(-1, curve.shape[1]), width).reshape(curves.shape)
    steps = uniform_filter1d(abs(np.diff(curves, prepend=curves[..., :1])), width, mode="nearest")
    spike, level = _outside(curves, spread), _outside(levels, least)
    rough = _outside(steps, spread / 2)

    departures = list(_duration(own, others))
    for channel in range(len(curve)):
        if np.abs(curve[channel]).max() < NO_CURRENT * running[channel]:
            departures.append(Departure(np.inf, "no current", channel))
            continue
        departures += _level(level[channel], levels[:, channel], running[channel], channel, width)
        departures += _spike(spike[channel], level[channel], channel)
        departures += _roughness(rough[channel], spike[channel], channel, width)
    return np.maximum(np.abs(spike), np.abs(level)), _worth_saying(departures, len(curve))


def _outside(curves: np.ndarray, least: np.ndarray) -> np.ndarray:
    """Return how far the first curve lies above (+) or below (-) the band of the others."""
    low = minimum_filter1d(curves[1:].min(axis=0), JITTER)
    high = maximum_filter1d(curves[1:].max(axis=0), JITTER)
    return (curves[0] - np.clip(curves[0], low, high)) / (least + (high - low) / 2)


def _duration(own: int, others: list[int]) -> Iterator[Departure]:
    usual, shortest, longest = max(median(others), 1), min(others), max(others)
    outside = max(shortest - own, own - longest, 0)
    tolerance = 1 + LEAST_CHANGE * usual + (longest - shortest) / 2
    word = "longer" if own > usual else "shorter"
    # A throw of another length differs in level at its end too, and that is the lesser news.
    strength = outside / tolerance
    strength *= 1e6 if strength > 2 * WORTH_SAYING else 1
    yield Departure(strength, f"{abs(own / usual - 1):.0%} {word} than usual")


def _level(
    deviation: np.ndarray, levels: np.ndarray, running: float, channel: int, width: int
) -> Iterator[Departure]:
    strength, span = _widest(deviation)
    is_edge = span.stop - span.start < width // 2  # the running median of one, and no level
    if is_edge or strength <= WORTH_SAYING:
        return
    change = np.median(levels[0, span] - np.median(levels[1:, span], axis=0))
    size = f"{abs(change) / running:.0%} " if running else ""
    word = "high" if change > 0 else "low"
    yield Departure(strength, f"level {size}too {word}", channel, _ends(span))


def _spike(spike: np.ndarray, level: np.ndarray, channel: int) -> Iterator[Departure]:
    beyond_level = np.abs(spike) - np.abs(level)
    sample = int(beyond_level.argmax())
    word = "spike" if spike[sample] > 0 else "dip"
    yield Departure(beyond_level[sample], f"a {word}", channel, (sample,))


def _roughness(
    rough: np.ndarray, spike: np.ndarray, channel: int, width: int
) -> Iterator[Departure]:
    strength, span = _widest(rough)
    # A single spike or edge is far taller than its roughness, and spreads over just one window.
    if np.abs(spike[span]).max() < 3 * strength and span.stop - span.start > width + 1:
        word = "rougher" if rough[span].mean() > 0 else "smoother"
        yield Departure(strength, f"{word} than usual", channel, _ends(span))


def _widest(deviation: np.ndarray) -> tuple[float, slice]:
    """Return the height and the place of the run of one sign that deviates most in all."""
    height = min(WORTH_SAYING / 2, np.abs(deviation).max() / 2)
    runs = [slice(*run) for sign in (1, -1) for run in runs_of(sign * deviation > height)]
    span = max(runs, key=lambda run: abs(deviation[run].sum()), default=slice(0, 1))
    return float(np.abs(deviation[span]).max()), span


def _ends(span: slice) -> tuple[int, int]:
    return int(span.start), int(span.stop) - 1


def _worth_saying(departures: list[Departure], n_channels: int) -> tuple[Departure, ...]:
    dead = [each for each in departures if np.isinf(each.strength)]
    if len(dead) == n_channels:
        return (Departure(np.inf, "no current"),)
    plain = (each for each in departures if each.strength > WORTH_SAYING)
    return tuple(dead or sorted(plain, key=lambda each: -each.strength)[:2])
