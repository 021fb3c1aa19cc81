"""JSON and JSON Lines, with every value kept as it was."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from adagate.errors import DataError
from adagate.tables import limits
from adagate.tables.cells import column_of, kind_of, type_for
from adagate.tables.streams import numbered_lines, replayable
from adagate.tables.table import Table

Records = dict[int, dict[str, Any]]  # by row number


def is_json_lines(head: str) -> bool:
    """Whether the first line is a whole object that is a row, rather than a table written on one line."""
    first_line = re.match(r"\s*(\{[^\r\n]*)[\r\n]\s*(\S?)", head)
    try:
        return bool(first_line and (first := json.loads(first_line[1])) and (first_line[2] or _is_row(first)))
    except (ValueError, RecursionError):
        return False


def read_json_lines(source: str, blocks: Iterable[str], text_name: str) -> Iterator[Table]:
    def parse(lines: dict[int, str]) -> Records:
        return {n: _record(source, n, _loads(source, line, n), text_name) for n, line in lines.items()}

    # A key may first appear on the last line, and every chunk must have the same columns.
    with replayable(blocks) as replay:
        types = _column_types(source, map(parse, numbered_lines(replay())), text_name)
        for lines in numbered_lines(replay()):
            yield _table(source, parse(lines), types)


def read_json(source: str, text: str, text_name: str) -> Iterator[Table]:
    rows = enumerate(_rows(source, _loads(source, text, 1)), 1)
    records = {number: _record(source, number, row, text_name) for number, row in rows}
    yield _table(source, records, _column_types(source, [records], text_name))


def _loads(source: str, text: str, first_line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{source}, line {first_line + error.lineno - 1}, column {error.colno} is not valid JSON "
            f"({error.msg}). Correct it, or export the file again."
        ) from error
    except (RecursionError, ValueError) as error:
        raise DataError(
            f"{source}, line {first_line}: a value is too deep or too long. Remove it."
        ) from error


def _is_row(record: dict[str, Any]) -> bool:
    values = record.values()
    wraps_rows = any(isinstance(value, list) and value and isinstance(value[0], dict) for value in values)
    return not wraps_rows and not all(isinstance(value, list | dict) for value in values)


def _rows(source: str, document: Any) -> list[Any]:
    """The rows of a list, of an object that wraps one, or of the layouts that pandas writes."""
    match document:
        case list():
            return document
        case {"columns": list(names), "data": list(rows)} if all(
            isinstance(row, list) and len(row) == len(names) for row in rows
        ):
            return [dict(zip(map(str, names), row, strict=True)) for row in rows]
        case dict() if _is_row(document):
            return [document]
        case dict() if document:
            lists = [value for value in document.values() if isinstance(value, list)]
            wrapped = [rows for rows in lists if rows and isinstance(rows[0], dict)]
            if len(wrapped) == 1:
                return wrapped[0]
            if not wrapped and len(lists) == len(document) and len(set(map(len, lists))) == 1:
                return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
            if not lists:
                keys = dict.fromkeys(key for column in document.values() for key in column)
                if not all(key.isdigit() for key in keys):
                    return list(document.values())
                return [{name: column.get(key) for name, column in document.items()} for key in keys]
    raise DataError(f'{source} does not hold one list of rows. Save it like [{{"text": "..."}}, ...].')


def _record(source: str, number: int, value: Any, text_name: str) -> dict[str, Any]:
    if isinstance(value, str):
        return {text_name: value}
    if not isinstance(value, dict):
        raise DataError(
            f'{source}, row {number} is not an object or a text. Write it like {{"text": "..."}}.'
        )
    return value


def _column_types(source: str, chunks: Iterable[Records], text_name: str) -> dict[str, pa.DataType]:
    kinds: dict[str, set[str]] = defaultdict(set)
    for records in chunks:
        for record in records.values():
            for name, value in record.items():
                kinds[name].add(kind_of(value))
        limits.check_columns(source, len(kinds))
    return {name: type_for(found) for name, found in kinds.items()} or {text_name: pa.string()}


def _table(source: str, records: Records, types: dict[str, pa.DataType]) -> Table:
    try:
        data = pa.table(
            {name: column_of([r.get(name) for r in records.values()], types[name]) for name in types}
        )
    except UnicodeEncodeError as error:
        half = error.object[error.start]
        number, name = next(
            (number, name)
            for number, record in records.items()
            for name, value in record.items()
            if half in json.dumps([name, value], ensure_ascii=False)
        )
        raise DataError(
            f"{source}, row {number}, column {name!r} holds half of a character ({half!a}). Remove it."
        ) from error
    return Table(source, data, np.fromiter(records, np.int64))
