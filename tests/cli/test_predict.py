import json

import numpy as np
import pyarrow.parquet
import pytest

import adagate
import samples


def numbers(rows, column):
    return np.array([float(row[column]) for row in rows])


def test_rows_keep_their_order_and_columns(cli, trained, tmp_path):
    texts = ["pizza soup", "", "rain\nand snow", 'a "goal", coach', "NA"]
    given = [{"id": f"00{number}", "text": text} for number, text in enumerate(texts)]
    rows = cli("predict", trained(), samples.write_csv(tmp_path / "new.csv", given)).rows
    expected = adagate.load(trained()).classify(texts)
    assert list(rows[0]) == ["id", "text", "prediction", "confidence"]
    assert [{"id": row["id"], "text": row["text"]} for row in rows] == given
    assert [row["prediction"] for row in rows] == list(expected.labels)
    assert numbers(rows, "confidence") == pytest.approx(expected.confidence, abs=1e-4)


def test_plain_lines_come_from_standard_input(cli, trained):
    result = cli("predict", trained(), stdin="pizza and soup\nrain and snow\n")
    assert [row["prediction"] for row in result.rows] == ["food", "weather"]
    assert result.err == ""


def test_a_file_with_no_rows_gives_a_header(cli, trained):
    assert cli("predict", trained(), stdin="id,text\n").out == '"id","text","prediction","confidence"\n'


def test_a_large_file_is_predicted_in_chunks(cli, trained, sample_file, monkeypatch):
    whole = cli("predict", trained(), sample_file()).rows
    sizes, classify = [], adagate.Model.classify

    def counting(model, texts, *others, **options):
        sizes.append(len(texts))
        return classify(model, texts, *others, **options)

    monkeypatch.setattr(adagate.Model, "classify", counting)
    monkeypatch.setattr("adagate.tables.limits.CHUNK_SIZE", 2000)
    chunked = cli("predict", trained(), sample_file()).rows
    assert max(sizes) < len(whole) / 2
    assert [(row["text"], row["prediction"]) for row in chunked] == [
        (row["text"], row["prediction"]) for row in whole
    ]


def test_the_text_column_is_found_or_named(cli, trained):
    table = "id,message,answer\n1,pizza and soup,rain and snow\n"
    found = cli("predict", trained(), stdin=table)
    assert found.rows[0]["prediction"] == "food"
    assert "'message'" in found.err
    assert cli("predict", trained(), "--text", "answer", stdin=table).rows[0]["prediction"] == "weather"


def test_ratings_come_with_their_expectation(cli, trained, sample_file):
    rows = cli("predict", trained("fast", "review"), sample_file("review", "test"), "--probabilities").rows
    expected = sum(stars * numbers(rows, f"p({stars})") for stars in range(1, 6))
    assert numbers(rows, "expected_rating") == pytest.approx(expected, abs=1e-3)


def test_a_missing_id_column_counts_as_unknown(cli, trained):
    def rating(table, *flags):
        result = cli("predict", trained("fast", "review"), *flags, stdin=table)
        return result.rows[0]["expected_rating"], result.err

    without, remark = rating("who,product,text\nuser0@example.com,product1,great but dull\n")
    assert "no column 'user'" in remark
    assert rating("user,product,text\nnobody,product1,great but dull\n") == (without, "")
    assert (
        rating("who,product,text\nuser0@example.com,product1,great but dull\n", "--user", "who")[0] != without
    )


def test_several_labels_are_a_list_or_a_delimited_cell(cli, trained, tmp_path):
    model, texts = trained("fast", "multi"), "pizza soup and rain snow\nwe really very it\n"
    assert [row["prediction"] for row in cli("predict", model, stdin=texts).rows] == ["food|weather", ""]
    cli("predict", model, "-o", tmp_path / "out.json", stdin=texts)
    written = json.loads((tmp_path / "out.json").read_text())
    assert [row["prediction"] for row in written] == [["food", "weather"], []]


def test_an_abstention_is_an_empty_cell(cli, trained, tmp_path):
    table = "id,text\n1,pizza soup bread\n2,\n"
    result = cli("predict", trained(), "--min-confidence", 0.5, stdin=table)
    assert [row["prediction"] for row in result.rows] == ["food", ""]
    assert "Abstained on 1 of 2 rows." in result.err
    cli("predict", trained(), "--min-confidence", 1, "-o", tmp_path / "out.parquet", stdin=table)
    column = pyarrow.parquet.read_table(tmp_path / "out.parquet")["prediction"]
    assert (column.to_pylist(), column.type) == ([None, None], pyarrow.string())


def test_precision_sets_the_threshold(cli, trained, sample_file):
    model, data = trained("fast", "review"), sample_file("review", "test")
    threshold = adagate.load(model).threshold_for(0.6).threshold
    assert (
        cli("predict", model, data, "--precision", 0.6).rows
        == cli("predict", model, data, "--min-confidence", threshold).rows
    )


def test_formulas_are_defused_unless_raw(cli, trained):
    table = "id,text\n1,=SUM(A1)\n"
    assert cli("predict", trained(), stdin=table).rows[0]["text"] == "'=SUM(A1)"
    assert cli("predict", trained(), "--raw", stdin=table).rows[0]["text"] == "=SUM(A1)"


@pytest.mark.parametrize(
    ("flags", "code", "message"),
    [
        (["--text", "body"], 1, "no column 'body'"),
        (["--user", "label"], 1, "trained without a user column"),
        (["--min-confidence", "95"], 2, "from 0 to 1"),
        (["--min-confidence", "0.5", "--precision", "0.9"], 2, "not allowed with"),
        (["--threads", "0"], 2, "from 1 up"),
    ],
)
def test_an_error_leaves_the_old_output(cli, trained, sample_file, tmp_path, flags, code, message):
    output = tmp_path / "out.csv"
    output.write_text("yesterday's")
    result = cli("predict", trained(), sample_file(), "-o", output, *flags)
    assert (result.code, output.read_text()) == (code, "yesterday's")
    assert message in result.err


def test_inputs_are_neither_overwritten_nor_mixed_up(cli, trained, sample_file):
    for output in trained(), sample_file():
        assert "also an input" in cli("predict", trained(), sample_file(), "-o", output).err
    assert "not an adagate model" in cli("predict", sample_file(), trained()).err
