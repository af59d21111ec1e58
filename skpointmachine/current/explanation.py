"""How one throw departs from the healthy throws that are most like it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

PLAIN = 3.0  # tolerances: such a deviation is marked however large another one is


class Departure(NamedTuple):
    """One way in which a throw differs."""

    strength: float  # in tolerances
    words: str
    channel: int | None = None
    samples: tuple[int, ...] = ()  # the one at which it lies, or the first and the last


@dataclass(frozen=True)
class Explanation:
    """One throw beside the healthy ones that are most like it.

    Parameters
    ----------
    curve : ndarray of shape (channels, T)
        The throw.
    nearest : ndarray of shape (channels, T_nearest)
        The nearest healthy curve.
    nearest_id : int or object
        Its row in the training set, or the id that it was given.
    deviation : ndarray of shape (channels, T_longer)
        How far each sample, or the level around it, lies outside the healthy band, in tolerances.
        It runs to the end of the longer of the two throws.
    delay : int, default=0
        How many samples later the throw starts than the nearest one.
    departures : tuple, default=()
        The largest departures, which `reason` puts in words.
    view : str, optional
        The detector's view in which the throw scores worst, or "rule" if it draws no current.
    sampling_rate : float, optional
        In hertz. With it, `reason` speaks of seconds.
    channel_names : sequence of str, optional
        What `reason` calls the channels.

    Examples
    --------
    >>> why = Explanation(np.ones((1, 4)), np.ones((1, 4)), 7, np.array([[0, 5.0, 4, 0]]))
    >>> why.sample, why.spans(0).tolist()
    (1, [[1, 3]])
    """

    curve: np.ndarray
    nearest: np.ndarray
    nearest_id: Any
    deviation: np.ndarray
    delay: int = 0
    departures: tuple[Departure, ...] = ()
    view: str | None = None
    sampling_rate: float | None = None
    channel_names: Sequence[str] | None = None

    @property
    def reason(self) -> str:
        """The largest departures in words. Samples and unnamed channels are counted from 0."""
        return "; ".join(map(self._in_words, self.departures)) or "nothing stands out on its own"

    @property
    def aligned_nearest(self) -> np.ndarray:
        """The nearest healthy curve, moved to start when the throw does."""
        return delayed([self.nearest], [self.delay], self.nearest.shape[1] + self.delay)[0]

    @property
    def channel(self) -> int:
        """The channel of the largest deviation."""
        return int(self.deviation.max(axis=1).argmax())

    @property
    def sample(self) -> int:
        """The sample of the largest deviation."""
        return int(self.deviation.max(axis=0).argmax())

    @property
    def marked(self) -> np.ndarray:
        """Mask of the samples that deviate plainly, or lie in a stretch that `reason` names."""
        marked = self.deviation > min(PLAIN, self.deviation.max() / 3)
        for _, _, channel, samples in self.departures:
            if len(samples) == 2:
                marked[channel or 0, samples[0] : samples[1] + 1] = True
        return marked

    def spans(self, channel: int) -> np.ndarray:
        """Find the runs of marked samples.

        Parameters
        ----------
        channel : int
            Counted from 0.

        Returns
        -------
        ndarray of shape (n_runs, 2)
            The start and stop of each.
        """
        return runs_of(self.marked[channel])

    def _in_words(self, departure: Departure) -> str:
        _, words, channel, samples = departure
        if channel is not None and len(self.curve) > 1:
            name = self.channel_names[channel] if self.channel_names else channel
            words += f" in channel {name}"
        if not samples:
            return words
        rate = self.sampling_rate
        places = " to ".join(f"{at / rate:.3g}" if rate else str(at) for at in samples)
        preposition = "at" if len(samples) == 1 else "from"
        return f"{words} {preposition} " + (f"{places} s" if rate else f"sample {places}")


def delayed(curves: Sequence[np.ndarray], delays: Sequence[int], length: int) -> np.ndarray:
    """Stack curves that start so many samples late, or early, amid zero current."""
    stacked = np.zeros((len(curves), len(curves[0]), length))
    for row, curve, delay in zip(stacked, curves, delays, strict=True):
        target, source = row[:, max(delay, 0) :], curve[:, max(-delay, 0) :]
        target[:, : source.shape[1]] = source[:, : target.shape[1]]
    return stacked


def runs_of(mask: np.ndarray) -> np.ndarray:
    """Return the ``(start, stop)`` of each run of true values."""
    padded = np.concatenate([[False], mask, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1]).reshape(-1, 2)
