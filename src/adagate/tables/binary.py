"""Workbooks and Parquet files."""

import zipfile
from collections.abc import Iterator, Sequence
from typing import BinaryIO

import pyarrow as pa

from adagate.errors import DataError
from adagate.tables import limits
from adagate.tables.cells import cell_text
from adagate.tables.header import SAMPLE_ROWS, find_header, find_named_row, tidy
from adagate.tables.names import distinct_names
from adagate.tables.table import Table, listing

_MAX_PARQUET_BATCH_ROWS = 32_768


def read_parquet(source: str, file: BinaryIO) -> Iterator[Table]:
    import pyarrow.parquet

    parquet = pyarrow.parquet.ParquetFile(file, buffer_size=limits.CHUNK_SIZE, pre_buffer=False)
    metadata, names = parquet.metadata, distinct_names(parquet.schema_arrow.names)
    size = sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
    limits.check_columns(source, len(names))
    limits.check_unpacking(source, packed=file.seek(0, 2), unpacked=size)
    if not metadata.num_rows:
        yield Table.numbered(source, parquet.schema_arrow.empty_table().rename_columns(names))
        return
    rows = min(1 + limits.CHUNK_SIZE * metadata.num_rows // max(size, 1), _MAX_PARQUET_BATCH_ROWS)
    first = 1
    for batch in parquet.iter_batches(rows, use_threads=False):
        yield Table.numbered(source, pa.table(batch.columns, names=names), first)
        first += len(batch)


def read_workbook(source: str, file: BinaryIO, expected: Sequence[str]) -> Iterator[Table]:
    """The first visible sheet with known column names, or else the longest."""
    sheets = _visible_sheets(source, file)
    if not sheets:
        raise DataError(f"{source} has no visible sheet with anything in it. Check that it was saved.")
    named = (
        name for name, rows in sheets.items() if find_named_row(rows[:SAMPLE_ROWS], expected) is not None
    )
    chosen = next(named, max(sheets, key=lambda name: len(sheets[name])))
    rows = sheets.pop(chosen)
    notes = [f"{source}: read the sheet {chosen!r}, and not {listing(list(sheets))}."] if sheets else []
    header = find_header(source, rows[:SAMPLE_ROWS], expected, len(rows[0]))
    body = rows[header.rows_above_data :]
    data = pa.table(
        {name: pa.array([row[at] for row in body], pa.string()) for at, name in enumerate(header.names)}
    )
    yield tidy(Table.numbered(source, data, header.rows_above_data + 1, [*notes, *header.notes]), header)


def _visible_sheets(source: str, file: BinaryIO) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check_unpacking(source, packed=file.seek(0, 2), unpacked=size)
        limits.check_whole(source, size)
    file.seek(0)
    sheets = {}
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        for entry in workbook.sheets_metadata:
            if entry.visible != SheetVisibleEnum.Visible or entry.typ != SheetTypeEnum.WorkSheet:
                continue
            sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=False)
            if sheet.start and sheet.end:
                limits.check_columns(source, sheet.width)
                limits.check_cells(
                    f"{source}, sheet {entry.name!r}", rows=sheet.end[0] + 1, columns=sheet.end[1] + 1
                )
                # Rows above the first cell are kept for the row numbers' sake; columns to its left are not.
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                sheets[entry.name] = [[_cell_text(cell) for cell in row[sheet.start[1] :]] for row in rows]
    except CalamineError as error:
        raise DataError(
            f"{source} cannot be read as a workbook ({error}). "
            "If it is a zip archive, unpack it; otherwise save it again, without a password."
        ) from error
    return sheets


def _cell_text(cell: object) -> str:
    return cell_text(getattr(cell, "value", cell))  # an error such as #NAME? carries its text as `value`
