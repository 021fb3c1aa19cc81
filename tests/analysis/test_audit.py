import numpy as np
import pytest

import samples
from adagate.analysis.audit import conflicting_rows, suspicions
from adagate.rows import Rows
from adagate.training.splits import text_groups

HEADER_AND_FROM_ONE = 2


def test_wrong_labels_come_first_with_their_source_rows(cli, train_flags, tmp_path):
    rows = samples.single_label_rows()
    rows[0]["label"] = ""
    rows[10]["label"], rows[50]["label"], rows[90]["label"] = "food", "sport", "fodo"
    rows[120] = {"text": rows[4]["text"].upper(), "label": "weather"}
    data = samples.write_csv(tmp_path / "data.csv", [row | {"row": "mine"} for row in rows])
    result = cli("audit", data, "--folds", 2, *train_flags())

    found = {int(row["row"]) - HEADER_AND_FROM_ONE: row for row in result.rows}
    assert set(list(found)[:4]) == {10, 50, 90, 120}
    assert [found[row]["suggested"] for row in (10, 50, 90, 120)] == ["sport", "weather", "food", "sport"]
    assert (found[4]["conflicts_with"], found[120]["conflicts_with"]) == ("122", "6")
    assert len(found) < 15
    for number, row in found.items():
        assert (row["text"], row["given"], row["row_input"]) == (*rows[number].values(), "mine")
    assert result.err.count("Vectors:") == 1


def test_a_missing_label_among_several_is_found(cli, train_flags, tmp_path):
    rows = [*samples.multi_label_rows(), {"text": "Pizza soup the rain snow.", "labels": "food"}]
    data = samples.write_csv(tmp_path / "data.csv", rows)
    found = cli("audit", data, "--folds", 2, "--multi-label", "--all", *train_flags(), "--epochs", 20).rows
    assert len(found) == len(rows)
    assert ("242", "food|weather") in [(row["row"], row["suggested"]) for row in found[:5]]


def test_a_confident_other_label_is_worse_than_doubt():
    chances = np.array([[0.9, 0.05, 0.05], [0.2, 0.4, 0.4], [0.2, 0.8, 0]])
    truth = np.array([[True, False, False]] * 3)
    assert suspicions(chances, truth, "single", None) == pytest.approx([0.075, 0.6, 0.8])


def test_a_distant_rating_is_worse_than_a_neighbouring_one():
    truth = np.array([[True, False, False]] * 3)
    assert suspicions(np.eye(3), truth, "ordinal", [1, 2, 5]) == pytest.approx([0, 0.25, 1])


def test_only_the_same_text_by_the_same_user_conflicts():
    texts = ["Great!", "great! ", "Great!", "Great!", "", ""]
    rows = Rows(texts, [[5], [1], [5], [2], [1], [2]], {"user": ["ann", "ann", "ann", "bob", "ann", "ann"]})
    assert conflicting_rows(rows, text_groups(texts), rows.labels) == [[1], [0, 2], [1], [], [], []]


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--folds", 1], "--folds"), (["--folds", 999], "--folds"), (["-o", "a.doc"], "format")],
)
def test_bad_flags_are_refused_before_training(cli, sample_file, monkeypatch, tmp_path, flags, message):
    monkeypatch.chdir(tmp_path)
    result = cli("audit", sample_file(), *flags)
    assert result.code == 1
    assert message in result.err
