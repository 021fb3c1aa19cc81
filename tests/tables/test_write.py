"""What is written reads back the same, and stays text in a spreadsheet or a terminal."""

import csv
import io
import json
import sys
import zipfile

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adagate.errors import DataError
from adagate.tables import printable, read_table, with_columns, write_table

FORMATS = ["csv", "tsv", "json", "jsonl", "parquet", "xlsx", "csv.gz", "jsonl.gz"]
FORMULAS = ["=1+1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", " =1+1", "\t=1", "\r=1"]
HARMLESS = ["-1", "+4,5", "-1.5e-3", "-20%", "a=b", " indented", "", "é"]

quick = settings(derandomize=True, database=None, deadline=None, max_examples=30)
awkward = st.text(",;|\t\"'\\ \n\r=ab1é中👍", max_size=12)
rows = st.builds(
    lambda text, label: {"text": text, "label": label},
    awkward | st.text(max_size=12),
    awkward.filter(str.strip),
)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | awkward,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(awkward, inner, max_size=2),
    max_leaves=3,
)


def write(path, *chunks, raw=False):
    with write_table(path, raw=raw) as write_chunk:
        for chunk in chunks:
            write_chunk(pa.table(chunk))
    return path


def csv_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("suffix", FORMATS)
@quick
@given(chunks=st.lists(st.lists(rows, min_size=1, max_size=4), min_size=1, max_size=3))
def test_write_then_read(tmp_path_factory, suffix, chunks):
    path = write(
        tmp_path_factory.getbasetemp() / f"round.{suffix}", *map(pa.Table.from_pylist, chunks), raw=True
    )
    assert read_table(path).data.to_pylist() == [row for chunk in chunks for row in chunk]


@quick
@given(values=st.lists(json_values, min_size=1, max_size=4))
def test_json_values_pass_through_exactly(tmp_path_factory, values):
    folder, records = tmp_path_factory.getbasetemp(), [{"text": "a", "value": value} for value in values]
    (folder / "in.json").write_text(json.dumps(records))
    written = write(folder / "out.json", read_table(folder / "in.json").data)
    assert json.dumps(json.loads(written.read_bytes())) == json.dumps(records)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet", "xlsx"])
def test_a_table_without_rows_keeps_its_header(tmp_path, suffix):
    empty = pa.schema([("text", pa.string()), ("label", pa.string())]).empty_table()
    table = read_table(write(tmp_path / f"empty.{suffix}", empty))
    assert (table.names, len(table)) == (["text", "label"], 0)


@pytest.mark.parametrize("kind", [pa.string(), pa.large_string(), pa.dictionary(pa.int8(), pa.string())])
def test_formulas_in_csv_stay_text_and_numbers_are_left_alone(tmp_path, kind):
    data = {"=name": pa.chunked_array([FORMULAS, [*HARMLESS, None]], kind), "n": [-1.5] * 16}
    header, *body = csv_rows(write(tmp_path / "out.csv", data))
    assert header == ["'=name", "n"]
    assert body == [[cell, "-1.5"] for cell in [*(f"'{formula}" for formula in FORMULAS), *HARMLESS, ""]]


def test_a_list_of_labels_cannot_hide_a_formula(tmp_path):
    assert csv_rows(write(tmp_path / "out.csv", {"tags": [["=1", "b"]]}))[1] == ["'=1|b"]


@pytest.mark.parametrize("suffix", ["json", "jsonl", "parquet", "xlsx"])
def test_typed_formats_need_no_apostrophe(tmp_path, suffix):
    assert read_table(write(tmp_path / f"out.{suffix}", {"text": FORMULAS})).strings("text") == FORMULAS


def test_a_workbook_holds_no_formula_or_link(tmp_path):
    path = write(tmp_path / "out.xlsx", {"text": [*FORMULAS, "{=1}", "https://example.com"]})
    with zipfile.ZipFile(path) as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    assert b"=1+1" in sheet
    assert b"<f" not in sheet
    assert b"<hyperlink" not in sheet


def test_a_workbook_loses_no_digits_or_characters(tmp_path):
    path = write(tmp_path / "out.xlsx", {"id": [2**60 + 1], "score": [float("nan")]})
    assert read_table(path).strings("id") == [str(2**60 + 1)]
    with pytest.raises(DataError, match=r"Row 2, column 'text'.*32,767"):
        write(tmp_path / "long.xlsx", {"text": ["a" * 40_000]})


def test_json_has_null_for_nan(tmp_path):
    assert write(tmp_path / "out.jsonl", {"score": [float("nan")]}).read_text() == '{"score": null}\n'


@pytest.mark.parametrize(
    ("is_terminal", "expected"), [(True, r"\x1b[2J\x9b\u202e"), (False, "\x1b[2J\x9b\u202e")]
)
def test_control_characters_reach_a_pipe_but_not_a_terminal(monkeypatch, is_terminal, expected):
    class Output(io.BytesIO):
        def isatty(self):
            return is_terminal

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Output()))
    write("-", {"text": ["\x1b[2J\x9b\u202e"]})
    assert sys.stdout.buffer.getvalue().decode() == f'"text"\n"{expected}"\n'


def test_printable_leaves_ordinary_text_alone():
    assert printable("é\t中\n👨\u200d🔧\r") == "é\t中\n👨\u200d🔧\\r"


def test_an_input_column_named_like_a_result_is_kept():
    data = pa.table({"prediction": ["old"], "prediction_input": ["older"]})
    assert with_columns(data, {"prediction": pa.array(["new"])}).to_pylist() == [
        {"prediction_input_2": "old", "prediction_input": "older", "prediction": "new"}
    ]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_halfway_leaves_the_earlier_output(tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    path.write_text("earlier")
    with pytest.raises(TypeError):
        write(path, {"text": ["a"]}, "not a table")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


def test_an_unknown_extension_is_refused(tmp_path):
    with pytest.raises(DataError, match=r"End its name with \.csv"):
        write(tmp_path / "out.docx")
