"""Every format gives the same table."""

import datetime
import gzip
import io
import json
import subprocess
import sys

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

from adagate.errors import DataError
from adagate.tables import from_frame, limits, read_chunks, read_table

COLUMNS = {"text": ["Très bon, merci", "Awful"], "label": ["good", "bad"]}
FRAME = pd.DataFrame(COLUMNS)
FILES = {
    "data.csv": FRAME.to_csv(index=False).encode(),
    "data.tsv": FRAME.to_csv(index=False, sep="\t").encode(),
    "records.json": FRAME.to_json(orient="records", indent=2).encode(),
    "columns.json": FRAME.to_json().encode(),
    "index.json": FRAME.to_json(orient="index").encode(),
    "split.json": FRAME.to_json(orient="split").encode(),
    "lists.json": json.dumps(COLUMNS).encode(),
    "wrapped.json": json.dumps({"count": 2, "data": FRAME.to_dict("records")}).encode(),
    "lines.json": FRAME.to_json(orient="records", lines=True).encode(),
    "data.jsonl": FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "list.jsonl": FRAME.to_json(orient="records").encode(),
    "data.parquet": FRAME.to_parquet(),
    "fasttext.txt": "__label__good Très bon, merci\n\nAwful __label__bad".encode(),
}


@pytest.fixture
def read(tmp_path):
    def table(name, content, expected=()):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, expected=expected)

    return table


def strings(table):
    return {name: table.strings(name) for name in table.names}


@pytest.mark.parametrize("name", FILES)
def test_a_format_reads_the_same_from_a_file_gzip_and_standard_input(read, monkeypatch, name):
    assert strings(read(name, FILES[name])) == COLUMNS
    assert strings(read(f"{name.upper()}.GZ", gzip.compress(FILES[name]))) == COLUMNS
    for content in (FILES[name], gzip.compress(FILES[name])):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
        assert strings(read_table("-")) == COLUMNS


@pytest.mark.parametrize(
    "lines",
    [
        ["Good, really", "Bad, really"],
        ["Good,really", "Bad,really"],
        ["Great", "", "  ", "Awful"],
        ["review", "is a word"],
        ['"An open quote', 'and its end"'],
        ["{curly} start", "[square] start"],
        ["with\ta tab", "and\tanother"],
        [],
    ],
)
def test_plain_lines_are_each_a_text(read, lines):
    table = read("lines.txt", "".join(f"{line}\r\n" for line in lines), expected=["body", "label"])
    assert strings(table) == {"body": lines}


def test_fasttext_lines_with_several_labels_give_lists(read):
    table = read("train.txt", "__label__a one\nno label\n__label__b __label__a two\n")
    assert table.lists("label") == [["a"], [], ["b", "a"]]


def test_ss_files_keep_their_sentences(read):
    table = read("train.ss", "u1\t\tp1\t\t4\t\tgood . <sssss> very good .\n")
    assert strings(table) == {
        "user": ["u1"],
        "product": ["p1"],
        "rating": ["4"],
        "text": ["good .\nvery good ."],
    }


def test_a_folder_for_each_label(tmp_path):
    for name in ["data/good/1.txt", "data/good/.DS_Store", "data/README", "elsewhere/2.txt"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"From {name}\r\n", "utf-16")
    (tmp_path / "data/good/old.txt").write_text("Le café était très apprécié", "cp1252")
    (tmp_path / "data/bad").symlink_to(tmp_path / "elsewhere")
    table = read_table(tmp_path / "data")
    assert strings(table) == {
        "text": ["From elsewhere/2.txt", "From data/good/1.txt", "Le café était très apprécié"],
        "label": ["bad", "good", "good"],
    }
    skipped, guessed = table.notes
    assert "'README'" in skipped
    assert "old.txt was read as" in guessed


def test_a_workbook_gives_the_sheet_with_the_columns_and_its_cells_as_they_show(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Read this first, please."] * 20)
        hidden, sheet = book.add_worksheet("Old"), book.add_worksheet("Data")
        hidden.write_row(0, 0, ["text", "label"])
        hidden.hide()
        sheet.write_column(2, 1, ["text", 12.0, 0.5, True, datetime.date(2024, 5, 1)])
        sheet.write_column(2, 2, ["label", 4, 4, 5])
        sheet.write_formula(6, 2, "=NA()", value="#N/A")
    table = read_table(tmp_path / "book.xlsx")
    assert strings(table) == {"text": ["12", "0.5", "true", "2024-05-01"], "label": ["4", "4", "5", "#N/A"]}
    assert table.row_numbers.tolist() == [4, 5, 6, 7]
    assert "read the sheet 'Data', and not 'Notes'" in table.notes[0]


def test_json_chunks_share_their_columns_even_if_a_key_comes_late(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_SIZE", 64)
    (tmp_path / "late.jsonl").write_text('{"text": "a"}\n' * 20 + '{"text": 7, "tags": ["x", "y"]}\n')
    first, *_, last = read_chunks(tmp_path / "late.jsonl")
    assert first.data.schema == last.data.schema
    assert (first.strings("text")[0], last.strings("text")[-1], last.lists("tags")[-1]) == (
        "a",
        "7",
        ["x", "y"],
    )


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": }\n', "line 3, column 10 is not valid JSON"),
        ("a.json", '[{"text": "a"}, 3]', "row 2 is not an object"),
        ("a.json", '{"a": [{"x": 1}], "b": [{"x": 2}]}', "does not hold one list of rows"),
        ("a.json", '[{"text": "\\ud83d"}]', "row 1, column 'text' holds half of a character"),
        pytest.param("a.json", "[" * 100_000, "too deep", id="deep"),
        ("a.ss", "u\t\tp\t\t4\t\tgood\nu\t\tp\n", "line 2 has no rating"),
        pytest.param("a.parquet", FILES["data.parquet"][:-20], "the file is whole", id="cut parquet"),
        pytest.param("a.csv.gz", gzip.compress(FILES["data.csv"])[:-6], "the file is whole", id="cut gzip"),
        ("a.xlsx", b"PK\x03\x04 and no more", "cannot be read as a workbook"),
    ],
)
def test_broken_files_are_refused_by_name_and_place(read, name, content, message):
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read(name, content)


def test_a_missing_file_and_a_folder_without_labels_are_refused(tmp_path):
    with pytest.raises(DataError, match="No such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(DataError, match="for each label"):
        read_table(tmp_path)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_data_frames_read_as_files_do(make):
    table = from_frame(make({"text": ["good", None], "stars": [4.0, None], "tags": [["a", "b"], []]}))
    assert strings(table) == {"text": ["good", ""], "stars": ["4", ""], "tags": ["a|b", ""]}
    assert table.is_list("tags")


def test_a_pandas_column_may_mix_texts_and_numbers():
    assert strings(from_frame(pd.DataFrame({0: ["good", 7, float("nan")]}))) == {"0": ["good", "7", ""]}


def test_importing_tables_loads_no_library_for_a_single_format():
    code = "import sys, adagate.tables; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"chardet", "pandas", "pyarrow.parquet", "python_calamine", "torch", "xlsxwriter"} & set(
        loaded
    )
