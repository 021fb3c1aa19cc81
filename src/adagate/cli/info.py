"""Describe a model: its task, labels, columns and held-out scores."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import adagate
from adagate.cli import options
from adagate.cli.console import held_out_table, show, show_json

_TASKS = {"single": "one label for each text", "ordinal": "ordered ratings", "multi": "multi-label"}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("--json", action="store_true", help="print the whole manifest as JSON")


def run(args: Namespace) -> None:
    from adagate.rows import Columns
    from adagate.tables.table import listing

    manifest = adagate.load(args.model).manifest
    if args.json:
        show_json(asdict(manifest))
        return
    training, columns = manifest.training, Columns(**manifest.columns)
    epochs = ", best at epoch {best_epoch} of {epochs}".format_map(training)
    facts = {
        "preset": manifest.preset,
        "task": _TASKS[manifest.task],
        "labels": f"{len(manifest.labels):,}: {listing(list(map(str, manifest.labels)))}",
        "text": listing(columns.text),
        "label": listing(columns.label),
        **{role: repr(name) for role, name in columns.roles.items()},
        "vectors": training["vectors"],
        "vocabulary": f"{training['vocabulary']:,} tokens",
        "training": f"{training['rows']:,} rows{epochs if training['epochs'] else ''}",
        "made by": f"adagate {manifest.adagate_version}",
    }
    for name, fact in facts.items():
        show(f"{name:<12}{fact}")
    if training["held_out"]:
        show(f"\n{held_out_table(training['held_out'])}")
