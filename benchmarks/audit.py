"""Flip a tenth of the training labels, and see how many of the audit's top 5% are flipped rows.

python benchmarks/audit.py DATA_FOLDER
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from adagate.analysis.audit import audit
from adagate.config import DEFAULT_PRESET, settings_for
from adagate.rows import Columns, Rows
from adagate.tables import read_table

SETS = ["papers/trec", "general/ag-news"]
FLIPPED_SHARE = 0.10
TOP_SHARE = 0.05


def flip_labels(rows: Rows, seed: int) -> tuple[Rows, set[int]]:
    """Each chosen row gets one of the other labels, all equally likely."""
    random = np.random.default_rng(seed)
    names = sorted({label for (label,) in rows.labels})
    flipped = random.choice(len(rows), round(FLIPPED_SHARE * len(rows)), replace=False).tolist()
    labels = list(rows.labels)
    for row in flipped:
        labels[row] = [str(random.choice([name for name in names if name not in labels[row]]))]
    return replace(rows, labels=labels), set(flipped)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    settings = settings_for(DEFAULT_PRESET, seed=args.seed, threads=args.threads)

    print("| Data | Rows | Flipped rows in the top 5% | Flipped rows listed | Rows listed | Seconds |")
    print("|---|---|---|---|---|---|")
    for name in SETS:
        clean = Columns(text=("text",), label=("label",)).read(read_table(args.data / name / "train.csv"))
        rows, flipped = flip_labels(clean, args.seed)
        start = time.perf_counter()
        findings = audit(rows, DEFAULT_PRESET, settings, folds=args.folds)
        seconds = time.perf_counter() - start
        top = np.mean([finding.row in flipped for finding in findings[: round(TOP_SHARE * len(rows))]])
        listed = {finding.row for finding in findings if finding.is_doubtful}
        found = len(listed & flipped) / len(flipped)
        cells = f"{len(rows):,} | {top:.1%} | {found:.1%} | {len(listed) / len(rows):.1%} | {seconds:.0f}"
        print(f"| {Path(name).name} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
