"""Score a model on a labelled file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

import adagate
from adagate.cli import options
from adagate.cli.console import aligned, note, score_table, show, show_json
from adagate.files import check_output

_WIDEST_MATRIX = 12  # labels; beyond that, the commonest mistakes are listed instead
_MISTAKES_LISTED = 10


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_labelled_data(parser)
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    parser.add_argument(
        "--report", metavar="PAGE.html", help="also write a page with plots and the worst errors"
    )
    options.add_abstention(parser)
    options.add_hardware(parser)
    options.add_input_columns(parser, labels=True)


def run(args: Namespace) -> None:
    from adagate.analysis.evaluation import Judged, evaluate
    from adagate.cli.data import confidence_threshold, model_rows, whole_rows
    from adagate.tables.table import listing

    if args.report:
        check_output(args.report, [args.model, args.data])
    model = adagate.load(args.model, threads=args.threads, device=args.device)
    whole = whole_rows(model, args, args.data, labels=True)[0] if args.report else None
    chunks = [whole] if whole is not None else (rows for _, rows in model_rows(model, args, labels=True))
    judged: list[Judged] | None = [] if args.report else None
    scores = evaluate(model, chunks, min_confidence=confidence_threshold(model, args), keep=judged)

    if scores["unlabelled"]:
        note(f"Rows with no label, skipped: {scores['unlabelled']:,}.")
    if scores["unseen_labels"]:
        note(f"Labels not seen in training, counted wrong: {listing(scores['unseen_labels'])}.")
    if args.json:
        show_json(scores)
    else:
        show("\n\n".join(_sections(scores)))
    if judged:
        from adagate.analysis.report import write_report

        write_report(args.report, model, judged[0], scores, args.data)
        note(f"Wrote {args.report}.")


def _sections(scores: dict[str, Any]) -> Iterable[str]:
    per_class = scores["per_class"]
    lines = [
        [str(each["label"]), each["precision"], each["recall"], each["f1"], each["support"]]
        for each in per_class
    ]
    yield aligned([["label", "precision", "recall", "F1", "rows"], *lines])
    if "confusion" in scores:
        yield _confusion([line[0] for line in lines], scores["confusion"])
    yield score_table({f"{scores['n']:,} rows": scores})
    if "coverage" in scores:
        right = f", and {scores['precision']:.1%} of those are right" if scores["coverage"] else ""
        answered = f"{scores['coverage']:.1%} of the rows are answered"
        yield f"From a confidence of {scores['threshold']:.3f}, {answered}{right}."


def _confusion(labels: list[str], matrix: list[list[int]]) -> str:
    if len(labels) <= _WIDEST_MATRIX:
        lines = [[label, *counts] for label, counts in zip(labels, matrix, strict=True)]
        return aligned([["true \\ predicted", *labels], *lines])
    mistakes = [
        (labels[true], labels[predicted], count)
        for true, counts in enumerate(matrix)
        for predicted, count in enumerate(counts)
        if count and true != predicted
    ]
    mistakes.sort(key=lambda mistake: -mistake[2])
    return aligned([["true", "mistaken for", "rows"], *mistakes[:_MISTAKES_LISTED]])
