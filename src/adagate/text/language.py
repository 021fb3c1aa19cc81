"""Deciding whether an English vocabulary fits a corpus."""

import re
import unicodedata
from collections.abc import Container, Sequence

_WORD = re.compile(r"[^\W\d_]+")
_LINK_OR_HANDLE = re.compile(r"https?://\S+|[@#]\w+")
_SAMPLE_TEXTS = 2000
_SAMPLE_CHARACTERS = 1000


def _words(texts: Sequence[str]) -> list[str]:
    sample = " ".join(text[:_SAMPLE_CHARACTERS] for text in texts[:: 1 + len(texts) // _SAMPLE_TEXTS])
    return _WORD.findall(_LINK_OR_HANDLE.sub(" ", unicodedata.normalize("NFKC", sample)).lower())


def is_plain_latin(texts: Sequence[str]) -> bool:
    """True when so few words have letters beyond ASCII that folding accents away loses nothing."""
    words = _words(texts)
    return sum(map(str.isascii, words)) >= 0.98 * len(words)


def is_english(texts: Sequence[str], english_words: Container[str]) -> bool:
    words = _words(texts)
    return is_plain_latin(texts) and sum(word in english_words for word in words) >= 0.7 * len(words)
