"""A folder for each label, with a file for each text."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from adagate.errors import DataError
from adagate.tables import limits
from adagate.tables.streams import detect_encoding, note_on_encoding, text_blocks
from adagate.tables.table import Table, listing

_SCHEMA = pa.schema([("text", pa.string()), ("label", pa.string())])


def read_folders(root: Path) -> Iterator[Table]:
    source = str(root)
    found = {*root.rglob("*"), *root.glob("*/*")}  # only the second looks into linked folders
    paths = sorted(path.relative_to(root) for path in found if path.is_file())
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
    rows, size, guessed = [], 0, []
    for number, path in enumerate(labelled, 1):
        text, encoding = _read_text(root / path)
        rows.append({"text": text, "label": path.parts[0]})
        size += len(text)
        guessed += note_on_encoding(str(root / path), encoding)
        if size > limits.CHUNK_SIZE or number == len(labelled):
            notes += guessed[:1]
            if len(guessed) > 1:
                notes.append(f"{source}: the encoding of {len(guessed) - 1:,} more files was also a guess.")
            yield Table.numbered(source, pa.Table.from_pylist(rows, _SCHEMA), number - len(rows) + 1, notes)
            rows, size, guessed, notes = [], 0, [], []


def _read_text(path: Path) -> tuple[str, str]:
    if path.stat().st_size > limits.MAX_ROW_CHARACTERS:
        raise DataError(f"{path} is larger than {limits.MAX_ROW_CHARACTERS:,} bytes. Shorten or remove it.")
    data = path.read_bytes()
    encoding = detect_encoding(data)
    return "".join(text_blocks(str(path), [data], encoding)).strip(), encoding
