import numpy as np
import pytest
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import adagate
import samples
from adagate.cli import evaluate


def test_ratings_score_as_in_scikit_learn(cli, trained, sample_file):
    command = trained("fast", "review"), sample_file("review", "test")
    rows = cli("predict", *command).rows
    truth, predicted = ([int(row[name]) for row in rows] for name in ("rating", "prediction"))
    scores = cli("evaluate", *command, "--json").json
    assert scores["n"] == len(rows)
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert scores["macro_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert scores["rmse"] == pytest.approx(metrics.root_mean_squared_error(truth, predicted))
    assert scores["mae"] == pytest.approx(metrics.mean_absolute_error(truth, predicted))
    assert scores["confusion"] == metrics.confusion_matrix(truth, predicted).tolist()
    expected = metrics.precision_recall_fscore_support(truth, predicted, zero_division=0)
    found = [
        [each[name] for each in scores["per_class"]] for name in ("precision", "recall", "f1", "support")
    ]
    np.testing.assert_allclose(found, expected)


def test_several_labels_score_as_in_scikit_learn_across_chunks(cli, trained, tmp_path, monkeypatch):
    given = samples.multi_label_rows(80, seed=2)
    given[3]["labels"], given[70]["labels"] = "sport", "food|music"
    command = trained("fast", "multi"), samples.write_csv(tmp_path / "test.csv", given)
    rows = cli("predict", *command).rows
    flags = MultiLabelBinarizer(classes=[*samples.TOPICS, "music"]).fit_transform
    truth, predicted = (
        flags(filter(None, row[name].split("|")) for row in rows) for name in ("labels", "prediction")
    )
    monkeypatch.setattr("adagate.tables.limits.CHUNK_SIZE", 1000)
    scores = cli("evaluate", *command, "--json").json
    assert (scores["n"], scores["unseen_labels"]) == (80, ["music"])
    assert scores["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))
    for average in "micro", "macro":
        assert scores[f"{average}_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average=average))


def test_an_unseen_label_is_named_and_counted_wrong(cli, trained):
    table = "text,label\npizza soup,Food\nrain snow,weather\npizza bread,music\ngoal team,\n"
    result = cli("evaluate", trained(), "-", stdin=table)
    assert "counted wrong: 'music'" in result.err
    assert "no label, skipped: 1" in result.err
    lines = [line.split() for line in result.out.splitlines()]
    assert ["food", "0.500", "1.000", "0.667", "1"] in lines
    assert ["music", "1", "0", "0", "0"] in lines
    assert lines[-1] == ["3", "rows", "0.667", "0.556"]


def test_an_unseen_label_that_is_no_number_stays_out_of_the_rmse(cli, trained):
    model, table = trained("fast", "review"), "text,rating\ngreat,9.0\ngreat,unrated\n"
    (stars,) = adagate.load(model).predict(["great"])
    scores = cli("evaluate", model, "-", "--json", stdin=table).json
    assert (scores["accuracy"], scores["rmse"]) == (0, 9 - int(stars))


def test_many_labels_list_their_commonest_mistakes(cli, trained, monkeypatch):
    monkeypatch.setattr(evaluate, "_WIDEST_MATRIX", 2)
    table = "text,label\nrain snow,food\npizza soup,sport\npizza bread,sport\n"
    mistakes = cli("evaluate", trained(), "-", stdin=table).out.split("\n\n")[1]
    assert [line.split() for line in mistakes.splitlines()[1:]] == [
        ["sport", "food", "2"],
        ["food", "weather", "1"],
    ]


def test_coverage_counts_the_confident_rows(cli, trained):
    table = "text,label\npizza soup bread,food\nrain snow wind,sport\n,food\n,sport\n"
    scores = cli("evaluate", trained(), "-", "--json", "--min-confidence", 0.5, stdin=table).json
    assert (scores["n"], scores["coverage"], scores["precision"]) == (4, 0.5, 0.5)
    assert (
        "0.0% of the rows are answered."
        in cli("evaluate", trained(), "-", "--min-confidence", 1, stdin=table).out
    )


@pytest.mark.parametrize("table", ["text,label\npizza,\n", "id,text\n1,pizza\n"])
def test_rows_without_labels_cannot_be_scored(cli, trained, table):
    result = cli("evaluate", trained(), "-", stdin=table)
    assert result.code == 1
    assert "--label" in result.err


def test_info_describes_the_model(cli, trained):
    model = trained("fast", "review")
    lines = [" ".join(line.split()) for line in cli("info", model).out.splitlines()]
    assert {"preset fast", "task ordered ratings", "user 'user'", "accuracy macro-F1 RMSE MAE"} <= set(lines)
    assert cli("info", model, "--json").json["labels"] == ["1", "2", "3", "4", "5"]
