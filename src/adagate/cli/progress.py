"""Showing a long job's progress: notes always, and a bar when standard error is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from adagate.cli.console import note
from adagate.progress import Progress


class _Notes(Progress):
    def note(self, message: str) -> None:
        note(message)


class _Bar(_Notes):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display
        self._bar = display.add_task("Preparing", total=None)

    def advance(self, task: str, done: int, total: int) -> None:
        if done == 1:
            self._display.reset(self._bar)
        self._display.update(self._bar, description=task, completed=done, total=total)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _Notes()
        return
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    columns = "{task.description}", bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as display:
        yield _Bar(display)
