"""Where a text's words and sentences lie in the original string, and which tokens spell them."""

from dataclasses import dataclass
from itertools import accumulate, chain, pairwise

import numpy as np
from tokenizers import Regex
from tokenizers.pre_tokenizers import Split

from adagate.text.corpus import Corpus, Ints, Spans
from adagate.text.markup import source_spans, strip_markup
from adagate.text.sentences import split_sentences
from adagate.text.specs import UNSPACED
from adagate.text.tokenizer import Tokenizer

_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}&&[^{UNSPACED}]]"
# A run of letters, or one visible character: a whole emoji, or a Thai letter with its signs.
_UNITS = Split(Regex(rf"{_LETTER}+(?:['’]{_LETTER}+)*|(?=\S)\X"), "removed", invert=True)


def spaced_words(text: str) -> list[str]:
    """The words and marks of a text in any script, each with the space before it."""
    ends = [end for _, (_, end) in _UNITS.pre_tokenize_str(text)]
    return [text[start:end] for start, end in pairwise([0, *ends])]


@dataclass(frozen=True)
class Located:
    """A text's tokens, grouped into words. A word is never split, and never shares a token with another."""

    tokenizer: Tokenizer
    tokens: Ints
    words: Spans  # of tokens
    starts: Ints  # of each word, in the original text
    ends: Ints
    sentences: Ints  # for each word, the number of its sentence; rising, with gaps

    def __getitem__(self, part: slice) -> "Located":
        """Some of the words, as a text of their own."""
        words = self.words[part]
        return Located(
            self.tokenizer,
            self.tokens[words.positions()],
            Spans.consecutive(words.lengths),
            self.starts[part],
            self.ends[part],
            self.sentences[part],
        )

    def sentence_spans(self) -> Spans:
        """Of words."""
        return Spans.consecutive(np.unique_counts(self.sentences).counts)

    def corpus(self, kept: np.typing.NDArray[np.bool_]) -> Corpus:
        """A document for each row of `kept`, made of the words that the row flags."""
        mask = kept.repeat(self.words.lengths, axis=1)
        tokens = np.broadcast_to(self.tokens, mask.shape)[mask]
        if self.tokenizer.segments != "sentences":
            return self.tokenizer.arrange(tokens, mask.sum(1), None)
        lengths = np.add.reduceat(kept * self.words.lengths, self.sentence_spans().starts, axis=1)
        return self.tokenizer.arrange(tokens, lengths.ravel(), np.full(len(kept), lengths.shape[1]))


def locate(tokenizer: Tokenizer, text: str) -> Located:
    [plain] = strip_markup([text])
    sentences = split_sentences(plain)
    units = np.array([span for _, span in _UNITS.pre_tokenize_str(plain)], np.int64).reshape(-1, 2)
    pieces = sentences if tokenizer.segments == "sentences" else [plain]
    tokens, offsets = _encode(tokenizer, pieces if len(units) else [])

    # Widen each token to whole units. One that is only space goes with what follows it.
    first = units[:, 1].searchsorted(offsets[:, 0], "right").clip(max=len(units) - 1)
    last = np.maximum(first, units[:, 0].searchsorted(offsets[:, 1]) - 1)
    source_starts, source_ends = source_spans(text)
    starts, ends = source_starts[units[first, 0]], np.maximum.accumulate(source_ends[units[last, 1] - 1])

    opens_word = starts >= np.concatenate([[0], ends])[:-1]
    words = Spans.consecutive(np.unique_counts(opens_word.cumsum()).counts)
    numbers = np.cumsum([*map(len, sentences)]).searchsorted(units[first[opens_word], 0], "right")
    return Located(
        tokenizer, tokens, words, starts[opens_word], ends[words.starts + words.lengths - 1], numbers
    )


def _encode(tokenizer: Tokenizer, pieces: list[str]) -> tuple[Ints, Ints]:
    """The ids of all the pieces, and each one's start and end in the pieces joined."""
    encodings = tokenizer.reference.encode_batch(pieces, add_special_tokens=False)
    shifts = accumulate(map(len, pieces), initial=0)
    offsets = [
        (start + shift, end + shift)
        for encoding, shift in zip(encodings, shifts, strict=False)
        for start, end in encoding.offsets
    ]
    tokens = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.uint32)
    return tokens, np.array(offsets, np.int64).reshape(-1, 2)
