"""Explanations in a terminal. Without colour, the lists of words still say everything."""

from collections.abc import Iterable

from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from adagate.analysis.explanation import Explanation
from adagate.labels import Label
from adagate.tables import printable

# From weak to strong. Each sets both colours, so it reads on a light or a dark terminal.
_FOR = "color(16) on color(153)", "color(16) on color(111)", "color(231) on color(26)"
_AGAINST = "color(16) on color(223)", "color(16) on color(215)", "color(231) on color(166)"
_WEAKEST_SHADE = 0.1


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # for `main` to handle, as in every other command


def show_explanations(rows: Iterable[tuple[int, list[Explanation]]], names: list[str]) -> None:
    console = _Console()
    for number, explanations in rows:
        if len(explanations) == 1:
            console.print(_card(explanations[0], f"Row {number}"), "", soft_wrap=True)
            continue
        columns = Table.grid(padding=(0, 3), expand=True)
        for _ in names:
            columns.add_column(ratio=1, overflow="fold")
        columns.add_row(*map(_card, explanations, (f"Row {number}, {name}" for name in names)))
        console.print(columns, "")


def show_strongest(words: dict[Label, list[tuple[str, float]]]) -> None:
    for label, listed in words.items():
        _Console().print(_listing(str(label), listed), soft_wrap=True)


def _card(explanation: Explanation, caption: str) -> Group:
    rating = "" if explanation.rating is None else f", expected rating {explanation.rating:.1f}"
    heading = Text.assemble(
        (printable(f"{caption}: "), "dim"),
        (printable(explanation.answer), "bold"),
        (f" (confidence {explanation.confidence:.2f}{rating})", "dim"),
    )
    target = "a higher rating" if explanation.target is None else str(explanation.target)
    evidence = [word.evidence for word in explanation.words]
    lines = [heading, *_sentences(explanation, evidence), *_sides(explanation, evidence, target)]
    for other in explanation.other_labels:
        lines += _sides(explanation, other.evidence, str(other.label))
    for each in explanation.ids:
        lines.append(_listing(each.role if each.known else f"new {each.role}", [(each.name, each.evidence)]))
    if explanation.note:
        lines.append(Text(f"  {explanation.note}", "dim"))
    return Group(*lines)


def _sentences(explanation: Explanation, evidence: list[float]) -> Iterable[Text]:
    shades = explanation.shades(evidence)
    for sentence in explanation.sentences:
        line = Text("  ")
        if len(explanation.sentences) > 1:
            line.append(f"{sentence.evidence:+z6.2f}  ", "dim")
        for text, number in explanation.runs(sentence.start, sentence.end):
            line.append(printable(text), None if number is None else _style(shades[number]))
        yield line


def _sides(explanation: Explanation, evidence: list[float], target: str) -> list[Text]:
    ranked = sorted(
        zip((word.text for word in explanation.words), evidence, strict=True), key=lambda pair: -pair[1]
    )
    sides = {
        f"for {target}": [pair for pair in ranked[:5] if round(pair[1], 2) > 0],
        "against": [pair for pair in ranked[::-1][:5] if round(pair[1], 2) < 0],
    }
    return [_listing(title, words) for title, words in sides.items() if words]


def _listing(title: str, words: list[tuple[str, float]]) -> Text:
    listed = ", ".join(f"{word} {evidence:+z.2f}" for word, evidence in words)
    return Text.assemble((printable(f"  {title}: "), "dim"), printable(listed))


def _style(shade: float) -> str | None:
    if abs(shade) < _WEAKEST_SHADE:
        return None
    styles = _FOR if shade > 0 else _AGAINST
    return styles[min(int(abs(shade) * len(styles)), len(styles) - 1)]
