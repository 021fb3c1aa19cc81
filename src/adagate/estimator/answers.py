"""scikit-learn's `y`: reading it as labels, and giving predictions back in the same type and form."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from adagate.errors import DataError
from adagate.labels import Label, label_numbers
from adagate.runtime.inputs import as_string
from adagate.text.corpus import Ints

_COLLECTIONS = list, tuple, set, frozenset, np.ndarray


@dataclass(frozen=True)
class Answers:
    form: Literal["labels", "lists", "matrix"]
    classes: NDArray[Any]  # sorted, as scikit-learn's metrics expect; or a matrix's columns
    columns: tuple[str, ...]  # where a file would hold these answers
    dtype: Any = None  # of a matrix

    @property
    def is_multi(self) -> bool:
        return self.form != "labels"

    @staticmethod
    def read(y: Any) -> tuple["Answers", list[list[Label]]]:
        """What `y` is like, and each row's labels."""
        if y is None or isinstance(y, str):
            raise DataError("`y` must hold the labels themselves, one for each text.")
        if sparse.issparse(y):
            y = y.toarray()
        if len(getattr(y, "shape", ())) == 2:
            return _matrix(y) if y.shape[1] > 1 else Answers.read(np.asarray(y)[:, 0])
        values = y.to_list() if hasattr(y, "to_list") else list(y)
        is_lists = any(isinstance(value, _COLLECTIONS) for value in values)
        cells = [
            [
                _label(item)
                for item in (value if isinstance(value, _COLLECTIONS) else [value])
                if _is_given(item)
            ]
            for value in values
        ]
        found = set(chain.from_iterable(cells))
        if found <= {0, 1} and len(widths := set(map(len, cells))) == 1 and widths.pop() > 1:
            return _matrix(values)
        dtype = y.dtype if isinstance(getattr(y, "dtype", None), np.dtype) and not is_lists else None
        classes = np.array(_sorted(found), dtype)
        return Answers("lists" if is_lists else "labels", classes, (column_name(y, "label"),)), cells

    def by_class(self, by_label: NDArray[Any], labels: Sequence[Label]) -> NDArray[Any]:
        """From a column for each of a model's labels to one for each class. A class it never met gets 0."""
        spread = np.zeros((len(by_label), len(self.classes)), by_label.dtype)
        spread[:, self._places(labels)] = by_label
        return spread

    def written(self, decisions: NDArray[Any], labels: Sequence[Label]) -> NDArray[Any]:
        if self.form == "labels":
            return np.asarray(self.classes.take(self._places(labels)[decisions]))
        flags = self.by_class(decisions, labels)
        if self.form == "matrix":
            return flags.astype(self.dtype)
        return np.fromiter((self.classes[row].tolist() for row in flags), object, len(flags))

    def _places(self, labels: Sequence[Label]) -> Ints:
        """A model merges spellings such as "Spam" and "spam". The one that it kept is given back."""
        classes = self.classes.tolist()
        exact = {label: place for place, label in enumerate(classes)}
        return np.array(list(map(exact.get, labels, label_numbers(labels, classes))))


def column_name(series: Any, default: str) -> str:
    name = getattr(series, "name", None)
    return name if isinstance(name, str) and name else default


def _matrix(y: Any) -> tuple[Answers, list[list[Label]]]:
    flags = np.asarray(y)
    if not np.isin(flags, [0, 1]).all():
        raise DataError(
            "A `y` with several columns must hold only 0 and 1. Or give a list of labels for each row."
        )
    classes = np.array(list(getattr(y, "columns", range(flags.shape[1]))))
    answers = Answers("matrix", classes, tuple(map(str, classes)), flags.dtype)
    return answers, [classes[row].tolist() for row in flags.astype(bool)]


def _is_given(value: Any) -> bool:
    return bool(as_string(value).strip())


def _label(value: Any) -> Label:
    label = value.item() if isinstance(value, np.generic) else value
    if not isinstance(label, str | int | float):
        raise DataError(f"A label must be a string, a number or a bool, but found {label!r}. Convert `y`.")
    return label


def _sorted(labels: set[Label]) -> list[Any]:
    if len({isinstance(label, str) for label in labels}) > 1:
        raise DataError("`y` mixes strings and numbers. Convert its labels to one type.")
    return sorted(labels)
