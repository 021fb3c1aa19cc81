"""The command line.

A command is a module with `add_arguments` and `run`, and its docstring is its help. It imports heavy
libraries inside `run`, so that `--help` starts at once and prediction needs no training library.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import adagate
from adagate.cli.console import note
from adagate.errors import AdagateError

COMMANDS = [
    "train",
    "predict",
    "evaluate",
    "compare",
    "audit",
    "distill",
    "explain",
    "serve",
    "export",
    "info",
    "reproduce",
]

_FAILED, _INTERRUPTED, _PIPE_CLOSED = 1, 130, 141  # the last two as a shell reports their signals
_WITHOUT_PANDAS = ("predict", "evaluate", "explain")


class _HidePandas:
    """Where pandas is installed, pyarrow imports it unasked, which can take longer than predicting."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name=name)


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args((sys.argv[1:] if arguments is None else arguments) or ["--help"])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if threads := getattr(args, "threads", None):
        # The tokenizers and numpy size their thread pools once, from the environment.
        os.environ.update(RAYON_NUM_THREADS=str(threads), OMP_NUM_THREADS=str(threads))
    if arguments is None and args.command in _WITHOUT_PANDAS:  # only when the process is ours
        sys.meta_path.insert(0, _HidePandas())
    try:
        args.run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        note("Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except (AdagateError, ModuleNotFoundError, MemoryError, OSError) as error:
        note(f"adagate: error: {_explanation(error, args.command)}")
        return _FAILED
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="adagate", description=adagate.__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"adagate {adagate.__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"adagate.cli.{name}")
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _explanation(error: Exception, command: str) -> str:
    match error:
        case ModuleNotFoundError():
            return (
                f"`adagate {command}` needs the package {str(error.name).partition('.')[0]!r}, which is not "
                "installed. The light install only predicts: install adagate again without --no-deps."
            )
        case MemoryError():
            return "There is not enough memory. Close other programs, or use fewer rows."
        case _:
            return str(error)


def _discard_output() -> None:
    """Or Python would flush to the closed pipe once more at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
