"""Every kind of model and file, through the library and the command line, on few and on many rows."""

import tempfile
from functools import partial
from pathlib import Path

import pyarrow as pa

import adagate
from adagate.tables import write_table
from command_line import ADAGATE
from common import parser_for, print_table, read_split
from scoring import model_path, ours
from timing import run_command, seconds

FEW, MANY = 100, 50_000
MODELS = {
    "77 labels": "banking77",
    "multi-label, 735 labels": "cooking",
    "ratings with ids": "amazon-music",
    "Chinese": "zh-waimai",
    "Arabic": "ar-tweets",
}
FORMATS = ["tsv", "csv.gz", "jsonl", "json", "parquet", "xlsx"]


def repeated(data: Path, name: str, count: int) -> pa.Table:
    rows = read_split(data, name, "test")
    rows = rows.take([row % len(rows) for row in range(count)])
    label = "rating" if rows.ids else "label"
    texts = [f"{text} {number}" for number, text in enumerate(rows.texts)]
    return pa.table({"text": texts, label: list(map("|".join, rows.labels)), **rows.ids})


def measure(model: Path, table: pa.Table, suffix: str) -> list[float]:
    """Seconds to load and predict in the library, to predict from file to file, and to evaluate."""
    columns = [table[name].to_pylist() for name in ("text", "user", "product") if name in table.column_names]
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, f"in.{suffix}"), Path(folder, f"out.{suffix}")
        with write_table(source) as write:
            write(table)
        return [
            seconds(lambda: adagate.load(model).predict(*columns)),
            seconds(partial(run_command, ADAGATE, "predict", model, source, "-o", output)),
            seconds(partial(run_command, ADAGATE, "evaluate", model, source)),
        ]


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    cases = [(title, name, "csv") for title, name in MODELS.items()]
    cases += [(f"77 labels, .{suffix}", "banking77", suffix) for suffix in FORMATS]
    table = []
    for title, name, suffix in cases:
        ours(data, name, "fast")
        few, many = (measure(model_path(name, "fast"), repeated(data, name, n), suffix) for n in (FEW, MANY))
        table.append([title, *(f"{a:.1f}, {b:.1f}" for a, b in zip(few, many, strict=True))])
    print_table([f"Seconds for {FEW} and {MANY:,} rows", "library", "`predict`", "`evaluate`"], table)


if __name__ == "__main__":
    main()
