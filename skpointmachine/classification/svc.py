"""An RBF support vector classifier that tunes itself with a particle swarm."""

from functools import cached_property, partial
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.model_selection import check_cv
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import (
    check_is_fitted,
    validate_data,
)

from skpointmachine._reference import pyswarms_engine
from skpointmachine.classification import svm_scoring
from skpointmachine.classification.svm_solution import Solution
from skpointmachine.classification.swarm_search import SwarmSearch
from skpointmachine.classification.unknown import answer_unknown, choose_unknown_label
from skpointmachine.folds import Splits, stratified_splits
from skpointmachine.kernels import swarm
from skpointmachine.labels import check_labelled_table, check_weights, encode_classes
from skpointmachine.parameters import Seed, as_generator, check_choice, check_integer, check_real

DEFAULT_FOLDS = 5
MAX_SAMPLES = 20_000  # the kernel matrices take about 6 GB here
ENGINES = {"native": swarm, "pyswarms": pyswarms_engine}


def _split(
    X: np.ndarray, y: np.ndarray, groups: Any, kept: np.ndarray, seed: int, cv: Any
) -> Splits:
    """Return folds of the rows that are `kept`, numbered among themselves."""
    if cv is not None and not isinstance(cv, Integral):
        renumbered, given = kept.cumsum() - 1, check_cv(cv).split(X, y, groups)
        return [(renumbered[a][kept[a]], renumbered[b][kept[b]]) for a, b in given if kept[b].any()]
    n_folds = DEFAULT_FOLDS if cv is None else int(cv)
    check_integer("cv", n_folds, 2)
    if groups is not None and len(groups) == len(y):  # else the next call refuses them
        groups = np.asarray(groups)[kept]
    return stratified_splits(y[kept], groups, n_folds, seed)


class PSOTunedSVC(ClassifierMixin, BaseEstimator):
    """Standardise, search log C and log gamma with a swarm, and fit scikit-learn's `SVC`.

    Every particle is scored on the same folds, and ties go to the smoother model. Time and memory
    grow as ``n ** 2``; more than 20,000 samples are refused.

    Parameters
    ----------
    n_particles : int, default=20
        Size of the swarm.
    max_iter : int, default=15
        Rounds; each scores every particle once.
    cv : int, splitter or iterable of splits, optional
        By default five stratified folds, or as many as the smallest class can fill. They keep
        the `groups` given to `fit` whole, as does an int.
    scoring : str or callable, optional
        Any scikit-learn scorer. Accuracy, the default, and balanced accuracy are the fastest,
        since they share one kernel matrix. A candidate whose score is not finite is passed over.
    C_range, gamma_range : pair of float, default=(1e-2, 1e4) and (1e-5, 10)
        Bounds of the search.
    resolution : float, default=0.25
        The native engine rounds log10 C and log10 gamma to steps of at most this, so that
        particles that meet share one evaluation. At 0 it does not round.
    class_weight : dict or "balanced", optional
        As in `SVC`.
    probability : bool, default=False
        Offer calibrated `predict_proba` in place of `decision_function`.
    reject_blank : bool, default=False
        Answer "unknown" (-1 among numbers) for a row of zeros, as the entropies of a flat
        recording are, unless training had such a row.
    engine : {"native", "pyswarms"}, default="native"
        pyswarms scores each particle with `cross_val_score`.
    n_jobs : int, optional
        Particles scored at once.
    random_state : int, optional
        Seed of the swarm and of the default folds.

    Attributes
    ----------
    best_params_ : dict
        ``C`` and ``gamma``.
    best_score_ : float
        Their mean score over the folds. It is optimistic, since it was searched for.
    best_estimator_ : estimator
        The final model, on standardised features. After loading, it is fitted when asked for.
    solution_ : dict
        What that model learnt, from which every answer is computed.
    history_ : dict of ndarray of shape (max_iter, n_particles)
        Every ``C``, ``gamma`` and ``score`` tried.

    References
    ----------
    .. [1] Kennedy and Eberhart, "Particle swarm optimization", 1995, doi:10.1109/ICNN.1995.488968.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> model = PSOTunedSVC(n_particles=8, max_iter=5, random_state=0)
    >>> model.fit(*load_iris(return_X_y=True)).best_score_ > 0.95
    True
    """

    _rebuilt = ("best_estimator_",)  # left out of a model file

    def __init__(
        self,
        n_particles: int = 20,
        *,
        max_iter: int = 15,
        cv: Any = None,
        scoring: Any = None,
        C_range: tuple[float, float] = (1e-2, 1e4),
        gamma_range: tuple[float, float] = (1e-5, 10.0),
        resolution: float = 0.25,
        class_weight: Any = None,
        probability: bool = False,
        reject_blank: bool = False,
        engine: str = "native",
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_particles = n_particles
        self.max_iter = max_iter
        self.cv = cv
        self.scoring = scoring
        self.C_range = C_range
        self.gamma_range = gamma_range
        self.resolution = resolution
        self.class_weight = class_weight
        self.probability = probability
        self.reject_blank = reject_blank
        self.engine = engine
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        """Tune and fit.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            The features.
        y : array-like of shape (n,)
            The classes.
        groups : array-like of shape (n,), optional
            Rows that share a value share a fold.
        sample_weight : array-like of shape (n,), optional
            What each row counts for in the scaling, the SVM and the folds' scores.

        Returns
        -------
        self
            The fitted classifier.
        """
        self._check_parameters()
        X, y = check_labelled_table(self, X, y)
        if len(X) > MAX_SAMPLES:
            raise ValueError(f"X has {len(X)} samples; PSOTunedSVC takes at most {MAX_SAMPLES}.")
        rng = as_generator(self.random_state)
        problem = self._prepare(X, y, groups, sample_weight, int(rng.integers(2**31)))
        self._search(problem, rng)
        self._solve()
        return self

    @cached_property
    def best_estimator_(self) -> Any:
        """The `SVC` of the best parameters, or its `CalibratedClassifierCV`."""
        check_is_fitted(self, "best_params_")
        model = self._build(**self.best_params_, calibration=self.calibration_splits_)
        return model.fit(self.X_train_, self.y_train_, sample_weight=self.train_weights_)

    def predict(self, X: Any) -> np.ndarray:
        """Name the class of each row.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n,)
            The class with the most votes, or the most probable one; see also `reject_blank`.
        """
        standardised = self._standardise(X)
        labels = self.classes_[Solution(**self.solution_).winners(standardised)]
        if not self.reject_blank or self._is_blank(self.X_train_).any():
            return labels
        return answer_unknown(
            labels, self._is_blank(standardised), choose_unknown_label(self.classes_)
        )

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return calibrated probabilities, if `probability` is set.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n, n_classes)
            In the order of ``classes_``.
        """
        standardised = self._standardise(X)
        return Solution(**self.solution_).probabilities(standardised)

    @available_if(lambda self: not self.probability)
    def decision_function(self, X: Any) -> np.ndarray:
        """Return the SVM's decision values, unless `probability` is set.

        Parameters
        ----------
        X : array-like of shape (n, n_features)
            The features.

        Returns
        -------
        ndarray of shape (n, n_classes), or (n,) for two classes
            As `SVC` gives them.
        """
        standardised = self._standardise(X)
        return Solution(**self.solution_).decisions(standardised)

    def _check_parameters(self) -> None:
        check_integer("n_particles", self.n_particles)
        check_integer("max_iter", self.max_iter)
        check_choice("probability", self.probability, (True, False))
        check_choice("reject_blank", self.reject_blank, (True, False))
        check_choice("engine", self.engine, ENGINES)
        check_real("resolution", self.resolution)
        for name, bounds in (("C_range", self.C_range), ("gamma_range", self.gamma_range)):
            if np.shape(bounds) != (2,):
                raise ValueError(f"{name} must be a pair (low, high); got {bounds!r}.")
            check_real(f"{name}[0]", bounds[0], strict=True)
            check_real(f"{name}[1]", bounds[1], bounds[0])

    def _prepare(
        self, X: np.ndarray, y: np.ndarray, groups: Any, sample_weight: Any, seed: int
    ) -> svm_scoring.Problem:
        """Standardise and split the rows that have a weight; libsvm miscounts the others."""
        encode_classes(y)
        weights = check_weights(sample_weight, len(X))
        # Class weights go in as sample weights, or the calibration would undo them.
        costs = weights * compute_sample_weight(self.class_weight, y)
        kept = costs > 0
        if not kept.any():
            raise ValueError("Every weight is zero; give some samples of each class a weight.")
        self.classes_, _ = encode_classes(y[kept])
        scaler = StandardScaler().fit(X, sample_weight=None if sample_weight is None else weights)
        self.mean_, self.scale_ = scaler.mean_, scaler.scale_
        self.X_train_, self.y_train_ = (X[kept] - self.mean_) / self.scale_, y[kept]
        self.train_weights_ = None if (costs == 1).all() else costs[kept]
        split = partial(_split, X, y, groups, kept, seed)
        self.calibration_splits_ = split(None) if self.probability else None
        test_weights = None if sample_weight is None else weights[kept]
        return svm_scoring.Problem(
            self.X_train_, self.y_train_, split(self.cv), self.train_weights_, test_weights
        )

    def _search(self, problem: svm_scoring.Problem, rng: np.random.Generator) -> None:
        is_native = self.engine == "native"
        if is_native and self.scoring in svm_scoring.VOTE_SCORERS:
            score = svm_scoring.precomputed_score(problem, self.scoring)
        else:
            score = svm_scoring.library_score(problem, self.scoring, self._build)
        bounds = np.log10([self.C_range, self.gamma_range])
        search = SwarmSearch(score, bounds, self.resolution * is_native, self.n_features_in_)
        maximise = partial(ENGINES[self.engine].maximise, n_particles=self.n_particles, rng=rng)
        search.run(maximise, self.max_iter, self.n_jobs)
        history, best = search.outcome()
        if not np.isfinite(history["score"].flat[best]):
            raise ValueError(
                f"scoring={self.scoring!r} gave NaN or infinity for every C and gamma that the "
                "swarm tried. Check the scorer, and the folds in cv."
            )
        self.history_, self.n_iter_ = history, len(history["score"])
        self.best_params_ = {name: float(history[name].flat[best]) for name in ("C", "gamma")}
        self.best_score_ = float(history["score"].flat[best])

    def _solve(self) -> None:
        self.__dict__.pop("best_estimator_", None)
        self.solution_ = Solution.of(self.best_estimator_)._asdict()

    def _build(self, C: float, gamma: float, calibration: Splits | None = None) -> Any:
        # Seeded only because SVC would otherwise draw from the global generator.
        svc = SVC(C=C, gamma=gamma, random_state=0)
        if self.probability:
            return CalibratedClassifierCV(svc, cv=calibration or 2, ensemble=False)
        return svc

    def _is_blank(self, standardised: np.ndarray) -> np.ndarray:
        return np.asarray(np.isclose(standardised, -self.mean_ / self.scale_).all(axis=1))

    def _standardise(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return (validate_data(self, X, dtype=np.float64, reset=False) - self.mean_) / self.scale_
