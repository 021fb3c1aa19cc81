"""Formats with one document on each line: plain text, fastText's, and the `.ss` files of Tang et al."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from adagate.errors import DataError
from adagate.tables.streams import numbered_lines, replayable, split_lines
from adagate.tables.table import Table

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)[ \t]*")
_SENTENCE_BREAK = re.compile(" ?<sssss> ?")
_SS_COLUMNS = ("user", "product", "rating", "text")


def read_plain(source: str, blocks: Iterable[str], name: str) -> Iterator[Table]:
    first = 1
    for lines in map(split_lines, blocks):
        yield Table.numbered(source, pa.table({name: pa.array(lines, pa.string())}), first)
        first += len(lines)


def is_fasttext(head: str) -> bool:
    first_line = re.search(r"\S[^\r\n]*", head)
    label = _FASTTEXT_LABEL.search(first_line[0]) if first_line else None
    return bool(label and not re.search("[,;].", label[1]))  # `__label__a,some text` is CSV


def read_fasttext(source: str, blocks: Iterable[str]) -> Iterator[Table]:
    with replayable(blocks) as replay:
        all_lines = (line for block in replay() for line in split_lines(block))
        several = any(len(_FASTTEXT_LABEL.findall(line)) > 1 for line in all_lines)
        for lines in numbered_lines(replay()):
            texts = [_FASTTEXT_LABEL.sub("", line).strip() for line in lines.values()]
            labels = [_FASTTEXT_LABEL.findall(line) for line in lines.values()]
            column = pa.array(labels, pa.list_(pa.string())) if several else list(map("".join, labels))
            yield _table(source, lines, {"text": texts, "label": column})


def read_ss(source: str, blocks: Iterable[str]) -> Iterator[Table]:
    for lines in numbered_lines(blocks):
        rows = [_ss_cells(source, number, line) for number, line in lines.items()]
        yield _table(source, lines, {name: [row[at] for row in rows] for at, name in enumerate(_SS_COLUMNS)})


def _ss_cells(source: str, number: int, line: str) -> list[str]:
    cells = line.split("\t\t", len(_SS_COLUMNS) - 1)
    if len(cells) < len(_SS_COLUMNS):
        raise DataError(
            f"{source}, line {number} has no {_SS_COLUMNS[len(cells)]}. "
            "Each line needs a user, a product, a rating and a text, with two tabs between them."
        )
    return [*cells[:-1], _SENTENCE_BREAK.sub("\n", cells[-1])]


def _table(source: str, numbers: Iterable[int], columns: Mapping[str, Sequence[str] | pa.Array]) -> Table:
    arrays = {
        name: pa.array(cells, pa.string()) if isinstance(cells, list) else cells
        for name, cells in columns.items()
    }
    return Table(source, pa.table(arrays), np.fromiter(numbers, np.int64))
