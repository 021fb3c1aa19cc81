"""The page that `evaluate --report` writes."""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import binomtest

from adagate.analysis.evaluation import Judged
from adagate.analysis.pages import render
from adagate.analysis.plots import confusion_plot, coverage_plot, reliability_plot
from adagate.files import StrPath, atomic_write
from adagate.metrics import Flags
from adagate.runtime.model import Model
from adagate.runtime.probabilities import precision_curve
from adagate.text.corpus import Floats

_BINS = 10
_ERRORS_SHOWN = 12
_WIDEST_MATRIX = 20


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def write_report(path: StrPath, model: Model, judged: Judged, scores: dict[str, Any], source: str) -> None:
    """`judged` and `scores` are of the whole file `source`."""
    rows, decisions, confidence, is_right = judged
    counts = np.bincount(decisions.nonzero()[1] if rows.multi_label else decisions)
    predicted = Counter(dict(zip(model.labels, counts.tolist(), strict=False)))

    surest_first = (-confidence).argsort(kind="stable")
    errors = rows.take(surest_first[~is_right[surest_first]][:_ERRORS_SHOWN].tolist())
    explanations = model.explain(*errors.inputs)
    calibration_error, reliability = _reliability(confidence, is_right)
    page = render(
        "report.html",
        preset=model.manifest.preset,
        source="standard input" if source == "-" else Path(source).name,
        scores=scores,
        accuracy=proportion(int(is_right.sum()), len(rows)),
        calibration_error=calibration_error,
        labels=[_with_intervals(line, predicted[line["label"]]) for line in scores["per_class"]],
        plots={
            "reliability": reliability,
            "coverage": coverage_plot(precision_curve(confidence, is_right)),
            "confusion": _confusion(scores) if "confusion" in scores else None,
        },
        confused=_WIDEST_MATRIX,
        errors=zip(errors.labels, explanations, strict=True),
    )
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))


def proportion(hits: int, count: int) -> Estimate:
    """With Wilson's 95% interval, which holds for small counts too."""
    return Estimate(hits / count, *binomtest(hits, count).proportion_ci(method="wilson"))


def _with_intervals(scores: dict[str, Any], predicted: int) -> dict[str, Any]:
    support = scores["support"]
    hits = round(scores["recall"] * support)
    # F1 is a rising function of hits / (hits + mistakes of both kinds), which is a plain proportion.
    involved = support + predicted - hits
    return scores | {
        "precision": predicted and proportion(hits, predicted),
        "recall": support and proportion(hits, support),
        "f1": involved and Estimate(*(2 * share / (1 + share) for share in proportion(hits, involved))),
    }


def _reliability(confidence: Floats, is_right: Flags) -> tuple[float, str]:
    """The expected calibration error over bins of equal width, and their plot."""
    bins = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    groups = [bins == number for number in np.unique(bins)]
    stated = np.array([confidence[group].mean() for group in groups])
    found, low, high = np.array(
        [proportion(int(is_right[group].sum()), int(group.sum())) for group in groups]
    ).T
    error = np.average(np.abs(stated - found), weights=np.sum(groups, axis=1))
    return float(error), reliability_plot(stated, found, low, high)


def _confusion(scores: dict[str, Any]) -> str:
    counts = np.array(scores["confusion"])
    mistakes = counts.sum(0) + counts.sum(1) - 2 * counts.diagonal()
    shown = np.sort((-mistakes).argsort(kind="stable")[:_WIDEST_MATRIX])
    labels = [str(scores["per_class"][number]["label"]) for number in shown]
    return confusion_plot(counts[np.ix_(shown, shown)], counts.sum(1)[shown], labels)
