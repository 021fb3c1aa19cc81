"""The flags that several commands share. A flag that is not given is None, so config.py's default holds."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from dataclasses import fields
from typing import Any, get_args

from adagate.config import DEFAULT_PRESET, LABEL_DELIMITER, PRESETS, PoolerName, Settings, settings_for


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file made by `adagate train`")


def add_threads(parser: ArgumentParser) -> None:
    parser.add_argument("--threads", type=count, metavar="N", help="cores to use (default: all)")


def add_hardware(parser: ArgumentParser) -> None:
    add_threads(parser)
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"], help="default: %(default)s")


def add_labelled_data(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="a table of texts and labels, or - for standard input")


def add_texts(parser: ArgumentParser) -> None:
    what = "a table, or a text on each line (default: stdin)"
    parser.add_argument("data", nargs="?", default="-", metavar="DATA", help=what)


def add_table_output(parser: ArgumentParser) -> None:
    formats = ".csv, .tsv, .json, .jsonl, .parquet or .xlsx (default: CSV on standard output)"
    parser.add_argument("-o", "--output", default="-", metavar="FILE", help=formats)
    parser.add_argument(
        "--raw", action="store_true", help="in CSV, put no apostrophe before text that looks like a formula"
    )


def add_input_columns(parser: ArgumentParser, *, labels: bool = False) -> None:
    """Overrides for the columns that a model remembers."""
    add = parser.add_argument_group(
        "columns", "By default, those that the model was trained on."
    ).add_argument
    add("--text", action="append", metavar="COL", help="the text; repeat to join several columns")
    if labels:
        add("--label", action="append", metavar="COL", help="the true label; repeat for 0/1 columns")
    add("--user", metavar="COL", help="who wrote the text")
    add("--product", metavar="COL", help="what the text is about")


def add_abstention(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group().add_argument
    add("--min-confidence", type=_share, metavar="X", help="abstain below this confidence, from 0 to 1")
    add("--precision", type=_share, metavar="P", help="abstain so that this share of the answers is right")


def add_training_columns(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("columns", "The text and the label are found unless named.").add_argument
    add("--text", action="append", metavar="COL", help="the text; repeat to join several columns")
    add(
        "--label",
        action="append",
        metavar="COL",
        help="the label; repeat for 0/1 columns, one for each label",
    )
    add("--user", metavar="COL", help="who wrote the text")
    add("--product", metavar="COL", help="what the text is about")
    add("--weight", metavar="COL", help="how much each row counts")
    add("--multi-label", action="store_true", help="a row has any number of labels")
    add("--delimiter", metavar="TEXT", help=f"what separates a row's labels (default: {LABEL_DELIMITER})")


def add_settings(parser: ArgumentParser, *, preset: bool = True) -> None:
    add_threads(parser)
    add = parser.add_argument_group("model", "Defaults depend on the preset.").add_argument
    if preset:
        presets = f"{', '.join(PRESETS)} (default: {DEFAULT_PRESET})"
        add("--model", dest="preset", default=DEFAULT_PRESET, metavar="PRESET", help=presets)
    sources = "auto, none, corpus, a file of word vectors, a Hub id or a model folder"
    add("--vectors", "--encoder", metavar="SOURCE", help=f"{sources}; for `accurate`, the transformer")
    add("--ordinal", action=BooleanOptionalAction, help="the labels are ratings (default: the data decide)")
    add("--class-weight", choices=["balanced"], help="let rare labels count as much as common ones")
    add(
        "--vocabulary", type=int, metavar="N", help="frequent pretrained tokens to keep beside the text's own"
    )
    add("--no-quantize", dest="quantize", action="store_false", default=None, help="keep 32-bit word vectors")

    add = parser.add_argument_group("training").add_argument
    add("--epochs", type=int, metavar="N", help="most passes over the data (default: fitted to its size)")
    add("--batch-size", type=int, metavar="N")
    add("--learning-rate", type=float, metavar="X")
    add("--seed", type=int, metavar="N")
    add("--device", metavar="NAME", help="auto, cpu, cuda, mps or another torch device")

    add = parser.add_argument_group("network").add_argument
    add("--epsilon", type=float, metavar="X", help="the valve opens within 0.5 +/- epsilon")
    add("--beta", type=float, metavar="X", help="the share of units that Leaky Dropout suppresses")
    add("--c", type=float, metavar="X", help="how strongly Leaky Dropout suppresses them")
    add("--widths", type=_counts, metavar="N,N", help="widths of the convolutions")
    add("--filters", type=int, metavar="N", help="filters of each width")
    add("--hidden", type=int, metavar="N", help="size of an LSTM's state")
    add("--dimensions", type=int, metavar="N", help="size of a word vector")
    add("--id-size", type=int, metavar="N", help="size of a user's or a product's vector")
    add("--word-pooler", metavar="NAME", help=f"how words are summed up: {', '.join(get_args(PoolerName))}")
    add("--sentence-pooler", metavar="NAME", help="the same for sentences, except gate")


def overrides_from(args: Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name, None) for field in fields(Settings)}


def settings_from(args: Namespace) -> Settings:
    return settings_for(args.preset, **overrides_from(args))


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number from 1 up, not {text!r}")
    return int(text)


def _counts(text: str) -> tuple[int, ...]:
    return tuple(count(part.strip()) for part in text.split(","))


def _share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) > 1:
        raise ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")
    return float(text)
