"""Accepting the sequences that callers have: lists, arrays, pandas and polars series."""

from collections.abc import Iterable
from typing import Any

from adagate.errors import DataError


def as_strings(values: Iterable[Any], what: str) -> list[str]:
    if isinstance(values, str | bytes):
        raise DataError(f"`{what}` must be a list, but it is one string. Wrap it: [{values[:20]!r}].")
    if len(getattr(values, "shape", ())) > 1:
        raise DataError(f"`{what}` must be one column, but it is a table. Pass the column itself.")
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method):
            values = getattr(values, method)()
            break
    return [value if type(value) is str else as_string(value) for value in values]


def as_string(value: Any) -> str:
    """The value as a table's cell would read: missing is empty, and 4.0 is 4."""
    if isinstance(value, bytes):
        raise DataError(f"Expected text but found bytes, {value[:20]!r}. Decode them first.")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    is_missing = value is None or type(value).__name__ == "NAType" or value != value
    return "" if is_missing else str(value)
