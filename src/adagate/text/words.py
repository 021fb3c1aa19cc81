"""A vocabulary of whole words, with vectors from a text file or from word2vec on the corpus."""

import gzip
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from adagate.errors import DataError
from adagate.text.corpus import Corpus, Floats
from adagate.text.language import is_plain_latin
from adagate.text.specs import ANY_WORDS, ENGLISH_WORDS, RESERVED, with_tokens
from adagate.text.tokenizer import Tokenizer

_MAX_WORDS = 100_000
_WORD2VEC_LONGEST = 10_000  # gensim ignores what follows
_ADVICE = "Use a text file of fastText, GloVe or word2vec vectors, not a binary one."


class WordSplitter:
    """Splits text into words exactly as the finished tokenizer will."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._spec = ENGLISH_WORDS if is_plain_latin(texts) else ANY_WORDS
        self._reference = with_tokens(self._spec, []).reference

    def __call__(self, text: str) -> list[str]:
        normal = self._reference.normalizer.normalize_str(text.encode(errors="replace").decode())
        return [word for word, _ in self._reference.pre_tokenizer.pre_tokenize_str(normal)]

    def commonest(self, texts: Sequence[str]) -> list[str]:
        chunks: Counter[str] = Counter()
        for text in texts:
            chunks.update(text.split())
        words: Counter[str] = Counter()
        for chunk, count in chunks.items():
            for word in self(chunk):
                words[word] += count
        return [word for word, _ in words.most_common(_MAX_WORDS)]

    def tokenizer(self, words: Sequence[str]) -> Tokenizer:
        return with_tokens(self._spec, words)


def read_vector_file(path: Path, split: WordSplitter, wanted: set[str], frequent: int) -> dict[str, Floats]:
    """Vectors of the `wanted` words and of the first `frequent` others. Exact spellings beat cased ones."""
    found: dict[str, Floats] = {}
    for number, spelling, values in _entries(path):
        words = split(spelling)
        if len(words) != 1 or (words[0] in found and words[0] != spelling):
            continue
        if words[0] not in wanted and words[0] not in found:
            if frequent <= 0:
                continue
            frequent -= 1
        found[words[0]] = _parse(path, number, values, len(next(iter(found.values()), ())))
    if wanted.isdisjoint(found):
        raise DataError(f"{path} has no word of the training text. Choose vectors in the text's language.")
    return found


def _entries(path: Path) -> Iterator[tuple[int, str, str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace", newline="\n") as lines:
            for number, line in enumerate(lines, 1):
                if "\0" in line:
                    raise DataError(f"{path} is not text. {_ADVICE}")
                entry = line.rstrip().replace("\t", " ", 1).split(" ", 1)
                is_header = number == 1 and all(part.isdigit() for part in entry)
                if len(entry) == 2 and not is_header and not _continues_word(entry[1]):
                    yield number, entry[0], entry[1]
    except (OSError, EOFError) as error:
        raise DataError(f"Cannot read the vectors in {path}: {error}. Download the file again.") from error


def _continues_word(values: str) -> bool:
    """GloVe's largest file has a few entries with spaces, such as ". . ." and "at name@domain.com"."""
    first = values[:40].split(" ", 1)[0]
    return first == "." or "@" in first


def _parse(path: Path, number: int, values: str, width: int) -> Floats:
    try:
        vector = np.array(values.split(), np.float32)
    except ValueError:
        vector = np.array([np.nan])
    if not np.isfinite(vector).all() or width not in (0, len(vector)):
        raise DataError(f"{path}, line {number}: expected a word and {width or 'its'} numbers. {_ADVICE}")
    return vector


def train_word2vec(corpus: Corpus, words: int, *, dimensions: int, seed: int) -> Floats:
    from gensim.models import Word2Vec

    spans, _ = corpus.segments.cut(_WORD2VEC_LONGEST)

    class Sentences:
        def __iter__(self) -> Iterator[list[int]]:
            for start, length in zip(spans.starts, spans.lengths, strict=True):
                yield corpus.tokens[start : start + length].tolist()

    # One worker, since more would make the result depend on their timing.
    epochs = int(np.clip(40_000_000 // len(corpus.tokens), 2, 20))
    trained = Word2Vec(Sentences(), vector_size=dimensions, min_count=1, epochs=epochs, seed=seed, workers=1)
    vectors = np.zeros((len(RESERVED) + words, dimensions), np.float32)
    vectors[trained.wv.index_to_key] = trained.wv.vectors
    return vectors[len(RESERVED) :]
