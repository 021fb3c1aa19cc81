import os
import pty
import select
import subprocess
import sys

import pytest

from adagate.cli import COMMANDS
from adagate.cli.console import aligned

ADAGATE = [sys.executable, "-m", "adagate"]


def imported_by(*arguments):
    process = subprocess.run(
        [sys.executable, "-X", "importtime", *ADAGATE[1:], *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    return {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}


def test_help_imports_nothing_heavy():
    modules = imported_by("--help")
    assert "argparse" in modules
    assert not modules & {"numpy", "pyarrow", "onnxruntime", "rich", "torch"}


def test_prediction_imports_no_training_library(trained, sample_file):
    modules = imported_by("predict", trained(), sample_file())
    assert "onnxruntime" in modules
    assert not modules & {"torch", "scipy", "sklearn", "transformers", "rich", "pandas.core"}


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(cli, command):
    result = cli(command, "--help")
    assert result.code == 0
    assert result.out.startswith(f"usage: adagate {command}")


def test_no_arguments_list_the_commands(cli):
    assert set(COMMANDS) <= set(cli().out.split())


def test_a_closed_pipe_ends_quietly(trained, sample_file):
    reader, writer = os.pipe()
    os.close(reader)
    process = subprocess.run(
        [*ADAGATE, "predict", trained(), sample_file()], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (process.returncode, process.stderr) == (141, b"")


@pytest.mark.parametrize(
    ("failure", "code", "message"),
    [
        (KeyboardInterrupt(), 130, "Interrupted."),
        (MemoryError(), 1, "not enough memory"),
        (OSError(28, "No space left on device"), 1, "No space left on device"),
    ],
)
def test_failures_give_one_line(cli, monkeypatch, failure, code, message):
    def fail(args):
        raise failure

    monkeypatch.setattr("adagate.cli.info.run", fail)
    result = cli("info", "any.adagate")
    assert result.code == code
    (line,) = result.err.splitlines()
    assert message in line


def test_an_error_cannot_steer_the_terminal(cli):
    result = cli("info", "\x1b[2Jgone.adagate")
    assert "\x1b" not in result.err
    assert r"\x1b[2Jgone.adagate" in result.err


def test_a_terminal_shows_a_bar_and_notes_as_plain_text():
    script = """
from adagate.cli.progress import terminal_progress
with terminal_progress() as progress:
    progress.note("Merged [bold]a[/] :smile:")
    progress.advance("Training", 1, 4)
"""
    screen, terminal = pty.openpty()
    subprocess.run(
        [sys.executable, "-c", script], stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True
    )
    shown = b""
    while select.select([screen], [], [], 0)[0]:
        shown += os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert b"Merged [bold]a[/] :smile:" in shown
    assert b"Training" in shown
    assert b"25%" in shown


def test_columns_line_up_in_any_script():
    assert aligned([["好评", 1200], ["bad", 0.5], ["a\nb", 7]]).splitlines() == [
        "好评  1,200",
        "bad   0.500",
        "a b       7",
    ]
