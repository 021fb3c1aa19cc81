"""One epoch of `fast` and of fastText on synthetic reviews, and how the cost grows with their number.

Each review joins the first half of one imdb-up review to the second half of another with the same rating.
Users and products are imdb-up's, each split into many, so that there are about a hundred reviews for each.
"""

import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pyarrow as pa

from adagate.rows import Rows
from adagate.tables import write_table
from command_line import ADAGATE
from common import parser_for, print_table, read_split, saved
from timing import peak_megabytes

_STEP = 10_000
_FASTTEXT = "import fasttext, sys; fasttext.train_supervised(sys.argv[1], epoch=1, wordNgrams=2, verbose=0)"


def synthetic(real: Rows, count: int) -> Iterator[dict[str, list[str]]]:
    chance, alike = Random(0), defaultdict(list)
    for text, (rating,) in zip(real.texts, real.labels, strict=True):
        alike[rating].append(text)
    variants = 1 + count // 100 // len(set(real.ids["user"]))
    for _ in range(count // _STEP):
        rows = real.take(chance.choices(range(len(real)), k=_STEP))
        ratings = [rating for (rating,) in rows.labels]
        pairs = zip(rows.texts, (chance.choice(alike[rating]) for rating in ratings), strict=True)
        ids = {role: [f"{name}-{chance.randrange(variants)}" for name in rows.ids[role]] for role in rows.ids}
        yield {"text": [a[: len(a) // 2] + b[len(b) // 2 :] for a, b in pairs], "rating": ratings, **ids}


def measure(data: Path, count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        table, lines, model = (Path(folder, name) for name in ("reviews.csv", "reviews.txt", "model"))
        with write_table(table, raw=True) as write, lines.open("w") as file:
            for part in synthetic(read_split(data, "imdb-up", "train"), count):
                write(pa.table(part))
                for text, rating in zip(part["text"], part["rating"], strict=True):
                    print(f"__label__{rating}", *text.lower().split(), file=file)
        ids = "--user", "user", "--product", "product"
        commands = {
            "train": [ADAGATE, "train", table, *ids, "--epochs", 1, "-o", model],
            "predict": [ADAGATE, "predict", model, table, "-o", Path(folder, "out.parquet")],
            "fastText": [sys.executable, "-c", _FASTTEXT, lines],
        }
        costs = {}
        for name, command in commands.items():
            start = time.perf_counter()
            costs[f"{name}, MB"] = peak_megabytes(*command)
            costs[f"{name}, s"] = time.perf_counter() - start
        return costs


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[100_000, 1_000_000])
    args = parser.parse_args()
    found = {
        count: saved("scale", str(count), lambda count=count: measure(args.data, count))
        for count in args.rows
    }
    rows = [[f"{count:,}", *(f"{cost:,.0f}" for cost in costs.values())] for count, costs in found.items()]
    print_table(["reviews", *found[args.rows[0]]], rows)


if __name__ == "__main__":
    main()
