"""Show each word's evidence for a prediction: in colour, as JSON or as a page."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import adagate
from adagate.cli import options
from adagate.cli.console import note
from adagate.errors import AdagateError
from adagate.files import atomic_write, check_output

if TYPE_CHECKING:
    from adagate.analysis.explanation import Explanation
    from adagate.rows import Rows
    from adagate.runtime.model import Model

Explained = Iterable[tuple[int, list["Explanation"]]]  # a row's number, and each model's explanation

_ROWS_TO_LOOK_AT = 50
_FORMATS = {".html": "page", ".htm": "page", ".json": "json"}


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_texts(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help="a self-contained .html page, or .json")
    add("--json", action="store_true", help="print JSON instead of colours")
    add("--for", dest="target", metavar="LABEL", help="give evidence for this label, not for the prediction")
    add("--against", metavar="MODEL", help="a second model to show beside the first")
    add(
        "--limit",
        type=options.count,
        metavar="N",
        help=f"rows to explain (default: {_ROWS_TO_LOOK_AT}; in JSON, all)",
    )
    add(
        "--top-words",
        type=options.count,
        nargs="?",
        const=10,
        metavar="N",
        help="list each label's strongest words in DATA instead",
    )
    options.add_threads(parser)
    options.add_input_columns(parser)


def run(args: Namespace) -> None:
    form = _format(args)
    paths = [path for path in (args.model, args.against) if path]
    models = [adagate.load(path, threads=args.threads) for path in paths]
    names = [Path(path).name for path in paths]
    numbers, rows = _read(models, args)

    limit = 0 if args.top_words else args.limit or (len(rows) if form == "json" else _ROWS_TO_LOOK_AT)
    explained = zip(numbers[:limit], _explain(models, rows, args.target), strict=False)
    strongest = models[0].strongest_words(rows.texts, args.top_words) if args.top_words else {}
    if form == "terminal":
        from adagate.cli.colours import show_explanations, show_strongest

        show_explanations(explained, names)
        show_strongest(strongest)
    elif form == "json":
        _write([json.dumps(strongest)] if args.top_words else _json_lines(explained), args.output)
    else:
        from adagate.analysis.pages import render

        if len(rows) > _ROWS_TO_LOOK_AT:  # fewer texts have too few words to choose from
            strongest = strongest or models[0].strongest_words(rows.texts)
        _write(
            [render("explanations.html", rows=list(explained), names=names, strongest=strongest)], args.output
        )
    if 0 < limit < len(rows):
        note(f"Explained the first {limit:,} of {len(rows):,} rows (see --limit).")


def _format(args: Namespace) -> str:
    if args.top_words and (args.against or args.target):
        raise AdagateError("--top-words lists every label of one model. Leave out --against and --for.")
    if args.output is None:
        return "json" if args.json else "terminal"
    check_output(args.output, [args.model, args.against, args.data])
    if form := "json" if args.json else _FORMATS.get(Path(args.output).suffix.lower()):
        return form
    raise AdagateError(f"Cannot tell the format of {args.output}. End its name in .html or .json.")


def _read(models: list["Model"], args: Namespace) -> tuple[list[int], "Rows"]:
    from adagate.cli.data import model_rows
    from adagate.rows import Rows

    # Read through the model that knows most about users and products. The other ignores them.
    reader = max(models, key=lambda model: len(model.manifest.roles))
    chunks = [(table.row_numbers.tolist(), rows) for table, rows in model_rows(reader, args)]
    return [number for numbers, _ in chunks for number in numbers], Rows.joined(rows for _, rows in chunks)


def _explain(models: list["Model"], rows: "Rows", label: str | None) -> Iterator[list["Explanation"]]:
    for number in range(len(rows)):
        row = rows.take([number])
        yield [model.explain(*row.inputs, label=label)[0] for model in models]


def _json_lines(explained: Explained) -> Iterator[str]:
    """One array, written as it is worked out."""
    line = "["
    for place, (number, (first, *others)) in enumerate(explained):
        yield line + ("," if place else "")
        against = {"against": others[0].to_dict()} if others else {}
        line = json.dumps({"row": number, **first.to_dict(), **against})
    yield from (line, "]")


def _write(lines: Iterable[str], path: str | None) -> None:
    if path is None:
        for line in lines:
            print(line)
        return
    with atomic_write(path) as file:
        file.writelines(f"{line}\n".encode(errors="replace") for line in lines)
    note(f"Wrote {path}.")
