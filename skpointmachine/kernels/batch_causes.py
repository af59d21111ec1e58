"""Tests of whether one mistake in the input turns known sketches into a batch's."""

import numpy as np
from scipy.spatial.distance import cdist

from skpointmachine.kernels.intervals import row_means
from skpointmachine.kernels.sketches import BANDS_PER_OCTAVE, N_PARTS, Sketch

MOST = 0.75  # the share of a batch that makes it the whole
STANDARD_GRAVITY = 9.80665  # no two units of acceleration differ by 10
MIN_UNIT_FACTOR = 6  # units differ by that or more
BEYOND_ANY_FAULT = 200  # times the largest known signal
MIN_RATE_FACTOR = 1.75  # a throw that is less slow than this may be a stiff machine's
MIN_SAMPLES = 12  # a shorter curve has too little shape to be recognised
MIN_SURGE = 0.2  # of one running sample
USUAL_RATE_FACTORS = np.array([2, 2.5, 3, 4, 5, 6, 8, 10, 20])


def usual_distance(known: Sketch, is_vibration: bool) -> float:
    """Return the distance within which most known shapes have another."""
    distances = _distances(known.shape, known.shape)
    np.fill_diagonal(distances, np.inf)
    return max(_most(distances.min(axis=1)), 0.1 if is_vibration else 0.01)


def channel_order(batch: Sketch, known: Sketch) -> tuple[int, ...]:
    """Return the order of channels in which a batch looks known, if it does not as it is."""
    if known.shape.shape[1] == 1 or _unusual_lengths(batch, known) > MOST:
        return ()
    # Phases are nearly alike, so only what sets each apart from the others is compared.
    ours, theirs = (s.shape - np.median(s.shape, axis=1, keepdims=True) for s in (batch, known))
    spread = np.median(np.abs(theirs - np.median(theirs, axis=0)), axis=0) + 1e-6
    spread = np.maximum(spread, spread.mean(axis=1, keepdims=True))
    scaled = theirs / spread

    def gaps(shapes: np.ndarray) -> np.ndarray:
        return np.array([np.square(scaled - shape / spread).mean(axis=(1, 2)) for shape in shapes])

    usual = _most(np.partition(gaps(theirs[:16]), 1, axis=1)[:, 1]) + 0.1
    as_given = _most(gaps(ours).min(axis=1))  # a swap may show in one direction of throw only
    if as_given < (30 if _is_one_machine(batch, known) else 3) * usual:
        return ()
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom reached

    costs = [
        np.square((ours[::3, None] - theirs[None, :, [c]]) / spread[c]).mean(3).min(1).mean(0)
        for c in range(len(spread))
    ]
    order = linear_sum_assignment(costs)[1]
    mended = _most(gaps(ours[:, order]).min(axis=1))
    return tuple(order.tolist()) if mended < min(2 * usual, as_given / 3) else ()


def unit_factor(batch: Sketch, known: Sketch, tolerance: float, is_vibration: bool) -> float | None:
    """Return how many times larger a batch is than the known signals of the same shape."""
    distances = _distances(batch.shape, known.shape)
    alike = np.argsort(distances, axis=1)[:, :5]
    log_factors = batch.level[:, None] - known.level[alike]
    log_factor = np.median(log_factors[:, 0])
    least = (np.sign(log_factor) * log_factors).min(axis=1)
    if abs(log_factor) < np.log(MIN_UNIT_FACTOR) or _most(-least) > -np.log(MIN_UNIT_FACTOR / 2):
        return None
    gaps = distances.min(axis=1)
    # A dead sensor gives small noise: its spectrum is flat, and its texture is another.
    if is_vibration:
        from_flat = np.abs(batch.shape - np.median(batch.shape, 2, keepdims=True)).mean(axis=(1, 2))
        is_alike = (gaps < 2.5 * tolerance) & ((gaps < from_flat) | (log_factor > 0))
    else:
        is_alike = gaps < np.clip(3 * tolerance, 0.1, 0.4)
        is_alike &= _unusual_lengths(batch, known) < MOST
    is_alike &= np.abs(batch.texture - known.texture[alike[:, 0]]) < np.log(2)
    is_huge = batch.level > known.level.max() + np.log(BEYOND_ANY_FAULT)
    if np.mean(is_alike | is_huge) < MOST:
        return None
    power = np.round([log_factor / np.log(10)])
    base = STANDARD_GRAVITY if is_vibration and abs(power) == 1 else 10.0
    return _rounded(np.exp(log_factor), base**power, 1.6 if is_vibration else 1.25)


def curve_stretch(batch: Sketch, known: Sketch, tolerance: float) -> float | None:
    """Return how many times more samples a batch spends on the known curves, start included."""
    if np.median(batch.length) < MIN_SAMPLES:
        return None
    distances = _distances(batch.shape, known.shape)
    factor = np.median(batch.length / known.length[distances.argmin(axis=1)])
    if abs(np.log(factor)) < np.log(MIN_RATE_FACTOR) or _unusual_lengths(batch, known) < MOST:
        return None
    is_alike = _most(distances.min(axis=1)) < np.clip(3 * tolerance, 0.05, 0.4)
    return _usual_rate(factor) if is_alike and _start_is_stretched(batch, known, factor) else None


def spectrum_stretch(batch: Sketch, known: Sketch, tolerance: float) -> float | None:
    """Return the ratio of sampling rates that moves the known spectra, whole, onto a batch's."""
    if np.quantile(_gaps(batch.shape, known.shape), 1 - MOST) < 1.5 * tolerance:
        return None
    if np.median(batch.level) < known.level.min() - np.log(MIN_UNIT_FACTOR / 2):
        return None
    n_bands = known.shape.shape[2]

    def gaps(factor: float, shift: int | None = None) -> np.ndarray:
        """Compare the bands that both rates cover; a shift of 0 compares as many, unmoved."""
        moved = round(BANDS_PER_OCTAVE * np.log2(factor))
        bands = np.arange(max(0, -moved), n_bands - max(0, moved))
        pair = batch.shape[::2, :, bands], known.shape[..., bands + (moved if shift is None else 0)]
        return _gaps(*(shapes - shapes.mean(axis=(1, 2), keepdims=True) for shapes in pair))

    factors = np.r_[USUAL_RATE_FACTORS[:4], 1 / USUAL_RATE_FACTORS[:4], 1.5, 1 / 1.5, 1.25, 0.8]
    factor = min(factors, key=lambda factor: np.median(gaps(factor)))
    if abs(np.log(factor)) < np.log(MIN_RATE_FACTOR):
        return None
    fits = gaps(factor) < np.minimum(2 * tolerance, gaps(factor, 0) / 2)
    return float(factor) if fits.mean() >= MOST else None


def _is_one_machine(batch: Sketch, known: Sketch) -> bool:
    """A batch that varies far less than training is one case, however many signals it has."""
    ours, theirs = (np.subtract(*np.quantile(s.level, [0.9, 0.1])) for s in (batch, known))
    return bool(ours < theirs / 3)


def _unusual_lengths(batch: Sketch, known: Sketch) -> float:
    shortest, longest = np.quantile(known.length, [0.1, 0.9])
    return float(np.mean((batch.length < shortest / 1.3) | (batch.length > longest * 1.3)))


def _start_is_stretched(batch: Sketch, known: Sketch, factor: float) -> bool:
    """A slow, jammed or interrupted throw starts at the usual pace; a resampled one does not."""
    if np.quantile(known.surge, 0.1) > MIN_SURGE:
        surge = batch.surge.mean() + 1e-6
        growth = np.log(surge / known.surge.mean()) / np.log(factor)
        if _is_one_machine(batch, known):  # whose own inrush may be small, or any known one
            return bool(factor > 1 and surge > known.surge.max())
        # An inrush of a sample or two settles only the clear cases. A curve that was cut short
        # loses a little of it, and one that was interpolated gains less than its share.
        if not (0.1 if factor > 1 else 0.4) < growth < 0.6:
            return bool(growth >= 0.6)
    typical = [np.median(sketch.shape, axis=0) for sketch in (known, batch)]
    shorter, longer = typical if factor > 1 else typical[::-1]
    start = np.linspace(0, 1 / 4, N_PARTS // 4 + 1)
    as_rate, as_fault = (
        np.abs(row_means(shorter, start) - row_means(longer, start / pace)).mean()
        for pace in (1, max(factor, 1 / factor))
    )
    return bool(as_rate < 0.6 * as_fault)


def _distances(shapes: np.ndarray, others: np.ndarray) -> np.ndarray:
    rows, columns = (each.reshape(len(each), -1) for each in (shapes, others))
    return cdist(rows, columns, "cityblock") / columns.shape[1]


def _gaps(shapes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return _distances(shapes, others).min(axis=1)


def _most(values: np.ndarray) -> float:
    return float(np.quantile(values, MOST))


def _usual_rate(factor: float) -> float:
    return _rounded(factor, np.r_[USUAL_RATE_FACTORS, 1 / USUAL_RATE_FACTORS], 1.08)


def _rounded(factor: float, usual: np.ndarray, within: float) -> float:
    """Return the usual factor that is near, or else two digits."""
    misses = np.abs(np.log(usual / factor))
    return float(usual[misses.argmin()] if misses.min() < np.log(within) else f"{factor:.2g}")
