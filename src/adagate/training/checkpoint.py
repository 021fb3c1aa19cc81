"""Saving the state of a training run as it goes, and picking it up again."""

import hashlib
import io
import time
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

import adagate
from adagate.config import Settings
from adagate.errors import AdagateError
from adagate.files import atomic_write
from adagate.rows import Rows

_FIRST_SAVE_SECONDS = 5
_WORK_PER_SAVE = 50  # so saving takes about 2% of the time


def fingerprint(settings: Settings, *parts: Rows | None) -> str:
    """Changes with anything that would change the model."""
    digest = hashlib.sha256(repr((adagate.__version__, settings)).encode())
    source = Path(settings.vectors)
    for path in filter(Path.is_file, [source, *sorted(source.glob("*"))]):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    for part in filter(None, parts):
        digest.update(repr((len(part), replace(part, texts=()))).encode())
        for text in part.texts:
            digest.update(text.encode(errors="replace") + b"\0")
    return digest.hexdigest()


class Checkpoint:
    """With no `path` it keeps nothing. `fingerprint` identifies the data and settings of the run."""

    def __init__(self, path: Path | None = None, fingerprint: str = "", *, resume: bool = False) -> None:
        self._path = path
        self._fingerprint = fingerprint
        self._next_save = time.monotonic() + _FIRST_SAVE_SECONDS
        self.resumed = self._read(path) if resume and path and path.exists() else None

    def is_due(self) -> bool:
        return self._path is not None and time.monotonic() >= self._next_save

    def save(self, state: dict[str, Any]) -> None:
        assert self._path is not None
        start = time.monotonic()
        buffer = io.BytesIO()  # torch would hide a full disk behind an error of its own
        torch.save({"fingerprint": self._fingerprint, **state}, buffer)
        with atomic_write(self._path) as file:
            file.write(buffer.getbuffer())
        self._next_save = time.monotonic() + _WORK_PER_SAVE * (time.monotonic() - start)

    def _read(self, path: Path) -> dict[str, Any]:
        try:
            with zipfile.ZipFile(path) as archive:
                if damaged := archive.testzip():  # torch would load changed weights without a word
                    raise ValueError(damaged)
            state: dict[str, Any] = torch.load(path, map_location="cpu", weights_only=True)
            fingerprint = state["fingerprint"]
        except Exception as error:  # unpickling can fail in nearly any way
            raise AdagateError(f"The checkpoint {path} is damaged. Train without --resume.") from error
        if fingerprint != self._fingerprint:
            raise AdagateError(
                f"The data or the settings have changed since {path} was saved. "
                "Repeat the first command exactly, or train without --resume."
            )
        return state
