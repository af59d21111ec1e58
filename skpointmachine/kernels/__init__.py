"""Array functions behind the estimators. Nothing here imports scikit-learn."""
