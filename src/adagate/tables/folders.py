"""A folder for each label, with a file for each text."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from adagate.errors import DataError
from adagate.tables import limits
from adagate.tables.streams import detect_encoding, text_blocks
from adagate.tables.table import Table, listing

_SCHEMA = pa.schema([("text", pa.string()), ("label", pa.string())])


def read_folders(root: Path) -> Iterator[Table]:
    source = str(root)
    paths = sorted(path.relative_to(root) for path in root.rglob("*") if path.is_file())
    paths = [path for path in paths if not any(part.startswith(".") for part in path.parts)]
    labelled = [path for path in paths if len(path.parts) == 2]
    if not labelled:
        raise DataError(
            f"{source} is a folder, but not one that holds a folder of text files for each label. "
            "Name a file in it, or the folder just above the label folders."
        )
    others = [str(path) for path in paths if len(path.parts) != 2]
    notes = (
        [f"{source}: skipped {listing(others, 3)}, as not directly in a label's folder."] if others else []
    )
    rows, size = [], 0
    for number, path in enumerate(labelled, 1):
        rows.append({"text": _read_text(root / path), "label": path.parts[0]})
        size += len(rows[-1]["text"])
        if size > limits.CHUNK_SIZE or number == len(labelled):
            yield Table.numbered(source, pa.Table.from_pylist(rows, _SCHEMA), number - len(rows) + 1, notes)
            rows, size, notes = [], 0, []


def _read_text(path: Path) -> str:
    if path.stat().st_size > limits.MAX_ROW_CHARACTERS:
        raise DataError(f"{path} is larger than {limits.MAX_ROW_CHARACTERS:,} bytes. Shorten or remove it.")
    data = path.read_bytes()
    return "".join(text_blocks(str(path), [data], detect_encoding(data))).strip()
