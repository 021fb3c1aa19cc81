"""Find which model suits your data: the same folds and seeds for each."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from adagate.cli import comparison, options
from adagate.cli.console import show, show_json
from adagate.errors import DataError
from adagate.files import check_output
from adagate.progress import Progress

if TYPE_CHECKING:
    from adagate.experiments.folds import Split


def add_arguments(parser: ArgumentParser) -> None:
    options.add_labelled_data(parser)
    add = parser.add_argument
    simple = "majority, trigram, trigram-upf or mean-vectors"
    add("--models", default="fast,svm", metavar="A,B", help=f"presets, or {simple} (default: %(default)s)")
    add("--folds", type=options.count, default=5, metavar="K", help="default: %(default)s")
    add(
        "--seeds", type=options.count, default=1, metavar="N", help="runs on each fold (default: %(default)s)"
    )
    add("--plain-t-test", action="store_true", help="the papers' test, which ignores that folds overlap")
    add("--plot", metavar="FILE", help="draw accuracy against speed, as .png, .svg or .pdf")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--test", metavar="FILE", help="score on these rows instead of on folds")
    add("--group", metavar="COL", help="rows with the same value here share a fold")
    add("--time", metavar="COL", help="test each period after training on the earlier ones")
    comparison.add_arguments(parser)
    options.add_training_columns(parser)
    options.add_settings(parser, preset=False)


def run(args: Namespace) -> None:
    from adagate.cli.progress import terminal_progress
    from adagate.experiments.plot import Point, plot_format, write_plot
    from adagate.experiments.runs import Entrant, run_all
    from adagate.experiments.summary import summarize

    names = filter(None, map(str.strip, args.models.split(",")))
    entrants = {name: Entrant.named(name, **options.overrides_from(args)) for name in list(names) or [""]}
    if args.plot:
        plot_format(args.plot)
        check_output(args.plot, [args.data, args.test])
    with terminal_progress() as progress:
        splits, store = _splits(args, progress), comparison.cache_folder(args) / "runs"
        results = run_all(entrants, splits, seeds=args.seeds, store=store, progress=progress)
    models = summarize(results, splits, plain=args.plain_t_test)

    if args.json:
        show_json({"folds": len(splits), "seeds": args.seeds, "models": models})
    else:
        show(_table(models))
    if args.plot:
        points = [
            Point(
                each["model"],
                each["texts_per_second"]["mean"],
                each["accuracy"]["mean"],
                each["accuracy"]["sd"],
            )
            for each in models
        ]
        write_plot(args.plot, points)


def _splits(args: Namespace, progress: Progress) -> list["Split"]:
    from adagate.cli.data import further_rows, training_table
    from adagate.experiments import folds
    from adagate.tables.times import read_times

    table, columns = training_table(args, reserved=args.group or args.time)
    given = columns.read(table)
    kept = given.labelled_places(progress)
    rows = given.take(kept)
    if args.test:
        if not len(test := further_rows(args.test, columns).labelled(progress)):
            raise DataError(f"{args.test} has no labelled rows to score. Check its label column.")
        return [folds.Split(rows, test)]
    if args.group:
        groups = table.strings(args.group)
        return folds.grouped_folds(rows, [groups[row] for row in kept], args.folds)
    if args.time:
        return folds.folds_in_time(rows, read_times(table, args.time, kept), args.folds)
    return folds.random_folds(rows, args.folds, args.seed or 0)


def _table(models: list[dict[str, Any]]) -> str:
    gaps = [model["against_best"] for model in models]
    return comparison.results_table(
        models,
        {
            "against the best (95%)": [comparison.interval(gap) if gap else "" for gap in gaps],
            "p": [f"{gap['p']:.3f}" if gap else "" for gap in gaps],
        },
    )
