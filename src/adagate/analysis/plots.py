"""The report's plots, as SVG that follows the page's light or dark colours."""

import io
import re
import warnings
from collections.abc import Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from adagate.tables import printable
from adagate.text.corpus import Floats, Ints

# matplotlib knows no CSS variables, so it draws in these colours and they are exchanged afterwards.
_INK, _SOFT, _LINE, _BLUE = "#1b2027", "#5c6673", "#e0e4ea", "#2477e0"
_VARIABLES = {_INK: "var(--ink)", _SOFT: "var(--soft)", _LINE: "var(--line)", _BLUE: "var(--for)"}
_LONGEST_LABEL = 28

_styled = matplotlib.rc_context(
    {
        "svg.fonttype": "none",  # the browser draws the text, in any script
        "svg.hashsalt": "adagate",
        "font.sans-serif": ["Noto Sans", "Helvetica", "Arial", "DejaVu Sans"],
        "text.parse_math": False,
        "text.usetex": False,
        "text.color": _INK,
        "axes.labelcolor": _SOFT,
        "axes.edgecolor": _LINE,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "grid.color": _LINE,
        "xtick.color": _SOFT,
        "ytick.color": _SOFT,
        "xtick.major.size": 0,
        "ytick.major.size": 0,
    }
)


@_styled
def reliability_plot(confidence: Floats, accuracy: Floats, low: Floats, high: Floats) -> str:
    axes = _share_axes("confidence", "answers that are right")
    start = max(min(confidence.min(), low.min()) - 0.05, 0)
    axes.plot([start, 1], [start, 1], color=_SOFT, linestyle="--", linewidth=1)
    axes.vlines(confidence, low, high, color=_BLUE, alpha=0.35, linewidth=3)
    axes.plot(confidence, accuracy, "o-", color=_BLUE, markersize=5)
    return _svg(axes)


@_styled
def coverage_plot(curve: list[list[float]]) -> str:
    axes = _share_axes("rows answered", "answers that are right")
    thresholds, precision, coverage = np.array(curve).T
    axes.plot(coverage, precision, color=_BLUE)
    marks = np.unique([np.abs(coverage - share).argmin() for share in (0.25, 0.5, 0.75)])
    axes.plot(coverage[marks], precision[marks], "o", color=_BLUE, markersize=5)
    for mark in marks:
        point = coverage[mark], precision[mark]
        axes.annotate(f"≥ {thresholds[mark]:.2f}", point, (5, 6), textcoords="offset points", fontsize=9)
    axes.set_xlim(0, 1)
    return _svg(axes)


@_styled
def confusion_plot(counts: Ints, support: Ints, labels: Sequence[str]) -> str:
    size = len(labels)
    axes = Figure((min(2.5 + 0.55 * size, 8), min(1.4 + 0.4 * size, 7))).subplots()
    colours = np.full((size, size, 4), (*to_rgb(_BLUE), 0))
    colours[..., 3] = 0.03 + 0.62 * np.sqrt(counts / support.clip(1)[:, None])
    axes.pcolormesh(np.arange(size), np.arange(size), colours)
    for true, predicted in np.argwhere(counts):
        number = f"{counts[true, predicted]:,}"
        axes.text(predicted, true, number, ha="center", va="center", fontsize=10 if size < 12 else 8)
    names = [printable(" ".join(label.split())) for label in labels]
    names = [name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…" for name in names]
    is_crowded = size * max(map(len, names)) > 40
    axes.set_xticks(range(size), names, rotation=40 * is_crowded, ha="right" if is_crowded else "center")
    axes.set_yticks(range(size), names)
    axes.set(xlabel="predicted", ylabel="true")
    axes.invert_yaxis()
    return _svg(axes)


def _share_axes(xlabel: str, ylabel: str) -> Axes:
    axes = Figure((4.8, 3.4)).subplots()
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.grid()
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter(lambda share, _: f"{round(100 * share, 6):zg}%")
    return axes


def _svg(axes: Axes) -> str:
    assert isinstance(axes.figure, Figure)
    buffer = io.StringIO()
    metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        axes.figure.savefig(buffer, format="svg", transparent=True, bbox_inches="tight", metadata=metadata)
    svg = buffer.getvalue()
    colours = rf"(fill|stroke): ({'|'.join(_VARIABLES)})"
    return re.sub(colours, lambda match: f"{match[1]}: {_VARIABLES[match[2]]}", svg[svg.index("<svg") :])
