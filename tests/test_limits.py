"""Past a limit comes a clear refusal, from a process with too little memory and time for anything else."""

import gzip
import json
import subprocess
import sys
import zipfile
import zlib

import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from adagate.config import MAX_LABELS, MAX_TEXT_CHARACTERS
from adagate.errors import DataError
from adagate.tables import limits, read_table

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")

MEGABYTE = 2**20
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
"""
ADAGATE = "from adagate.cli import main; sys.exit(main())"
COPY_AND_PRINT_MEMORY = """
from adagate.tables import read_chunks, write_table
with write_table("/dev/null") as write:
    for chunk in read_chunks("-"):
        write(chunk.data)
        print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmRSS")))
"""


def capped(code, *arguments, **options):
    command = [sys.executable, "-c", CAPPED + code, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def refusal(model, data):
    result = capped(ADAGATE, "predict", model, data, "--threads", 1)
    assert result.returncode == 1, result.stderr
    assert result.stderr.startswith("adagate: error:"), result.stderr
    return result.stderr


def zip_of_spaces(path, name, *, megabytes, declared):
    """A zip whose one member unpacks to `megabytes`, and whose directory claims `declared` megabytes."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(b" " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(name, block * megabytes + packer.flush())
        (member,) = archive.infolist()
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, declared * MEGABYTE
    return path


def far_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "great soup"])
        sheet.write(1_048_575, 16_383, "stray")


def packed_parquet(path):
    texts = pa.chunked_array([["a" * MEGABYTE]] * 140)
    pyarrow.parquet.write_table(pa.table({"text": texts}), path, 10, use_dictionary=False, compression="zstd")


TOO_LARGE = {
    "long-text.txt": (lambda path: path.write_text("a " * MAX_TEXT_CHARACTERS), "limit is 2,000,000"),
    "endless-line.txt.gz": (
        lambda path: path.write_bytes(gzip.compress(b"a" * MEGABYTE) * 4000),
        "longer than",
    ),
    "bomb.json.gz": (lambda path: path.write_bytes(gzip.compress(b"[\n" * MEGABYTE) * 2000), "200 times"),
    "wide.csv": (lambda path: path.write_text("text" + ",a" * 1_000_000), "5,000 columns"),
    "wide.jsonl": (
        lambda path: path.write_text("".join(f'{{"k{n}": 1}}\n' for n in range(99_999))),
        "5,000 columns",
    ),
    "bomb.xlsx": (
        lambda path: zip_of_spaces(path, "xl/workbook.xml", megabytes=3000, declared=3000),
        "200 times",
    ),
    "far-cell.xlsx": (far_cell, "cells"),
    "bomb.parquet": (packed_parquet, "200 times"),
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_data_past_a_limit(trained, tmp_path, name):
    make, message = TOO_LARGE[name]
    make(tmp_path / name)
    assert message in refusal(trained(), tmp_path / name)


@pytest.mark.parametrize(("declared", "message"), [(3000, "more than adagate writes"), (1, "damaged")])
def test_a_model_that_unpacks_to_gigabytes(sample_file, tmp_path, declared, message):
    model = zip_of_spaces(tmp_path / "model", "manifest.json", megabytes=3000, declared=declared)
    assert message in refusal(model, sample_file())


def test_a_text_at_the_limit_is_read(trained):
    text = ("pizza soup " * MAX_TEXT_CHARACTERS)[:MAX_TEXT_CHARACTERS]
    result = capped(ADAGATE, "predict", trained(), "--threads", 1, input=text)
    assert '"food"' in result.stdout[-30:], result.stderr


def test_too_many_labels(cli, train_flags, tmp_path):
    rows = "".join(f"soup,label {number}\n" for number in range(MAX_LABELS + 1))
    result = cli("train", "-", "-o", tmp_path / "model", *train_flags(), stdin=f"text,label\n{rows}")
    assert "limit is 10,000" in result.err


def test_a_sheet_or_json_file_too_large_to_read_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 100)
    with xlsxwriter.Workbook(tmp_path / "data.xlsx") as book:
        book.add_worksheet().write(100, 1, "stray")
    with pytest.raises(DataError, match="spans 101 rows and 2 columns"):
        read_table(tmp_path / "data.xlsx")
    monkeypatch.setattr(limits, "MAX_WHOLE_BYTES", 100)
    (tmp_path / "data.json").write_text(json.dumps(["text"] * 100))
    with pytest.raises(DataError, match="must be read whole"):
        read_table(tmp_path / "data.json")


def test_streaming_takes_no_more_memory_as_it_goes():
    row = f'"{"word, " * 30}",good\n'
    result = capped(COPY_AND_PRINT_MEMORY, input="text,label\n" + row * (120 * MEGABYTE // len(row)))
    kilobytes = list(map(int, result.stdout.split()))
    assert len(kilobytes) > 25, result.stderr
    assert max(kilobytes) - max(kilobytes[:10]) < 50_000
