"""Removing HTML from text, and finding the way back to offsets in the original."""

import html
import re
from collections.abc import Sequence

import numpy as np

from adagate.text.corpus import Ints

# Only real tag names count, so that a ticker such as <IBM> or "a < b" stays text.
_BREAKING = (
    "blockquote|body|br|dd|div|dl|dt|h[1-6]|head|hr|html|li|ol|p|pre|table|tbody|td|th|thead|title|tr|ul"
)
_INLINE = "a|b|center|code|em|font|i|img|link|meta|small|span|strong|sub|sup|u"
# Both branches start with a plain character, which lets the engine skip quickly to candidates.
MARKUP = re.compile(
    rf"<(?:(?P<breaking>/?(?:{_BREAKING})(?:[\s/][^<>]*)?>)"
    rf"|/?(?:{_INLINE})(?:\s[^<>=]*=[^<>]*|\s*/?)>"
    r"|!--[^<>]*-->|!doctype[^<>]*>|(?:script|style)\b[^<>]*>[^<]*</(?:script|style)>)"
    r"|&(?P<entity>(?:[a-z][a-z0-9]{1,30}|#\d{1,7}|#x[0-9a-f]{1,6});)",
    re.IGNORECASE,
)


def _replacement(match: re.Match[str]) -> str:
    if match["entity"]:
        return html.unescape(match[0])
    return "\n" if match["breaking"] else ""


def strip_markup(texts: Sequence[str]) -> list[str]:
    return [MARKUP.sub(_replacement, text) if "<" in text or "&" in text else text for text in texts]


def source_spans(text: str) -> tuple[Ints, Ints]:
    """For each character of the stripped text, where it starts and ends in `text`."""
    starts: list[int] = []
    ends: list[int] = []
    position = 0
    for match in MARKUP.finditer(text):
        size = len(_replacement(match))
        starts += [*range(position, match.start()), *[match.start()] * size]
        ends += [*range(position + 1, match.start() + 1), *[match.end()] * size]
        position = match.end()
    starts += range(position, len(text))
    ends += range(position + 1, len(text) + 1)
    return np.array(starts, dtype=np.int64), np.array(ends, dtype=np.int64)
