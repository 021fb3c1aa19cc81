"""Finding the header in the first rows of a sheet or a delimited file, and tidying the rows under it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from adagate.tables.names import CONVENTIONAL_NAMES, NEVER_LABEL_NAMES, distinct_names, fold
from adagate.tables.table import Table, listing, note_on_rows

SAMPLE_ROWS = 300
MAX_TITLE_ROWS = 30
NUMBER = re.compile(r"\s*[+-]?\d+(?:[.,]\d+)*\s*")
_NAME = re.compile(r"(?:\S{1,40}\s+){0,3}\S{0,40}(?<![.!,])")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Header:
    cells: Sequence[str]
    """One for each column, blank where it has no name."""
    rows_above_data: int
    notes: Sequence[str]

    @property
    def names(self) -> list[str]:
        return distinct_names(cell.strip() for cell in self.cells)


def find_header(source: str, rows: Rows, expected: Sequence[str], width: int) -> Header:
    """Go by known names if there are any, and otherwise by how the first full row differs from the rest."""
    notes = []
    index = find_named_row(rows, expected)
    if index is None:
        index = _first_full_row(rows)
        first, below = rows[index], rows[index + 1 :]
        if not _heads_numbers(first, below):
            is_lone_text = width == 1 and len(first[0].split()) != 1
            if is_lone_text or not (_could_be_names(first, below) or _heads_labels(first, below)):
                return Header([""] * width, 0, [f"{source} has no header: its columns are named by number."])
            notes = note_on_rows(source, [index + 1], f"taken as the header ({listing(_filled(first), 3)})")
    titles = [number for number, row in enumerate(rows[:index], 1) if _filled(row)]
    notes += note_on_rows(source, titles, "skipped as a title above the header")
    if repeated := [name for name, count in Counter(_filled(rows[index])).items() if count > 1]:
        notes.append(f"{source} has several columns named {listing(repeated)}: the later ones are numbered.")
    cells = rows[index]
    if _lacks_index_name(cells, rows[index + 1 :]):
        cells = ["", *cells]
        notes += note_on_rows(
            source, [index + 1], "one name short, so the first column counts as row numbers"
        )
    return Header([*cells, *[""] * width][:width], index + 1, notes)


def find_named_row(rows: Rows, expected: Sequence[str]) -> int | None:
    """The index of the row that holds expected or conventional column names, if one does."""
    known = CONVENTIONAL_NAMES | {fold(name) for name in expected if not name.isdigit()}
    best, most_names, widest_above = None, 0, 0
    for index, row in enumerate(rows[:MAX_TITLE_ROWS]):
        below, width = rows[index + 1 :], len(_filled(row))
        # "comment" may be a label as well as a name, but labels recur.
        names = sum(fold(cell) in known and not _recurs(row, at, below) for at, cell in enumerate(row))
        set_apart = width > widest_above or (index > 0 and not _filled(rows[index - 1]))
        if names > most_names and (names > 1 or (set_apart and _could_be_names(row, below))):
            best, most_names = index, names
        if most_names > 1:
            break
        widest_above = max(widest_above, width)
    return best


def tidy(table: Table, header: Header) -> Table:
    """Drop empty rows and repeats of the header, and report cells beyond the last named column."""
    columns = table.data.columns
    if len(columns) == 1:
        return table  # here an empty row is an empty text
    filled = [pc.and_not(pc.not_equal(column, ""), pc.utf8_is_space(column)) for column in columns]
    last_named = max((at for at, cell in enumerate(header.cells, 1) if cell.strip()), default=len(columns))
    empty = ~_any(filled)
    repeated = ~empty & ~_any([pc.not_equal(*pair) for pair in zip(columns, header.cells, strict=True)])
    spilled = _any(filled[last_named:]) if filled[last_named:] else np.zeros_like(empty)
    notes = list(table.notes)
    for rows, remark in [
        (empty, "skipped as empty"),
        (repeated, "skipped as a repeat of the header"),
        (spilled, "cells spill into unnamed columns, which are kept apart from the text"),
    ]:
        notes += note_on_rows(table.source, table.row_numbers[rows].tolist(), remark)
    keep = ~(empty | repeated)
    data = table.data if keep.all() else table.data.filter(keep)
    return Table(table.source, data, table.row_numbers[keep], tuple(notes))


def _any(masks: Sequence[pa.ChunkedArray]) -> np.typing.NDArray[np.bool_]:
    return np.asarray(reduce(pc.or_, masks), dtype=bool)


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _column(rows: Rows, at: int) -> list[str]:
    return _filled([row[at] for row in rows if at < len(row)])


def _first_full_row(rows: Rows) -> int:
    counts = [len(_filled(row)) for row in rows]
    usual = mode([count for count in reversed(counts) if count] or [0])
    return next((index for index, count in enumerate(counts[:MAX_TITLE_ROWS]) if 2 * count > usual), 0)


def _recurs(row: Sequence[str], at: int, below: Rows) -> bool:
    return row[at] in _column([other for other in below if other != row], at)


def _lacks_index_name(names: Sequence[str], below: Rows) -> bool:
    """R numbers its rows, and leaves that column out of the header."""
    numbers = {row[0] for row in below if len(row) == len(names) + 1 and row[0].isdecimal() and row[-1]}
    return len(numbers) == len(below) > 2 and fold(names[0]) not in NEVER_LABEL_NAMES


def _heads_numbers(row: Sequence[str], below: Rows) -> bool:
    """Whether some cell is a word above a column of numbers."""
    columns = (
        _column(below, at) for at, cell in enumerate(row) if cell.strip() and not NUMBER.fullmatch(cell)
    )
    return any(column and all(map(NUMBER.fullmatch, column)) for column in columns)


def _heads_labels(row: Sequence[str], below: Rows) -> bool:
    """Whether some cell stands above values that all recur, as a survey's question above its answers."""
    columns = (Counter(_column(below, at)) for at in range(len(row)))
    return not any(_recurs(row, at, below) for at in range(len(row))) and any(
        cell.strip() and not NUMBER.fullmatch(cell) and min(counts.values(), default=0) > 2
        for cell, counts in zip(row, columns, strict=True)
    )


def _could_be_names(row: Sequence[str], below: Rows) -> bool:
    return _heads_numbers(row, below) or all(
        _NAME.fullmatch(cell.strip()) and not NUMBER.fullmatch(cell) and not _recurs(row, at, below)
        for at, cell in enumerate(row)
    )
