"""Scores of predictions against the truth."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adagate.labels import Label
from adagate.text.corpus import Floats, Ints

Flags = NDArray[np.bool_]


def f1(hits: NDArray[Any], predicted: NDArray[Any], support: NDArray[Any]) -> Floats:
    return np.asarray(2 * hits / np.maximum(predicted + support, 1))


def same_answers(first: Ints | Flags, second: Ints | Flags) -> Flags:
    """For each row, whether it has the same label in both or, of several, all the same ones."""
    return np.asarray(first == second if first.ndim == 1 else (first == second).all(1))


def single_label_scores(
    truth: Ints, predicted: Ints, labels: Sequence[Label], values: Sequence[float] | None
) -> dict[str, Any]:
    """`truth` and `predicted` are places in `labels`. `values` are the labels as ratings, or NaN."""
    size = len(labels)
    confusion = np.bincount(truth * size + predicted, minlength=size * size).reshape(size, size)
    scores: dict[str, Any] = {"n": len(truth), "accuracy": float(confusion.trace() / len(truth))}
    if values is not None:
        errors = np.array(values)[predicted] - np.array(values)[truth]
        if (errors := errors[np.isfinite(errors)]).size:
            scores |= {"rmse": float(np.sqrt(np.mean(errors**2))), "mae": float(np.mean(np.abs(errors)))}
    by_label = _by_label(confusion.diagonal(), confusion.sum(0), confusion.sum(1), labels)
    return scores | by_label | {"confusion": confusion.tolist()}


def multi_label_scores(truth: Flags, predicted: Flags, labels: Sequence[Label]) -> dict[str, Any]:
    return scores_from_counts(label_counts(truth, predicted), same_answers(truth, predicted), labels)


def label_counts(truth: Flags, predicted: Flags) -> Ints:
    """Each label's hits, predictions and true rows. They add up over chunks of rows."""
    return np.stack([(truth & predicted).sum(0), predicted.sum(0), truth.sum(0)])


def scores_from_counts(counts: Ints, is_right: Flags, labels: Sequence[Label]) -> dict[str, Any]:
    hits, predicted, support = counts
    return {
        "n": len(is_right),
        "accuracy": float(is_right.mean()),
        "micro_f1": float(f1(*counts.sum(1))),
        **_by_label(hits, predicted, support, labels),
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
