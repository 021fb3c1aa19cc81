"""Weighing words and sentences by deleting them and scoring what is left. It works for any network."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from adagate.metrics import Flags
from adagate.text.corpus import Corpus, Floats
from adagate.text.offsets import Located

Scorer = Callable[[Corpus], Floats]
"""A row for each document, and a column for each score that is being explained."""

_SET_ASIDE = 0.1, 0.2, 0.3  # the share of the words, in each round after the first
_SHORTEST_PASSAGE = 24  # tokens; less would cut ordinary sentences apart


@dataclass(frozen=True)
class Weights:
    words: Floats
    sentences: Floats
    note: str | None


def weigh(text: Located, score: Scorer, budget: int) -> Weights:
    """Deleting each of n tokens in turn reads n² tokens. Beyond `budget`, passages are read alone."""
    limit = max(budget // len(text.tokens), _SHORTEST_PASSAGE)
    passages = list(_passages(text, limit))
    if len(passages) == 1:
        rounds = min(max(limit // len(text.tokens), 1), 1 + len(_SET_ASIDE))
        return Weights(*_occlude(text, score, rounds), None)

    note = f"This text is long, so its words were weighed within {len(passages):,} passages, each read alone."
    if len(passages) > (most := budget // _SHORTEST_PASSAGE**2):
        passages = _strongest(text, passages, score, most)
        note += f" Only the {len(passages):,} strongest passages were weighed."

    results = [_occlude(text[passage], score, 1) for passage in passages]
    owners = text.sentence_spans().owners()
    words = np.zeros((len(owners), results[0][0].shape[1]))
    sentences = np.zeros((owners[-1] + 1, words.shape[1]))
    for passage, (of_words, of_sentences) in zip(passages, results, strict=True):
        words[passage] = of_words
        sentences[np.unique(owners[passage])] += of_sentences
    return Weights(words, sentences, note)


def _occlude(text: Located, score: Scorer, rounds: int) -> tuple[Floats, Floats]:
    """Strong words hide weaker ones that say the same, so later rounds weigh with the strongest gone."""
    owners = text.sentence_spans().owners()
    whole = np.ones(len(owners), bool)
    without_sentences = owners != np.arange(owners[-1] + 1)[:, None]
    scores = score(text.corpus(np.vstack([whole, ~whole, without_sentences])))
    direction = 1 if scores[0, 0] >= scores[1, 0] else -1

    copies = _copies(text)
    total = _differences(text, score, whole, copies)
    for share in _SET_ASIDE[: rounds - 1]:
        pull = direction * total[:, 0]
        is_strong = (pull > 0) & (pull >= np.quantile(pull, 1 - share))
        total += _differences(text, score, ~is_strong, copies)
    return total / rounds, scores[0] - scores[2:]


def _differences(text: Located, score: Scorer, kept: Flags, copies: Flags) -> Floats:
    """For each word, the score with it less the score without, while the others stay as in `kept`."""
    variants = [kept[None], kept ^ np.eye(len(kept), dtype=bool), kept | copies, kept & ~copies]
    scores = score(text.corpus(np.concatenate(variants)))
    base, flipped, with_all, with_none = np.split(scores, np.cumsum([*map(len, variants[:-1])]))
    alone = np.where(kept[:, None], base - flipped, flipped - base)
    # Copies of a word stand in for each other, so they also share what is lost only when all of them go.
    shared = (with_all - with_none - copies @ alone) / copies.sum(1, keepdims=True)
    return np.asarray(alone + copies.T @ shared)


def _copies(text: Located) -> Flags:
    """A row for each word that is repeated, flagging where it stands."""
    numbers: dict[bytes, int] = {}
    spellings = np.split(text.tokens, text.words.starts[1:])
    kinds = np.array([numbers.setdefault(tokens.tobytes(), len(numbers)) for tokens in spellings])
    return np.asarray(kinds == np.flatnonzero(np.bincount(kinds) > 1)[:, None])


def _passages(text: Located, limit: int) -> Iterator[slice]:
    """Runs of words with at most `limit` tokens, of whole sentences where those fit."""
    token_ends = text.words.lengths.cumsum()
    start = 0
    while start < len(token_ends):
        end = max(start + 1, int(token_ends.searchsorted(text.words.starts[start] + limit, "right")))
        if end < len(token_ends) and text.sentences[end] != text.sentences[start]:
            end = int(text.sentences.searchsorted(text.sentences[end]))
        yield slice(start, end)
        start = end


def _strongest(text: Located, passages: list[slice], score: Scorer, count: int) -> list[slice]:
    """The passages that, read alone, score furthest from an empty text."""
    lengths = np.diff([*text.words.starts[[passage.start for passage in passages]], len(text.tokens)])
    scores = score(text.tokenizer.arrange(text.tokens, np.append(lengths, 0), None))
    distances = np.abs(scores[:-1] - scores[-1]).max(1)
    return [passages[number] for number in (-distances).argsort(kind="stable")[:count]]
