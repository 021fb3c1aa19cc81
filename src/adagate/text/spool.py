"""Keeping texts and tokens on disk, so that their size does not decide the memory needed."""

import mmap
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, overload

import numpy as np

from adagate.errors import AdagateError
from adagate.text.corpus import Corpus, Ints, Spans
from adagate.text.tokenizer import Tokenizer

_CHUNK_CHARACTERS = 4_000_000


def in_chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    """At least one list, each of a few megabytes."""
    chunk: list[str] = []
    size = 0
    for text in texts:
        if size > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
        chunk.append(text)
        size += len(text) + 1
    yield chunk


class _Spool:
    """A temporary file with no name, which the system removes however the process ends."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def append(self, data: bytes) -> int:
        """Gives the place where `data` starts."""
        start = self.file.seek(0, os.SEEK_END)
        rest = memoryview(data)
        try:
            while rest:
                rest = rest[self.file.write(rest) :]
        except OSError as error:
            raise AdagateError(
                f"Cannot write a temporary file in {tempfile.gettempdir()}: {error.strerror}. "
                "Free some space there, or set TMPDIR to a folder on another disk."
            ) from error
        return start


class StoredTexts(Sequence[str]):
    """Read one at a time, since mapped pages would count as the process's memory."""

    def __init__(self, spool: _Spool, spans: Spans) -> None:
        self._spool = spool
        self._spans = spans

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        spool, lengths = _Spool(), []
        for chunk in in_chunks(texts):
            encoded = [text.encode(errors="surrogatepass") for text in chunk]
            spool.append(b"".join(encoded))
            lengths.append(np.fromiter(map(len, encoded), np.int64))
        return cls(spool, Spans.consecutive(np.concatenate(lengths)))

    def take(self, numbers: Sequence[int]) -> "StoredTexts":
        return StoredTexts(self._spool, self._spans[np.asarray(numbers, np.int64)])

    def __len__(self) -> int:
        return len(self._spans)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> "StoredTexts": ...
    def __getitem__(self, index: int | slice) -> "str | StoredTexts":
        if isinstance(index, slice):
            return StoredTexts(self._spool, self._spans[index])
        self._spool.file.seek(self._spans.starts[index])
        return self._spool.file.read(self._spans.lengths[index]).decode(errors="surrogatepass")


class CorpusFile:
    """Tokenises texts into one memory-mapped array."""

    def __init__(self, tokenizer: Tokenizer, vocabulary: int) -> None:
        self._tokenizer = tokenizer
        self._type = np.min_scalar_type(vocabulary)
        self._spool = _Spool()
        self._spool.append(bytes(self._type.itemsize))  # an empty file cannot be mapped

    def add(self, texts: Iterable[str]) -> Corpus:
        """The corpus of `texts`, whose token array also serves every corpus added before."""
        parts: list[tuple[Any, ...]] = []
        for corpus in map(self._tokenizer, in_chunks(texts)):
            start = self._spool.append(corpus.tokens.astype(self._type).tobytes()) // self._type.itemsize
            parts.append((corpus.segments.starts + start, corpus.segments.lengths, corpus.documents.lengths))
        starts, lengths, counts = map(np.concatenate, zip(*parts, strict=True))
        mapped = mmap.mmap(self._spool.file.fileno(), 0, access=mmap.ACCESS_READ)
        tokens: Ints = np.frombuffer(mapped, self._type)
        return Corpus(tokens, Spans(starts, lengths), Spans.consecutive(counts))
