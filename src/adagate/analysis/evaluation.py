"""Scoring a model on labelled rows, a chunk at a time."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from adagate.config import MAX_LABELS
from adagate.errors import DataError
from adagate.labels import Label, identity, label_numbers, numeric_values, tidy
from adagate.metrics import Flags, label_counts, same_answers, scores_from_counts, single_label_scores
from adagate.rows import Rows
from adagate.runtime.model import Model
from adagate.runtime.probabilities import confidence, decide
from adagate.text.corpus import Floats, Ints


class Judged(NamedTuple):
    """A chunk's labelled rows, and how the model did on each."""

    rows: Rows
    decisions: Ints | Flags
    confidence: Floats
    is_right: Flags


def evaluate(
    model: Model,
    chunks: Iterable[Rows],
    *,
    min_confidence: float | None = None,
    keep: list[Judged] | None = None,
) -> dict[str, Any]:
    """Scores over all labelled rows. `min_confidence` adds the coverage and precision above it."""
    manifest = model.manifest
    tally = new_tally(model.labels, manifest.values, multi_label=manifest.task == "multi")
    unlabelled = answered = answered_rightly = count = 0
    for chunk in chunks:
        rows = chunk.labelled()
        chances = model.predict_proba(*rows.inputs)
        decisions = decide(chances, manifest.thresholds)
        judged = Judged(rows, decisions, confidence(chances, decisions), tally.add(rows.labels, decisions))
        if keep is not None:
            keep.append(judged)
        is_answered = judged.confidence >= (min_confidence or 0)
        count += len(rows)
        unlabelled += len(chunk) - len(rows)
        answered += int(is_answered.sum())
        answered_rightly += int(judged.is_right[is_answered].sum())
    if not count:
        raise DataError(
            "There are no labelled rows to score. Check the label column, or name it with --label."
        )

    scores = tally.scores() | {"unseen_labels": tally.labels[len(model.labels) :], "unlabelled": unlabelled}
    if min_confidence is not None:
        precision = answered_rightly / answered if answered else None
        scores |= {"threshold": min_confidence, "coverage": answered / count, "precision": precision}
    return scores


def new_tally(
    labels: list[Label], values: list[float] | None, *, multi_label: bool
) -> "_Tally | _MultiLabelTally":
    """Counts decisions against true labels, and adds to `labels` those that it lacks."""
    return _MultiLabelTally(labels) if multi_label else _Tally(labels, values)


class _Tally:
    def __init__(self, labels: list[Label], values: list[float] | None) -> None:
        self.labels = labels
        self._has_values = values is not None
        self._pairs: list[Ints] = []

    def add(self, cells: Sequence[Sequence[Label]], decisions: Ints) -> Flags:
        """Count a chunk, and say which of its rows are right."""
        truth = _numbers_adding_unseen(cells, self.labels)
        self._pairs.append(np.stack([truth, decisions]))
        return same_answers(truth, decisions)

    def scores(self) -> dict[str, Any]:
        truth, predicted = np.concatenate(self._pairs, axis=1)
        values = [(numeric_values([label]) or [math.nan])[0] for label in self.labels]
        return single_label_scores(truth, predicted, self.labels, values if self._has_values else None)


class _MultiLabelTally:
    def __init__(self, labels: list[Label]) -> None:
        self.labels = labels
        self._counts = np.zeros((3, len(labels)), np.int64)
        self._is_right: list[Flags] = []

    def add(self, cells: Sequence[Sequence[Label]], decisions: Flags) -> Flags:
        numbers = _numbers_adding_unseen(cells, self.labels)
        truth = np.zeros((len(cells), len(self.labels)), bool)
        truth[np.arange(len(cells)).repeat([len(cell) for cell in cells]), numbers] = True
        predicted = self._widened(decisions)
        self._counts = self._widened(self._counts) + label_counts(truth, predicted)
        self._is_right.append(same_answers(truth, predicted))
        return self._is_right[-1]

    def scores(self) -> dict[str, Any]:
        return scores_from_counts(self._counts, np.concatenate(self._is_right), self.labels)

    def _widened(self, matrix: Any) -> Any:
        return np.pad(matrix, [(0, 0), (0, len(self.labels) - matrix.shape[1])])


def _numbers_adding_unseen(cells: Sequence[Sequence[Label]], labels: list[Label]) -> Ints:
    """The place in `labels` of every label in `cells`. Labels that are not there yet are appended."""
    found = list(chain.from_iterable(cells))
    known = set(map(identity, labels))
    labels += {
        key: tidy(label) for label in dict.fromkeys(found) if (key := identity(label)) not in known
    }.values()
    if len(labels) > MAX_LABELS:
        raise DataError(
            f"Found more than {MAX_LABELS:,} labels. Check the label column, or name it with --label."
        )
    return np.array(label_numbers(found, labels), np.int64)
