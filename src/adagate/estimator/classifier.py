"""The scikit-learn estimator."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from adagate.config import DEFAULT_PRESET, settings_for
from adagate.errors import DataError
from adagate.estimator.answers import Answers, column_name
from adagate.files import StrPath
from adagate.progress import Progress
from adagate.rows import Columns, Rows
from adagate.runtime.inputs import as_strings
from adagate.runtime.probabilities import decide
from adagate.tables import from_frame, guess_text
from adagate.text.corpus import Floats


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies texts, given as a sequence of strings or as a pandas or polars frame.

    `model` is a preset. `text`, `user` and `product` name columns of a frame. The other parameters are the
    flags of `adagate train`, and None leaves the preset's value. After `fit`, `model_` is the same
    `adagate.Model` that `adagate.load` would give.
    """

    def __init__(
        self,
        model: str = DEFAULT_PRESET,
        *,
        text: str | Sequence[str] | None = None,
        user: str | None = None,
        product: str | None = None,
        vectors: StrPath | None = None,
        ordinal: bool | None = None,
        class_weight: str | None = None,
        vocabulary: int | None = None,
        quantize: bool | None = None,
        epochs: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        epsilon: float | None = None,
        beta: float | None = None,
        c: float | None = None,
        widths: Sequence[int] | None = None,
        filters: int | None = None,
        hidden: int | None = None,
        dimensions: int | None = None,
        id_size: int | None = None,
        word_pooler: str | None = None,
        sentence_pooler: str | None = None,
        seed: int | None = None,
        threads: int | None = None,
        device: str | None = None,
    ) -> None:
        self.model = model
        self.text = text
        self.user = user
        self.product = product
        self.vectors = vectors
        self.ordinal = ordinal
        self.class_weight = class_weight
        self.vocabulary = vocabulary
        self.quantize = quantize
        self.epochs = epochs
        self.batch_size = batch_size
        self.learning_rate = learning_rate
        self.epsilon = epsilon
        self.beta = beta
        self.c = c
        self.widths = widths
        self.filters = filters
        self.hidden = hidden
        self.dimensions = dimensions
        self.id_size = id_size
        self.word_pooler = word_pooler
        self.sentence_pooler = sentence_pooler
        self.seed = seed
        self.threads = threads
        self.device = device

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """`y` has a label for each text or, for multi-label, a list of labels or a row of 0s and 1s."""
        from adagate.training.pipeline import train  # an unpickled estimator predicts without torch

        overrides = {name: _plain(value) for name, value in self.get_params().items()}
        preset, text, user, product = (overrides.pop(name) for name in ("model", "text", "user", "product"))
        settings = settings_for(preset, **overrides)
        named = Columns(
            text=(text,) if isinstance(text, str) else tuple(text or ()), user=user, product=product
        )
        if named.roles and not _is_frame(X):
            raise DataError("`user` and `product` name columns, but X is not a data frame. Pass a frame.")

        columns, rows = _read(X, named)
        answers, labels = Answers.read(y)
        if len(labels) != len(rows):
            raise DataError(f"There are {len(rows)} texts but {len(labels)} labels. Give one for each text.")
        rows = replace(
            rows, labels=labels, weights=_weights(sample_weight, len(rows)), multi_label=answers.is_multi
        )
        remembered = replace(
            columns,
            text=columns.text or (column_name(X, "text"),),
            label=answers.columns,
            multi_label=answers.is_multi,
        )
        self.model_ = train(rows, preset, settings, columns=remembered, progress=_Log())
        self.classes_ = answers.classes
        self._columns, self._answers = columns, answers
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Labels in the type and form that `fit` was given."""
        decisions = decide(self._model_probabilities(X), self.model_.manifest.thresholds)
        return self._answers.written(decisions, self.model_.labels)

    def predict_proba(self, X: Any) -> Floats:
        """A row for each text and a column for each of `classes_`."""
        chances = self._model_probabilities(X)
        return self._answers.by_class(chances, self.model_.labels)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy. With several labels to a row, all of them must be right."""
        predicted = self.predict(X)
        if self._answers.form != "lists":
            return float(accuracy_score(y, predicted, sample_weight=sample_weight))
        is_right = [
            set(given) == set(found) for given, found in zip(Answers.read(y)[1], predicted, strict=True)
        ]
        return float(np.average(is_right, weights=sample_weight))

    def save(self, path: StrPath) -> None:
        """Write a model file for `adagate.load` and the command line."""
        check_is_fitted(self)
        self.model_.save(path)

    def _model_probabilities(self, X: Any) -> Floats:
        check_is_fitted(self)
        _, rows = _read(X, self._columns)
        return self.model_.predict_proba(*rows.inputs)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = tags.input_tags.one_d_array = True
        tags.classifier_tags.multi_label = True
        return tags


class _Log(Progress):
    def note(self, message: str) -> None:
        logging.getLogger("adagate").info(message)


def _read(X: Any, columns: Columns) -> tuple[Columns, Rows]:
    if not _is_frame(X):
        is_one_column = isinstance(X, np.ndarray) and X.shape[1:] == (1,)
        return columns, Rows(as_strings(X[:, 0] if is_one_column else X, "X"))
    table = from_frame(X)
    if not columns.text:
        columns = replace(columns, text=(guess_text(table, exclude=columns.names),))
    return columns, columns.read(table, labels=False)


def _is_frame(X: Any) -> bool:
    return hasattr(X, "columns")


def _plain(value: Any) -> Any:
    """Searches hand over numpy's numbers, and the model file stores settings as JSON."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _weights(given: Any, count: int) -> list[float] | None:
    if given is None:
        return None
    weights = np.asarray(given, np.float64)
    if weights.shape != (count,) or not np.isfinite(weights).all() or (weights < 0).any():
        raise DataError(f"`sample_weight` must hold {count} numbers from 0 up, one for each text.")
    return list(weights.tolist())
