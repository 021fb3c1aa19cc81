"""Cells of any type, as Python values and as the text a person would read."""

import datetime
import json
import math
from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from adagate.config import LABEL_DELIMITER

_PLAIN_TYPES = {
    "str": pa.string(),
    "int": pa.int64(),
    "float": pa.float64(),
    "bool": pa.bool_(),
    "list of str": pa.list_(pa.string()),
}


def kind_of(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "list of str"
    if isinstance(value, int) and value.bit_length() > 63:
        return "long int"
    return type(value).__name__


def type_for(kinds: set[str]) -> pa.DataType:
    """The Arrow type that holds these kinds exactly: JSON text, unless there is just one plain kind."""
    first, *others = kinds - {"NoneType"} or {"str"}
    return pa.json_() if others else _PLAIN_TYPES.get(first, pa.json_())


def column_of(values: Sequence[object], arrow_type: pa.DataType) -> pa.Array:
    if arrow_type == pa.json_():
        values = [None if value is None else to_json(value) for value in values]
    return pa.array(values, arrow_type)


def values_of(column: pa.ChunkedArray) -> list[Any]:
    if pa.types.is_float32(column.type):
        # Through its shortest digits, so that 0.9 does not become 0.8999999761581421.
        column = column.cast(pa.string()).cast(pa.float64())
    values: list[Any] = column.to_pylist()
    if column.type == pa.json_():
        return [None if value is None else json.loads(value) for value in values]
    return values


def as_strings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each cell as `cell_text` gives it, without a Python loop for the common types."""
    if pa.types.is_string(column.type) or pa.types.is_integer(column.type):
        strings = column.cast(pa.string())
        return pc.fill_null(strings, "") if strings.null_count else strings
    return pa.chunked_array([[cell_text(value) for value in values_of(column)]], pa.string())


def cell_text(value: object) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float():
            return str(value).removesuffix(".0")
        case bool() | dict():
            return to_json(value)
        case list():
            return LABEL_DELIMITER.join(map(cell_text, value))
        case bytes():
            return value.decode(errors="backslashreplace")
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)


def to_json(value: object) -> str:
    return _ENCODER.encode(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=cell_text)
