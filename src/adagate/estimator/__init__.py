"""adagate for scikit-learn."""

from adagate.estimator.classifier import TextClassifier

__all__ = ["TextClassifier"]
