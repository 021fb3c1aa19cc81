"""A vocabulary of word pieces, cut from a pretrained model's to fit the training text."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from adagate.text import hub
from adagate.text.corpus import Floats, Spans
from adagate.text.specs import RESERVED, Spec, tokens_of, with_tokens
from adagate.text.spool import in_chunks
from adagate.text.tokenizer import Tokenizer

_EMOJI_BLOCKS = (
    (0x2600, 0x27C0),
    (0x1F1E6, 0x1F200),
    (0x1F300, 0x1F6D0),
    (0x1F90C, 0x1FA00),
    (0x1FA70, 0x1FB00),
)
_EMOJI = [chr(code) for block in _EMOJI_BLOCKS for code in range(*block) if unicodedata.name(chr(code), "")]


def piece_vocabulary(
    model: str, texts: Sequence[str], *, frequent: int, lowercase: bool
) -> tuple[Tokenizer, Floats]:
    """A tokenizer, and a vector for each of its ids after the reserved ones."""
    spec = hub.read_spec(model)
    tokens = tokens_of(spec)
    vectors = hub.read_embeddings(model)[: len(tokens)]
    whole = with_tokens(spec, tokens, lowercase=lowercase)
    if "merges" in spec["model"]:  # each merge needs its parts, so byte-pair vocabularies stay whole
        return whole, vectors

    characters = _characters(whole, texts)
    kept = _useful(spec, tokens, whole, texts, characters, frequent)
    added, added_vectors = _missing_characters(spec, set(tokens), whole, vectors, characters)
    tokenizer = with_tokens(spec, [tokens[row] for row in kept] + added, lowercase=lowercase)
    return tokenizer, np.concatenate([vectors[kept], added_vectors])


def _characters(tokenizer: Tokenizer, texts: Sequence[str]) -> set[str]:
    """The characters of `texts` as the tokenizer's model meets them."""
    seen = set(map(chr, range(33, 127))).union(*(text for text in texts if not text.isascii()))
    text = " ".join(sorted(seen)).encode(errors="ignore").decode()
    normalizer = tokenizer.reference.normalizer
    return set("".join((normalizer.normalize_str(text) if normalizer else text).split()))


def _useful(
    spec: Spec, tokens: list[str], whole: Tokenizer, texts: Sequence[str], characters: set[str], frequent: int
) -> list[int]:
    """Rows of the pieces in use, of all single characters, and of the commonest pieces in the same script."""
    used = np.zeros(len(RESERVED) + len(tokens), bool)
    for chunk in in_chunks(texts):
        used[whole.encode(chunk)[0]] = True
    kept = set(np.flatnonzero(used[len(RESERVED) :]).tolist())

    by_frequency = list(range(len(tokens)))
    if "unk_id" in spec["model"]:
        by_frequency.sort(key=lambda row: -spec["model"]["vocab"][row][1])
    special = {token["content"] for token in spec.get("added_tokens", [])}
    for row in by_frequency:
        letters = tokens[row].removeprefix("##").removeprefix("▁")
        if len(letters) <= 1:
            kept.add(row)
        elif frequent > 0 and characters.issuperset(letters) and tokens[row] not in special:
            kept.add(row)
            frequent -= 1
    return sorted(kept)


def _missing_characters(
    spec: Spec, known: set[str], whole: Tokenizer, vectors: Floats, characters: set[str]
) -> tuple[list[str], Floats]:
    """Tokens for emoji and for the text's other new characters, which would make a whole word unknown.

    Each starts as the mean vector of its Unicode name, so an emoji means something before it is ever seen.
    """
    prefixes = ["", "##"] if spec["model"].get("continuing_subword_prefix") else [""]
    candidates = [prefix + character for character in sorted({*characters, *_EMOJI}) for prefix in prefixes]
    added = [token for token in candidates if token not in known]
    ids, lengths = whole.encode([unicodedata.name(token[-1], "symbol").lower() for token in added])
    rows = np.maximum(ids.astype(np.int64) - len(RESERVED), 0)
    sums = np.add.reduceat(vectors[rows], Spans.consecutive(lengths).starts)
    return added, (sums / lengths[:, None]).astype(np.float32)
