"""The one way in: recognise a file's format and hand it to that format's reader."""

import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from adagate.errors import DataError
from adagate.files import StrPath
from adagate.tables import limits, lines, records, streams
from adagate.tables.binary import read_parquet, read_workbook
from adagate.tables.delimited import read_delimited
from adagate.tables.folders import read_folders
from adagate.tables.layout import find_layout, is_table, split_excel_hint
from adagate.tables.table import Table

_PARQUET_START = b"PAR1\x15"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BLOCKS_FOR_ENCODING = 4
_JSON_LINES = (".jsonl", ".ndjson")
_JSON_START = re.compile(r'\s*(?:\[\s*)?\{\s*"|\s*\[\s*"[^"]*"\s*,')


def read_table(source: StrPath, *, expected: Sequence[str] = ()) -> Table:
    """The whole of `read_chunks` as one table."""
    return Table.joined(read_chunks(source, expected=expected))


def read_chunks(source: StrPath, *, expected: Sequence[str] = ()) -> Iterator[Table]:
    """Read a file, a folder or standard input ("-") as one or more tables with the same columns.

    `expected` names the columns that the caller wants, text first; they help to recognise the header.
    Each note comes once, with the chunk that it is about.
    """
    path = None if os.fspath(source) == "-" else Path(source)
    name = str(path or "standard input")
    try:
        if path and path.is_dir():
            yield from read_folders(path)
            return
        with path.open("rb") if path else nullcontext(sys.stdin.buffer) as file:
            suffix = Path(name.lower().removesuffix(".gz")).suffix
            yield from _without_empty_chunks(_read_file(name, file, suffix, expected))
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile, pa.ArrowException) as error:
        cause = str(getattr(error, "strerror", None) or error).rstrip(". \n")
        raise DataError(
            f"Cannot read {name}: {cause}. Check the name, and that the file is whole."
        ) from error


def _read_file(source: str, file: BinaryIO, suffix: str, expected: Sequence[str]) -> Iterator[Table]:
    blocks = streams.byte_blocks(source, file)
    start = list(islice(blocks, _BLOCKS_FOR_ENCODING))
    head, blocks = b"".join(start), chain(start, blocks)
    if head.startswith(_PARQUET_START) or suffix == ".parquet":
        in_place = suffix == ".parquet" and not source.lower().endswith(".gz") and file.seekable()
        yield from read_parquet(source, file if in_place else io.BytesIO(_whole(source, blocks)))
    elif head.startswith(_WORKBOOK_STARTS):
        yield from read_workbook(source, io.BytesIO(_whole(source, blocks)), expected)
    else:
        encoding = streams.detect_encoding(head)
        chunks = _read_text(source, blocks, encoding, suffix, expected)
        first = next(chunks)
        yield replace(first, notes=(*streams.note_on_encoding(source, encoding), *first.notes))
        yield from chunks


def _read_text(
    source: str, data: Iterable[bytes], encoding: str, suffix: str, expected: Sequence[str]
) -> Iterator[Table]:
    text_name = expected[0] if expected else "text"
    may_be_plain = suffix not in (".csv", ".tsv")
    rest = filter(None, streams.text_blocks(source, data, encoding))
    head = next(rest, "")
    delimiter, head = split_excel_hint(head)
    blocks = chain([head], rest)
    if not head.strip() and (delimiter or suffix not in ("", ".txt", *_JSON_LINES)):
        raise DataError(f"{source} is empty. Check that it was saved.")
    if suffix == ".ss":
        return lines.read_ss(source, blocks)
    if records.is_json_lines(head) or (suffix in _JSON_LINES and not head.lstrip().startswith("[")):
        return records.read_json_lines(source, blocks, text_name)
    if suffix in (".json", *_JSON_LINES) or (suffix == "" and _JSON_START.match(head)):
        return records.read_json(source, _whole(source, map(str.encode, blocks)).decode(), text_name)
    if lines.is_fasttext(head):
        return lines.read_fasttext(source, blocks)
    layout = find_layout(head, expected, delimiter)
    if may_be_plain and not delimiter and not is_table(layout, expected):
        return lines.read_plain(source, blocks, text_name)
    return read_delimited(source, head, rest, layout, expected)


def _whole(source: str, blocks: Iterable[bytes]) -> bytes:
    buffer = io.BytesIO()
    for block in blocks:
        buffer.write(block)
        limits.check_whole(source, buffer.tell())
    return buffer.getvalue()


def _without_empty_chunks(chunks: Iterator[Table]) -> Iterator[Table]:
    yield next(chunks)
    yield from (chunk for chunk in chunks if len(chunk) or chunk.notes)
