"""Which columns mean what, and the rows read through them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from adagate.config import LABEL_DELIMITER
from adagate.errors import DataError
from adagate.labels import Label, identity, odd_labels
from adagate.progress import SILENT, Progress
from adagate.tables import Table, guess_label, guess_text
from adagate.tables.names import LABEL_NAMES, fold
from adagate.tables.table import listing, note_on_rows
from adagate.text.spool import StoredTexts

_FLAGS = {"1": True, "true": True, "yes": True, "x": True, "0": False, "false": False, "no": False, "": False}


@dataclass(frozen=True)
class Rows:
    texts: Sequence[str]
    labels: Sequence[Sequence[Label]] = ()  # none or one for each row, or any number when `multi_label`
    ids: dict[str, Sequence[str]] = field(default_factory=dict)  # under "user" and "product"
    weights: Sequence[float] | None = None
    multi_label: bool = False

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> Self:
        """Parts that have the same columns, end to end, with their texts kept on disk."""
        rest: list[Rows] = []

        def texts() -> Iterator[str]:
            for part in parts:
                yield from part.texts
                rest.append(replace(part, texts=()))

        stored = StoredTexts.of(texts())
        return cls(
            stored,
            [labels for part in rest for labels in part.labels],
            {role: [name for part in rest for name in part.ids[role]] for role in rest[0].ids},
            None if rest[0].weights is None else [weight for part in rest for weight in part.weights or ()],
            rest[0].multi_label,
        )

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def inputs(self) -> tuple[Sequence[str], Sequence[str] | None, Sequence[str] | None]:
        """Texts, users and products, as a model takes them."""
        return self.texts, self.ids.get("user"), self.ids.get("product")

    def take(self, numbers: Sequence[int]) -> "Rows":
        texts = self.texts
        return Rows(
            texts.take(numbers) if isinstance(texts, StoredTexts) else [texts[number] for number in numbers],
            [self.labels[number] for number in numbers] if self.labels else (),
            {role: [names[number] for number in numbers] for role, names in self.ids.items()},
            None if self.weights is None else [self.weights[number] for number in numbers],
            self.multi_label,
        )

    def labelled_places(self, progress: Progress = SILENT) -> list[int]:
        """In a multi-label task, having no label is itself an answer, so those rows count."""
        places = [place for place, labels in enumerate(self.labels) if labels or self.multi_label]
        if len(places) < len(self):
            progress.note(f"Rows with no label, skipped: {len(self) - len(places):,}.")
        return places

    def labelled(self, progress: Progress = SILENT) -> "Rows":
        return self.take(self.labelled_places(progress))


@dataclass(frozen=True, kw_only=True)
class Columns:
    """Column names, as given by the user or remembered by a model. Empty ones are yet to be found."""

    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # several are 0/1 columns, one for each label
    user: str | None = None
    product: str | None = None
    weight: str | None = None
    multi_label: bool = False
    delimiter: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name in (*self.text, *self.label, self.user, self.product, self.weight) if name]

    @property
    def roles(self) -> dict[str, str]:
        return {role: name for role, name in (("user", self.user), ("product", self.product)) if name}

    def found_in(self, table: Table, reserved: str | None = None) -> Self:
        """As a training table spells them. An unnamed text or label is guessed, but never as `reserved`."""
        taken = [table.find(name) for name in self.names]
        if len(set(taken)) < len(taken):
            twice = next(name for name in taken if taken.count(name) > 1)
            raise DataError(f"The column {twice!r} is named twice. Give each column one job.")
        taken += [table.find(reserved)] if reserved else []
        text = tuple(map(table.find, self.text)) or (guess_text(table, exclude=taken),)
        label = tuple(map(table.find, self.label)) or self._guess_labels(table, [*taken, *text])
        others = {
            job: table.find(name) for job in ("user", "product", "weight") if (name := getattr(self, job))
        }
        found = replace(
            self, text=text, label=label, multi_label=self.multi_label or len(label) > 1, **others
        )
        found._check_delimiter(table)
        return found

    def read(self, table: Table, *, labels: bool = True) -> Rows:
        return Rows(
            table.texts([table.find(name) for name in self.text]),
            self._labels(table) if labels else (),
            {role: table.strings(table.find(name)) for role, name in self.roles.items()},
            _weights(table, table.find(self.weight)) if labels and self.weight else None,
            self.multi_label,
        )

    def notes(self, table: Table) -> list[str]:
        """Points out rows that may not be data: a total, a second header, `#N/A` or a typing slip."""
        if self.multi_label:
            return []
        cells = table.strings(self.label[0])
        odd = odd_labels(cells)
        spellings = dict.fromkeys(cell for cell in dict.fromkeys(cells) if identity(cell) in odd)
        rows = table.row_numbers[[cell in spellings for cell in cells]].tolist()
        return note_on_rows(table.source, rows, f"check the unusual label {listing(list(spellings), 3)}")

    def _guess_labels(self, table: Table, taken: list[str]) -> tuple[str, ...]:
        if self.multi_label and not self.delimiter:
            free = [name for name in table.names if name not in taken]
            flags = [name for name in free if _holds_flags(table, name)]
            if len(flags) > 1 and not any(_lists_labels(table, name) for name in free if name not in flags):
                return tuple(flags)
        return (guess_label(table, exclude=taken),)

    def _check_delimiter(self, table: Table) -> None:
        if not self.multi_label or self.delimiter or len(self.label) > 1 or table.is_list(self.label[0]):
            return
        cells = "".join(set(table.strings(self.label[0])))
        if LABEL_DELIMITER not in cells and (other := next((mark for mark in ",;" if mark in cells), None)):
            raise DataError(
                f"{table.source}: the labels in {self.label[0]!r} hold {other!r} but no {LABEL_DELIMITER!r}. "
                f"Pass --delimiter '{other}' to split at it, "
                f"or --delimiter '{LABEL_DELIMITER}' to keep them whole."
            )

    def _labels(self, table: Table) -> list[list[str]]:
        if len(self.label) > 1:
            flags = zip(*(_flags(table, table.find(name)) for name in self.label), strict=True)
            return [[name for name, is_set in zip(self.label, row, strict=True) if is_set] for row in flags]
        name = table.find(self.label[0])
        if table.is_list(name):
            cells = table.lists(name)
        elif self.multi_label:
            cells = [cell.split(self.delimiter or LABEL_DELIMITER) for cell in table.strings(name)]
        else:
            return [[cell] if cell.strip() else [] for cell in table.strings(name)]
        labels = [[label for label in cell if label.strip()] for cell in cells]
        for number, row in enumerate(labels):
            if len(row) > 1 and not self.multi_label:
                raise _cell_error(table, number, name, "there are several labels. Train with --multi-label.")
        return labels


def _holds_flags(table: Table, name: str) -> bool:
    values = {identity(cell) for cell in set(table.strings(name))}
    return values <= _FLAGS.keys() and values != {""}


def _lists_labels(table: Table, name: str) -> bool:
    usual, others = LABEL_NAMES
    if fold(name) in others:
        return table.is_list(name) or any(LABEL_DELIMITER in cell for cell in table.strings(name))
    return fold(name) in usual


def _flags(table: Table, name: str) -> list[bool]:
    cells = table.strings(name)
    meanings = {cell: _FLAGS.get(identity(cell)) for cell in dict.fromkeys(cells)}
    for cell, meaning in meanings.items():
        if meaning is None:
            problem = f"{cell[:40]!r} is not 0 or 1. Several label columns must each hold 0 or 1."
            raise _cell_error(table, cells.index(cell), name, problem)
    return [meanings[cell] is True for cell in cells]


def _weights(table: Table, name: str) -> list[float]:
    weights = []
    for number, cell in enumerate(table.strings(name)):
        try:
            weights.append(float(identity(cell)))
        except ValueError:
            weights.append(math.nan)
        if not 0 <= weights[-1] < math.inf:
            raise _cell_error(table, number, name, f"{cell[:40]!r} is not a weight. Use a number from 0 up.")
    return weights


def _cell_error(table: Table, number: int, column: str, problem: str) -> DataError:
    return DataError(f"{table.source}, row {table.row_numbers[number]}, column {column!r}: {problem}")
