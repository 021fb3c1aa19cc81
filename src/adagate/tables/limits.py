"""Sizes well above what people bring, past which a file is refused before it fills the memory."""

from adagate.errors import DataError

CHUNK_SIZE = 2**20  # as text with one emoji in it, each copy of a chunk takes four times this
MAX_ROW_CHARACTERS = 16_000_000
MAX_COLUMNS = 5_000
MAX_SHEET_CELLS = 25_000_000
MAX_WHOLE_BYTES = 2**30  # for formats that cannot be streamed
MAX_PACKING_RATIO = 200  # text packs about 4 to 1
ANY_RATIO_BYTES = 128 * 2**20


def check_columns(source: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise DataError(f"{source} has more than {MAX_COLUMNS:,} columns. Keep only the ones you need.")


def check_cells(source: str, *, rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise DataError(
            f"{source} spans {rows:,} rows and {columns:,} columns, more than {MAX_SHEET_CELLS:,} cells. "
            "Delete any stray cell far from the table, or save it as CSV."
        )


def check_unpacking(source: str, *, packed: int, unpacked: int) -> None:
    if unpacked > max(ANY_RATIO_BYTES, MAX_PACKING_RATIO * packed):
        raise DataError(
            f"{source} unpacks to more than {MAX_PACKING_RATIO} times its size. "
            "If you trust it, save it as an uncompressed CSV file."
        )


def check_whole(source: str, size: int) -> None:
    if size > MAX_WHOLE_BYTES:
        raise DataError(
            f"{source} holds more than {MAX_WHOLE_BYTES // 2**20:,} MB in a format that must be read whole. "
            "Save it as CSV, JSON Lines or Parquet."
        )
