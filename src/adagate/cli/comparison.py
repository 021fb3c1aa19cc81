"""What `compare` and `reproduce` share: where runs are kept, and how their results are shown."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from adagate.cli.console import SCORE_NAMES, aligned

_COSTS = {
    "train_seconds": ("train s", ",.1f"),
    "texts_per_second": ("texts/s", ",.0f"),
    "megabytes": ("MB", ".2f"),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the results as JSON")
    parser.add_argument(
        "--cache", metavar="DIR", help="where finished runs are kept (default: your cache folder)"
    )


def cache_folder(args: Namespace) -> Path:
    import pooch

    return Path(args.cache or pooch.os_cache("adagate"))


def results_table(models: list[dict[str, Any]], extra: dict[str, list[str]]) -> str:
    """A line for each model. `extra` holds further columns."""
    columns = {"model": [model["model"] for model in models]}
    for key, title in SCORE_NAMES.items():
        if key in models[0]:
            columns[title] = [_with_spread(model[key]) for model in models]
    columns |= extra
    for key, (title, form) in _COSTS.items():
        columns[title] = [format(model[key]["mean"], form) for model in models]
    return aligned([list(columns), *zip(*columns.values(), strict=True)])


def interval(difference: Any) -> str:
    return "{mean:+.3f} ({low:+.3f} to {high:+.3f})".format_map(difference)


def _with_spread(measure: dict[str, Any]) -> str:
    return f"{measure['mean']:.3f}" + ("" if measure["sd"] is None else f" ± {measure['sd']:.3f}")
