"""Writing tables a chunk at a time, in the format that the file's extension names."""

import gzip
import math
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, cast

import pyarrow as pa
import pyarrow.csv

from adagate.errors import DataError
from adagate.files import StrPath, atomic_write
from adagate.tables.cells import as_strings, to_json, values_of
from adagate.tables.excel_writer import excel_writer
from adagate.tables.names import free_name
from adagate.tables.safety import guard_formulas, printable

Write = Callable[[pa.Table], None]


def with_columns(data: pa.Table, new: Mapping[str, pa.Array]) -> pa.Table:
    """Append columns. One of the same name that is already there becomes, say, `prediction_input`."""
    taken = {*data.column_names, *new}
    names = [free_name(f"{name}_input", taken) if name in new else name for name in data.column_names]
    return pa.table([*data.columns, *new.values()], names=[*names, *new])


@contextmanager
def write_table(destination: StrPath, *, raw: bool = False) -> Iterator[Write]:
    """Yield a function that writes one chunk. "-" is CSV on standard output.

    A file appears only once the block ends without an error. `raw` leaves formula-like text in CSV as it is.
    """
    if os.fspath(destination) == "-":
        with _csv_writer(sys.stdout.buffer, delimiter=",", raw=raw) as write:
            yield write
        return
    writers: dict[str, Callable[[BinaryIO], AbstractContextManager[Write]]] = {
        ".csv": partial(_csv_writer, delimiter=",", raw=raw),
        ".tsv": partial(_csv_writer, delimiter="\t", raw=raw),
        ".json": _json_writer,
        ".jsonl": _json_lines_writer,
        ".parquet": _parquet_writer,
        ".xlsx": excel_writer,
    }
    name = Path(destination).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix or ".csv"
    if suffix not in writers:
        raise DataError(f"Cannot tell the format of {destination}. End its name with {', '.join(writers)}.")
    with ExitStack() as stack:
        file = stack.enter_context(atomic_write(destination))
        if name.endswith(".gz"):
            file = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 3, file, mtime=0)))
        yield stack.enter_context(writers[suffix](file))


@contextmanager
def _csv_writer(file: BinaryIO, *, delimiter: str, raw: bool) -> Iterator[Write]:
    is_first = True

    def cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
        if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            return column
        strings = column if pa.types.is_string(column.type) else as_strings(column)
        return strings if raw else guard_formulas(strings)

    def write(data: pa.Table) -> None:
        nonlocal is_first
        names = cells(pa.chunked_array([data.column_names])).to_pylist()
        options = pyarrow.csv.WriteOptions(include_header=is_first, delimiter=delimiter)
        # Through a buffer, so that a closed pipe or a full disk raises Python's own error.
        sink = pa.BufferOutputStream()
        pyarrow.csv.write_csv(pa.table(list(map(cells, data.columns)), names=names), sink, options)
        csv = sink.getvalue()
        file.write(printable(csv.to_pybytes().decode()).encode() if file.isatty() else csv)
        file.flush()
        is_first = False

    yield write


@contextmanager
def _json_lines_writer(file: BinaryIO) -> Iterator[Write]:
    yield lambda data: file.writelines(row + b"\n" for row in _json_rows(data))


@contextmanager
def _json_writer(file: BinaryIO) -> Iterator[Write]:
    separator = b"\n"

    def write(data: pa.Table) -> None:
        nonlocal separator
        for row in _json_rows(data):
            file.write(separator + row)
            separator = b",\n"

    file.write(b"[")
    yield write
    file.write(b"\n]\n")


def _json_rows(data: pa.Table) -> Iterator[bytes]:
    names = data.column_names
    for row in zip(*map(values_of, data.columns), strict=True):
        # JSON has no way to write NaN or infinity.
        values = (None if isinstance(value, float) and not math.isfinite(value) else value for value in row)
        yield to_json(dict(zip(names, values, strict=True))).encode()


@contextmanager
def _parquet_writer(file: BinaryIO) -> Iterator[Write]:
    import pyarrow.parquet

    writer = None
    with ExitStack() as stack:

        def write(data: pa.Table) -> None:
            nonlocal writer
            writer = writer or stack.enter_context(pyarrow.parquet.ParquetWriter(file, data.schema))
            writer.write_table(data.cast(writer.schema))

        yield write
