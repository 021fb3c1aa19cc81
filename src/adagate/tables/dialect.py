"""How one row of delimited text splits into cells, stray quotes included.

The usual parsers let a stray opening quote swallow the rows after it. Here a quote opens a cell only if a
closing quote ends one, and is otherwise an ordinary character.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from adagate.tables.limits import MAX_COLUMNS
from adagate.tables.streams import LINE_END, split_lines

NO_DELIMITER = "\n"  # a single column: only the end of the line ends a cell
_INSIDE_QUOTES = r'[^"]*+(?:""[^"]*+)*+'
_OPEN_TO_THE_END = re.compile(rf' *+"{_INSIDE_QUOTES}\Z')
_LINE_END = re.compile(LINE_END)
_STRAY = "stray quotes were kept as part of the text"
_SWALLOWING = "read as one row with line breaks inside quotes; if these are several rows, remove the quotes"


@dataclass
class Row:
    cells: list[str]
    end: int
    remark: str = ""
    unfinished: bool = False
    """A quote is still open where the text ends, so more text could change this reading."""


class Dialect:
    def __init__(self, delimiter: str) -> None:
        self.delimiter = delimiter
        self._mark = mark = re.escape(delimiter)
        cell_end = rf"(?=[{mark}\r\n])"
        bare = rf"(?P<bare>[^{mark}\r\n]*+)"
        quoted = rf' *+"(?P<quoted>{_INSIDE_QUOTES})" *+{cell_end}'
        # Quotes inside were not doubled. In prose a space follows a comma, so that one does not end the cell.
        loose = rf' *+"(?P<loose>(?:(?!{mark} *+")[^\r\n])*?)"{cell_end}(?!{mark} )'
        self._bare = re.compile(bare)
        self._strict = re.compile(f"{quoted}|{bare}")
        self._loose = re.compile(f"{quoted}|{loose}|{bare}")
        self._tight_mark = re.compile(rf"{mark}(?! |$)")

    def clean_rows(self, width: int) -> re.Pattern[str]:
        """Matches a run of one-line rows of this width, on which every CSV parser agrees."""
        cell = rf'(?:"[^"\r\n]*+(?:""[^"\r\n]*+)*+"|(?! *+")[^{self._mark}\r\n]*+)'
        return re.compile(rf"(?:{cell}(?:{self._mark}{cell}){{{width - 1}}}{LINE_END})*+")

    def rows(self, text: str) -> Iterator[Row]:
        position = 0
        while position < len(text):
            row = self.row(text, position)
            position = row.end
            yield row

    def row(self, text: str, start: int, width: int | None = None) -> Row:
        """The row at `start`, in the likeliest reading that gives `width` cells."""
        row = self._split(text, start, self._strict)
        written = text[start : row.end]
        if '"' not in written or row.unfinished:
            return row
        if width and self._lines_look_like_rows(written, width):
            if self.delimiter == "\t":  # a tab inside a text is rarer than a stray quote
                return self._split(text, start, self._bare)
            row.remark = _SWALLOWING
        elif row.remark or (width and len(row.cells) != width and self._may_be_misquoted(written)):
            # Tab-separated files are mostly written with no quoting at all.
            patterns = (self._bare, self._loose) if self.delimiter == "\t" else (self._loose, self._bare)
            readings = (self._split(text, start, pattern) for pattern in patterns)
            return next((other for other in readings if width in (None, len(other.cells))), row)
        return row

    def _may_be_misquoted(self, written: str) -> bool:
        """A well-quoted line with too few cells, such as `"Good, really"`, means what it says."""
        return self.delimiter == "\t" or len(split_lines(written)) > 1

    def _lines_look_like_rows(self, written: str, width: int) -> bool:
        lines = split_lines(written)
        return (
            len(lines) > 1
            and width > 1
            and written.count('"') == 2
            and all(len(self._tight_mark.findall(line)) == width - 1 for line in lines)
        )

    def _split(self, text: str, position: int, pattern: re.Pattern[str]) -> Row:
        row = Row([], len(text))
        while len(row.cells) <= MAX_COLUMNS and (match := pattern.match(text, position)):
            cell = match[match.lastgroup or 0]
            if match.lastgroup == "quoted":
                cell = cell.replace('""', '"')
            elif match.lastgroup == "loose":
                cell, row.remark = cell.replace('\\"', '"'), _STRAY
            elif cell.lstrip(" ").startswith('"'):
                row.remark = _STRAY
                row.unfinished |= bool(_OPEN_TO_THE_END.match(text, position))
            row.cells.append(cell)
            if line_end := _LINE_END.match(text, match.end()):
                row.end = line_end.end()
                break
            position = match.end() + 1
        return row
