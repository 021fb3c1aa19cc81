"""Read the files in DATA/wild, as people saved them, and print their label counts beside the right ones.

python benchmarks/untidy_files.py DATA
"""

import argparse
import sys
from collections import Counter
from itertools import chain
from pathlib import Path

from adagate.rows import Columns
from adagate.tables import read_table

SMS_SPAM = {"rows": 5_572, "ham": 4_825, "spam": 747}
MULTI_LABEL = "indonesian-multilabel.csv"
EXPECTED = {
    "sms-spam.csv": SMS_SPAM,
    "sms-spam.xlsx": SMS_SPAM,
    "finance.csv": {"rows": 4_846, "neutral": 2_879, "positive": 1_363, "negative": 604},
    "restaurants.tsv": {"rows": 1_000, "0": 500, "1": 500},
    "turkish-shop.csv": {"rows": 15_170, "0": 6_978, "1": 6_799, "2": 1_393},
    MULTI_LABEL: {"rows": 13_169, "no label": 5_860, "HS": 5_561, "Abusive": 5_043},
}


def check(path: Path, expected: dict[str, int]) -> bool:
    """Reads the file as `adagate train` does when no column is named."""
    table = read_table(path)
    columns = Columns(multi_label=path.name == MULTI_LABEL).found_in(table)
    rows = columns.read(table)
    found = Counter(chain.from_iterable(labels or ["no label"] for labels in rows.labels), rows=len(rows))
    print(f"{path.name}: text in {columns.text[0]!r}, labels in {', '.join(map(repr, columns.label))}")
    for key, count in expected.items():
        print(f"  {key:10}{found[key]:8,} found{count:8,} expected")
    for note in table.notes:
        print(f"  {note}")
    return all(found[key] == count for key, count in expected.items())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wild/")
    folder = parser.parse_args().data / "wild"
    right = sum(check(folder / name, expected) for name, expected in EXPECTED.items())
    print(f"{right} of {len(EXPECTED)} files are right.")
    return int(right < len(EXPECTED))


if __name__ == "__main__":
    sys.exit(main())
