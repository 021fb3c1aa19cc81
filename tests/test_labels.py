import pytest

from adagate.labels import distinct_labels, identity, label_numbers, numeric_values, odd_labels


@pytest.mark.parametrize(
    "spellings",
    [
        ["good", " Good ", "GOOD\xa0", "ｇｏｏｄ"],
        ["4", "4.0", "4,0", " 4.00", 4, 4.0],
        ["4.5", "4,5"],
        ["é", "e\u0301"],
    ],
)
def test_spellings_of_one_label(spellings):
    assert len(set(map(identity, spellings))) == 1


@pytest.mark.parametrize("pair", [("7", "007"), ("1.1", "1.10"), ("1", "1,000"), ("a,b", "a.b"), ("-1", "1")])
def test_codes_that_only_look_alike_stay_apart(pair):
    labels, merged = distinct_labels(pair)
    assert (set(labels), merged) == (set(pair), [])


def test_the_commonest_spelling_is_kept_and_the_merge_reported():
    labels, merged = distinct_labels(["good", "Good ", "Good ", "bad"])
    assert (labels, merged) == (["Good", "bad"], [["Good ", "good"]])
    assert label_numbers(["GOOD", "bad", "other"], labels) == [0, 1, -1]


def test_numbers_sort_as_numbers_and_keep_their_type():
    assert distinct_labels(["10", "9,5", "2.0"])[0] == ["2", "9,5", "10"]
    assert distinct_labels([10, 2])[0] == [2, 10]


@pytest.mark.parametrize("labels", [["1", "nan"], ["1", "inf"], ["7", "007"], [True, False]])
def test_not_every_label_is_a_rating(labels):
    assert numeric_values(labels) is None


@pytest.mark.parametrize(
    ("cells", "odd"),
    [
        (["good", "bad"] * 9 + ["Good", "god", ""], {"god"}),
        (list("12345") * 4 + ["#N/A", "#N/A", "60"], {"#n/a", "60"}),
        (["0", "1"] * 9 + ["unsure"] * 2, set()),
        (["each", "one", "of", "its", "kind"], set()),
    ],
)
def test_odd_labels(cells, odd):
    assert odd_labels(cells) == odd
