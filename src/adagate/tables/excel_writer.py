"""Writing a workbook in which text is always text, never a formula or a link."""

import io
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

import pyarrow as pa

from adagate.errors import DataError
from adagate.tables.cells import cell_text, values_of

_MAX_ROWS = 1_048_576
_MAX_CELL_CHARACTERS = 32_767
_MAX_EXACT_NUMBER = 10**15
_ADVICE = "Write a .csv or .parquet file instead."


@contextmanager
def excel_writer(file: BinaryIO) -> Iterator[Callable[[pa.Table], None]]:
    import xlsxwriter

    rows_written = 0

    def write(data: pa.Table) -> None:
        nonlocal rows_written
        names = data.column_names
        rows = [*([] if rows_written else [names]), *zip(*map(values_of, data.columns), strict=True)]
        if rows_written + len(rows) > _MAX_ROWS:
            raise DataError(f"An Excel sheet holds at most {_MAX_ROWS:,} rows. {_ADVICE}")
        for index, row in enumerate(rows, rows_written):
            _write_row(sheet, index, names, row)
        rows_written += len(rows)

    # The rows wait on disk, but the zip is built in memory: XlsxWriter cannot clean up after a full disk.
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        workbook = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        sheet = workbook.add_worksheet()
        yield write
        try:
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
    file.write(packed.getbuffer())


def _write_row(sheet: Any, index: int, names: Sequence[str], row: Sequence[object]) -> None:
    for at, value in enumerate(row):
        if isinstance(value, int | float) and abs(value) < _MAX_EXACT_NUMBER:
            sheet.write(index, at, value)
        elif len(text := cell_text(value)) > _MAX_CELL_CHARACTERS:
            raise DataError(
                f"Row {index + 1}, column {names[at]!r} of the output has {len(text):,} characters, "
                f"and an Excel cell holds at most {_MAX_CELL_CHARACTERS:,}. {_ADVICE}"
            )
        elif text:
            sheet.write_string(index, at, text)
