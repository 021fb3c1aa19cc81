"""Choosing the tokens and their starting vectors: what `--vectors` means."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from adagate.config import ENGLISH_MODEL, MULTILINGUAL_MODEL, Settings
from adagate.errors import AdagateError
from adagate.text import hub
from adagate.text.corpus import Floats
from adagate.text.language import is_english
from adagate.text.markup import strip_markup
from adagate.text.pieces import piece_vocabulary
from adagate.text.specs import RESERVED, tokens_of
from adagate.text.tokenizer import Tokenizer
from adagate.text.words import WordSplitter, read_vector_file, train_word2vec

_HUB_ID = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*(?<!\.vec)(?<!\.txt)(?<!\.gz)(?<!\.bin)")
_UNPRETRAINED_DIMENSIONS = 300
_COMPONENT_SIZE = 0.5  # every source is scaled to this, so that one learning rate suits them all
_RANDOM_SIZE = 0.1
_SAMPLE_CHARACTERS = 150_000_000

_Words = tuple[Tokenizer, Floats, str]
_find_words: ContextVar[Callable[..., _Words]] = ContextVar("find_words")


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: Tokenizer
    vectors: Floats  # a row for each token id
    pretrained: Floats | None  # the same at their full width, if an adapter is to read them
    source: str
    description: str


@contextmanager
def sharing_word_vectors() -> Iterator[None]:
    """Models that train in turn on the same texts then run word2vec, or read a vector file, only once."""
    token = _find_words.set(lru_cache(maxsize=2)(_words))
    try:
        yield
    finally:
        _find_words.reset(token)


def build_vocabulary(texts: Sequence[str], settings: Settings) -> Vocabulary:
    texts = strip_markup(_sample(texts))
    source, reason = settings.vectors, ""
    if source == "auto":
        english = is_english(texts, set(tokens_of(hub.read_spec(ENGLISH_MODEL))))
        source = ENGLISH_MODEL if english else MULTILINGUAL_MODEL
        reason = " (the text looks English)" if english else " (the text is not all English)"

    is_transformer = settings.encoder == "transformer"
    if source in ("none", "corpus") or Path(source).is_file():
        if is_transformer:
            raise AdagateError(f"This preset needs a Hub id or a model folder for --vectors, not {source}.")
        tokenizer, known, description = _find_words.get(_words)(
            source,
            tuple(texts),
            dimensions=settings.dimensions or _UNPRETRAINED_DIMENSIONS,
            frequent=settings.vocabulary,
            seed=settings.seed,
        )
    elif Path(source).is_dir() or _HUB_ID.fullmatch(source):
        tokenizer, known = piece_vocabulary(
            source, texts, frequent=settings.vocabulary, lowercase=not is_transformer
        )
        name = Path(source).resolve().name if Path(source).is_dir() else source
        description = f"word pieces from {name}{reason}"
    else:
        raise AdagateError(
            f"There is no file {source}. --vectors takes auto, none, corpus, a path or a Hub id."
        )

    size = len(tokens_of(json.loads(tokenizer.spec)))
    vectors = _table(known if is_transformer else _standardize(known, settings.dimensions), size)
    new = vectors[len(RESERVED) + len(known) :]
    new[:] = np.random.default_rng(settings.seed).normal(0, _RANDOM_SIZE, new.shape)
    pretrained = _table(_standardize(known, None), size) if settings.adapter and len(known) else None
    tokenizer = replace(tokenizer, segments=settings.segments, window=settings.window)
    return Vocabulary(tokenizer, vectors, pretrained, source, description)


def _table(known: Floats, size: int) -> Floats:
    """Zeros for the reserved tokens, which come first, and for the new words, which come last."""
    return np.pad(known, [(len(RESERVED), size - len(RESERVED) - len(known)), (0, 0)])


def _sample(texts: Sequence[str]) -> Sequence[str]:
    """All of the texts, or evenly spaced ones if they are too many to hold in memory."""
    few = texts[:: 1 + len(texts) // 1000]
    characters = sum(map(len, few)) * len(texts) // max(len(few), 1)
    return texts[:: 1 + characters // _SAMPLE_CHARACTERS]


def _words(source: str, texts: Sequence[str], *, dimensions: int, frequent: int, seed: int) -> _Words:
    """The vectors are those of the first words, and the others have none."""
    split = WordSplitter(texts)
    words = split.commonest(texts)
    if source == "none" or not words:
        return split.tokenizer(words), np.empty((0, dimensions), np.float32), "words, none pretrained"
    if source == "corpus":
        tokenizer = split.tokenizer(words)
        vectors = train_word2vec(tokenizer(texts), len(words), dimensions=dimensions, seed=seed)
        return tokenizer, vectors, "words, with word2vec trained on this text"

    found = read_vector_file(Path(source), split, set(words), frequent)
    missing = [word for word in words if word not in found]
    description = (
        f"words from {Path(source).name}, which has {1 - len(missing) / len(words):.0%} of the text's"
    )
    return split.tokenizer([*found, *missing]), np.stack(list(found.values())), description


def _standardize(vectors: Floats, dimensions: int | None) -> Floats:
    """Centre, keep the leading principal components and scale."""
    if not len(vectors):
        return vectors
    vectors = vectors - vectors.mean(0)
    if dimensions and dimensions < vectors.shape[1]:
        _, components = np.linalg.eigh(vectors.T @ vectors)
        vectors = vectors @ components[:, -dimensions:]
    return np.asarray(vectors * (_COMPONENT_SIZE / (vectors.std() or 1)), np.float32)
