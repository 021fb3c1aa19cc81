"""The model file: a zip of a manifest, a tokenizer, ONNX graphs and hashed ids. See docs/model-file.md."""

import hashlib
import json
import zipfile
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from adagate.config import MAX_MODEL_BYTES
from adagate.errors import ModelFileError
from adagate.files import StrPath, atomic_write
from adagate.runtime.manifest import Manifest
from adagate.runtime.manifest_check import checked_manifest
from adagate.text.ids import IdIndex

FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_TOKENIZER = "tokenizer.json"
_GRAPHS = ("words.onnx", "segments.onnx")
_IDS = "{}s.bin"
_MAX_MANIFEST_BYTES = 16 * 1024**2
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    KeyError,
    ValueError,
    OverflowError,
    RuntimeError,
)


@dataclass(frozen=True)
class ModelFile:
    manifest: Manifest
    tokenizer: str
    graphs: list[bytes]  # one for each level
    ids: dict[str, bytes]

    def members(self) -> dict[str, bytes]:
        manifest = {"format_version": FORMAT_VERSION, **asdict(self.manifest)}
        return {
            _MANIFEST: json.dumps(manifest, indent=1).encode(),
            _TOKENIZER: self.tokenizer.encode(),
            **dict(zip(_GRAPHS, self.graphs, strict=False)),
            **{_IDS.format(role): packed for role, packed in self.ids.items()},
        }

    def write(self, path: StrPath) -> None:
        members = self.members()
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            for name, content in members.items():
                # A bare ZipInfo has a fixed date, so equal models are equal files.
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
            archive.comment = _digest(members)


def read_model_file(path: StrPath) -> ModelFile:
    try:
        if not Path(path).is_file():
            raise ModelFileError(
                f"There is no model file {path}. Check the name, or make one with `adagate train`."
            )
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except ModelFileError:
        raise
    except PermissionError as error:
        raise ModelFileError(f"Cannot read {path}: {error.strerror}. Check its permissions.") from error
    except _DAMAGE as error:
        raise ModelFileError(
            f"{path} is not an adagate model, or is damaged ({error}). Copy it again, or train a new one."
        ) from error


def _read(archive: zipfile.ZipFile, path: StrPath) -> ModelFile:
    """Members are looked up by our names and unpacked into memory: no name in the zip is used as a path."""
    size = sum(member.file_size for member in archive.infolist())
    if size > MAX_MODEL_BYTES or archive.getinfo(_MANIFEST).file_size > _MAX_MANIFEST_BYTES:
        raise ModelFileError(f"{path} unpacks to {size:,} bytes, more than adagate writes. Do not trust it.")
    manifest = _parse_manifest(_unpack(archive, _MANIFEST), path)
    graph_names = _GRAPHS[: 1 if manifest.segments == "whole" else 2]
    names = [_MANIFEST, _TOKENIZER, *graph_names, *map(_IDS.format, manifest.roles)]
    if sorted(archive.namelist()) != sorted(names):
        raise ValueError(f"it should hold exactly {', '.join(names)}")
    members = {name: _unpack(archive, name) for name in names}
    if archive.comment != _digest(members):
        raise ValueError("its checksum does not match")
    ids = {role: IdIndex(members[_IDS.format(role)]).packed for role in manifest.roles}
    return ModelFile(manifest, members[_TOKENIZER].decode(), [members[name] for name in graph_names], ids)


def _parse_manifest(content: bytes, path: StrPath) -> Manifest:
    match json.loads(content):
        case {"format_version": int(version)} if version > FORMAT_VERSION:
            raise ModelFileError(
                f"{path} has format version {version}, and this adagate reads up to {FORMAT_VERSION}. "
                "Upgrade adagate."
            )
        case {"format_version": 1, **fields}:
            json.dumps(fields, ensure_ascii=False).encode()  # JSON lets half of a character through
            return checked_manifest(fields)
    raise ValueError("its manifest has no format version")


def _unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    """Only deflate can be stopped at the declared size, whatever the stream would grow to."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{name} is packed in an unknown way")
    with archive.open(member) as file:
        return file.read(member.file_size)


def _digest(members: dict[str, bytes]) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(members):
        digest.update(f"{name}\0{len(members[name])}\0".encode())
        digest.update(members[name])
    return digest.hexdigest().encode()
