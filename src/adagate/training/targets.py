"""Labels as a matrix, and the decision whether they are ratings."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from adagate.config import MAX_LABELS
from adagate.errors import DataError
from adagate.labels import Label, distinct_labels, label_numbers, numeric_values
from adagate.progress import Progress
from adagate.rows import Rows
from adagate.text.corpus import Corpus, Floats
from adagate.text.statistics import term_counts

_MOST_RATINGS = 101
_ROWS_TO_JUDGE_ORDER = 30_000


def find_labels(rows: Rows, progress: Progress) -> list[Label]:
    labels, merged = distinct_labels(chain.from_iterable(rows.labels))
    for spellings in merged[:10]:
        progress.note(f"Merged into one label: {', '.join(map(repr, spellings))}.")
    if len(merged) > 10:
        progress.note(f"{len(merged) - 10} more labels had several spellings.")
    if len(labels) < (1 if rows.multi_label else 2):
        found = f"only the label {labels[0]!r}" if labels else "no labelled rows"
        raise DataError(f"Training needs two or more labels, but found {found}. Check the label column.")
    if len(labels) > MAX_LABELS:
        raise DataError(
            f"Found {len(labels):,} labels, and the limit is {MAX_LABELS:,}. Check the label column."
        )
    return labels


def check_known(rows: Rows, labels: Sequence[Label]) -> None:
    cells = list(chain.from_iterable(rows.labels))
    numbers = label_numbers(cells, labels)
    if not cells or -1 in numbers:
        found = (
            f"the label {cells[numbers.index(-1)]!r}, which the teacher lacks"
            if cells
            else "no labelled rows"
        )
        raise DataError(f"The data has {found}. Use the data that the teacher was trained on.")


def target_matrix(cells: Sequence[Sequence[Label]], labels: Sequence[Label]) -> Any:
    """A sparse row of 0s and 1s for each cell. Labels that are not in `labels` leave no mark."""
    numbers = np.array(label_numbers(list(chain.from_iterable(cells)), labels), np.int64)
    rows = np.arange(len(cells)).repeat([len(cell) for cell in cells])
    known = numbers >= 0
    marks = np.ones(known.sum(), np.float32)
    matrix = sparse.csr_array((marks, (rows[known], numbers[known])), (len(cells), len(labels)))
    matrix.data[:] = 1
    return matrix


def rating_values(
    labels: Sequence[Label], corpus: Corpus, targets: Any, *, ordinal: bool | None, progress: Progress
) -> list[float] | None:
    """The labels as ratings, or None if they are to be plain classes. `ordinal` is the user's word."""
    values = numeric_values(labels)
    if ordinal and values is None:
        raise DataError(f"Ordered labels must be distinct numbers, but they are {labels[:10]}. Recode them.")
    if values is None or ordinal is False or (not ordinal and not 3 <= len(labels) <= _MOST_RATINGS):
        return None
    if ordinal or follows_order(np.array(values), corpus, targets):
        reason = "as asked" if ordinal else "since the words follow their order; --no-ordinal turns this off"
        progress.note(f"The labels are ordered ratings ({reason}).")
        return values
    progress.note(
        "The labels are unordered class codes (the words do not follow their order; see --ordinal)."
    )
    return None


def follows_order(values: Floats, corpus: Corpus, targets: Any) -> bool:
    """Whether a steady trend along `values` explains much of how the labels' words differ.

    Products are taken between two halves of the rows, so that sampling noise cancels instead of adding up.
    """
    vocabulary = int(corpus.tokens.max()) + 1
    rows = np.arange(0, len(corpus), 1 + len(corpus) // _ROWS_TO_JUDGE_ORDER)
    halves = rows[::2], rows[1::2]
    counts = [term_counts(corpus[half], targets[half], vocabulary, once=True) for half in halves]
    seen = (counts[0].sum(0) > 0) & (counts[1].sum(0) > 0)
    if seen.sum() < 3:
        return False
    weights = np.sqrt(targets.sum(0))[seen]
    weights /= weights.sum()
    frequency = (counts[0] + counts[1]).sum(1, keepdims=True)
    profiles = [count[:, seen] / count[:, seen].sum(0) / np.sqrt(frequency + 20) for count in counts]
    first, second = (profile - (profile @ weights)[:, None] for profile in profiles)
    shared = (first.T @ second) * np.sqrt(np.outer(weights, weights))

    trend = (values[seen] - values[seen] @ weights) * np.sqrt(weights)
    if shared.trace() <= 0:
        return False
    explained = trend @ shared @ trend / (trend @ trend) / shared.trace()
    chance = 1 / (seen.sum() - 1)
    return bool(explained > chance + (1 - chance) / 3)
