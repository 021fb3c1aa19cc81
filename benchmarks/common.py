"""What the benchmarks share: reading the data, saving results as they come, and printing tables."""

import argparse
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from adagate.rows import Columns, Rows
from adagate.tables import read_table

RESULTS = Path(__file__).parent / "results"
THE_SIX = ["sst2", "trec", "banking77", "emotion", "finance", "ag-news"]
MULTI_LABEL = ["goemotions", "cooking"]
REVIEWS = ["amazon-music", "imdb-up-small", "imdb-up"]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds papers/, general/ and reviews/")
    return parser


def columns_of(name: str, *, ids: bool = True) -> Columns:
    if name not in REVIEWS:
        return Columns(text=("text",), label=("label",), multi_label=name in MULTI_LABEL)
    user, product = ("user", "product") if ids else (None, None)
    return Columns(text=("text",), label=("rating",), user=user, product=product)


def split_path(data: Path, name: str, split: str) -> Path | None:
    return next(data.glob(f"*/{name}/{split}.*"), None)


def read_split(data: Path, name: str, split: str, *, ids: bool = True) -> Rows:
    path = split_path(data, name, split)
    if path is None:
        raise SystemExit(f"{data} has no {split} file for {name}. See docs/benchmarks.md for the layout.")
    return columns_of(name, ids=ids).read(read_table(path))


def read_dev(data: Path, name: str, *, ids: bool = True) -> Rows | None:
    return read_split(data, name, "dev", ids=ids) if split_path(data, name, "dev") else None


def saved(benchmark: str, key: str, measure: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Measure once: a run that was cut short picks up where it stopped. Delete the file to measure again."""
    path = RESULTS / benchmark / f"{key}.json"
    if not path.exists():
        result = measure()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(result))
        print(key, result, flush=True)
    return json.loads(path.read_text())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print()
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)
