"""Labels: which spellings are the same label, and which labels are numbers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal

Label = str | int | float | bool
Task = Literal["single", "ordinal", "multi"]

_ODD_SHARE = 0.2
_NUMBER = re.compile(r"[-+]?\d{1,15}([.,]\d{1,2})?", re.ASCII)
_WHOLE_WITH_ZEROS = re.compile(r"([-+]?\d+)[.,]00?", re.ASCII)


def tidy(label: Label) -> str:
    """The label without surrounding space, with 4.0 and 4,0 as 4. Codes such as 007 and 1.10 stay."""
    text = unicodedata.normalize("NFC", str(label).strip())
    whole = _WHOLE_WITH_ZEROS.fullmatch(text)
    return whole[1] if whole else text


def identity(label: Label) -> str:
    """Equal for spellings of one label."""
    text = tidy(unicodedata.normalize("NFKC", str(label))).casefold()
    return text.replace(",", ".") if _NUMBER.fullmatch(text) else text


def numeric_values(labels: Sequence[Label]) -> list[float] | None:
    """The labels as numbers, if every one is a number and no two are the same."""
    spellings = [identity(label) for label in labels]
    if not all(map(_NUMBER.fullmatch, spellings)):
        return None
    values = [float(spelling) for spelling in spellings]
    return values if len(set(values)) == len(values) else None


def distinct_labels(cells: Iterable[Label]) -> tuple[list[Label], list[list[str]]]:
    """The labels in order, each in its commonest spelling, and the groups of spellings that were merged."""
    spellings: dict[str, list[Label]] = {}
    for label, _ in Counter(cells).most_common():
        spellings.setdefault(identity(label), []).append(label)
    labels = [tidy(first) if isinstance(first, str) else first for first, *_ in spellings.values()]
    values = numeric_values(labels)
    labels.sort(key=dict(zip(labels, values, strict=True)).__getitem__ if values else str)
    return labels, [[str(label) for label in group] for group in spellings.values() if len(group) > 1]


def odd_labels(cells: Sequence[Label]) -> set[str]:
    """The identities of the few that do not fit in: one of a kind, or words among ratings."""
    counts: Counter[str] = Counter()
    for cell, count in Counter(cells).items():
        counts[identity(cell)] += count
    del counts[""]
    words = {label for label in counts if not _NUMBER.fullmatch(label)}
    kinds = [
        {label for label in counts if counts[label] == 1},
        words if len(counts) - len(words) > 2 else set(),
    ]
    return {
        label
        for kind in kinds
        if sum(map(counts.__getitem__, kind)) <= _ODD_SHARE * len(cells)
        for label in kind
    }


def label_numbers(cells: Sequence[Label], labels: Sequence[Label]) -> list[int]:
    """Each cell's place in `labels`, or -1."""
    places = {identity(label): place for place, label in enumerate(labels)}
    numbers = {cell: places.get(identity(cell), -1) for cell in set(cells)}
    return [numbers[cell] for cell in cells]
