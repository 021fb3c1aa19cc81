"""Rank the rows whose label is probably wrong, and list duplicates whose labels conflict."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from adagate.cli import options
from adagate.cli.console import note
from adagate.config import LABEL_DELIMITER
from adagate.files import check_output

if TYPE_CHECKING:
    from adagate.analysis.audit import Finding
    from adagate.tables import Table


def add_arguments(parser: ArgumentParser) -> None:
    options.add_labelled_data(parser)
    options.add_table_output(parser)
    parser.add_argument("--all", action="store_true", help="list every labelled row, not only the doubtful")
    parser.add_argument(
        "--folds", type=int, default=5, metavar="K", help="models to train (default: %(default)s)"
    )
    options.add_training_columns(parser)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    settings = options.settings_from(args)
    if args.output != "-":
        check_output(args.output, [args.data, args.vectors])

    from adagate.cli.data import training_table
    from adagate.cli.progress import terminal_progress
    from adagate.tables import write_table

    table, columns = training_table(args)
    # Opened first, so that a format that cannot be written is refused before the training.
    with write_table(args.output, raw=args.raw) as write:
        with terminal_progress() as progress:
            from adagate.analysis.audit import audit

            findings = audit(columns.read(table), args.preset, settings, folds=args.folds, progress=progress)
        listed = [finding for finding in findings if args.all or finding.is_doubtful]
        write(_as_table(listed, table, columns.delimiter or LABEL_DELIMITER))

    disputed = sum(finding.given != finding.suggested for finding in findings)
    conflicting = sum(bool(finding.conflicts) for finding in findings)
    note(
        f"Of {len(findings):,} rows, {disputed:,} got another label and {conflicting:,} have a duplicate "
        "whose label differs."
    )


def _as_table(findings: list["Finding"], table: "Table", delimiter: str) -> Any:
    """The findings first, then the source's own columns."""
    import pyarrow as pa

    from adagate.tables import with_columns

    rows = pa.array([finding.row for finding in findings], pa.int64())
    words = {
        "given": [delimiter.join(map(str, finding.given)) for finding in findings],
        "suggested": [delimiter.join(map(str, finding.suggested)) for finding in findings],
        "conflicts_with": [", ".join(map(str, table.row_numbers[finding.conflicts])) for finding in findings],
    }
    added = {
        "row": pa.array(table.row_numbers).take(rows),
        "suspicion": pa.array([round(finding.suspicion, 4) for finding in findings], pa.float64()),
        **{name: pa.array(cells, pa.string()) for name, cells in words.items()},
    }
    data = with_columns(table.data.take(rows), added)
    return data.select([*added, *data.column_names[: -len(added)]])
