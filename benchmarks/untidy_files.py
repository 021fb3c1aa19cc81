"""Read the files in DATA/wild, as people saved them, and print their label counts beside the right ones.

python benchmarks/untidy_files.py DATA
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from adagate.tables import Table, guess_label, guess_text, read_table

SMS_SPAM = {"rows": 5_572, "ham": 4_825, "spam": 747}
EXPECTED = {
    "sms-spam.csv": SMS_SPAM,
    "sms-spam.xlsx": SMS_SPAM,
    "finance.csv": {"rows": 4_846, "neutral": 2_879, "positive": 1_363, "negative": 604},
    "restaurants.tsv": {"rows": 1_000, "0": 500, "1": 500},
    "turkish-shop.csv": {"rows": 15_170, "0": 6_978, "1": 6_799, "2": 1_393},
    "indonesian-multilabel.csv": {"rows": 13_169, "HS": 5_561, "Abusive": 5_043},
}


def count(table: Table, names: list[str]) -> dict[str, int]:
    """A name is either a 0/1 column or a value of the label column, which is found without help."""
    if all(map(table.has, names)):
        return {name: table.strings(name).count("1") for name in names}
    return Counter(table.strings(guess_label(table, exclude=[guess_text(table)])))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds wild/")
    folder = parser.parse_args().data / "wild"
    wrong = 0
    print(f"{'file':28}{'count of':10}{'found':>8}{'expected':>10}")
    for name, expected in EXPECTED.items():
        table = read_table(folder / name)
        found = {"rows": len(table), **count(table, [key for key in expected if key != "rows"])}
        for key in expected | found:
            print(f"{name:28}{key:10}{found.get(key, 0):8,}{expected.get(key, 0):10,}")
        wrong += found != expected
        for note in table.notes:
            print(f"  {note}")
    print(f"{len(EXPECTED) - wrong} of {len(EXPECTED)} files are right.")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
