"""ReliefF through skrebate."""

import numpy as np

from skpointmachine._reference import import_engine


def relieff_weights(
    table: np.ndarray, classes: np.ndarray, n_neighbors: int, discrete: np.ndarray
) -> np.ndarray:
    """Return skrebate's weights, which ignore class priors, without its guesses at types."""
    varying = np.ptp(table, axis=0) > 0  # one constant column would change every weight
    weights = np.zeros(table.shape[1])
    if varying.any():
        relief = import_engine("skrebate").ReliefF(
            n_neighbors=n_neighbors,
            categorical_features=np.flatnonzero(discrete[varying]).tolist(),
            label_type="binary" if classes.max() == 1 else "multiclass",
        )
        weights[varying] = relief.fit(table[:, varying], classes).feature_importances_
    return weights
