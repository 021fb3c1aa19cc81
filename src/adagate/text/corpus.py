"""Token ids in one flat array, and the nearly unpadded blocks that networks read from it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Spans:
    """Runs of positions in some flat array: run `i` covers `lengths[i]` positions from `starts[i]`."""

    starts: Ints
    lengths: Ints

    @classmethod
    def consecutive(cls, lengths: Ints) -> Self:
        return cls(lengths.cumsum() - lengths, lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: Ints | slice) -> "Spans":
        return Spans(self.starts[rows], self.lengths[rows])

    def followed_by(self, other: "Spans", shift: int) -> "Spans":
        starts = np.concatenate([self.starts, other.starts + shift])
        return Spans(starts, np.concatenate([self.lengths, other.lengths]))

    def owners(self) -> Ints:
        """For each covered position, in order, the run that it belongs to."""
        return np.arange(len(self)).repeat(self.lengths)

    def positions(self) -> Ints:
        shifts = self.starts - Spans.consecutive(self.lengths).starts
        return np.asarray(np.arange(self.lengths.sum()) + shifts.repeat(self.lengths))

    def padded(self, values: Ints) -> Ints:
        """One row of `values` for each run. What follows a run's end is arbitrary: readers mask it."""
        if len(self) == 1:  # for one text a call, where every array operation counts
            return values[None, self.starts[0] : self.starts[0] + self.lengths[0]]
        return values.take(self.starts[:, None] + np.arange(self.lengths.max()), mode="clip")

    def sums(self, values: Ints) -> Ints:
        totals = np.concatenate([[0], values.cumsum()])
        return np.asarray(totals[self.starts + self.lengths] - totals[self.starts])

    def cut(self, limit: int) -> tuple["Spans", Ints]:
        """Cut each run into even pieces of at most `limit`. Also gives the number of pieces of each."""
        counts = -(-self.lengths // limit)
        ranks = Spans(np.zeros_like(counts), counts).positions()
        lengths, pieces = self.lengths.repeat(counts), counts.repeat(counts)
        first, last = lengths * ranks // pieces, lengths * (ranks + 1) // pieces
        return Spans(self.starts.repeat(counts) + first, last - first), counts


@dataclass(frozen=True)
class Corpus:
    """Documents made of segments (sentences, windows or the whole text) made of tokens."""

    tokens: Ints
    segments: Spans
    documents: Spans

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, rows: Ints | slice) -> "Corpus":
        """Some of the documents. The token array is shared, never copied."""
        documents = self.documents[rows]
        return Corpus(self.tokens, self.segments[documents.positions()], Spans.consecutive(documents.lengths))

    def followed_by(self, later: "Corpus") -> "Corpus":
        """`later` was added to the same `CorpusFile`, so its token array serves both."""
        return Corpus(
            later.tokens,
            self.segments.followed_by(later.segments, 0),
            self.documents.followed_by(later.documents, len(self.segments)),
        )

    @cached_property
    def lengths(self) -> Ints:
        """Tokens in each document."""
        return self.documents.sums(self.segments.lengths)


@dataclass(frozen=True)
class Blocking:
    """How sequences are grouped: a block holds at most `budget` positions, padding included, and its
    longest sequence is at most `growth` times its shortest plus `margin`."""

    budget: int
    growth: float = 1.25
    margin: int = 4

    def __call__(self, lengths: Ints) -> Iterator[Ints]:
        """Yield the row numbers of each block, shortest first. Empty sequences are in no block."""
        order = lengths.argsort(kind="stable")
        ascending = lengths[order]
        start = int(ascending.searchsorted(1))
        while start < len(order):
            similar = int(ascending.searchsorted(int(ascending[start] * self.growth) + self.margin, "right"))
            end = min(similar, start + max(1, self.budget // int(ascending[similar - 1])))
            yield order[start:end]
            start = end
