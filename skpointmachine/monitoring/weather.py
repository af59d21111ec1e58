"""How much of a change is weather, and how sure that is."""

import numpy as np

from skpointmachine.monitoring.averages import Average
from skpointmachine.monitoring.blocks import codes_of
from skpointmachine.monitoring.rules import Rules, Settings
from skpointmachine.monitoring.state import OK, State

YEAR = 365.25


def band_degrees(temperatures: np.ndarray, rules: Rules) -> np.ndarray:
    """Return ``(n, bands)``, in which a degree more shows only in the band that it falls in."""
    return temperatures[:, None].clip([-np.inf, *rules.band_edges], [*rules.band_edges, np.inf])


def filled(temperatures: np.ndarray, series: np.ndarray) -> np.ndarray | None:
    """Fill a day's gaps from the same series, or else from the fleet; None if all are missing."""
    known = ~np.isnan(temperatures)
    if not known.any():
        return None
    counts = np.bincount(series, known)
    own = np.bincount(series, np.where(known, temperatures, 0)) / np.maximum(counts, 1)
    guesses = np.where(counts > 0, own, np.median(own[counts > 0]))
    return np.where(known, temperatures, guesses[series])


def fleet_level(
    state: State, means: np.ndarray, has_signals: np.ndarray, rules: Rules
) -> np.ndarray | None:
    """Return how far the unlisted machines are from their normals today; None if too few say."""
    voters = has_signals & (state.status == OK)
    if not voters.any() or len(codes_of(state.machine[has_signals])[1]) < rules.fleet_machines:
        return None
    # A normal that was learnt while the fleet was too small is not tied to the fleet's level.
    for past in map(state.average, (state.normal, state.recent)):
        if (rows := voters & (past.with_fleet[:, 0] > 0)).any():
            levels = (means - past.level + past.fleet)[rows]
            return np.median(levels, axis=0).clip(-rules.fleet_swing, rules.fleet_swing)
    return np.zeros(means.shape[1])  # the first such day sets the origin


def learn_response_to_fleet(
    state: State, rows: np.ndarray, noise: np.ndarray, settings: Settings
) -> None:
    """Regress the marked series' change since their recent past on the fleet's."""
    rules = settings.rules
    present, recent = state.average(state.present), state.average(state.recent)
    rows = rows & (np.minimum(present.with_fleet, recent.with_fleet)[:, 0] >= rules.mostly)
    fleet = (present.fleet - recent.fleet) * rows[:, None]
    lasting = np.hypot(
        settings.each("resolution"), rules.local_degrees * settings.each("per_degree")
    )
    variance = noise**2 * (present.noise_share + recent.noise_share) + lasting**2
    weight = fleet / (variance * rules.present_days)  # neighbouring days say the same
    state.fleet_squares += weight * fleet
    state.fleet_products += weight * (present.level - recent.level - fleet)


class Weather:
    """Each series' response to temperature: the fleet's, corrected as far as its own data go.

    The regression is on changes within a few days, so neither wear nor repairs enter it. That
    also lets it go on learning, in bands of temperature that the normal never saw.
    """

    def __init__(self, state: State, noise: np.ndarray, settings: Settings) -> None:
        self.rules, self.per_degree, self.noise = settings.rules, settings.each("per_degree"), noise
        squares, products = state.degree_squares, state.degree_products
        likeness = self.rules.band_likeness
        self._root = np.linalg.cholesky(likeness + (1 - likeness) * np.eye(squares.shape[1]))
        usual_noise = np.median(noise, axis=0, keepdims=True)
        pooled = squares.sum(axis=0, keepdims=True), products.sum(axis=0, keepdims=True)
        shared = self._ridge(*pooled, (usual_noise / self.per_degree) ** 2)[0]
        spread = self.rules.individuality**2 * (shared[0] ** 2).mean(axis=0)
        spread += self.per_degree**2 / len(state)
        own, self._axes, self._doubt = self._ridge(
            squares, products - squares @ shared, noise**2 / spread
        )
        self.slopes = shared + own
        doubt = 1 / (state.fleet_squares + self.rules.individuality**-2)
        reach = 3 * self.rules.individuality  # beyond it lies wear that went with the season
        self._fleet_slopes = 1 + (doubt * state.fleet_products).clip(-reach, reach)
        self._fleet_doubt = doubt + self.rules.misfit**2

    def between(self, later: Average, earlier: Average) -> tuple[np.ndarray, np.ndarray]:
        """Return the change that weather explains, and the variance of its error."""
        rules = self.rules
        by_fleet = (later.fleet - earlier.fleet) * (later.with_fleet * earlier.with_fleet > 0)
        season = rules.season_degrees * np.sin(np.pi * (later.day - earlier.day) / YEAR)
        alone = 1 - np.minimum(later.with_fleet, earlier.with_fleet)
        unseen = np.hypot(rules.local_degrees, alone * np.hypot(rules.spell_degrees, season))
        unseen = unseen * self.per_degree
        fleet_variance = self._fleet_doubt * by_fleet**2 + unseen**2
        by_fleet *= self._fleet_slopes
        measured = np.minimum(later.with_temperature, earlier.with_temperature) >= rules.mostly
        if not measured.any():
            return by_fleet, fleet_variance
        degrees = (later.degrees - earlier.degrees)[:, None]
        by_temperature = (degrees @ self.slopes)[:, 0]
        variance = self.noise**2 * ((degrees @ self._axes) ** 2 @ self._doubt)[:, 0]
        variance += (rules.misfit * by_temperature) ** 2
        change = np.where(measured, by_temperature, by_fleet)
        return change, np.where(measured, variance, fleet_variance)

    def _ridge(
        self, squares: np.ndarray, products: np.ndarray, penalty: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return slopes, and their covariance as axes and a share of the noise along each.

        One decomposition per series serves all quantities, though each has its own penalty.
        """
        information, turn = np.linalg.eigh(self._root.T @ squares @ self._root)
        axes = self._root @ turn
        doubt = 1 / (information.clip(0)[:, :, None] + penalty[:, None])
        return axes @ (doubt * (axes.mT @ products)), axes, doubt
