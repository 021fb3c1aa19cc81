"""Checking a manifest that came from a file. Anyone can recompute a checksum, so it proves nothing here."""

import math
from types import UnionType
from typing import Any, Literal, TypedDict, get_args, get_origin, get_type_hints, is_typeddict

from adagate.config import MAX_LABELS
from adagate.runtime.manifest import Manifest


class _Columns(TypedDict):
    """`rows.Columns` as JSON. Importing the class itself would load pyarrow with every model."""

    text: list[str]
    label: list[str]
    user: str | None
    product: str | None
    weight: str | None
    multi_label: bool
    delimiter: str | None


def checked_manifest(fields: dict[Any, Any]) -> Manifest:
    """Raises ValueError, naming the first field that is unknown, missing or wrong."""
    hints = get_type_hints(Manifest) | {"columns": _Columns}
    if strays := sorted(fields.keys() ^ hints.keys()):
        raise ValueError(
            f"{strays[0][:40]!r} is {'unknown' if strays[0] in fields else 'missing'} in its manifest"
        )
    _require({name: _has_type(fields[name], hint) for name, hint in hints.items()})
    manifest = Manifest(**fields)
    _require(_consistency(manifest))
    return manifest


def _consistency(manifest: Manifest) -> dict[str, bool]:
    count, kinds = len(manifest.labels), set(map(type, manifest.labels))

    def is_for_each_label(numbers: list[float] | None, *, needed: bool) -> bool:
        return len(numbers or ()) == count if needed else numbers is None

    return {
        "labels": count == len(set(manifest.labels)) <= MAX_LABELS
        and (len(kinds) == 1 or kinds == {int, float}),
        "values": is_for_each_label(manifest.values, needed=manifest.task == "ordinal"),
        "thresholds": is_for_each_label(manifest.thresholds, needed=manifest.task == "multi"),
        "prior": len(manifest.prior) == count and all(0 <= share <= 1 for share in manifest.prior),
        "temperature": manifest.temperature > 0,
        "precision_curve": all(len(point) == 3 for point in manifest.precision_curve),
        "window": manifest.window > 0 or manifest.segments == "whole",
        "roles": manifest.roles in ([], ["user"], ["product"], ["user", "product"]),
    }


def _require(verdicts: dict[str, bool]) -> None:
    for name, is_right in verdicts.items():
        if not is_right:
            raise ValueError(f"{name!r} is wrong in its manifest")


def _has_type(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Literal:
        return value in arguments
    if origin is UnionType:
        return any(_has_type(value, each) for each in arguments)
    if origin is list:
        return isinstance(value, list) and all(_has_type(item, arguments[0]) for item in value)
    if is_typeddict(hint):
        hints = get_type_hints(hint)
        has_keys = isinstance(value, dict) and value.keys() == hints.keys()
        return has_keys and all(_has_type(value[name], hints[name]) for name in hints)
    if type(value) is int and hint in (int, float):
        return value.bit_length() < 64
    return type(value) is (origin or hint) and (hint is not float or math.isfinite(value))
