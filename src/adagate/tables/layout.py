"""Working out from the start of a text file what separates its cells, if anything does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import mode

from adagate.tables.dialect import NO_DELIMITER, Dialect
from adagate.tables.header import SAMPLE_ROWS, Rows, find_named_row
from adagate.tables.names import CONVENTIONAL_NAMES, fold
from adagate.tables.streams import LINE_END

# On a tie the first wins: `good;4,0` has a decimal comma, but `good,a|b` has two labels.
_DELIMITERS = ("\t", ";", ",", "|")
_EXCEL_HINT = re.compile(rf'"?sep=([\t -~])"?[,;\t]*{LINE_END}', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """The first rows of a file, as one delimiter splits them."""

    dialect: Dialect
    rows: Rows
    named_row: int | None

    @property
    def body(self) -> Rows:
        return [row for row in self.rows[self.named_row or 0 :] if "".join(row).strip()] or [[""]]

    @property
    def width(self) -> int:
        """The header's width, unless nearly every row under it agrees on a greater one."""
        usual = mode(len(row) for row in reversed(self.body))
        if self.named_row is None:
            return usual
        header, *below = self.body
        unnamed_column = usual > len(header) and self._is_regular(below, usual)
        return usual if unnamed_column else len(header)

    @property
    def agreement(self) -> float:
        width, body = self.width, self.body
        return sum(len(row) == width for row in body) / len(body)

    @property
    def separates_prose(self) -> bool:
        """Whether the delimiter is mere punctuation, which a space follows."""
        return self.dialect.delimiter != "\t" and all(
            row[-1].startswith(" ") for row in self.body if len(row) > 1
        )

    def _is_regular(self, rows: Rows, width: int) -> bool:
        return all(len(row) == width and not any(cell.startswith(" ") for cell in row[1:]) for row in rows)


def split_excel_hint(head: str) -> tuple[str | None, str]:
    """The delimiter that a first line such as `sep=;` names, and the text after that line."""
    hint = _EXCEL_HINT.match(head)
    return (hint[1], head[hint.end() :]) if hint else (None, head)


def find_layout(head: str, expected: Sequence[str], delimiter: str | None) -> Layout:
    if delimiter:
        return _sample(head, delimiter, expected)
    layouts = [_sample(head, candidate, expected) for candidate in _DELIMITERS if candidate in head]
    named = [layout for layout in layouts if layout.named_row is not None and len(layout.body[0]) > 1]
    if named:
        return max(named, key=lambda layout: layout.agreement)
    single = _sample(head, NO_DELIMITER, expected)
    tables = [layout for layout in layouts if layout.width > 1]
    if single.named_row is not None:
        # A lone "Review" may also be a title, if a whole table follows it.
        tables = [layout for layout in tables if _has_header_under_title(layout)]
    tables = [layout for layout in tables if not layout.separates_prose or layout.agreement == 1]
    return max(tables, key=lambda layout: layout.agreement, default=single)


def is_table(layout: Layout, expected: Sequence[str]) -> bool:
    """Whether text that could just as well be one document a line shows clear signs of columns."""
    wanted = {fold(name) for name in expected if not name.isdigit()}
    if layout.named_row is None:
        return not wanted and layout.width > 1 and layout.agreement > 0.9 and not layout.separates_prose
    names = {fold(cell) for cell in layout.body[0]}
    if len(names & (wanted | CONVENTIONAL_NAMES)) > 1:
        return True
    return layout.named_row == 0 and bool(names & (wanted or CONVENTIONAL_NAMES)) and layout.agreement > 0.5


def _has_header_under_title(layout: Layout) -> bool:
    return layout.width > 1 and layout.named_row != 0 and not layout.separates_prose


def _sample(head: str, delimiter: str, expected: Sequence[str]) -> Layout:
    dialect = Dialect(delimiter)
    rows = [row.cells for row in islice(dialect.rows(head), SAMPLE_ROWS)]
    return Layout(dialect, rows, find_named_row(rows, expected))
