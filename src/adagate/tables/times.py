"""Reading a column of dates, times or numbers as an order."""

import math
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from adagate.errors import DataError
from adagate.tables.table import Table


def read_times(table: Table, name: str, rows: Sequence[int]) -> NDArray[np.float64]:
    """Only numbers and ISO dates are taken: 03/04/2024 is March in one country and April in another."""
    cells = table.strings(name)
    times = np.array([_as_number(cells[row].strip()) for row in rows])
    for row in np.array(rows)[~np.isfinite(times)]:
        raise DataError(
            f"{table.source}, row {table.row_numbers[row]}, column {name!r}: {cells[row][:40]!r} is not a "
            "time. Write dates as 2024-03-31 or 2024-03-31 14:05, or use numbers."
        )
    return times


def _as_number(cell: str) -> float:
    with suppress(ValueError):
        return float(cell)
    with suppress(ValueError):
        moment = datetime.fromisoformat(cell)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    return math.nan
