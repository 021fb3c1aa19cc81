"""Splitting raw reviews into sentences."""

import re

_CLOSERS = "\"'”’)\\]»」』"
_ABBREVIATIONS = "Mr", "Mrs", "Ms", "Dr", "St", "Jr", "vs", "e.g", "i.e"
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS) + r"(?<!\b[A-Z]\.)"

# Every ending starts with one class of characters, which lets the engine skip quickly to candidates.
SENTENCE_END = re.compile(
    r"[.!?…\n\r。！？؟।]"
    rf"(?:(?<=[\n\r])|(?<=[。！？؟।])[。！？{_CLOSERS}]*|{_NOT_ABBREVIATED}[{_CLOSERS}]{{0,3}}(?=\s))"
)


def split_sentences(text: str) -> list[str]:
    """Pieces that add up to `text`. Some may be blank, and a text with no punctuation is one piece."""
    ends = [match.end() for match in SENTENCE_END.finditer(text)]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]
