"""Writing to the terminal. Results go to standard output and everything else to standard error."""

import json
import sys
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

SCORE_NAMES = {
    "accuracy": "accuracy",
    "micro_f1": "micro-F1",
    "macro_f1": "macro-F1",
    "rmse": "RMSE",
    "mae": "MAE",
}
_LONGEST_CELL = 60


def show(text: str) -> None:
    print(_printable(text))


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2))


def note(message: str) -> None:
    print(_printable(message), file=sys.stderr)


def aligned(rows: Sequence[Sequence[object]]) -> str:
    """Rows as columns of text: the first to the left, the others to the right."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    lines = []
    for row in cells:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        lines.append("  ".join([row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]).rstrip())
    return "\n".join(lines)


def score_table(scores: Mapping[str, Mapping[str, Any]]) -> str:
    """A line for each named set of scores, with the measures that suit the task."""
    keys = [key for key in SCORE_NAMES if all(key in each for each in scores.values())]
    lines = [[name, *(each[key] for key in keys)] for name, each in scores.items()]
    return aligned([["", *map(SCORE_NAMES.__getitem__, keys)], *lines])


def held_out_table(held_out: Mapping[str, Any]) -> str:
    return score_table(
        {f"{held_out['n']:,} held-out rows": held_out, "majority baseline": held_out["majority"]}
    )


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = f"{value:,}" if isinstance(value, int) else " ".join(_printable(str(value)).split())
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."


def _width(text: str) -> int:
    """Chinese characters and emoji take two cells of a terminal, and combining marks none."""
    visible = [character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf")]
    return len(visible) + sum(unicodedata.east_asian_width(character) in "WF" for character in visible)


def _printable(text: str) -> str:
    if text.isprintable():  # and so a missing pyarrow can still be reported
        return text
    from adagate.tables import printable

    return printable(text)
