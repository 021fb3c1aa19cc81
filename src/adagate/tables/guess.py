"""Choosing the text and label columns when the user has not named them."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean

import numpy as np

from adagate.errors import DataError
from adagate.tables.names import LABEL_NAMES, NEVER_LABEL_NAMES, TEXT_NAMES, fold, words
from adagate.tables.table import Table, listing

_SAMPLE_ROWS = 2_000
_CLEARLY_LONGER = 2
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d")


def guess_text(table: Table, *, exclude: Iterable[str] = ()) -> str:
    """The column with a text's usual name, or else the one with clearly the most writing in it."""
    columns = _sample(table, exclude)
    if len(columns) == 1:
        return next(iter(columns))
    if len(named := _named(columns, TEXT_NAMES)) == 1:
        return named[0]
    # Counting each value once keeps a long label from passing for a text.
    letters = {name: sum(map(str.isalpha, "".join(set(cells)))) for name, cells in columns.items()}
    prose = [
        name
        for name in named or columns
        if letters[name] and not _is_bookkeeping(name, columns[name]) and not _named([name], LABEL_NAMES)
    ]
    longest = [
        name for name in prose if _CLEARLY_LONGER * letters[name] > max(map(letters.__getitem__, prose))
    ]
    return _only(table, longest, "text")


def guess_label(table: Table, *, exclude: Iterable[str] = ()) -> str:
    """The column with a label's usual name, or else the only one whose values repeat as labels do."""
    columns = _sample(table, exclude)
    if named := _named(columns, LABEL_NAMES):
        return _only(table, named, "label")
    possible = [
        name
        for name, cells in columns.items()
        if not _is_bookkeeping(name, cells)
        and not _named([name], TEXT_NAMES)
        and _is_mostly_filled(name, cells)
    ]
    repeating = [name for name in possible if 1 < len(set(columns[name])) <= len(columns[name]) / 2]
    # In a handful of rows, labels have had no chance to repeat.
    return _only(table, repeating or (possible if len(table) < 50 else []), "label")


def _sample(table: Table, exclude: Iterable[str]) -> dict[str, list[str]]:
    """Rows from all over the table, since files are often sorted by label."""
    excluded = {table.find(name) for name in exclude if table.has(name)}
    rows = np.linspace(0, len(table) - 1, min(len(table), _SAMPLE_ROWS), dtype=np.int64)
    sample = Table.numbered(table.source, table.data.take(rows))
    return {name: sample.strings(name) for name in table.names if name not in excluded}


def _named(names: Iterable[str], groups: Sequence[set[str]]) -> list[str]:
    return next(filter(None, ([name for name in names if fold(name) in group] for group in groups)), [])


def _is_bookkeeping(name: str, cells: Sequence[str]) -> bool:
    """Ids, dates, users and products. `user_rating` and `product review` are not."""
    parts = words(name)
    if NEVER_LABEL_NAMES.intersection(parts) and not _named(parts[-1:], TEXT_NAMES + LABEL_NAMES):
        return True
    filled = list(filter(None, cells))
    counts_up = len(filled) > 2 and all(map(str.isdecimal, filled)) and len(set(filled)) == len(filled)
    return counts_up or (bool(filled) and all(map(_DATE.match, filled)))


def _is_mostly_filled(name: str, cells: Sequence[str]) -> bool:
    """A named column may be labelled only in part; a sparse unnamed one holds what spilled over."""
    return any(cells) and (not name.isdigit() or fmean(map(bool, cells)) > 0.5)


def _only(table: Table, candidates: Sequence[str], role: str) -> str:
    if len(candidates) == 1:
        return candidates[0]
    found = f"it could be {listing(candidates)}" if candidates else f"its columns are {listing(table.names)}"
    raise DataError(
        f"Cannot tell which column of {table.source} holds the {role}: {found}. Name it with --{role}."
    )
