"""Rerun a paper's experiments, and see which of its claims hold."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adagate.cli import comparison, options
from adagate.cli.console import SCORE_NAMES, aligned, note, show, show_json
from adagate.errors import AdagateError
from adagate.experiments.protocols import PROTOCOLS, Experiment

if TYPE_CHECKING:
    from adagate.rows import Rows


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("paper", choices=list(PROTOCOLS))
    add(
        "--data",
        type=Path,
        metavar="DIR",
        help="a folder with the data sets (default: download the public ones)",
    )
    choices = "; ".join(f"for {paper}: {', '.join(names)}" for paper, names in PROTOCOLS.items())
    add("--experiments", metavar="A,B", help=f"only these ({choices})")
    add("--sets", metavar="A,B", help="only these data sets")
    add("--models", metavar="A,B", help="only the rows of these presets")
    add("--runs", type=options.count, metavar="N", help="folds or seeds for each row (default: 10 or 5)")
    add("--vectors", metavar="SOURCE", help="default: auto for aga, corpus for aan")
    add("--epochs", type=int, metavar="N", help="most passes over the data")
    add("--plots", type=Path, metavar="DIR", help="draw each table's training curves into this folder")
    options.add_threads(parser)
    comparison.add_arguments(parser)


def run(args: Namespace) -> None:
    from adagate.experiments.datasets import read_set
    from adagate.text.vocabulary import sharing_word_vectors

    if args.data and not args.data.is_dir():
        raise AdagateError(f"There is no folder {args.data}. Give --data the one that holds the data sets.")
    protocol, cache = PROTOCOLS[args.paper], comparison.cache_folder(args)
    experiments = {name: protocol[name] for name in _chosen(args.experiments, protocol)}
    sets = _chosen(args.sets, {name: None for each in experiments.values() for name in each.sets})
    models = _chosen(
        args.models, {row.model: None for each in experiments.values() for row in each.rows.values()}
    )

    reports = []
    for name in sets:
        if not (parts := read_set(name, args.data, cache / "data")):
            reason = f"is not in {args.data}" if args.data else "cannot be downloaded"
            note(f"Skipping {name}, which {reason}.")
            continue
        with sharing_word_vectors():
            for title, experiment in experiments.items():
                rows = {key: row for key, row in experiment.rows.items() if row.model in models}
                if name in experiment.sets and rows:
                    reports.append(_report(title, replace(experiment, rows=rows), name, parts, args))
    if not reports:
        raise AdagateError("None of the data sets was found. Put them in a folder, and name it with --data.")
    if args.json:
        show_json(reports)


def _report(
    title: str, experiment: Experiment, name: str, parts: dict[str, "Rows"], args: Namespace
) -> dict[str, Any]:
    """One experiment on one set, shown and drawn as soon as it is done."""
    from adagate.cli.progress import terminal_progress
    from adagate.experiments.reproduce import reproduce

    overrides, store = options.overrides_from(args), comparison.cache_folder(args) / "runs"
    if args.paper == "aan":
        overrides |= {"vectors": args.vectors or "corpus", "ordinal": True}
    with terminal_progress() as progress:
        report = {"experiment": title} | reproduce(
            experiment, name, parts, runs=args.runs, overrides=overrides, store=store, progress=progress
        )
    if not args.json:
        _show(report)
    if args.plots:
        _draw(report, args.plots)
    return report


def _chosen(flag: str | None, choices: Collection[str]) -> list[str]:
    names = [name.strip() for name in flag.split(",")] if flag else list(choices)
    for name in set(names) - set(choices):
        raise AdagateError(f"This paper has no {name!r}. Choose from: {', '.join(choices)}.")
    return names


def _draw(report: dict[str, Any], folder: Path) -> None:
    from adagate.experiments.plot import write_curves

    if curves := {model["model"]: model["curve"] for model in report["models"] if model["curve"]}:
        folder.mkdir(parents=True, exist_ok=True)
        write_curves(folder / "{set}-{experiment}.png".format_map(report), curves)


def _show(report: dict[str, Any]) -> None:
    papers = [model["published"] for model in report["models"]]
    beside = {
        f"paper's {title}": [f"{paper[key]:.3f}" if key in paper else "" for paper in papers]
        for key, title in SCORE_NAMES.items()
        if any(key in paper for paper in papers)
    }
    show("{set}: {experiment}, runs of each: {runs}\n".format_map(report))
    show(comparison.results_table(report["models"], beside) + "\n")
    claims = [
        [each["claim"], comparison.interval(each["difference"]), each["verdict"]] for each in report["claims"]
    ]
    if claims:
        show(aligned([["claim", "accuracy gained (95%)", "verdict"], *claims]) + "\n")
