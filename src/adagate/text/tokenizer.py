"""From raw strings to a corpus of token ids."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np
import tokie

from adagate.config import MAX_TEXT_CHARACTERS, Segmenting
from adagate.errors import DataError
from adagate.text.corpus import Corpus, Ints, Spans
from adagate.text.markup import strip_markup
from adagate.text.sentences import split_sentences

PADDING_ID = 0
UNKNOWN_ID = 1

# tokie is many times faster than `tokenizers`, but reads only these two pipelines faithfully.
Pipeline = Literal["uncased-wordpiece", "uncased-sentencepiece", "other"]


@dataclass(frozen=True)
class Tokenizer:
    """`spec` is a Hugging Face `tokenizer.json`, and the reference for what the ids must be."""

    spec: str
    pipeline: Pipeline
    segments: Segmenting = "whole"
    window: int = 0

    def __call__(self, texts: Sequence[str]) -> Corpus:
        _check_lengths(texts)
        texts = strip_markup(texts)
        if self.segments != "sentences":
            return self.arrange(*self.encode(texts), None)
        sentences = [split_sentences(text) for text in texts]
        counts = np.fromiter(map(len, sentences), np.int64, len(texts))
        return self.arrange(*self.encode(list(chain.from_iterable(sentences))), counts)

    def arrange(self, tokens: Ints, lengths: Ints, sentence_counts: Ints | None) -> Corpus:
        """Lay out encoded texts, or sentences, as documents. An empty document has no segment."""
        spans = Spans.consecutive(lengths)
        if self.segments == "whole":
            segments, counts = spans[lengths.nonzero()[0]], np.minimum(lengths, 1)
        else:
            segments, counts = spans.cut(self.window)
        if sentence_counts is not None:
            counts = Spans.consecutive(sentence_counts).sums(counts)
        return Corpus(tokens, segments, Spans.consecutive(counts))

    def encode(self, texts: list[str]) -> tuple[Ints, Ints]:
        """All the ids in one array, and the number in each text."""
        try:
            if self.pipeline == "other":
                return self._encode_with_reference(texts)
            if self.pipeline == "uncased-sentencepiece":
                texts = [text.lower() for text in texts]
            else:  # the one control character that tokie keeps
                texts = [text.replace("\x7f", "") for text in texts]
            ids, lengths = self._tokie.encode_batch_flat(texts, add_special_tokens=False)
        except (UnicodeEncodeError, TypeError) as error:
            raise DataError(
                "A text holds half of a Unicode surrogate pair, so it was cut or decoded wrongly. "
                "Repair it, for example with text.encode(errors='replace').decode()."
            ) from error
        return ids, lengths.astype(np.int64)

    def _encode_with_reference(self, texts: list[str]) -> tuple[Ints, Ints]:
        ids: list[Ints] = [np.empty(0, np.uint32)]
        lengths: list[int] = []
        for start in range(0, len(texts), 1024):  # an encoding takes about 100 bytes a token
            batch = self.reference.encode_batch_fast(texts[start : start + 1024], add_special_tokens=False)
            ids.append(np.fromiter(chain.from_iterable(each.ids for each in batch), np.uint32))
            lengths += map(len, batch)
        return np.concatenate(ids), np.array(lengths, np.int64)

    @cached_property
    def reference(self) -> Any:
        import tokenizers

        return tokenizers.Tokenizer.from_str(self.spec)

    @cached_property
    def _tokie(self) -> Any:
        # tokie reads only from a path. Linux can give one to memory, so a read-only disk is no obstacle.
        if hasattr(os, "memfd_create"):
            with os.fdopen(os.memfd_create("tokenizer"), "wb") as memory:
                memory.write(self.spec.encode())
                memory.flush()
                return tokie.Tokenizer.from_json(f"/proc/self/fd/{memory.fileno()}")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "tokenizer.json")
            path.write_bytes(self.spec.encode())
            return tokie.Tokenizer.from_json(str(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.spec, self.pipeline, self.segments, self.window)


def _check_lengths(texts: Sequence[str]) -> None:
    if max(map(len, texts), default=0) > MAX_TEXT_CHARACTERS:
        longest = max(texts, key=len)
        raise DataError(
            f"The text that starts {longest[:40]!r} has {len(longest):,} characters, and the limit is "
            f"{MAX_TEXT_CHARACTERS:,}. Split it into several rows."
        )
