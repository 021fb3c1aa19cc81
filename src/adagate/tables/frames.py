"""Data frames, recognised by their methods so that neither pandas nor polars is imported."""

from typing import Any

import pyarrow as pa

from adagate.errors import DataError
from adagate.tables.cells import column_of, kind_of, type_for
from adagate.tables.names import distinct_names
from adagate.tables.table import Table


def from_frame(frame: Any) -> Table:
    """A pandas, polars or pyarrow frame as a table. Rows are numbered from 0, as in the frame."""
    if isinstance(frame, pa.Table | pa.RecordBatch):
        names, columns = frame.column_names, frame.columns
    elif hasattr(frame, "get_columns"):
        names, columns = frame.columns, [_from_polars(series) for series in frame.get_columns()]
    elif hasattr(frame, "iloc") and hasattr(frame, "columns"):
        names, columns = frame.columns, [_from_pandas(series) for _, series in frame.items()]
    else:
        raise DataError(f"Expected a pandas, polars or pyarrow data frame, but got {type(frame).__name__}.")
    return Table.numbered("the data frame", pa.table(columns, names=distinct_names(map(str, names))), 0)


def _from_pandas(series: Any) -> pa.Array:
    try:
        return pa.array(series, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        return _from_objects(series.astype(object).where(series.notna(), None).tolist())


def _from_polars(series: Any) -> pa.Array:
    return _from_objects(series.to_list()) if series.dtype.is_object() else series.to_arrow()


def _from_objects(values: list[object]) -> pa.Array:
    return column_of(values, type_for(set(map(kind_of, values))))
