"""Heavy-tailed linear discriminants, one for each block of columns."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# How many times the usual deviation from its class makes a training recording a sensor failure.
_GROSS_DEVIATION = 20.0
# A column that varies by less than this share of its size differs only by rounding.
_ROUNDING = 1e-10


def _blocks(n_features: int, block_size: int) -> list[slice]:
    return [slice(start, start + block_size) for start in range(0, n_features, block_size)]


def _plausible_rows(X: Floats, classes: Indices) -> NDArray[np.bool_]:
    """Mask out recordings so far from their class that they would ruin its mean."""
    members = [classes == k for k in range(classes.max() + 1)]
    medians = np.array([np.median(X[rows], axis=0) for rows in members])
    deviation = np.abs(X - medians[classes])
    usual = np.median(deviation, axis=0)
    varies = usual > _ROUNDING * np.abs(medians).max(axis=0)
    distance = (deviation[:, varies] / usual[varies]).sum(axis=1)
    # A class that is scattered as a whole is judged by its own scatter, and so is never emptied.
    class_scatter = np.array([np.median(distance[rows]) for rows in members])
    return np.asarray(
        distance <= _GROSS_DEVIATION * np.maximum(class_scatter, varies.sum())[classes]
    )


class Discriminant(NamedTuple):
    """Class means, and a whitening matrix per block of columns, stacked row on row."""

    means: Floats
    whitening: Floats

    @classmethod
    def fit(cls, X: Floats, classes: Indices, block_size: int, shrinkage: float) -> Self:
        plausible = _plausible_rows(X, classes)
        X, classes = X[plausible], classes[plausible]
        means = np.array([X[classes == k].mean(axis=0) for k in range(classes.max() + 1)])
        residuals = X - means[classes]

        # A few recordings can agree by chance, so part of the spread between classes is added:
        # mostly its median, which one far-off class, such as dead sensors, cannot inflate.
        spread = np.median(np.abs(X - np.median(X, axis=0)), axis=0)
        total = X.std(axis=0)
        variance = residuals.var(axis=0) + (0.1 * spread) ** 2 + (0.001 * total) ** 2
        varies = total > _ROUNDING * np.abs(X).max(axis=0)
        inverse_scale = np.divide(1, np.sqrt(variance), out=np.zeros_like(total), where=varies)
        residuals *= inverse_scale

        whitening = np.zeros((X.shape[1], min(block_size, X.shape[1])))
        for block in _blocks(X.shape[1], block_size):
            part = residuals[:, block]
            width = part.shape[1]
            covariance = (1 - shrinkage) * part.T @ part / len(part) + shrinkage * np.eye(width)
            decorrelation = np.linalg.inv(np.linalg.cholesky(covariance)).T
            whitening[block, :width] = inverse_scale[block, None] * decorrelation
        return cls(means, whitening)

    def judge(self, X: Floats) -> tuple[Floats, Floats]:
        """Return each class's log-likelihood, and the distance to the likeliest class."""
        log_likelihood = np.zeros((len(X), len(self.means)))
        total_squares = np.zeros_like(log_likelihood)
        in_use = np.asarray(self.whitening.any(axis=1))
        for block in _blocks(*self.whitening.shape):
            width = in_use[block].sum()
            if width == 0:
                continue
            points = X[:, block] @ self.whitening[block]
            centres = self.means[:, block] @ self.whitening[block]
            squares = np.column_stack([((points - centre) ** 2).sum(axis=1) for centre in centres])
            # Student's t, with as many degrees of freedom as columns.
            log_likelihood -= width * np.log1p(squares / width)
            total_squares += squares
        to_likeliest = total_squares[np.arange(len(X)), log_likelihood.argmax(axis=1)]
        return log_likelihood, np.sqrt(to_likeliest / max(in_use.sum(), 1))
