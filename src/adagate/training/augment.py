"""Made-up texts: nonsense that teaches a model doubt, and variations for a teacher to label."""

import json
import random
import unicodedata
from collections.abc import Sequence

import numpy as np

from adagate.text.markup import strip_markup
from adagate.text.offsets import spaced_words
from adagate.text.specs import tokens_of
from adagate.text.vocabulary import Vocabulary

_LONGEST_NONSENSE = 60
_NEIGHBOURS = 20
_SWAPPED = 0.25


def nonsense(texts: Sequence[str], vocabulary: Vocabulary, count: int, seed: int) -> list[str]:
    """Random words, and random letters of the same alphabet, about as long as `texts`."""
    chance = random.Random(seed)
    models = strip_markup(chance.choices(texts, k=count))
    letters = sorted(filter(str.isalpha, set("".join(models).lower()))) or ["?"]
    words = list(_whole_words(vocabulary)) or letters

    def word(is_real: bool) -> str:
        return chance.choice(words) if is_real else "".join(chance.choices(letters, k=chance.randint(2, 9)))

    lengths = (
        chance.randint(1, min(len(spaced_words(text[:500])), _LONGEST_NONSENSE) or 1) for text in models
    )
    return [" ".join(word(number % 3 > 0) for _ in range(length)) for number, length in enumerate(lengths)]


def variations(texts: Sequence[str], vocabulary: Vocabulary, copies: int, seed: int) -> list[str]:
    """`copies` of all the texts in turn: whole, cropped or spliced, some words swapped for similar ones."""
    chance = random.Random(seed)
    split = [spaced_words(f" {text}") for text in strip_markup(texts)]
    similar = _neighbours({word.strip().lower() for words in split for word in words}, vocabulary)

    def crop(words: list[str], low: float, high: float) -> list[str]:
        length = max(round(len(words) * chance.uniform(low, high)), 1)
        start = chance.randint(0, max(len(words) - length, 0))
        return words[start : start + length]

    def swap(word: str) -> str:
        others = similar.get(word.strip().lower()) if chance.random() < _SWAPPED else None
        return word.replace(word.strip(), chance.choice(others)) if others else word

    def vary(words: list[str]) -> str:
        match chance.randrange(3):
            case 1:
                words = crop(words, 0.3, 0.8)
            case 2:
                words = [*crop(words, 0.4, 0.7), " ", *crop(chance.choice(split), 0.3, 0.6)]
        return "".join(map(swap, words)).strip()

    return [vary(words) for _ in range(copies) for words in split]


def _whole_words(vocabulary: Vocabulary) -> dict[str, int]:
    """The tokens that can stand alone as words, with their ids."""
    tokens = tokens_of(json.loads(vocabulary.tokenizer.spec))
    words = {token.lstrip("▁Ġ"): number for number, token in enumerate(tokens)}
    return {
        word: number
        for word, number in words.items()
        if word[:1].isalpha() and all(map(_is_letter_or_sign, word)) and (len(word) > 1 or not word.isascii())
    }


def _is_letter_or_sign(character: str) -> bool:
    return character.isalpha() or unicodedata.category(character).startswith("M")


def _neighbours(wanted: set[str], vocabulary: Vocabulary) -> dict[str, list[str]]:
    ids = _whole_words(vocabulary)
    if len(ids) <= _NEIGHBOURS:
        return {}
    words = np.array(list(ids), object)
    vectors = vocabulary.vectors[list(ids.values())]
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    rows = np.flatnonzero([word in wanted for word in ids])
    similar: dict[str, list[str]] = {}
    for part in np.array_split(rows, 1 + len(rows) // 512):
        nearest = np.argpartition(-vectors[part] @ vectors.T, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
        similar.update(zip(words[part], words[np.sort(nearest)].tolist(), strict=True))
    return similar
