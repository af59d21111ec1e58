"""The view of how often small shapes occur in a throw."""

import numpy as np

from skpointmachine.current.views.base import CurveView, finest_difference
from skpointmachine.kernels.curve_patterns import (
    N_BLOCKS,
    N_PATTERNS,
    pattern_responses,
    shares_above,
    shares_strongest,
)
from skpointmachine.kernels.robust import robust_spread
from skpointmachine.kernels.throw_span import running_levels
from skpointmachine.parameters import check_choice, check_integer
from skpointmachine.signals import Batch, Signals, thin_out

QUANTILES = np.array([0.03, 0.12, 0.3, 0.5, 0.7, 0.88, 0.97])
N_CURVES, N_RESPONSES = 16, 2048  # on which the levels are learnt
FLAT = 1e-3  # of a response's usual range
LEAST_SCALE = 0.02


class PatternShares(CurveView):
    """The share of the throw that shows each small shape, wherever that falls.

    Maps signals to a table, each column centred and robustly scaled. The shapes are the seven
    Walsh patterns of signs over eight neighbouring blocks of samples, such as a step, a bump and a
    zigzag, at several block widths. Nothing is random.

    Parameters
    ----------
    count : {"above", "strongest"}, default="above"
        Count the samples at which a pattern's response exceeds each of seven levels learnt in
        training, or those at which it is the strongest, which does not depend on the curve's size.
    n_widths : int, default=10
        At most so many widths, in equal ratios from one sample to an eighth of the median length.
    squash : bool, default=False
        Take the arcsinh of each column.

    Attributes
    ----------
    widths_ : ndarray of int
        The blocks' widths, in samples.
    levels_ : ndarray of shape (channels, len(widths_), 7, 7)
        The levels of each pattern's response.
    gains_ : ndarray of shape (channels, len(widths_), 7)
        What makes the patterns' responses comparable.

    Examples
    --------
    >>> PatternShares(n_widths=3).fit([np.sin(np.arange(800))]).widths_
    array([  1,  10, 100])
    """

    def __init__(self, count: str = "above", *, n_widths: int = 10, squash: bool = False) -> None:
        self.count = count
        self.n_widths = n_widths
        self.squash = squash

    def _check_parameters(self) -> None:
        check_choice("count", self.count, ("above", "strongest"))
        check_integer("n_widths", self.n_widths)

    def _learn_axes(self, signals: Signals) -> None:
        widest = max(np.median(signals.lengths) / N_BLOCKS, 1)
        self.widths_ = np.unique(np.geomspace(1, widest, self.n_widths).round().astype(np.int64))
        some = signals[thin_out(np.arange(len(signals)), N_CURVES)]
        batches = list(some.batches())
        levels = np.stack([_quantiles(batches, width) for width in self.widths_], axis=1)
        finest = finest_difference(some.tabulate(lambda batch: running_levels(*batch)[:, :, :1]))
        usual_range = np.hypot(levels[..., -2] - levels[..., 1], finest[:, None, None])
        # A coarse sensor makes exact ties. These nudges decide them, so that rounding does not.
        self.levels_ = levels + FLAT * usual_range[..., None]
        self.gains_ = (1 + FLAT * np.sqrt(np.arange(N_PATTERNS))) / (FLAT * usual_range)

    def _measure(self, batch: Batch) -> np.ndarray:
        if self.count == "above":
            shares = shares_above(*batch, self.widths_, self.levels_)
        else:
            shares = np.sqrt(shares_strongest(*batch, self.widths_, self.gains_))
        return shares.reshape(*shares.shape[:2], -1)

    def _column_names(self) -> list[str]:
        above = [f"above{level}" for level in range(self.levels_.shape[-1])]
        counts = above if self.count == "above" else ["upright", "inverted"]
        patterns = [f"width{w}_pattern{p}" for w in self.widths_ for p in range(N_PATTERNS)]
        return [f"{pattern}_{count}" for pattern in patterns for count in counts]

    def _scale(self, values: np.ndarray, signals: Signals) -> np.ndarray:
        return np.hypot(robust_spread(values), LEAST_SCALE)


def _quantiles(batches: list[Batch], width: int) -> np.ndarray:
    """Return ``(channels, N_PATTERNS, len(QUANTILES))`` of the responses."""
    responses = np.concatenate([pattern_responses(*batch, width) for batch in batches], axis=-1)
    ranked = np.sort(responses[..., thin_out(np.arange(responses.shape[-1]), N_RESPONSES)])
    return np.ascontiguousarray(ranked[..., (QUANTILES * ranked.shape[-1]).astype(int)])
