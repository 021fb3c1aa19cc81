"""Rendering the HTML templates. Every value is escaped, and no page loads anything from elsewhere."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("adagate.analysis"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def _percent(share: float) -> str:
    """Rounding never claims certainty."""
    return ">99%" if 0.995 <= share < 1 else "<1%" if 0 < share < 0.005 else f"{share:.0%}"


def _relative(values: list[float]) -> list[float]:
    largest = max(values) or 1
    return [value / largest for value in values]


_TEMPLATES.globals["relative"] = _relative
_TEMPLATES.filters |= {
    "percent": _percent,
    "signed": lambda value: f"{value:+z.2f}".replace("-", "−"),
    "score": "{:.3f}".format,
    "thousands": "{:,}".format,
}


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
