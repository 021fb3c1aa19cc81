"""What an explanation holds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from heapq import nlargest
from typing import Any, Literal

from adagate.labels import Label

_STRONG_EVIDENCE = {"log-odds": 1.0, "rating": 0.1}


@dataclass(frozen=True, kw_only=True)
class Word:
    """`text` is `explanation.text[start:end]`. The last three are None in a network without that part."""

    text: str
    start: int
    end: int
    evidence: float
    attention: float | None = None
    valve: float | None = None  # the share of the gate's channels that let the statistics in
    tcol: list[float] | None = None  # for each label


@dataclass(frozen=True, kw_only=True)
class Sentence:
    start: int
    end: int
    evidence: float
    attention: float | None = None


@dataclass(frozen=True, kw_only=True)
class Identity:
    """What knowing the user or the product changed, against an id that the model has never seen."""

    role: str
    name: str
    known: bool
    evidence: float


@dataclass(frozen=True, kw_only=True)
class OtherLabel:
    """A further label of a multi-label prediction, with the evidence of each word for it."""

    label: Label
    evidence: list[float]


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """Evidence is what the score of `target` loses without a word or sentence: above zero speaks for it."""

    text: str
    label: Label | list[Label]
    confidence: float
    probabilities: dict[Label, float]
    rating: float | None  # the expected rating
    target: Label | None  # None when the score is the expected rating
    unit: Literal["log-odds", "rating"]
    words: list[Word]
    sentences: list[Sentence]
    ids: list[Identity]
    other_labels: list[OtherLabel]
    note: str | None  # how a long text was simplified

    @property
    def predicted(self) -> list[Label]:
        return self.label if isinstance(self.label, list) else [self.label]

    @property
    def answer(self) -> str:
        """The prediction in words."""
        return ", ".join(map(str, self.predicted)) or "no label"

    def likeliest(self, count: int) -> list[Label]:
        return nlargest(count, self.probabilities, key=self.probabilities.__getitem__)

    def strongest(self, count: int = 5) -> list[Word]:
        """The words that weigh most, for or against."""
        return sorted(
            (word for word in self.words if round(word.evidence, 2)), key=lambda word: -abs(word.evidence)
        )[:count]

    def runs(self, start: int = 0, end: int | None = None) -> Iterator[tuple[str, int | None]]:
        """`text[start:end]` in order: each word with its number, and what lies between with None."""
        end = len(self.text) if end is None else end
        first, last = (bisect_left(self.words, edge, key=lambda word: word.start) for edge in (start, end))
        for number, word in enumerate(self.words[first:last], first):
            yield self.text[start : word.start], None
            yield word.text, number
            start = word.end
        yield self.text[start:end], None

    def shades(self, evidence: Sequence[float]) -> list[float]:
        """Evidence scaled to colours from -1 to 1. Where all of it is weak, it stays pale."""
        scale = max([_STRONG_EVIDENCE[self.unit], *map(abs, evidence)])
        return [value / scale for value in evidence]

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, without the fields that do not apply."""
        return asdict(
            self, dict_factory=lambda pairs: {name: value for name, value in pairs if value is not None}
        )

    def _repr_html_(self) -> str:
        return Explanations([self])._repr_html_()


class Explanations(list[Explanation]):
    """A list that a notebook shows in colour."""

    def _repr_html_(self) -> str:
        from adagate.analysis.pages import render

        return render("notebook.html", explanations=self)
