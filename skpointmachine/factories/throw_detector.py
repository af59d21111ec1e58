"""The recommended detector, with the parts that suit motor current."""

from typing import Any

from skpointmachine.current.aligner import ThrowAligner
from skpointmachine.current.explainer import CurveExplainer
from skpointmachine.current.no_current import NoCurrentRule
from skpointmachine.current.views import current_views
from skpointmachine.detection.view_detector import ViewDetector
from skpointmachine.named_views import Views

PARTS = {"prepare": ThrowAligner, "rule": NoCurrentRule, "explainer": CurveExplainer}


class ThrowDetector(ViewDetector):
    """A `ViewDetector` whose parts, unless given, are those for motor current.

    Parameters
    ----------
    views : list of (str, transformer), optional
        By default ``shape``, ``phases``, ``levels``, ``ripple``, ``swell`` and ``changes``.
    prepare : transformer or "drop", optional
        By default `ThrowAligner`.
    rule : estimator or "drop", optional
        By default `NoCurrentRule`.
    explainer : estimator or "drop", optional
        By default `CurveExplainer`.
    n_neighbors : int, float or list of those, optional
        By default 3%, 20% and 25% of the references.
    combine : {"blend", "mean", "worst"}, default="blend"
        As in `ViewDetector`, whose attributes this has too.
    false_alarm_rate : float, optional
        As in `LOFDetector`.
    max_contamination : float, default=0.3
        As in `LOFDetector`.
    max_references : int, default=1024
        A larger training set is sampled, which keeps the cost linear in its size.

    Examples
    --------
    >>> from skpointmachine.datasets import make_current_curves
    >>> X, _ = make_current_curves(300, 0, random_state=0)
    >>> ThrowDetector().fit(X[1:]).predict([X[0], X[0] * 1.3])
    array([ 1, -1])
    """

    def _named_views(self) -> Views:
        return current_views() if self.views is None else self.views

    def _part(self, name: str) -> Any:
        return PARTS[name]() if getattr(self, name) is None else getattr(self, name)
