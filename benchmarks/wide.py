"""Every kind of model and file, through the library and the command line, on few and on many rows."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

import adagate
from adagate.tables import write_table
from command_line import ADAGATE
from common import MULTI_LABEL, parser_for, print_table, read_split
from scoring import model_path, ours
from timing import run_command, seconds

FEW, MANY = 100, 50_000
FEW_TO_LEARN = 500  # accuracy.py and scale.py time training on many
MODELS = {
    "77 labels": "banking77",
    "multi-label, 735 labels": "cooking",
    "ratings with ids": "amazon-music",
    "Chinese": "zh-waimai",
    "Arabic": "ar-tweets",
}
FORMATS = ["tsv", "csv.gz", "jsonl", "json", "parquet", "xlsx"]


def repeated(data: Path, name: str, split: str, count: int) -> pa.Table:
    rows = read_split(data, name, split)
    rows = rows.take(np.resize(np.random.default_rng(0).permutation(len(rows)), count).tolist())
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


def measure_learning(teacher: Path, table: pa.Table, *, multi_label: bool) -> list[float]:
    """Seconds to train in the library, to train from a file, and to distil another `fast` model."""
    ids = {role: role for role in ("user", "product") if role in table.column_names}
    labels = [cell.split("|") if multi_label else cell for cell in table[1].to_pylist()]
    flags = [*(f"--{role}={role}" for role in ids), *["--multi-label"] * multi_label]
    with tempfile.TemporaryDirectory() as folder:
        source, model = Path(folder, "in.csv"), Path(folder, "model")
        with write_table(source) as write:
            write(table)
        return [
            seconds(lambda: adagate.TextClassifier(text="text", **ids).fit(table.to_pandas(), labels)),
            seconds(partial(run_command, ADAGATE, "train", source, *flags, "-o", model)),
            seconds(partial(run_command, ADAGATE, "distill", teacher, source, "-o", model)),
        ]


def learning(data: Path) -> None:
    table = []
    for title, name in MODELS.items():
        ours(data, name, "fast")
        rows = repeated(data, name, "train", FEW_TO_LEARN)
        costs = measure_learning(model_path(name, "fast"), rows, multi_label=name in MULTI_LABEL)
        table.append([title, *(f"{cost:.0f}" for cost in costs)])
    print_table([f"Seconds for {FEW_TO_LEARN:,} rows", "library", "`train`", "`distill`"], table)


def prediction(data: Path) -> None:
    cases = [(title, name, "csv") for title, name in MODELS.items()]
    cases += [(f"77 labels, .{suffix}", "banking77", suffix) for suffix in FORMATS]
    table = []
    for title, name, suffix in cases:
        ours(data, name, "fast")
        tables = (repeated(data, name, "test", count) for count in (FEW, MANY))
        few, many = (measure(model_path(name, "fast"), each, suffix) for each in tables)
        table.append([title, *(f"{a:.1f}, {b:.1f}" for a, b in zip(few, many, strict=True))])
    print_table([f"Seconds for {FEW} and {MANY:,} rows", "library", "`predict`", "`evaluate`"], table)


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    prediction(data)
    learning(data)


if __name__ == "__main__":
    main()
