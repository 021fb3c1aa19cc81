"""Scores of predictions against the truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adagate.labels import Label
from adagate.text.corpus import Floats, Ints


def f1(hits: NDArray[Any], predicted: NDArray[Any], support: NDArray[Any]) -> Floats:
    return np.asarray(2 * hits / np.maximum(predicted + support, 1))


def single_label_scores(
    truth: Ints, predicted: Ints, labels: Sequence[Label], values: Sequence[float] | None
) -> dict[str, Any]:
    """`truth` and `predicted` are places in `labels`. With `values`, the labels are ratings."""
    size = len(labels)
    confusion = np.bincount(truth * size + predicted, minlength=size * size).reshape(size, size)
    scores: dict[str, Any] = {"n": len(truth), "accuracy": float(confusion.trace() / len(truth))}
    if values is not None:
        errors = np.array(values)[predicted] - np.array(values)[truth]
        scores |= {"rmse": float(np.sqrt(np.mean(errors**2))), "mae": float(np.mean(np.abs(errors)))}
    by_label = _by_label(confusion.diagonal(), confusion.sum(0), confusion.sum(1), labels)
    return scores | by_label | {"confusion": confusion.tolist()}


def multi_label_scores(
    truth: NDArray[np.bool_], predicted: NDArray[np.bool_], labels: Sequence[Label]
) -> dict[str, Any]:
    """A row is accurate when all of its labels are right."""
    counts = (truth & predicted).sum(0), predicted.sum(0), truth.sum(0)
    return {
        "n": len(truth),
        "accuracy": float((truth == predicted).all(1).mean()),
        "micro_f1": float(f1(*(count.sum() for count in counts))),
        **_by_label(*counts, labels),
    }


def _by_label(hits: Ints, predicted: Ints, support: Ints, labels: Sequence[Label]) -> dict[str, Any]:
    """As in scikit-learn, the macro average is over the labels that are true or predicted somewhere."""
    scores, present = f1(hits, predicted, support), (predicted + support) > 0
    return {
        "macro_f1": float(scores[present].mean()) if present.any() else 0.0,
        "per_class": [
            {
                "label": label,
                "precision": float(hits[number] / max(predicted[number], 1)),
                "recall": float(hits[number] / max(support[number], 1)),
                "f1": float(scores[number]),
                "support": int(support[number]),
            }
            for number, label in enumerate(labels)
        ],
    }
