"""Writing `tokenizer.json` for a chosen list of tokens."""

import json
from collections.abc import Sequence
from typing import Any

from adagate.text.tokenizer import UNKNOWN_ID, Pipeline, Tokenizer

Spec = dict[str, Any]

# No pipeline leaves a space inside a token, so no text can spell these.
RESERVED = ("[ padding ]", "[ unknown ]")

_LOWERCASE = {"type": "Lowercase"}
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

ENGLISH_WORDS: Spec = {
    "normalizer": {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": True,
        "strip_accents": None,
        "lowercase": True,
    },
    "pre_tokenizer": {"type": "BertPreTokenizer"},
    "model": {"type": "WordPiece", "continuing_subword_prefix": "##", "max_input_chars_per_word": 100},
}
# Keeps accents and vowel signs. Scripts written without spaces, and symbols, go a character at a time.
ANY_WORDS: Spec = {
    "normalizer": {"type": "Sequence", "normalizers": [{"type": "NFKC"}, _LOWERCASE]},
    "pre_tokenizer": {
        "type": "Split",
        "pattern": {"Regex": rf"[\p{{L}}\p{{M}}\p{{N}}&&[^{UNSPACED}]]+|\S"},
        "behavior": "Removed",
        "invert": True,
    },
    "model": {"type": "WordLevel"},
}


def tokens_of(spec: Spec) -> list[str]:
    """The tokens of a pretrained tokenizer, in the order of their ids."""
    vocabulary = spec["model"]["vocab"]
    if isinstance(vocabulary, list):
        return [token for token, _ in vocabulary]
    return sorted(vocabulary, key=vocabulary.__getitem__)


def with_tokens(spec: Spec, tokens: Sequence[str], *, lowercase: bool = False) -> Tokenizer:
    """A tokenizer that works like `spec` and knows only `tokens`, which follow the reserved ids."""
    model = dict(spec["model"])
    everything = [*RESERVED, *tokens]
    if "unk_id" in model:
        scores = dict(model["vocab"])
        rarest = min(scores.values())
        model |= {"unk_id": UNKNOWN_ID, "vocab": [[token, scores.get(token, rarest)] for token in everything]}
    else:
        ids = {token: number for number, token in enumerate(everything)}
        model |= {"unk_token": RESERVED[UNKNOWN_ID], "vocab": ids}

    normalizer = spec.get("normalizer")
    pipeline: Pipeline = "other"
    if all(spec.get(part) == ENGLISH_WORDS[part] for part in ("normalizer", "pre_tokenizer")):
        pipeline = "uncased-wordpiece"
    elif lowercase and "unk_id" in model and normalizer and normalizer["type"] == "Precompiled":
        normalizer = {"type": "Sequence", "normalizers": [_LOWERCASE, normalizer]}
        pipeline = "uncased-sentencepiece"

    # Special tokens, padding and truncation are left out: text that spells "[SEP]" is only text.
    written: Spec = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": normalizer,
        "pre_tokenizer": spec.get("pre_tokenizer"),
        "model": model,
    }
    return Tokenizer(json.dumps(written, ensure_ascii=False, separators=(",", ":")), pipeline)
