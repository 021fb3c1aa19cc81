"""One epoch of `fast` and of fastText on synthetic reviews, and how its cost grows with the data.

Each review joins the first half of one imdb-up review to the second half of another with the same rating.
Products are imdb-up's, and its users are merged or split to reach the number wanted.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import pyarrow as pa

from adagate.rows import Rows
from adagate.tables import write_table
from command_line import ADAGATE
from common import parser_for, print_table, read_split, saved
from scoring import model_path, ours
from timing import peak_megabytes, processor_seconds, run_command

_STEP = 10_000
_FASTTEXT = """
import fasttext, sys
fasttext.train_supervised(sys.argv[1], epoch=1, wordNgrams=2, thread=1, verbose=0)
"""


class Shape(NamedTuple):
    rows: int
    length: float = 1  # as a share of a whole review
    label_splits: int = 1  # each rating becomes this many labels
    reviews_each: int = 100  # for a user


_SMALL = Shape(30_000, length=0.1)
CASES = {
    "100,000 reviews": Shape(100_000),
    "1,000,000 reviews": Shape(1_000_000),
    "30,000 tenths of reviews": _SMALL,
    "ten times the length": _SMALL._replace(length=1),
    "ten times the labels": _SMALL._replace(label_splits=10),
    "ten times the users": _SMALL._replace(reviews_each=10),
}


def synthetic(real: Rows, shape: Shape) -> Iterator[dict[str, list[str]]]:
    chance, alike = Random(0), defaultdict(list)
    for text, (rating,) in zip(real.texts, real.labels, strict=True):
        alike[rating].append(text)
    users = max(shape.rows // shape.reviews_each, 1)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(real.ids["user"]))}

    def user(name: str) -> str:
        return str((numbers[name] + len(numbers) * chance.randrange(-(-users // len(numbers)))) % users)

    def review(first: str, second: str) -> str:
        start, end = (int(len(text) * shape.length / 2) for text in (first, second))
        return first[:start] + second[len(second) - end :]

    for _ in range(shape.rows // _STEP):
        rows = real.take(chance.choices(range(len(real)), k=_STEP))
        ratings = [rating for (rating,) in rows.labels]
        yield {
            "text": list(map(review, rows.texts, (chance.choice(alike[rating]) for rating in ratings))),
            "rating": [f"{rating}.{chance.randrange(shape.label_splits)}" for rating in ratings],
            "user": list(map(user, rows.ids["user"])),
            "product": list(rows.ids["product"]),
        }


def measure(data: Path, shape: Shape) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        table, lines, model = (Path(folder, name) for name in ("reviews.csv", "reviews.txt", "model"))
        with write_table(table, raw=True) as write, lines.open("w") as file:
            for part in synthetic(read_split(data, "imdb-up", "train"), shape):
                write(pa.table(part))
                for text, rating in zip(part["text"], part["rating"], strict=True):
                    print(f"__label__{rating}", *text.lower().split(), file=file)
        columns = "--label", "rating", "--user", "user", "--product", "product"
        commands = {
            "train": [ADAGATE, "train", table, *columns, "--epochs", 1, "--threads", 1, "-o", model],
            "predict": [ADAGATE, "predict", model, table, "--threads", 1, "-o", Path(folder, "out.parquet")],
            "fastText": [sys.executable, "-c", _FASTTEXT, lines],
        }
        costs = {}
        for name, command in commands.items():
            start = processor_seconds()
            costs[f"{name}, MB"] = peak_megabytes(*command)
            costs[f"{name}, s"] = processor_seconds() - start
        return costs


def prediction_growth(data: Path) -> dict[str, float]:
    """One model on both sizes, back to back. The small file goes twice, in case the load drifts."""
    ours(data, "imdb-up", "fast")
    with tempfile.TemporaryDirectory() as folder:
        small, large, output = (Path(folder, name) for name in ("small.csv", "large.csv", "out.parquet"))
        with write_table(small, raw=True) as write_small, write_table(large, raw=True) as write_large:
            parts = synthetic(read_split(data, "imdb-up", "train"), Shape(1_000_000))
            for number, part in enumerate(map(pa.table, parts)):
                write_large(part)
                if number % 10 == 0:
                    write_small(part)
        seconds = {}
        for name, table in {"100,000": small, "1,000,000": large, "100,000 again": small}.items():
            start = processor_seconds()
            run_command(
                ADAGATE, "predict", model_path("imdb-up", "fast"), table, "--threads", 1, "-o", output
            )
            seconds[name] = processor_seconds() - start
        return seconds


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cases", nargs="+", default=list(CASES), choices=list(CASES))
    args = parser.parse_args()
    found = {case: saved("scale", case, partial(measure, args.data, CASES[case])) for case in args.cases}
    rows = [[case, *(f"{cost:,.0f}" for cost in costs.values())] for case, costs in found.items()]
    print_table(["", *found[args.cases[0]]], rows)
    growth = saved("scale", "prediction", partial(prediction_growth, args.data))
    print_table(["reviews predicted", "seconds"], ([rows, f"{cost:.1f}"] for rows, cost in growth.items()))


if __name__ == "__main__":
    main()
