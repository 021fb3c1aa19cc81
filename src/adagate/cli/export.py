"""Write a folder with the ONNX graph, tokenizer, labels, calibration and a model card."""

from argparse import ArgumentParser, Namespace

import adagate
from adagate.cli import options
from adagate.cli.console import note


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="a new or empty folder")


def run(args: Namespace) -> None:
    from adagate.runtime.export import export_folder

    export_folder(adagate.load(args.model).file, args.output)
    note(f"Wrote {args.output}. Its README.md describes the files.")
