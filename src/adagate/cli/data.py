"""Reading a command's data through the columns that its flags, or its model, name."""

import sys
from argparse import Namespace
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from adagate.cli.console import note
from adagate.errors import AdagateError
from adagate.rows import Columns, Rows
from adagate.runtime.model import Model
from adagate.tables import Table, guess_label, guess_text, read_chunks, read_table

_CHUNKS_TO_GUESS_FROM = 128  # many, since a file that is sorted by label starts with only one


def noted_table(source: str, columns: Columns) -> Table:
    _mention_keyboard(source)
    return _noted(read_table(source, expected=columns.names))


def training_table(args: Namespace, reserved: str | None = None) -> tuple[Table, Columns]:
    """`args.data`, and its columns as named by `add_training_columns` or else found."""
    named = _named_columns(args)
    table = noted_table(args.data, named)
    columns = named.found_in(table, reserved)
    _describe(table, columns)
    return table, columns


def training_rows(args: Namespace) -> tuple[Rows, Columns]:
    """Like `training_table`, but only a chunk of the text is ever in memory."""
    _mention_keyboard(args.data)
    named = _named_columns(args)
    chunks = map(_noted, read_chunks(args.data, expected=named.names))
    start = deque(islice(chunks, _CHUNKS_TO_GUESS_FROM))
    columns = named.found_in(Table.joined(start))
    labels: list[Table] = []

    def parts() -> Iterator[Rows]:
        while (table := start.popleft() if start else next(chunks, None)) is not None:
            labels.append(replace(table, data=table.data.select(list(columns.label))))
            yield columns.read(table)

    rows = Rows.joined(parts())
    _describe(Table.joined(labels), columns)
    return rows, columns


def further_rows(source: str, columns: Columns) -> Rows:
    """A dev or test file, which need not have the training file's weights."""
    table = noted_table(source, columns)
    is_weighted = columns.weight and table.has(columns.weight)
    return (columns if is_weighted else replace(columns, weight=None)).read(table)


def model_rows(model: Model, args: Namespace, *, labels: bool = False) -> Iterator[tuple[Table, Rows]]:
    """`args.data` in chunks, read through the model's columns and the flags of `add_input_columns`."""
    _mention_keyboard(args.data)
    wanted, columns = _wanted_columns(model, args), None
    for table in map(_noted, read_chunks(args.data, expected=wanted.names)):
        columns = columns or _present_columns(wanted, table, args, labels=labels)
        yield table, columns.read(table, labels=labels)


def whole_rows(model: Model, args: Namespace, source: str, *, labels: bool) -> tuple[Rows, Columns]:
    """All of `source` at once, read as by `model_rows`, and the columns that it was read through."""
    wanted = _wanted_columns(model, args)
    table = noted_table(source, wanted)
    columns = _present_columns(wanted, table, args, labels=labels)
    return columns.read(table, labels=labels), columns


def confidence_threshold(model: Model, args: Namespace) -> float | None:
    """What the flags of `add_abstention` ask for."""
    threshold: float | None = args.min_confidence
    if args.precision is not None:
        found = model.threshold_for(args.precision)
        threshold = found.threshold
        note(
            f"For a precision of {args.precision:g}, the model needs a confidence of {threshold:.3f}. "
            f"It reached that on {found.coverage:.0%} of its held-out rows."
        )
    return threshold


def _named_columns(args: Namespace) -> Columns:
    return Columns(
        text=tuple(args.text or ()),
        label=tuple(args.label or ()),
        user=args.user,
        product=args.product,
        weight=args.weight,
        multi_label=args.multi_label or bool(args.delimiter),
        delimiter=args.delimiter,
    )


def _describe(table: Table, columns: Columns) -> None:
    jobs = {"text": columns.text, "label": columns.label}
    jobs |= {job: (name,) for job in ("user", "product", "weight") if (name := getattr(columns, job))}
    taken = "; ".join(f"{job}: {', '.join(map(repr, names))}" for job, names in jobs.items())
    note(f"Read {len(table):,} rows of {table.source} ({taken}).")
    for remark in columns.notes(table):
        note(remark)


def _wanted_columns(model: Model, args: Namespace) -> Columns:
    remembered = Columns(**model.manifest.columns)
    for role in ("user", "product"):
        if getattr(args, role) and role not in model.manifest.roles:
            raise AdagateError(f"This model was trained without a {role} column. Leave out --{role}.")
    return replace(
        remembered,
        text=tuple(args.text or remembered.text),
        label=tuple(getattr(args, "label", None) or remembered.label),
        user=args.user or remembered.user,
        product=args.product or remembered.product,
    )


def _present_columns(columns: Columns, table: Table, args: Namespace, *, labels: bool) -> Columns:
    """Remembered columns that the table lacks are replaced or left out. Ones named by a flag must exist."""
    for role, name in columns.roles.items():
        if not getattr(args, role) and not table.has(name):
            note(f"{table.source} has no column {name!r}, so every {role} counts as unknown (see --{role}).")
            columns = replace(columns, user=None) if role == "user" else replace(columns, product=None)
    if not args.text and not any(map(table.has, columns.text)):
        columns = replace(columns, text=(guess_text(table, exclude=columns.names),))
        note(f"Taking the text from the column {columns.text[0]!r} (see --text).")
    if labels and not args.label and not any(map(table.has, columns.label)):
        columns = replace(columns, label=(guess_label(table, exclude=columns.names),))
        note(f"Taking the label from the column {columns.label[0]!r} (see --label).")
    return columns


def _noted(table: Table) -> Table:
    for remark in table.notes:
        note(remark)
    return table


def _mention_keyboard(source: str) -> None:
    if source == "-" and sys.stdin.isatty():
        note("Reading from the keyboard: type a text on each line, then Ctrl-D.")
