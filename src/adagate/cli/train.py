"""Train a model on a labelled file."""

import io
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr
from pathlib import Path

from adagate.cli import options
from adagate.cli.console import held_out_table, note, show
from adagate.files import check_output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_labelled_data(parser)
    parser.add_argument("-o", "--output", required=True, metavar="MODEL", help="the model file to write")
    parser.add_argument("--dev", metavar="FILE", help="rows to validate on (default: held out of DATA)")
    parser.add_argument("--resume", action="store_true", help="go on from where this command was interrupted")
    options.add_training_columns(parser)
    options.add_settings(parser)


def run(args: Namespace) -> None:
    start = time.monotonic()
    settings = options.settings_from(args)
    check_output(args.output, [args.data, args.dev, args.vectors])

    from adagate.cli.data import further_rows, training_rows
    from adagate.cli.progress import terminal_progress

    is_follower = "TORCHELASTIC_RUN_ID" in os.environ and os.environ["RANK"] != "0"
    with redirect_stderr(io.StringIO()) if is_follower else nullcontext():  # or each would say the same
        rows, columns = training_rows(args)
        dev = further_rows(args.dev, columns) if args.dev else None
        checkpoint = _checkpoint_beside(Path(args.output))
        if args.resume and not (checkpoint and checkpoint.exists()):
            note("There is no checkpoint to resume from, so training starts at the beginning.")
        with _mentioning(checkpoint), terminal_progress() as progress:
            from adagate.training.pipeline import train
            from adagate.training.team import launched_team

            with launched_team() as team:
                model = train(
                    rows,
                    args.preset,
                    settings,
                    columns=columns,
                    dev=dev,
                    progress=progress,
                    checkpoint_path=checkpoint,
                    resume=args.resume,
                    team=team,
                )
    if is_follower:
        return
    model.save(args.output)
    if checkpoint:
        checkpoint.unlink(missing_ok=True)

    if held_out := model.manifest.training["held_out"]:
        show(held_out_table(held_out))
    show(
        f"Saved {args.output}: {args.preset}, {len(model.labels):,} labels, {time.monotonic() - start:.1f} s."
    )


@contextmanager
def _mentioning(checkpoint: Path | None) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if checkpoint and checkpoint.exists():
            note(f"Progress is kept in {checkpoint}. To go on, repeat the command with --resume.")
        raise


def _checkpoint_beside(output: Path) -> Path | None:
    """Nothing lies beside a pipe or a device."""
    return None if output.exists() and not output.is_file() else Path(f"{output}.checkpoint")
