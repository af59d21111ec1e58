"""Standardising and kernel PCA as one step of bounded cost."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import KernelPCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from skpointmachine.parameters import check_integer, check_real
from skpointmachine.progress import with_progress
from skpointmachine.signals import CHUNK, thin_out


class StandardKernelPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Scikit-learn's RBF `KernelPCA` on standardised columns.

    Fitting costs ``min(n, max_references) ** 2`` in memory, and up to its cube in time.

    Parameters
    ----------
    n_components : int, default=20
        Components to keep, or as many as there are rows.
    gamma : float, optional
        Of the kernel; ``0.01 / n_features`` by default. A narrower kernel maps every gross
        outlier to a point inside the healthy cloud.
    max_references : int, default=4096
        A larger table is sampled evenly.

    Attributes
    ----------
    gamma_ : float
        The value in use.
    projection_ : ndarray of shape (n_references, n_components)
        Takes a row's similarities to ``references_`` to its components, less ``intercept_``.

    Examples
    --------
    >>> StandardKernelPCA(2).fit_transform(np.random.default_rng(0).normal(size=(30, 5))).shape
    (30, 2)
    """

    def __init__(
        self, n_components: int = 20, *, gamma: float | None = None, max_references: int = 4096
    ) -> None:
        self.n_components = n_components
        self.gamma = gamma
        self.max_references = max_references

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the scaling and the components.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            The table.
        y : None
            Ignored.

        Returns
        -------
        self
            The fitted step.
        """
        check_integer("n_components", self.n_components)
        check_integer("max_references", self.max_references, 2)
        if self.gamma is not None:
            check_real("gamma", self.gamma, strict=True)
        X = validate_data(self, X, dtype=np.float64)
        scaler = StandardScaler().fit(X)
        self.mean_, self.scale_ = scaler.mean_, scaler.scale_
        self.references_ = (thin_out(X, self.max_references) - self.mean_) / self.scale_
        self.gamma_ = self.gamma or 0.01 / self.n_features_in_
        self._solve()
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Project each row.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            The table.

        Returns
        -------
        ndarray of shape (n, n_components)
            The components.
        """
        check_is_fitted(self)
        X = (validate_data(self, X, dtype=np.float64, reset=False) - self.mean_) / self.scale_
        chunks = with_progress(list(gen_batches(len(X), CHUNK)), "Kernel PCA")
        return np.concatenate([self._project(X[rows]) for rows in chunks]) + self.intercept_

    @property
    def _n_features_out(self) -> int:
        return min(self.n_components, len(self.references_))

    def _project(self, X: np.ndarray) -> np.ndarray:
        return rbf_kernel(X, self.references_, self.gamma_) @ self.projection_

    def _solve(self) -> None:
        solver = "arpack" if len(self.references_) > 20 * self.n_components else "dense"
        pca = KernelPCA(
            self._n_features_out,
            kernel="rbf",
            gamma=self.gamma_,
            eigen_solver=solver,
            random_state=0,
        )
        pca.set_output(transform="default").fit(self.references_)
        axes = pca.eigenvectors_ / np.sqrt(np.where(pca.eigenvalues_ > 0, pca.eigenvalues_, np.inf))
        self.projection_ = axes - axes.mean(axis=0)  # which centres each row's similarities
        first = self.references_[:1]
        [self.intercept_] = pca.transform(first) - self._project(first)
