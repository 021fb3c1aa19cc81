"""Files and data frames in, as tables; tables out, as files."""

from adagate.tables.frames import from_frame
from adagate.tables.guess import guess_label, guess_text
from adagate.tables.read import read_chunks, read_table
from adagate.tables.safety import printable
from adagate.tables.table import Table
from adagate.tables.write import with_columns, write_table

__all__ = [
    "Table",
    "from_frame",
    "guess_label",
    "guess_text",
    "printable",
    "read_chunks",
    "read_table",
    "with_columns",
    "write_table",
]
