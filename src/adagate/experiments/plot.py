"""Plots of a comparison: accuracy against prediction speed, and the course of training."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter
from matplotlib.transforms import Bbox

from adagate.errors import AdagateError
from adagate.files import StrPath, atomic_write

_OURS, _OTHERS = "#2477e0", "#6b7480"
_OFFSETS = [(x, y) for y in (0, 15, -15, 28, -28, 41, -41) for x in (7, -7)]


class Point(NamedTuple):
    name: str
    texts_per_second: float
    accuracy: float
    spread: float | None = None
    is_peer: bool = False


def plot_format(path: StrPath) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise AdagateError(f"Cannot tell the format of {path}. End its name in .png, .svg or .pdf.")
    return suffix[1:]


def write_plot(path: StrPath, points: Sequence[Point], accuracy: str = "accuracy") -> None:
    figure = Figure((7.2, 4), dpi=140, layout="constrained")
    axes = figure.subplots()
    for point in points:
        place, colour = (point.texts_per_second, point.accuracy), _OTHERS if point.is_peer else _OURS
        axes.errorbar(*place, point.spread, fmt="s" if point.is_peer else "o", color=colour)
    axes.set(xscale="log", xlabel="texts predicted per second", ylabel=accuracy)
    axes.margins(0.18, 0.12)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if axes.get_xlim()[1] > 10 * axes.get_xlim()[0]:
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.draw_without_rendering()
    _name_points(axes, points)
    _save(figure, path)


def write_curves(path: StrPath, curves: Mapping[str, Sequence[Sequence[float]]]) -> None:
    """Each curve holds the held-out loss and accuracy after each epoch."""
    figure = Figure((8, 3.4), dpi=120, layout="constrained")
    losses, accuracies = figure.subplots(1, 2)
    for column, (axes, measure) in enumerate([(losses, "loss"), (accuracies, "accuracy")]):
        for name, curve in curves.items():
            axes.plot(range(1, len(curve) + 1), [epoch[column] for epoch in curve], ".-", label=name)
        axes.set(xlabel="epoch", ylabel=f"held-out {measure}")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    accuracies.yaxis.set_major_formatter(PercentFormatter(1))
    accuracies.legend(frameon=False)
    _save(figure, path)


def _save(figure: Figure, path: StrPath) -> None:
    for axes in figure.axes:
        axes.grid(color="#e0e4ea")
        axes.spines[["top", "right"]].set_visible(False)
    with atomic_write(path) as file:
        figure.savefig(file, format=plot_format(path))


def _name_points(axes: Axes, points: Sequence[Point]) -> None:
    """Each name takes the nearest place that covers no point and no other name."""
    places = [(point.texts_per_second, point.accuracy) for point in points]
    taken = [Bbox([centre, centre]).padded(8) for centre in axes.transData.transform(places)]
    for point, place in zip(points, places, strict=True):
        for x, y in _OFFSETS:
            name = axes.annotate(
                point.name,
                place,
                (x, y),
                textcoords="offset points",
                ha="left" if x > 0 else "right",
                va="center",
                color=_OTHERS if point.is_peer else _OURS,
                arrowprops={"arrowstyle": "-", "color": _OTHERS, "linewidth": 0.5} if y else None,
            )
            name.get_window_extent()  # places it
            box = Text.get_window_extent(name)  # without the line
            if not box.count_overlaps(taken) or (x, y) == _OFFSETS[-1]:
                break
            name.remove()
        taken.append(box)
