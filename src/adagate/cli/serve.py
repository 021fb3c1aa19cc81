"""Answer predictions and explanations over HTTP, with a page to try them."""

from argparse import ArgumentParser, Namespace

import adagate
from adagate.cli import options
from adagate.cli.console import note
from adagate.server.limits import Limits


def add_arguments(parser: ArgumentParser) -> None:
    options.add_model(parser)
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="0.0.0.0 lets other computers in (default: %(default)s)")
    add("--port", type=int, default=8000, metavar="N", help="0 takes any free one (default: %(default)s)")
    for flag, default, what in (
        ("--max-bytes", Limits.body_bytes, "bytes"),
        ("--max-rows", Limits.rows, "texts"),
    ):
        add(
            flag,
            type=options.count,
            default=default,
            metavar="N",
            help=f"most {what} in a request (default: {default})",
        )
    options.add_abstention(parser)
    options.add_hardware(parser)


def run(args: Namespace) -> None:
    from adagate.cli.data import confidence_threshold
    from adagate.server.app import create_app
    from adagate.server.listening import address, listen, run_server

    model = adagate.load(args.model, threads=args.threads, device=args.device)
    limits = Limits(args.max_bytes, args.max_rows)
    app = create_app(model, limits=limits, min_confidence=confidence_threshold(model, args))
    with listen(args.host, args.port) as listener:
        note(f"Serving on {address(listener)} (Ctrl-C stops).")
        run_server(app, listener)
