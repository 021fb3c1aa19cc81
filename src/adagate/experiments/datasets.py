"""The papers' data sets: found in the user's folder or, where they are public, downloaded."""

from dataclasses import dataclass
from pathlib import Path

import pooch

from adagate.errors import DataError
from adagate.rows import Columns, Rows
from adagate.tables import read_table

MIRROR = "https://raw.githubusercontent.com/harvardnlp/sent-conv-torch/d61ded09c99c0199d8c5bca946cd65864de2b296/data/"
CHECKSUMS = {
    "raw/TREC.test": "033f22c028c2bbba9ca682f68ffe204dc1aa6e1cf35dd6207f2d4ca67f0d0e8e",
    "raw/TREC.train": "9e4c8bdcaffb96ed61041bd64b564183d52793a8e91d84fc3a8646885f466ec3",
    "custrev.all": "a3839a79bd3285177a07158c6104b49038a7a06ab2abe897734cde5d22e5e325",
    "mpqa.all": "661de8a069da4b9845fc8b9ae59cc97ffe554f3018fa6bf0e640e3d626a4eaf7",
    "stsa.binary.dev": "02fedc82855dbdcabe82c65ed1af6c6570788eaac51073cdb35ee8c7784426d1",
    "stsa.binary.test": "6a80dc9b9a0db2d3b37f2f809304febad31c90ab67a5b4157b7d9f881c53ef5b",
    "stsa.binary.train": "71c04bcc41291fa47454dd670df701b14ee9249156babeaac404cfe2c8d74338",
    "stsa.fine.dev": "b2f76c62b960f9fda5c6d751edb125abab4f878eb94a8754239b7f4af647f4c3",
    "stsa.fine.test": "0e2ebb450c231f7b3d67fc932066e7bb26ae7bad8c88488f45ed44ef02eb3c73",
    "stsa.fine.train": "9b52b5f686ed438d4d0274c385369251b3d579b578fddd340ba8a9bae2ca4bee",
    "subj.all": "f3ffbe2aa8e4f3ba3e63e46dce51613854edbca122fb3aa758b9bce047ded23c",
}
_PARTS = "train", "dev", "test", "all"
_GUESSED = Columns()
_REVIEWS = Columns(user="user", product="product")


@dataclass(frozen=True)
class Source:
    published: str = ""  # the pattern of its files' names as published, with {} for the part
    columns: Columns = _GUESSED
    encoding: str = "utf-8"  # of the public files, whose lines are a label, a space and the text


SOURCES = {
    "cr": Source("custrev.{}"),
    "subj": Source("subj.{}", encoding="cp1252"),
    "mpqa": Source("mpqa.{}"),
    "sst1": Source("stsa.fine.{}"),
    "sst2": Source("stsa.binary.{}"),
    "trec": Source("TREC.{}", encoding="cp1252"),
    "yelp-full": Source("yelp_review_full_csv/{}.csv", Columns(text=("2",), label=("1",))),
    "yelp-polarity": Source("yelp_review_polarity_csv/{}.csv", Columns(text=("2",), label=("1",))),
    "imdb": Source("imdb.{}*.ss", _REVIEWS),
    "yelp-2013": Source("yelp-2013*.{}.ss", _REVIEWS),
    "yelp-2014": Source("yelp-2014*.{}.ss", _REVIEWS),
    "imdb-up": Source(columns=_REVIEWS),
    "imdb-up-small": Source(columns=_REVIEWS),
    "amazon-music": Source(columns=_REVIEWS),
}


def read_set(name: str, folder: Path | None, cache: Path) -> dict[str, Rows]:
    """Its parts by name: "all", or "train", "test" and perhaps "dev". Empty if the set cannot be had."""
    source = SOURCES[name]
    parts = {}
    for part in _PARTS:
        published = source.published.format(part)
        public = next((path for path in CHECKSUMS if Path(path).name == published), None)
        if folder is None:
            if public:
                parts[part] = _read_lines(_download(public, cache), source.encoding)
        elif path := _find(folder, f"{name}/{part}.*"):
            parts[part] = _read(path, Columns(user=source.columns.user, product=source.columns.product))
        elif published and (path := _find(folder, published)):
            parts[part] = _read_lines(path, source.encoding) if public else _read(path, source.columns)
    if parts and "all" not in parts and not parts.keys() >= {"train", "test"}:
        raise DataError(f"{folder} has only the {' and '.join(parts)} file of {name}. Add the others.")
    return parts


def _find(folder: Path, pattern: str) -> Path | None:
    return min(folder.rglob(pattern), default=None)


def _read(path: Path, columns: Columns) -> Rows:
    table = read_table(path, expected=columns.names)
    return columns.found_in(table).read(table).labelled()


def _read_lines(path: Path, encoding: str) -> Rows:
    """TREC's labels are coarse:fine, and the papers use the coarse ones."""
    lines = path.read_text(encoding, errors="replace").strip("\n").split("\n")
    cells = [line.partition(" ") for line in lines]
    return Rows([text for *_, text in cells], [[label.partition(":")[0]] for label, *_ in cells])


def _download(name: str, cache: Path) -> Path:
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(MIRROR + name, CHECKSUMS[name], Path(name).name, cache))
    except ValueError as error:
        raise DataError(
            f"{MIRROR}{name} does not have the expected checksum, so it was not used. Retry, or pass --data."
        ) from error
    except OSError as error:
        raise DataError(
            f"Cannot download {MIRROR}{name} ({type(error).__name__}). Connect and retry, or pass --data."
        ) from error
