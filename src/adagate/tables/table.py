"""The one shape that every file and data frame takes once it is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from adagate.errors import DataError
from adagate.tables.cells import as_strings, cell_text, values_of
from adagate.tables.names import fold


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    """What messages call the file."""
    data: pa.Table
    row_numbers: NDArray[np.int64]
    """Where the user finds each row in the source."""
    notes: tuple[str, ...] = ()
    """What the user should be told about the reading."""

    @classmethod
    def numbered(cls, source: str, data: pa.Table, first_row: int = 1, notes: Sequence[str] = ()) -> Self:
        """A table whose rows follow one another in the source."""
        return cls(source, data, np.arange(first_row, first_row + data.num_rows), tuple(notes))

    @classmethod
    def joined(cls, chunks: Iterable["Table"]) -> Self:
        parts = list(chunks)
        return cls(
            parts[0].source,
            pa.concat_tables(part.data for part in parts),
            np.concatenate([part.row_numbers for part in parts]),
            tuple(note for part in parts for note in part.notes),
        )

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def names(self) -> list[str]:
        return list(self.data.column_names)

    def has(self, name: str) -> bool:
        return bool(self._matches(name))

    def find(self, name: str) -> str:
        """The column of that name, ignoring case and surrounding space if there is no exact match."""
        match self._matches(name):
            case [found]:
                return found
            case []:
                raise DataError(
                    f"{self.source} has no column {name!r}. Its columns are {listing(self.names)}. "
                    "Name one of those, or rename the column in the file."
                )
            case several:
                raise DataError(
                    f"In {self.source}, {name!r} could be {listing(several)}. Give the exact name."
                )

    def strings(self, name: str) -> list[str]:
        strings: list[str] = as_strings(self.data[self.find(name)]).to_pylist()
        return strings

    def texts(self, names: Sequence[str]) -> list[str]:
        """Each row's cells in these columns, one to a line."""
        columns = [self.strings(name) for name in names]
        if len(columns) == 1:
            return columns[0]
        return ["\n".join(filter(None, cells)) for cells in zip(*columns, strict=True)]

    def is_list(self, name: str) -> bool:
        column = self.data[self.find(name)]
        if column.type == pa.json_():
            return any(isinstance(value, list) for value in values_of(column))
        return isinstance(column.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)

    def lists(self, name: str) -> list[list[str]]:
        """Each cell's items. A cell that is not a list is one item, and is never split."""
        cells = values_of(self.data[self.find(name)])
        items = (cell if isinstance(cell, list) else [cell] for cell in cells)
        return [list(filter(None, map(cell_text, row))) for row in items]

    def _matches(self, name: str) -> list[str]:
        return [name] if name in self.names else [found for found in self.names if fold(found) == fold(name)]


def listing(items: Sequence[str] | Sequence[int], limit: int = 20) -> str:
    """The first few items, short and safe enough for a message."""
    shown = ", ".join(repr(item[:60]) if isinstance(item, str) else str(item) for item in items[:limit])
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def note_on_rows(source: str, rows: Sequence[int], remark: str) -> list[str]:
    """One note for all the rows that a remark applies to, or none."""
    if not rows:
        return []
    return [f"{source}, {'row' if len(rows) == 1 else 'rows'} {listing(rows, limit=3)}: {remark}."]
