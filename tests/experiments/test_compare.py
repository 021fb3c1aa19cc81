import numpy as np
import pytest
from scipy import stats

import samples
from adagate.errors import DataError
from adagate.experiments import folds, runs
from adagate.experiments.significance import difference
from adagate.rows import Rows


def numbered(count, texts=None):
    return Rows(texts or [str(row) for row in range(count)], [["ab"[row % 2]] for row in range(count)])


def made_runs(accuracies):
    return [[{"accuracy": accuracy}] for accuracy in accuracies]


@pytest.fixture
def compare(cli, tmp_path):
    return lambda *arguments: cli("compare", *arguments, "--cache", tmp_path)


def test_random_folds_test_each_row_once_and_keep_twins_together():
    rows = numbered(60, [f"Text {row % 40}".upper() if row > 50 else f"text {row % 40}" for row in range(60)])
    splits = folds.random_folds(rows, 4, seed=0)
    assert sorted(text for split in splits for text in split.test.texts) == sorted(rows.texts)
    for split in splits:
        assert len(split.train) + len(split.test) == 60
        assert not {*map(str.lower, split.train.texts)} & {*map(str.lower, split.test.texts)}


def test_a_group_is_never_on_both_sides():
    for split in folds.grouped_folds(numbered(60), [f"g{row % 7}" for row in range(60)], 3):
        train, test = ({int(text) % 7 for text in side.texts} for side in (split.train, split.test))
        assert (train & test, len(train | test)) == (set(), 7)


def test_folds_in_time_train_only_on_the_past():
    times = np.random.default_rng(0).integers(0, 12, 60).astype(float)
    for split in folds.folds_in_time(numbered(60), times, 3):
        train, test = (times[list(map(int, side.texts))] for side in (split.train, split.test))
        assert train.max() < test.min()
    with pytest.raises(DataError, match="0 distinct periods"):
        folds.folds_in_time(numbered(60), np.ones(60), 3)


def test_overlapping_folds_widen_the_interval():
    first, second = [0.82, 0.85, 0.80, 0.86, 0.84], [0.80, 0.81, 0.80, 0.83, 0.81]
    splits = folds.random_folds(numbered(100), 5, seed=0)
    plain = difference(made_runs(first), made_runs(second), splits, plain=True)
    assert plain["p"] == pytest.approx(stats.ttest_rel(first, second).pvalue)
    corrected = difference(made_runs(first), made_runs(second), splits)
    # The variance is 1/5 + 1/4 of the differences', instead of 1/5.
    assert corrected["high"] - 0.024 == pytest.approx(1.5 * (plain["high"] - 0.024))
    assert plain["p"] < 0.05 < corrected["p"]


def test_one_test_file_is_judged_row_by_row():
    first, second = "1" * 30 + "0" * 10, "1" * 20 + "0" * 18 + "11"
    both = ([[{"accuracy": right.count("1") / 40, "right": right}]] for right in (first, second))
    found = difference(*both, [folds.Split(numbered(9), numbered(40))])
    assert found["p"] == pytest.approx(stats.ttest_rel(list(map(int, first)), list(map(int, second))).pvalue)


def test_a_preset_is_ranked_among_baselines_and_plotted(compare, sample_file, tmp_path):
    data = sample_file("review"), "--test", sample_file("review", "test"), *samples.FLAGS["review"]
    flags = "--models", "majority,svm,trigram,trigram-upf,mean-vectors", "--plot", tmp_path / "plot.svg"
    result = compare(*data, *flags, "--json")
    assert result.code == 0, result.err
    best, *_, worst = models = result.json["models"]
    assert (best["model"], worst["model"], best["against_best"]) == ("trigram-upf", "majority", None)
    assert worst["against_best"]["high"] < 0
    assert best["rmse"]["mean"] < worst["rmse"]["mean"]
    assert min(model["megabytes"]["mean"] for model in models) > 0
    assert "trigram-upf" in (tmp_path / "plot.svg").read_text()


def test_an_interrupted_comparison_resumes(compare, sample_file, monkeypatch):
    calls, real = [], runs._run

    def counted(*arguments):
        calls.append(None)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(runs, "_run", counted)
    command = sample_file(), "--models", "majority, trigram", "--folds", 3
    assert compare(*command).code == 130
    result = compare(*command)
    assert (len(calls), result.out.splitlines()[1].split()[0]) == (7, "trigram")
    assert "RMSE" not in result.out
    compare(*command, "--seed", 1)
    assert len(calls) == 13


def test_dates_order_the_folds_unless_they_are_ambiguous(compare, tmp_path):
    rows = [row | {"day": f"2024-03-{n % 9 + 1:02}"} for n, row in enumerate(samples.single_label_rows(90))]
    command = "--models", "majority", "--time", "day", "--folds", 2, "--json"
    assert compare(samples.write_csv(tmp_path / "a.csv", rows), *command).json["folds"] == 2
    rows[3]["day"] = "03/04/2024"
    assert "row 5, column 'day'" in compare(samples.write_csv(tmp_path / "a.csv", rows), *command).err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--models", "fast,bert"], "no model 'bert'"),
        (["--folds", 1], "Cannot make 1 folds"),
        (["--plot", "plot.txt"], ".png, .svg or .pdf"),
        (["--models", "trigram-upf"], "--user"),
        (["--group", "shop"], "no column 'shop'"),
    ],
)
def test_mistakes_are_named(compare, sample_file, flags, message):
    result = compare(sample_file(), *flags)
    assert (result.code, message in result.err) == (1, True), result.err
