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
    if target.is_dir():
        raise AdagateError(f"{target} is a folder. Give the output a file name.")
    if target.is_file() and any(name and Path(name).exists() and target.samefile(name) for name in inputs):
        raise AdagateError(f"The output {target} is also an input. Choose another name for the output.")
    if _is_stream(target):
        return
    probe = _sibling(target.resolve())
    try:
        probe.touch(exist_ok=False)
    except OSError as error:
        raise _unwritable(target, error) from error
    probe.unlink()


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only when the block ends without an error."""
    if _is_stream(Path(path)):
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = _sibling(target)
    try:
        with partial.open("xb") as file:
            if target.exists():
                shutil.copymode(target, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        raise _unwritable(Path(path), error) from error
    finally:
        partial.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Pipes and devices such as /dev/null are written to, never replaced."""
    return path.is_fifo() or path.is_char_device()


def _sibling(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")


def _unwritable(path: Path, error: OSError) -> AdagateError:
    return AdagateError(
        f"Cannot write {path}: {error.strerror or error}. Choose an existing, writable folder with free space."
    )
