"""A model as a folder of standard files, for programs that do not use adagate. See docs/serving.md."""

import json
import tempfile
from pathlib import Path

from adagate.errors import AdagateError
from adagate.files import StrPath
from adagate.runtime.hub import DEFAULT_FILE
from adagate.runtime.model_card import model_card
from adagate.runtime.model_file import ModelFile
from adagate.text.markup import MARKUP
from adagate.text.sentences import SENTENCE_END

_FIELDS = {
    "labels.json": ("task", "labels", "values"),
    "calibration.json": ("temperature", "thresholds", "prior", "precision_curve"),
    "inputs.json": ("segments", "window", "padding", "roles"),
}


def export_folder(file: ModelFile, folder: StrPath) -> None:
    """The folder appears whole or not at all, and never replaces anything."""
    target = Path(folder).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise AdagateError(
            f"{folder} already exists and is not an empty folder. Remove it, or choose another name."
        )
    try:
        with tempfile.TemporaryDirectory(prefix=".adagate-", dir=target.parent) as scratch:
            partial = Path(scratch, "export")
            partial.mkdir()
            for name, content in _contents(file).items():
                (partial / name).write_bytes(content)
            file.write(partial / DEFAULT_FILE)
            if target.exists():
                target.rmdir()
            partial.rename(target)
    except OSError as error:
        raise AdagateError(
            f"Cannot write {folder}: {error.strerror}. Choose a place in a writable folder."
        ) from error


def _contents(file: ModelFile) -> dict[str, bytes]:
    contents = file.members()
    manifest = json.loads(contents.pop("manifest.json"))
    parts = {name: {field: manifest[field] for field in fields} for name, fields in _FIELDS.items()}
    parts["inputs.json"] |= {"markup": MARKUP.pattern, "sentence_end": SENTENCE_END.pattern}
    contents |= {name: json.dumps(part, indent=1).encode() for name, part in parts.items()}
    return contents | {
        "README.md": model_card(file.manifest, [DEFAULT_FILE, *contents]).encode(errors="replace")
    }
