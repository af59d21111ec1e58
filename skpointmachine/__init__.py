"""Scikit-learn estimators that diagnose railway point machines."""

__version__ = "0.1.0"
