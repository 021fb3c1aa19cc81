"""From scores to probabilities, and from probabilities to decisions."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adagate.errors import AdagateError
from adagate.labels import Task
from adagate.text.corpus import Floats

_CURVE_POINTS = 200


class OperatingPoint(NamedTuple):
    threshold: float
    precision: float  # the share of the answers that are right
    coverage: float  # the share of the rows that get an answer


def probabilities(logits: Floats, task: Task, temperature: float) -> Floats:
    scaled = np.divide(logits, temperature, dtype=np.float64)
    if task == "multi":
        return np.asarray(0.5 + 0.5 * np.tanh(scaled / 2))
    scaled -= scaled.max(1, keepdims=True)
    np.exp(scaled, out=scaled)
    scaled /= scaled.sum(1, keepdims=True)
    return scaled


def log_odds(chances: Floats, task: Task) -> Floats:
    """Unlike probabilities, these keep moving when a model is nearly certain."""
    others = 1 - chances
    if task != "multi":  # near certainty, the subtraction has lost every digit
        is_top = np.arange(chances.shape[1]) == chances.argmax(1)[:, None]
        others[is_top] = chances.sum(1, where=~is_top)
    floor = 1e-16 if task == "multi" else 1e-300
    return np.asarray(np.log(chances.clip(floor)) - np.log(others.clip(floor)))


def decide(chances: Floats, thresholds: list[float] | None) -> NDArray[Any]:
    """Each row's likeliest label by number or, given thresholds, a flag for each label."""
    return np.asarray(chances.argmax(1) if thresholds is None else chances >= np.array(thresholds))


def confidence(chances: Floats, decisions: NDArray[Any]) -> Floats:
    """The probability that a row's whole answer is right."""
    if decisions.ndim == 1:
        return np.asarray(chances.max(1))
    return np.asarray(np.where(decisions, chances, 1 - chances).prod(1))


def precision_curve(confidence: Floats, is_right: NDArray[np.bool_]) -> list[list[float]]:
    """[threshold, precision, coverage] of answering only at or above each threshold, by rising threshold."""
    if not len(confidence):
        return []
    order = confidence.argsort()
    ascending = confidence[order]
    thresholds = np.unique(ascending[np.linspace(0, len(order) - 1, _CURVE_POINTS).round().astype(int)])
    skipped = ascending.searchsorted(thresholds)
    answered = len(order) - skipped
    right = is_right[order][::-1].cumsum()[answered - 1]
    points: list[list[float]] = np.column_stack(
        [thresholds, right / answered, answered / len(order)]
    ).tolist()
    return points


def operating_point(curve: list[list[float]], precision: float) -> OperatingPoint:
    """The point of a `precision_curve` that answers the most rows with at least this precision."""
    if not 0 < precision <= 1:
        raise AdagateError(
            f"The precision must be above 0 and at most 1, such as 0.95, but it is {precision}."
        )
    if not curve:
        raise AdagateError(
            "This model was trained without held-out rows, so its precision is unknown. "
            "Train with more rows or with --dev, or set --min-confidence yourself."
        )
    points = [OperatingPoint(*point) for point in curve]
    if found := next((point for point in points if point.precision >= precision), None):
        return found
    best = max(points, key=lambda point: point.precision)
    raise AdagateError(
        f"No threshold reached a precision of {precision:g} on held-out rows. The best was "
        f"{best.precision:.3f}, answering {best.coverage:.1%} of them. Ask for less, or train a better model."
    )
