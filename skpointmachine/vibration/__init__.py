"""Estimators that name a fault from vibration."""
