"""The numbers that turn measurements into verdicts. A monitor stores its own copy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from skpointmachine.monitoring.quantities.quantity import SAMPLES, Quantity

TINY = 1e-30  # stands in for zero under a logarithm


class Rules(NamedTuple):
    """Counts are of one machine's signals in one direction, unless said."""

    start_signals: int = 5  # enough for a median, so that an odd first signal does no harm
    learning_signals: int = 20  # of the machine; the normal also takes at least as many
    learning_days: int = 10  # the normal spans at least so many
    present_signals: float = 20  # the present forgets with signals, and
    present_days: float = 5  # with days, though never faster than by a fifth a signal
    recent_days: float = 30
    drift_months: float = 5  # for which a healthy machine's drift goes on growing
    noise_signals: float = 200
    wander_days: float = 120
    few: float = 8  # signals or days; a standard deviation from so few is doubled, to be safe
    lopsided: float = 5  # by chance, the quieter side of a wander holds one in so many squares
    wander_margin: float = 1.5  # on a wander's variance, which long spells make uncertain
    odd: float = 3  # standard deviations beyond which a lone signal is cut back
    gross: float = 8  # standard deviations that a gross fault must also exceed
    limit: float = 4  # standard deviations of a trend that make a deviation of 1
    act: float = 3  # the deviation from which a trend is `act`
    calm: float = 0.6  # the share of its threshold under which a warning ends
    faint: float = 0.04  # of the fleet's usual size, under which a normal is a sensor's noise
    hold_days: int = 5  # for which a gross fault stays listed
    silent_days: int = 3  # a silence is longer than this,
    silent_usual_gaps: float = 12  # than so many of the machine's mean gap,
    silent_longest_gaps: float = 2  # and than so many of its longest
    silent_most_days: int = 14  # the most that a longest gap excuses
    mostly: float = 0.7  # the share of an average whose weather must be known for it to be used
    fleet_machines: int = 5  # fewer cannot outvote those among them that wear
    fleet_swing: float = 0.25  # a change of the whole fleet beyond this is not weather
    usual_discord: float = 1.2  # standard deviations between its middle machines, up to which,
    most_discord: float = 1.5  # and the most by which, a fleet's discord widens the limits
    individuality: float = 0.5  # how much machines differ in their response to weather
    misfit: float = 0.2  # the share of a temperature correction that may be wrong
    band_edges: tuple[float, ...] = (5, 15)  # °C; each band of temperatures has its own slope
    band_likeness: float = 0.8  # the correlation expected between those slopes
    local_degrees: float = 1.5  # between a machine's weather and the fleet's,
    spell_degrees: float = 4  # between two days of one season, and
    season_degrees: float = 16  # between summer and winter


@dataclass(frozen=True)
class Settings:
    """Everything but the signals and the maintenance that a worklist depends on."""

    quantities: list[Quantity]
    rules: Rules
    sensitivity: float
    limits: Mapping[str, Any]
    sampling_rate: float | None
    channel_names: Sequence[str]
    unit: str | None

    def each(self, field: str) -> np.ndarray:
        """Return a field of every quantity."""
        return np.array([getattr(quantity, field) for quantity in self.quantities])

    def logarithms(self, values: np.ndarray) -> np.ndarray:
        """Return measured values on the scale on which they are trended."""
        shifted = values + self.each("offset")
        return np.log(np.maximum(shifted, TINY, out=shifted), out=shifted)

    def measured(self, logarithms: np.ndarray) -> np.ndarray:
        """Undo `logarithms`."""
        return np.maximum(np.exp(logarithms) - self.each("offset"), 0)

    def in_units(self, values: np.ndarray, column: int) -> np.ndarray:
        """Return one quantity's measured values in the user's units."""
        return values / self.per_unit(column)

    def per_unit(self, column: int) -> float:
        """Return the measured value of one of the user's units: times are kept in samples."""
        is_time = self.quantities[column].unit == SAMPLES
        return self.sampling_rate if is_time and self.sampling_rate else 1
