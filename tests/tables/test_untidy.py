"""An untidy file reads as the clean one does, or is refused with the cause."""

import csv
import io

import pytest
import xlsxwriter

from adagate.errors import DataError
from adagate.labels import identity
from adagate.rows import Columns
from adagate.tables import limits, read_chunks, read_table

TEXTS = [
    "Great café, would come again",
    "The crème brûlée was cold; never again",
    'They call it "fresh" but it is not',
    "Two lines\nof praise",
    "Naïve service | décent food",
    "42",
    "It’s the best in town",
    '"Too loud" for me',
    "Paid €40 for nothing",
    "Lovely terrace and a kind waiter",
    "Slow, slow, slow",
    "NA",
]
BODY = [[text, "154"[number % 3]] for number, text in enumerate(TEXTS)]
HEADERS = {"usual names": ["text", "label"], "other names": ["Avis client", "Note"]}

SHAPES = {
    "clean": lambda head, body: [head, *body],
    "title": lambda head, body: [["Reviews, May 2024"], head, *body],
    "padded titles": lambda head, body: [["Reviews", ""], ["Exported 2024-05-01", ""], ["", ""], head, *body],
    "empty rows first": lambda head, body: [[], [], head, *body],
    "empty rows": lambda head, body: [head, [], *body[:4], ["", ""], [" ", ""], *body[4:], [], []],
    "header repeated": lambda head, body: [head, *body[:6], head, *body[6:]],
    "header in capitals": lambda head, body: [[name.upper() for name in head], *body],
    "header with spaces": lambda head, body: [[f" {name} " for name in head], *body],
    "label first": lambda head, body: [row[::-1] for row in [head, *body]],
    "unnamed index": lambda head, body: [["", *head], *([str(n), *row] for n, row in enumerate(body))],
    "empty column first": lambda head, body: [["", *row] for row in [head, *body]],
    "empty columns last": lambda head, body: [[*row, "", ""] for row in [head, *body]],
    "empty cells after rows": lambda head, body: [head, *([*row, ""] for row in body)],
    "extra columns": lambda head, body: [
        ["id", *head, "date"],
        *([f"r{n}", *row, f"2024-05-{n + 10}"] for n, row in enumerate(body)),
    ],
    "decimal commas": lambda head, body: [head, *([text, f"{label},0"] for text, label in body)],
    "spaces around labels": lambda head, body: [head, *([text, f" {label} "] for text, label in body)],
}


def delimited(rows, delimiter=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, **{"lineterminator": "\n"} | options).writerows(rows)
    return out.getvalue()


def workbook(rows):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return out.getvalue()


SAVED_AS = {
    "commas.csv": lambda rows: delimited(rows).encode(),
    "semicolons.csv": lambda rows: delimited(rows, ";").encode(),
    "pipes.csv": lambda rows: delimited(rows, "|").encode(),
    "tabs.tsv": lambda rows: delimited(rows, "\t").encode(),
    "all quoted.csv": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL).encode(),
    "sep line.csv": lambda rows: f"sep=;\r\n{delimited(rows, ';')}".encode(),
    "mark and CRLF.csv": lambda rows: delimited(rows, lineterminator="\r\n").encode("utf-8-sig"),
    "CR alone.csv": lambda rows: delimited(rows, lineterminator="\r\n").replace("\r\n", "\r").encode(),
    "no last line end.csv": lambda rows: delimited(rows).rstrip("\n").encode(),
    "utf-16 tabs.csv": lambda rows: delimited(rows, "\t").encode("utf-16"),
    "utf-16 without a mark.csv": lambda rows: delimited(rows).encode("utf-16-be"),
    "windows-1252.csv": lambda rows: delimited(rows, ";").encode("cp1252"),
    "workbook.xlsx": workbook,
}


@pytest.fixture
def read(tmp_path):
    def table(content, name="data.csv", expected=()):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name, expected=expected)

    return table


def texts_and_labels(table, names=()):
    rows = Columns(text=tuple(names[:1]), label=tuple(names[1:])).found_in(table).read(table)
    return [[text, identity(label)] for text, (label,) in zip(rows.texts, rows.labels, strict=True)]


def cells(table):
    return [list(row.values()) for row in table.data.to_pylist()]


@pytest.mark.parametrize("name", SAVED_AS)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_in_every_format_reads_the_same_with_or_without_column_names(read, shape, name):
    for header in HEADERS.values():
        content = SAVED_AS[name](SHAPES[shape](header, BODY))
        for names in ((), header):
            assert texts_and_labels(read(content, name, names), names) == BODY, (header, names)


@pytest.mark.parametrize("name", SAVED_AS)
def test_without_a_header_the_first_row_is_kept(read, name):
    table = read(SAVED_AS[name](BODY), name)
    assert texts_and_labels(table) == BODY
    assert "no header" in table.notes[-1]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Очень хороший товар, доставка быстрая и продавец вежливый"),
        ("cp1254", "Ürün çok güzel, kargo hızlı geldi, teşekkür ederim, değerli satıcı"),
        ("gbk", "味道很好，送餐速度也很快，下次还会再来这家店"),
        ("shift_jis", "とても美味しかったです。また注文したいと思います"),
        ("utf-32", "Très bon 👍"),
    ],
)
def test_other_encodings(read, encoding, text):
    table = read(f"text;label\n{text};good\n".encode(encoding))
    assert cells(table) == [[text, "good"]]
    assert bool(table.notes) == (not encoding.startswith("utf"))


@pytest.mark.parametrize("oddity", ["Ì¼1.50", "¤5", "ð½"])
def test_windows_punctuation_never_becomes_control_codes(read, oddity):
    texts = [f"Thank you, the parcel came this morning and all is well {end}" for end in [oddity] * 3 + ["‰"]]
    table = read("".join(f"{text};good\n" for text in ["text", *texts]).encode("cp1252"))
    assert [text for text, _ in cells(table)][-4:] == texts


def test_an_accent_long_after_an_ascii_start_is_not_garbled(read, monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_SIZE", 64)
    content = "text,label\n" + "plain,a\n" * 40 + "café,b\n"
    table = read(content)
    assert (cells(table)[-1], table.notes) == (["café", "b"], ())
    with pytest.raises(DataError, match="line 42: byte 0xe9"):
        read(content.encode("cp1252"))


@pytest.mark.parametrize(
    ("content", "expected", "note"),
    [
        (
            'text,label\n"Great,a\nBad,b\n"ok, so",a\n',
            [['"Great', "a"], ["Bad", "b"], ["ok, so", "a"]],
            "stray",
        ),
        ('text,label\n"Great" he said,a\n', [['"Great" he said', "a"]], "stray"),
        ('text,label\n"A "great", big film",a\n', [['A "great", big film', "a"]], "stray"),
        ('text,label\n"A \\"great\\", big film",a\n', [['A "great", big film', "a"]], "stray"),
        ('text,label\nA 5" screen,a\nA 7" one,b\n', [['A 5" screen', "a"], ['A 7" one', "b"]], None),
        ('text\tlabel\n"Great\ta\nBad 5"\tb\n', [['"Great', "a"], ['Bad 5"', "b"]], "stray"),
        ('text,label\n"Great,a\nBad 5",b\n', [["Great,a\nBad 5", "b"]], "read as one row"),
        ('text, label\n"Good, really", a\n', [["Good, really", " a"]], None),
        ('text,label\nBad,b\n"Good, really"\n', [["Bad", "b"], ["Good, really", ""]], "row 3: fewer"),
        (
            "text,label,,\nGood,a,,\nBad,b,and more,\n",
            [["Good", "a", "", ""], ["Bad", "b", "and more", ""]],
            "spill",
        ),
        ("text,label\r\r\nBad,b\r\r\n", [["Bad", "b"]], "empty"),
        ("\ufefftext,label\nBad,b\n\ufefftext,label\nGood,a\n", [["Bad", "b"], ["Good", "a"]], "repeat"),
        ("# From the shop, in May\ntext,label\nBad,b\n", [["Bad", "b"]], "title"),
        ("text,label\nBad\0 \x1b[31m\u2028\f,b\n", [["Bad\0 \x1b[31m\u2028\f", "b"]], None),
        ("text\nGood, really\n\nBad\n", [["Good, really"], [""], ["Bad"]], None),
        (
            "Great film\nBad one, really\nSo so\n",
            [["Great film"], ["Bad one, really"], ["So so"]],
            "no header",
        ),
        ("Feedback\nGreat film\n", [["Great film"]], "taken as the header"),
        (
            "What did you think of it all?,Verdict\n" + "Fine,a\nDull,b\n" * 3,
            [["Fine", "a"], ["Dull", "b"]] * 3,
            "taken",
        ),
        (
            "__label__a,Great film\n__label__a,Dull\n",
            [["__label__a", "Great film"], ["__label__a", "Dull"]],
            "no header",
        ),
        ("text,label\n", [], None),
    ],
)
def test_doubtful_rows_are_kept_and_pointed_out(read, content, expected, note):
    table = read(content)
    assert cells(table) == expected
    assert note in " ".join(table.notes) if note else not table.notes


def test_row_numbers_that_r_leaves_out_of_the_header(read):
    table = read('"text"\t"label"\n"1"\t"Fine"\t"a"\n"2"\t"Dull"\t"b"\n"3"\t"Good"\t"a"\n')
    assert (table.strings("text"), table.strings("label")) == (["Fine", "Dull", "Good"], ["a", "b", "a"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Title\ntext,label\nGood,a\nBad, really,b\n", r"data.csv, row 4 has 3 cells.*'label'.*quotes"),
        (
            "text,label\n" + "Good,a\n" * 3 + "Bad,b" + "," * 6000 + "\nGood,a\n",
            "row 5 has more than 5,000 columns",
        ),
        ("", "is empty"),
        ("sep=;\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "line 1: byte 0x89"),
    ],
    ids=["unquoted comma", "endless row", "empty", "only a sep line", "picture"],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_row_numbers_are_those_that_a_spreadsheet_shows(read):
    table = read('Title\n\ntext,label\n"two\nlines",a\n\nlast,b\n')
    assert table.row_numbers.tolist() == [4, 6]


@pytest.mark.parametrize("size", range(200, 207))
def test_where_the_chunks_end_makes_no_difference(read, tmp_path, monkeypatch, size):
    content = (
        delimited([["text", "label"], *BODY * 5], lineterminator="\r\n") + '"stray,1\r\n' + "é,4\r\n" * 80
    )
    whole = read(content)
    monkeypatch.setattr(limits, "CHUNK_SIZE", size)
    chunks = list(read_chunks(tmp_path / "data.csv"))
    assert len(chunks) > 5
    assert [row for chunk in chunks for row in cells(chunk)] == cells(whole)
    assert [number for chunk in chunks for number in chunk.row_numbers] == whole.row_numbers.tolist()
