"""A file or standard input as blocks of bytes, and those as blocks of whole lines of text."""

import codecs
import gzip
import io
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import BinaryIO

from adagate.errors import DataError
from adagate.tables import limits

LINE_END = r"(?:\r\n|\n|\r(?!\n))"
# Prose can look like these by accident, and nobody saves tables in them.
_UNLIKELY_ENCODINGS = ("utf-7", "hz")
# These have only control codes where Windows keeps its curly quotes, its dashes and the euro sign.
_ISO_ENCODINGS = tuple(f"iso8859-{part}" for part in range(1, 17) if part not in (11, 12))


def byte_blocks(source: str, file: BinaryIO) -> Iterator[bytes]:
    """The file's contents, unpacked if they are gzip."""
    blocks = _blocks(file)
    head = next(blocks, b"")
    if not head.startswith(b"\x1f\x8b"):
        yield from chain([head], blocks)
        return
    packed = _BlockReader(chain([head], blocks))
    with gzip.GzipFile(fileobj=packed) as unpacked:
        while block := unpacked.read(limits.CHUNK_SIZE):
            limits.check_unpacking(source, packed=packed.size, unpacked=unpacked.tell())
            yield block


def _blocks(file: BinaryIO) -> Iterator[bytes]:
    while block := file.read(limits.CHUNK_SIZE):
        yield block
        if len(block) < limits.CHUNK_SIZE:
            return  # a keyboard would wait for a second Ctrl-D


class _BlockReader(io.BytesIO):
    """Blocks as a file again, since a pipe cannot be rewound after a look at its start."""

    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = blocks
        self._current = io.BytesIO()
        self.size = 0

    def read(self, size: int | None = -1, /) -> bytes:
        if not (data := self._current.read(size)):
            self._current = io.BytesIO(next(self._blocks, b""))
            data = self._current.read(size)
        self.size += len(data)
        return data


def detect_encoding(head: bytes) -> str:
    import chardet

    excluded = _UNLIKELY_ENCODINGS + (_ISO_ENCODINGS if re.search(rb"[\x80-\x9f]", head) else ())
    found = chardet.detect(head, max_bytes=len(head) + 1, exclude_encodings=excluded)["encoding"]
    # A file that starts as ASCII can have its first accent anywhere.
    return "utf-8" if found in ("ascii", None) else codecs.lookup(found).name


def note_on_encoding(source: str, encoding: str) -> list[str]:
    """A legacy encoding is a guess, so the user hears of it."""
    note = f"{source} was read as {encoding}. If letters look wrong, save it as UTF-8."
    return [] if encoding.startswith("utf") else [note]


def text_blocks(source: str, blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """Decode strictly. Every block ends at the end of a line."""
    decoder = codecs.getincrementaldecoder(encoding)()
    line, rest = 1, ""
    for block in chain(blocks, [b""]):
        try:
            text = rest + decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            line += len(split_lines(error.object[: error.start].decode(encoding, "replace")))
            raise DataError(
                f"{source}, line {line}: byte {error.object[error.start]:#04x} is not {encoding} text. "
                "Check that this is the file you meant, and save it as UTF-8."
            ) from error
        # A final CR may be the first half of CRLF, so it waits for the next block.
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        # Files that were joined end to end bring their byte-order marks along.
        whole, rest = text[:end].removeprefix("\ufeff").replace("\n\ufeff", "\n"), text[end:]
        line += whole.count("\n") or whole.count("\r")
        yield whole if block else whole + rest + "\n" * bool(rest)
        if len(rest) > limits.MAX_ROW_CHARACTERS:
            raise DataError(
                f"{source}, line {line} is longer than {limits.MAX_ROW_CHARACTERS:,} characters. "
                "Shorten it or, if this is JSON, save it with one record on each line."
            )


def split_lines(block: str) -> list[str]:
    """Unlike `str.splitlines`, this leaves form feeds and Unicode's separators inside their text."""
    return (re.split(LINE_END, block) if "\r" in block else block.split("\n"))[:-1]


def numbered_lines(blocks: Iterable[str]) -> Iterator[dict[int, str]]:
    """For each block, the lines that are not blank, by line number."""
    first = 1
    for block in blocks:
        lines = split_lines(block)
        yield {number: line for number, line in enumerate(lines, first) if line.strip()}
        first += len(lines)


@contextmanager
def replayable(blocks: Iterable[str]) -> Iterator[Callable[[], Iterator[str]]]:
    """Keep blocks on disk, for formats whose columns are known only after a first pass."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as spool:
        sizes = [spool.write(block) for block in blocks]

        def replay() -> Iterator[str]:
            spool.seek(0)
            return map(spool.read, sizes)

        yield replay
