"""Finding the columns of a table, and reading rows through them."""

import pyarrow as pa
import pytest

from adagate.errors import DataError
from adagate.rows import Columns
from adagate.tables import Table, read_table

TEXTS = [f"The {word} was quite something" for word in ("soup", "rain", "team", "goal", "snow", "wind")]
LABELS = ["a", "b"] * 3
DATES = ["2024-01-02", "2024-01-03"] * 3


def table(**columns):
    return Table.numbered("data.csv", pa.table(columns), first_row=2)


def read(data, **named):
    return Columns(**named).found_in(data).read(data)


@pytest.mark.parametrize(
    ("columns", "text", "label"),
    [
        ({" Text ": LABELS, "LABEL": TEXTS}, " Text ", "LABEL"),
        ({"id": list("123456"), "v1": LABELS, "v2": TEXTS, "when": DATES}, "v2", "v1"),
        ({"user": LABELS, "product_review": TEXTS, "user_rating": LABELS}, "product_review", "user_rating"),
        ({"review": TEXTS, "rating": LABELS, "label": LABELS}, "review", "label"),
    ],
)
def test_columns_are_guessed_by_name_and_then_by_content(columns, text, label):
    assert Columns().found_in(table(**columns)) == Columns(text=(text,), label=(label,))


@pytest.mark.parametrize(
    ("columns", "named", "message"),
    [
        ({"pros": TEXTS, "cons": TEXTS, "label": LABELS}, {}, "could be 'pros', 'cons'. Name it with --text"),
        (
            {"text": TEXTS, "topic": LABELS, "stars": LABELS},
            {},
            "could be 'topic', 'stars'. Name it with --label",
        ),
        ({"id": list("123456"), "label": LABELS}, {}, "holds the text"),
        (
            {"text": TEXTS, "label": LABELS},
            {"text": ("body",)},
            "no column 'body'. Its columns are 'text', 'label'",
        ),
        ({"text": TEXTS, "label": LABELS}, {"text": ("text",), "label": ("TEXT",)}, "named twice"),
        ({"Text": TEXTS, "TEXT": TEXTS}, {"text": ("text",)}, "exact name"),
    ],
)
def test_doubt_about_a_column_is_not_settled_by_a_guess(columns, named, message):
    with pytest.raises(DataError, match=message):
        Columns(**named).found_in(table(**columns))


def test_texts_are_joined_and_ids_are_used_only_when_named():
    data = table(title=["Hi", ""], body=["there", "alone"], label=["a", "b"], user=[7, None])
    assert read(data, text=("title", "body")).texts == ["Hi\nthere", "alone"]
    assert read(data, text=("body",)).ids == {}
    assert read(data, text=("body",), user="USER").ids == {"user": ["7", ""]}


def test_rows_without_a_label_go_with_their_ids_and_weights():
    data = table(text=TEXTS[:3], label=["a", " ", "b"], user=list("xyz"), w=["1", "2", "0,5"])
    rows = read(data, user="user", weight="w").labelled()
    assert (rows.texts, rows.labels) == ([TEXTS[0], TEXTS[2]], [["a"], ["b"]])
    assert (rows.ids, rows.weights) == ({"user": ["x", "z"]}, [1, 0.5])


@pytest.mark.parametrize(
    ("columns", "named"),
    [
        ({"labels": ["a|b", "", "b"]}, {"multi_label": True}),
        ({"labels": ["a;b", " ", "b;"]}, {"multi_label": True, "delimiter": ";"}),
        ({"labels": [["a", "b"], [], ["b"]]}, {"multi_label": True}),
        ({"a": [1.0, 0.0, None], "b": ["Yes", "no", "x"]}, {"multi_label": True}),
        ({"a": [True, False, False], "b": [1, 0, 1], "c": [1, 1, 1]}, {"label": ("a", "b")}),
    ],
)
def test_the_forms_of_several_labels(columns, named):
    assert read(table(text=TEXTS[:3], **columns), **named).labelled().labels == [["a", "b"], [], ["b"]]


def test_a_label_is_never_split_unasked():
    assert read(table(text=TEXTS[:2], label=["a|b", "c, d"])).labels == [["a|b"], ["c, d"]]


@pytest.mark.parametrize(
    ("columns", "named", "message"),
    [
        ({"label": [["a"], ["a", "b"]]}, {}, "row 3, column 'label'.*--multi-label"),
        ({"label": ["a,b", "a"]}, {"multi_label": True}, "--delimiter ','"),
        ({"a": ["1", "2"], "b": ["0", "1"]}, {"label": ("a", "b")}, "row 3, column 'a': '2' is not 0 or 1"),
        *(
            ({"label": ["a", "b"], "w": ["1", cell]}, {"weight": "w"}, "row 3, column 'w'.*not a weight")
            for cell in ("-1", "nan", "inf", "", "heavy")
        ),
    ],
)
def test_a_bad_cell_is_named_by_row_and_column(columns, named, message):
    with pytest.raises(DataError, match=f"data.csv.*{message}"):
        read(table(text=TEXTS[:2], **columns), **named)


def test_a_total_row_or_an_error_cell_is_pointed_out():
    columns, stars = Columns(label=("stars",)), list("123") * 4
    assert columns.notes(table(stars=stars)) == []
    assert columns.notes(table(stars=["#N/A", *stars, "24"])) == [
        "data.csv, rows 2, 15: check the unusual label '#N/A', '24'."
    ]


@pytest.mark.parametrize(("name", "cell"), [("labels", "x"), ("tags", "x|y")])
def test_a_list_of_labels_is_preferred_to_stray_flag_columns(tmp_path, name, cell):
    (path := tmp_path / "data.csv").write_text(f"text,{name},verified,spoiler\nfine,{cell},1,0\ndull,y,0,1\n")
    assert Columns(multi_label=True).found_in(read_table(path)).label == (name,)
