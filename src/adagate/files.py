"""Writing a file so that a failure leaves whatever was there before."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from adagate.errors import AdagateError

StrPath = str | os.PathLike[str]


def check_output(path: StrPath, inputs: Iterable[StrPath | None] = ()) -> None:
    """Refuse, before any work is done, an output that cannot be written or would replace an input."""
    target = Path(path)
    with _explaining_failure(target):
        if target.is_dir():
            raise AdagateError(f"{target} is a folder. Give the output a file name.")
        if target.is_file() and any(name and _is_part_of(target, name) for name in inputs):
            raise AdagateError(f"The output {target} is also an input. Choose another name for the output.")
        if target.exists() and not os.access(target, os.W_OK):
            raise AdagateError(f"{target} is read-only. Choose another name for the output.")
        if not _is_stream(target):
            probe = _sibling(target.resolve())
            probe.touch(exist_ok=False)
            probe.unlink()


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only when the block ends without an error."""
    target = Path(path)
    with (
        _explaining_failure(target),
        target.open("wb") if _is_stream(target) else _replacing(target.resolve()) as file,
    ):
        yield file


@contextmanager
def _replacing(target: Path) -> Iterator[BinaryIO]:
    partial = _sibling(target)
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _explaining_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has seen enough, which is no failure
    except OSError as error:
        raise AdagateError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Choose an existing, writable folder with free space."
        ) from error


def _is_part_of(file: Path, source: StrPath) -> bool:
    """Whether reading `source`, be it a file, a folder of label folders or "-", reads this file."""
    try:
        found = os.fstat(0) if os.fspath(source) == "-" else Path(source).stat()
    except OSError:
        return False
    return any(os.path.samestat(found, path.stat()) for path in (file, file.resolve().parent.parent))


def _is_stream(path: Path) -> bool:
    """Pipes and devices such as /dev/null are written to, never replaced."""
    return path.is_fifo() or path.is_char_device()


def _sibling(target: Path) -> Path:
    return target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.partial")
