"""Fitting the temperature and the thresholds on held-out rows."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from torch import Tensor

from adagate.labels import Task
from adagate.metrics import f1
from adagate.text.corpus import Floats
from adagate.training.losses import log_loss

_TEMPERATURES = 0.1, 5.0
_THRESHOLDS = np.linspace(0.5, 0.05, 46)


def fit_temperature(logits: Tensor, targets: Tensor, weights: Tensor, task: Task) -> tuple[float, float]:
    """The best temperature, and the mean log loss at it."""
    # As in Platt scaling, a few rows that are all right do not justify certainty.
    doubt = 1 / (len(targets) + 2)

    def loss(log_temperature: float) -> float:
        return float((log_loss(logits / math.exp(log_temperature), targets, task, doubt) * weights).mean())

    best = minimize_scalar(loss, bounds=np.log(_TEMPERATURES), method="bounded", options={"xatol": 0.01})
    return math.exp(best.x), float(best.fun)


def fit_thresholds(chances: Floats, truth: NDArray[np.bool_]) -> list[float]:
    """One threshold, best for micro-F1 plus macro-F1: most labels have too few dev rows for their own."""
    support = truth.sum(0)

    def score(threshold: float) -> float:
        chosen = chances >= threshold
        hits, predicted = (chosen & truth).sum(0), chosen.sum(0)
        macro = f1(hits, predicted, support).sum() / max(np.count_nonzero(support), 1)
        return float(f1(hits.sum(), predicted.sum(), support.sum()) + macro)

    return [round(float(max(_THRESHOLDS, key=score)), 2)] * truth.shape[1]
