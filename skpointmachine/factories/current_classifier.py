"""The classifier of motor current."""

from sklearn.pipeline import Pipeline

from skpointmachine.classification.view_classifier import ViewClassifier
from skpointmachine.current.idle import IdleTrimmer
from skpointmachine.current.no_current import NoCurrentRule
from skpointmachine.current.views import current_views
from skpointmachine.current.views.details import CurveDetails
from skpointmachine.current.views.patterns import PatternShares
from skpointmachine.parameters import Seed, check_choice

MAX_EXCESS = 0.15


def make_current_classifier(
    method: str = "recommended", *, unknown_rate: float | None = None, random_state: Seed = None
) -> Pipeline:
    """Build a classifier that names the fault behind a throw's motor current.

    The one step, ``classify``, is a `ViewClassifier` over the detector's views of the throw and
    three more: ``details``, ``patterns`` and ``strongest``. It answers "unknown" (-1 among numbers)
    for a throw that is grossly unlike all of training, has a dead phase that no class shows, or has
    a time or a current well beyond those of its likeliest class. Pass ``classify__groups`` to
    ``fit`` when several throws come from one machine.

    Worth searching is ``classify__alpha`` in 0.001, 0.005, 0.05.

    Parameters
    ----------
    method : {"recommended"}, default="recommended"
        The papers have no method for this task.
    unknown_rate : float, optional
        Also answer "unknown" for a new fault, at the cost of this share of the trained ones.
    random_state : int, optional
        Accepted as by every factory. The method has no randomness.

    Returns
    -------
    Pipeline
        Unfitted.

    Examples
    --------
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, y = make_current_curves(60, 120, random_state=0)
    >>> make_current_classifier().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.8
    True
    """
    check_choice("method", method, ("recommended",))
    views = [
        *current_views(),
        ("details", CurveDetails()),
        ("patterns", PatternShares("above")),
        ("strongest", PatternShares("strongest")),
    ]
    classifier = ViewClassifier(
        views,
        prepare=IdleTrimmer(),
        rule=NoCurrentRule(),
        unknown_rate=unknown_rate,
        max_excess=MAX_EXCESS,
    )
    return Pipeline([("classify", classifier)])
