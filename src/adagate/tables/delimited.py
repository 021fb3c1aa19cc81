"""CSV and its relatives. pyarrow parses every row; the untidy ones are first rewritten as tidy ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import pyarrow as pa
import pyarrow.csv

from adagate.errors import DataError
from adagate.tables import limits
from adagate.tables.dialect import NO_DELIMITER, Dialect, Row
from adagate.tables.header import Header, find_header, tidy
from adagate.tables.layout import Layout
from adagate.tables.table import Table, listing, note_on_rows


def read_delimited(
    source: str, head: str, blocks: Iterable[str], layout: Layout, expected: Sequence[str]
) -> Iterator[Table]:
    limits.check_columns(source, layout.width)
    header = find_header(source, layout.rows, expected, layout.width)
    above = list(islice(layout.dialect.rows(head), header.rows_above_data))
    parser = _Parser(source, layout.dialect, header)
    text, notes = head[above[-1].end :] if above else head, header.notes
    for following in chain(blocks, [None]):
        while True:
            table, used = parser.parse(text, notes, more_follows=following is not None)
            text, notes = text[used:], ()
            yield tidy(table, header)
            if not (used and text):
                break
        text += following or ""


class _Parser:
    def __init__(self, source: str, dialect: Dialect, header: Header) -> None:
        self._source = source
        self._dialect = dialect
        self._names = header.names
        self._clean_rows = dialect.clean_rows(len(self._names))
        self._next_row = header.rows_above_data + 1

    def parse(self, text: str, notes: Sequence[str], *, more_follows: bool) -> tuple[Table, int]:
        """A table of the rows at the start of `text`, and how many characters they took."""
        pieces: list[str] = []
        remarks: dict[str, list[int]] = defaultdict(list)
        position, size, number = 0, 0, self._next_row
        while position < len(text) and size < 2 * limits.CHUNK_SIZE:
            clean = self._clean_rows.match(text, position)
            pieces.append(clean[0] if clean else "")
            position += len(pieces[-1])
            if position == len(text):
                break
            number += _count_lines(pieces[-1])
            row = self._dialect.row(text, position, len(self._names))
            if row.unfinished and more_follows and len(text) - position < limits.MAX_ROW_CHARACTERS:
                break
            pieces.append(self._rewrite(row, number))
            if row.remark:
                remarks[row.remark].append(number)
            position, size, number = row.end, size + len(pieces[-1]), number + 1
        for remark, rows in remarks.items():
            notes = [*notes, *note_on_rows(self._source, rows, remark)]
        table = Table.numbered(self._source, self._to_arrow("".join(pieces)), self._next_row, notes)
        self._next_row += len(table)
        return table, position

    def _rewrite(self, row: Row, number: int) -> str:
        width = len(self._names)
        limits.check_columns(f"{self._source}, row {number}", len(row.cells))
        if extra := [cell for cell in row.cells[width:] if cell.strip()]:
            raise DataError(
                f"{self._source}, row {number} has {len(row.cells)} cells, but there are {width} columns: "
                f"{listing(extra, 1)} comes after the last one, {self._names[-1]!r}. Put quotes around text "
                f"that contains {self._dialect.delimiter!r}, or add a column to the header."
            )
        if len(row.cells) < width and "".join(row.cells).strip():
            row.remark = f"fewer than {width} cells, so the last ones were left empty"
        quoted = ('"' + cell.replace('"', '""') + '"' for cell in row.cells[:width])
        delimiter = self._dialect.delimiter
        return delimiter.join(quoted) + delimiter * (width - len(row.cells)) + "\n"

    def _to_arrow(self, text: str) -> pa.Table:
        schema = pa.schema([(name, pa.string()) for name in self._names])
        if not text:
            return schema.empty_table()
        delimiter = self._dialect.delimiter
        if delimiter == NO_DELIMITER:
            delimiter = self._unused_delimiter(text)
        data = text.encode()
        return pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=self._names, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=schema, check_utf8=False),
        )

    def _unused_delimiter(self, text: str) -> str:
        """pyarrow needs a delimiter even for a single column."""
        for candidate in map(chr, range(127, 0, -1)):
            if candidate not in text and candidate not in '"\r\n':
                return candidate
        raise DataError(f"{self._source} holds binary data, not text. Check that it is the file you meant.")


def _count_lines(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
