"""Meta-estimators."""
