"""Estimators that find faulty throws from motor current."""
