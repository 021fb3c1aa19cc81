from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samples
from adagate import AdagateError
from adagate.rows import Rows
from adagate.training.dataset import prepare
from adagate.training.examples import epoch_batches
from adagate.training.splits import fold_numbers, held_out, text_groups
from adagate.training.targets import target_matrix

REVIEWS = samples.as_rows(samples.review_rows())


def targets_of(cells):
    return target_matrix(cells, sorted({label for cell in cells for label in cell}))


def rerated(change):
    return replace(
        REVIEWS, labels=[[change(number, stars)] for number, (stars,) in enumerate(REVIEWS.labels)]
    )


def test_splits_are_stratified_and_a_lone_row_stays_in_training():
    labels = np.array(["a"] * 200 + ["b"] * 50 + ["c"])
    groups, targets = np.arange(len(labels)), targets_of(labels[:, None].tolist())
    is_dev = held_out(groups, targets, 0.1, seed=0)
    assert labels[is_dev].tolist() == ["a"] * 20 + ["b"] * 5
    assert not np.array_equal(is_dev, held_out(groups, targets, 0.1, seed=1))
    folds = fold_numbers(groups, targets, 5, seed=0)
    assert [np.bincount(folds[labels == label]).tolist() for label in "ab"] == [[40] * 5, [10] * 5]


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 15), st.sets(st.sampled_from("abcde"), min_size=1)), min_size=1))
def test_identical_texts_stay_together_and_every_label_is_trained(rows):
    groups = text_groups([f"text {number}" for number, _ in rows])
    targets = targets_of([sorted(labels) for _, labels in rows])
    is_dev = held_out(groups, targets, 0.5, seed=0)
    folds = fold_numbers(groups, targets, 3, seed=0) if groups.max() >= 2 else groups
    assert len(set(zip(groups, is_dev, folds, strict=True))) == len(set(groups))
    assert targets[~is_dev].sum(0).all()


def test_texts_are_identical_despite_case_spacing_and_markup():
    assert text_groups(["Good food", " good  FOOD\n", "<b>Good</b> food", "Good mood"]).tolist() == [
        0,
        0,
        0,
        1,
    ]


def test_an_epoch_meets_each_row_once_in_a_new_order():
    rows, lengths = np.arange(100), np.arange(100) % 7
    first, second = (np.concatenate(epoch_batches(rows, lengths, 8, (0, epoch))).tolist() for epoch in (0, 1))
    assert sorted(first) == sorted(second) == rows.tolist()
    assert first != second


def test_stars_are_ordered_however_they_are_spelt(small, notes):
    spellings = str, int, float, "{}.0".format, " {} ".format
    data = prepare(rerated(lambda number, stars: spellings[number % 5](stars)), None, small(), notes)
    assert (data.task, data.values) == ("ordinal", [1, 2, 3, 4, 5])
    assert "ordered ratings" in notes.text


@pytest.mark.parametrize("codes", ["31524", "25143", "41352"])
def test_shuffled_codes_are_not_ordered(small, notes, codes):
    assert prepare(rerated(lambda _, stars: codes[int(stars) - 1]), None, small(), notes).task == "single"
    assert "class codes" in notes.text


def test_the_user_has_the_last_word_on_order(small, notes):
    assert prepare(REVIEWS, None, small(ordinal=False), notes).task == "single"
    assert prepare(rerated(lambda number, _: number % 3 * 5), None, small(ordinal=True), notes).values == [
        0,
        5,
        10,
    ]


def test_spellings_merge_but_codes_stay_apart(small, notes):
    labels = ["Spam", "spam", "spam ", "spam", "007", "7", "1.10", "1.1"]
    data = prepare(Rows(samples.WORDS[:8], [[label] for label in labels]), None, small(), notes)
    assert data.labels == ["007", "1.1", "1.10", "7", "spam"]
    assert "Merged into one label" in notes.text


def test_rows_without_a_label_are_skipped_unless_that_is_an_answer(small, notes):
    rows = Rows(["pizza", "rain", "the"], [["a"], ["b"], []])
    assert prepare(rows, None, small(), notes).prior == [0.5, 0.5]
    assert "no label, skipped: 1" in notes.text
    assert prepare(replace(rows, multi_label=True), None, small(), notes).prior == pytest.approx(
        [1 / 3, 1 / 3]
    )


def test_dev_rows_with_new_labels_are_named_and_skipped(small, notes):
    rows = Rows(["pizza", "rain"], [["a"], ["b"]])
    assert len(prepare(rows, Rows(["soup", "goal"], [["a"], ["new"]]), small(), notes).dev) == 1
    assert "'new'" in notes.text
    with pytest.raises(AdagateError, match="no row with one of the training labels"):
        prepare(rows, Rows(["goal"], [["new"]]), small(), notes)
