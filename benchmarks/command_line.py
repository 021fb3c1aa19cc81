"""`adagate predict` on a million rows beside the library, its memory, and the time to its first answer."""

import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import pyarrow as pa
from pyarrow import csv

import adagate
from common import parser_for
from timing import peak_megabytes, race, run_command, summary
from workloads import KINDS, our_model, svm_model, unseen_texts

ADAGATE = Path(sys.executable).with_name("adagate")
ROWS = 1_000_000
_SVM_SCRIPT = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).predict(['a fine film']))"


def distinct(texts: list[str], count: int) -> list[str]:
    """Each text with a number after it."""
    return [f"{texts[row % len(texts)]} {row // len(texts)}" for row in range(count)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--kind", default="short", choices=list(KINDS))
    args = parser.parse_args()
    name = KINDS[args.kind][0]
    model, svm = our_model(args.data, name), svm_model(args.data, name)
    texts = distinct(unseen_texts(args.data, args.kind), ROWS)

    with tempfile.TemporaryDirectory() as folder:

        @cache
        def command(rows: int) -> list[object]:
            source = Path(folder, f"{rows}.csv")
            csv.write_csv(pa.table({"text": texts[:rows]}), source)
            return [ADAGATE, "predict", model, source, "-o", Path(folder, "out.csv")]

        def predict(rows: int):
            return partial(run_command, *command(rows)), rows

        def library():
            fresh = adagate.load(model)
            return lambda: fresh.predict(texts), ROWS

        print("Rows:", summary(race({"command": lambda: predict(ROWS), "library": library}, 3)))
        starts = {
            "predict": lambda: predict(1),
            "SVM script": lambda: (lambda: run_command(sys.executable, "-c", _SVM_SCRIPT, svm), 1),
            "--help": lambda: (lambda: run_command(ADAGATE, "--help"), 1),
        }
        for start, rates in race(starts, 5).items():
            print(f"Start to answer, {start}: {1 / sorted(rates)[2]:.2f} s")
        for rows in 1, ROWS // 5, ROWS:
            print(f"Peak memory for {rows:,} rows: {peak_megabytes(*command(rows)):.0f} MB")


if __name__ == "__main__":
    main()
