"""Label each row of a file, keeping its columns."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import adagate
from adagate.cli import options
from adagate.cli.console import note
from adagate.files import check_output

if TYPE_CHECKING:
    from adagate.rows import Rows
    from adagate.runtime.model import Model, Predictions
    from adagate.tables import Table

_DECIMALS = 4


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    options.add_texts(parser)
    add = parser.add_argument
    options.add_table_output(parser)
    add("--probabilities", action="store_true", help="add a column for each label's probability")
    options.add_abstention(parser)
    options.add_hardware(parser)
    options.add_input_columns(parser)


def run(args: Namespace) -> None:
    from adagate.cli.data import confidence_threshold, model_rows
    from adagate.tables import with_columns, write_table

    if args.output != "-":
        check_output(args.output, [args.model, args.data])
    model = adagate.load(args.model, threads=args.threads, device=args.device)
    threshold = confidence_threshold(model, args)
    count = abstentions = 0

    def labelled(table: "Table", rows: "Rows") -> Any:
        result = model.classify(*rows.inputs, min_confidence=threshold)
        return with_columns(table.data, _result_columns(model, result, probabilities=args.probabilities))

    with write_table(args.output, raw=args.raw) as write:
        for data in _one_ahead(labelled, model_rows(model, args)):
            write(data)
            count += len(data)
            abstentions += data["prediction"].null_count
    if threshold is not None:
        note(f"Abstained on {abstentions:,} of {count:,} rows.")
    if args.output != "-":
        note(f"Wrote {count:,} rows to {args.output}.")


def _one_ahead(work: Callable[..., Any], chunks: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
    """The results in order. A chunk is worked on while the last one is written and the next one read."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(1) as pool:
        futures = (pool.submit(work, *chunk) for chunk in chunks)
        for future, _ in pairwise(chain(futures, [None])):
            assert future is not None
            yield future.result()


def _result_columns(model: "Model", result: "Predictions", *, probabilities: bool) -> dict[str, Any]:
    import pyarrow as pa
    import pyarrow.compute as pc

    manifest = model.manifest
    # The type is given, since a chunk of abstentions would not show it.
    label_type = pa.array(manifest.labels).type
    prediction = pa.array(result.labels, pa.list_(label_type) if manifest.task == "multi" else label_type)
    if delimiter := manifest.columns["delimiter"]:
        prediction = pc.binary_join(prediction, delimiter)

    numbers = {"confidence": result.confidence}
    if manifest.values is not None:
        numbers["expected_rating"] = result.probabilities @ manifest.values
    if probabilities:
        numbers |= {
            f"p({label})": column for label, column in zip(model.labels, result.probabilities.T, strict=True)
        }
    return {"prediction": prediction} | {
        name: pa.array(each.round(_DECIMALS)) for name, each in numbers.items()
    }
