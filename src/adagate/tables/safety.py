"""Keeping users' text from acting on the terminal or spreadsheet that shows it."""

import re

import pyarrow as pa
import pyarrow.compute as pc

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = r"^(?:[\t\r]|\s*[=+\-@])"
_NUMBER = r"^\s*[+\-](?:\d[\d.,]*|[.,]\d+)(?:[eE][+\-]?\d+)?%?\s*$"


def printable(text: str) -> str:
    """Show control characters and bidirectional overrides as escapes. Tabs and line feeds are harmless."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def guard_formulas(strings: pa.ChunkedArray) -> pa.ChunkedArray:
    """Put an apostrophe before text that a spreadsheet would run. Signed numbers are left alone."""
    # A look at the first character clears nearly every cell, at a fraction of a regular expression's cost.
    starts = pc.binary_slice(strings.cast(pa.binary()), 0, 1)
    is_suspect = pc.is_in(starts, pa.array([bytes([byte]) for byte in b"=+-@ \t\r\n\f"])).combine_chunks()
    suspects = strings.filter(is_suspect).combine_chunks()
    risky = pc.and_not(
        pc.match_substring_regex(suspects, _FORMULA), pc.match_substring_regex(suspects, _NUMBER)
    )
    if not pc.any(risky).as_py():
        return strings
    guarded = pc.if_else(risky, pc.binary_replace_slice(suspects, 0, 0, "'"), suspects)
    return pc.replace_with_mask(strings.combine_chunks(), is_suspect, guarded)
