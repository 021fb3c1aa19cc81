"""Preparing rows for training: labels, the dev split, the vocabulary, ids and weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from adagate.config import Settings
from adagate.errors import DataError
from adagate.labels import Label, Task, label_numbers
from adagate.progress import Progress
from adagate.rows import Rows
from adagate.text.corpus import Floats, Ints
from adagate.text.ids import UNKNOWN, IdIndex
from adagate.text.spool import CorpusFile
from adagate.text.vocabulary import Vocabulary, build_vocabulary
from adagate.training.augment import nonsense
from adagate.training.examples import Examples
from adagate.training.splits import held_out, text_groups
from adagate.training.targets import check_known, find_labels, rating_values, target_matrix

_FEWEST_DEV_ROWS, _MOST_DEV_ROWS = 5, 10_000
_MOST_NONSENSE = 2000


@dataclass(frozen=True)
class Dataset:
    task: Task
    labels: list[Label]
    values: list[float] | None
    prior: list[float]
    vocabulary: Vocabulary
    corpus_file: CorpusFile
    indexes: dict[str, IdIndex]
    rows: Rows
    examples: Examples  # `rows`, then any that are made up
    is_dev: NDArray[np.bool_]
    may_refit: bool  # a dev file given by the user is never trained on
    teacher_answers: NDArray[Any] | None = None  # for the dev rows, to measure agreement with

    @cached_property
    def train(self) -> Examples:
        return self.examples[np.flatnonzero(~self.is_dev)]

    @cached_property
    def dev(self) -> Examples:
        return self.examples[np.flatnonzero(self.is_dev)]

    def with_made_up(self, rows: Rows, chances: Floats, groups: Ints | None = None) -> Self:
        """Add training rows with probabilities for targets. `groups` ties them to the rows that they vary."""
        corpus = self.corpus_file.add(rows.texts)
        if groups is None:
            groups = np.full(len(rows), self.examples.groups.max() + 1)
        targets = sparse.csr_array(chances.astype(np.float32))
        weights, is_real = np.ones(len(rows), np.float32), np.zeros(len(rows), bool)
        added = Examples(corpus, _id_rows(rows, self.indexes), targets, weights, groups, is_real)
        examples = self.examples + added[np.flatnonzero(corpus.lengths)]
        return replace(
            self, examples=examples, is_dev=np.pad(self.is_dev, (0, len(examples) - len(self.is_dev)))
        )


def prepare(
    given: Rows,
    dev: Rows | None,
    settings: Settings,
    progress: Progress,
    *,
    labels: list[Label] | None = None,
) -> Dataset:
    """`labels` are a teacher's. Without them, they are those of the rows."""
    rows = _usable(given, progress)
    if labels is None:
        labels = find_labels(rows, progress)
    else:
        check_known(rows, labels)
    own_rows = len(rows)
    if dev is not None:
        rows = _joined(rows, _with_known_labels(dev, labels, progress))
    targets, groups = target_matrix(rows.labels, labels), text_groups(rows.texts)
    is_dev = (
        np.arange(len(rows)) >= own_rows if dev is not None else _split(groups, targets, settings, progress)
    )
    train_rows = np.flatnonzero(~is_dev)

    train = rows.take(train_rows.tolist())
    vocabulary = build_vocabulary(train.texts, settings)
    if settings.encoder != "tfidf":  # which reads no vectors
        progress.note(f"Vectors: {vocabulary.description}.")
    corpus_file = CorpusFile(vocabulary.tokenizer, len(vocabulary.vectors))
    corpus = corpus_file.add(rows.texts)
    has_text = corpus.lengths > 0
    if not has_text[train_rows].any():
        raise DataError("Every training text is empty. Check the text column, or name it with --text.")
    if not has_text.all():
        progress.note(f"Rows with no text, used only for the label prior: {(~has_text).sum():,}.")

    if rows.ids and not settings.ids_in:
        progress.note("This preset is defined without users and products, so their columns are not used.")
    named = rows.take(range(own_rows)) if settings.refit else train
    indexes = {role: IdIndex.fit(names) for role, names in named.ids.items() if settings.ids_in}

    if rows.multi_label and settings.ordinal:
        raise DataError(
            "Labels cannot be both ordered and several to a row. Drop --ordinal or --multi-label."
        )
    values = None
    if not rows.multi_label:
        values = rating_values(
            labels, corpus[train_rows], targets[train_rows], ordinal=settings.ordinal, progress=progress
        )
    task: Task = "multi" if rows.multi_label else "single" if values is None else "ordinal"
    weights, is_real = row_weights(rows, targets, own_rows, settings), np.ones(len(rows), bool)
    examples = Examples(corpus, _id_rows(rows, indexes), targets, weights, groups, is_real)
    prior = (targets[:own_rows].sum(0).astype(np.float64) / own_rows).tolist()
    kept = np.flatnonzero(has_text)
    rows = rows.take(kept.tolist())
    data = Dataset(
        task,
        labels,
        values,
        prior,
        vocabulary,
        corpus_file,
        indexes,
        rows,
        examples[kept],
        is_dev[kept],
        dev is None,
    )
    return _with_nonsense(data, settings)


def _with_nonsense(data: Dataset, settings: Settings) -> Dataset:
    """Text that means nothing should get the answer that no text gets."""
    rows = np.flatnonzero(~data.is_dev)
    count = min(round(settings.noise * len(rows)), _MOST_NONSENSE)
    if not count:
        return data
    texts = nonsense(data.rows.take(rows.tolist()).texts, data.vocabulary, count, settings.seed)
    real = data.train
    balance = real.weights @ real.targets / real.weights.sum()
    return data.with_made_up(Rows(texts), np.tile(balance, (count, 1)))


def _id_rows(rows: Rows, indexes: dict[str, IdIndex]) -> Ints:
    ids = np.full((len(rows), len(indexes)), UNKNOWN, np.int64)
    for column, (role, index) in enumerate(indexes.items()):
        if role in rows.ids:
            ids[:, column] = index.rows(rows.ids[role])
    return ids


def _usable(given: Rows, progress: Progress) -> Rows:
    rows = given.labelled(progress)
    if rows.weights is None or all(rows.weights):
        return rows
    if not any(rows.weights):
        raise DataError("Every row has the weight 0. Give some rows a positive weight.")
    return rows.take([number for number, weight in enumerate(rows.weights) if weight])


def _with_known_labels(dev: Rows, labels: list[Label], progress: Progress) -> Rows:
    dev = dev.labelled(progress)
    cells = list(chain.from_iterable(dev.labels))
    numbers = label_numbers(cells, labels)
    if -1 in numbers:
        what = "labels" if dev.multi_label else "rows with a label"
        example = cells[numbers.index(-1)]
        progress.note(f"Dev {what} not in training, such as {example!r}, skipped: {numbers.count(-1):,}.")
    if not dev.multi_label:
        dev = dev.take([row for row, number in enumerate(numbers) if number >= 0])
    if not len(dev):
        raise DataError("The dev file has no row with one of the training labels. Check its label column.")
    return dev


def _joined(rows: Rows, dev: Rows) -> Rows:
    if rows.weights is not None and dev.weights is None:
        dev = replace(dev, weights=[float(np.mean(rows.weights))] * len(dev))
    return Rows.joined([rows, replace(dev, ids={role: [""] * len(dev) for role in rows.ids} | dev.ids)])


def _split(groups: Any, targets: Any, settings: Settings, progress: Progress) -> NDArray[np.bool_]:
    is_dev = held_out(groups, targets, min(settings.dev_share, _MOST_DEV_ROWS / len(groups)), settings.seed)
    if len(np.unique(groups[is_dev])) >= _FEWEST_DEV_ROWS:
        return is_dev
    progress.note("Too few distinct texts to hold any out, so there is no held-out score or calibration.")
    return np.zeros_like(is_dev)


def row_weights(rows: Rows, targets: Any, own_rows: int, settings: Settings) -> Floats:
    weights = np.ones(len(rows)) if rows.weights is None else np.array(rows.weights, np.float64)
    if settings.class_weight == "balanced":
        totals = targets[:own_rows].T @ weights[:own_rows]
        labels_in_row = targets.sum(1)
        # A row with several labels takes their mean weight, and one with none the commonest label's.
        rarity = targets @ (totals.max() / np.where(totals > 0, totals, 1)) / np.maximum(labels_in_row, 1)
        weights *= np.where(labels_in_row > 0, rarity, 1)
    return np.asarray(weights / weights[:own_rows].mean(), np.float32)
