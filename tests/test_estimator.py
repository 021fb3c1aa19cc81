import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import adagate
import samples
from adagate import AdagateError, TextClassifier
from adagate.estimator.answers import Answers
from adagate.labels import distinct_labels

TABLE = pd.DataFrame(samples.single_label_rows())
REVIEWS = pd.DataFrame(samples.review_rows()).astype({"rating": "int8"})


@pytest.fixture(scope="module")
def small(tiny_vectors):
    return TextClassifier(
        vectors=tiny_vectors, filters=16, epochs=8, batch_size=16, learning_rate=0.03, threads=1
    )


@pytest.fixture(scope="module")
def rater(small):
    classifier = clone(small).set_params(user="user", product="product")
    return classifier.fit(REVIEWS.drop(columns="rating"), REVIEWS["rating"])


def test_clone_keeps_the_parameters_and_forgets_the_model(rater):
    copy = clone(rater)
    assert is_classifier(copy)
    assert copy.get_params() == rater.get_params()
    with pytest.raises(NotFittedError):
        copy.predict(["great"])


def test_a_pipeline_is_cross_validated(small):
    pipeline = make_pipeline(FunctionTransformer(np.char.upper), small)
    assert cross_val_score(pipeline, TABLE["text"].to_numpy(str), list(TABLE["label"]), cv=2).min() > 0.8


def test_a_search_finds_the_rate_that_learns(small):
    split = [(np.arange(120), np.arange(120, 180))]
    grid = {"learning_rate": np.array([0, 0.03]), "epochs": np.array([6])}
    search = GridSearchCV(small, grid, cv=split, scoring="neg_log_loss", refit=False, error_score="raise")
    assert search.fit(TABLE[["text"]], TABLE["label"]).best_params_["learning_rate"] == 0.03


def test_sample_weight_settles_contradictions(small):
    texts = list(TABLE["text"]) * 2
    labels = [*(TABLE["label"] == "food"), *(TABLE["label"] != "food")]
    classifier = clone(small).fit(texts, labels, sample_weight=np.repeat([0.05, 1], len(TABLE)))
    assert classifier.predict(["pizza soup bread", "rain snow wind"]).tolist() == [False, True]


def test_frames_of_any_library_give_the_same_answers(rater):
    predicted = rater.predict(REVIEWS)
    assert predicted.dtype == np.int8
    assert rater.score(REVIEWS, REVIEWS["rating"]) == np.mean(predicted == REVIEWS["rating"]) > 0.6
    assert np.array_equal(rater.predict(pl.from_pandas(REVIEWS)), predicted)
    assert np.array_equal(rater.classes_[rater.predict_proba(REVIEWS).argmax(1)], predicted)
    assert log_loss(REVIEWS["rating"], rater.predict_proba(REVIEWS)) < 1


def test_texts_alone_have_unknown_ids(rater):
    texts = REVIEWS["text"][:5]
    expected = rater.predict_proba(REVIEWS[:5].assign(user="new", product=None))
    for form in list(texts), texts, texts.to_numpy(), texts.to_numpy()[:, None], pl.Series(list(texts)):
        assert np.array_equal(rater.predict_proba(form), expected)


def test_it_pickles_and_saves_for_the_command_line(rater, cli, sample_file, tmp_path):
    assert np.array_equal(
        pickle.loads(pickle.dumps(rater)).predict_proba(REVIEWS), rater.predict_proba(REVIEWS)
    )
    rater.save(tmp_path / "model.adagate")
    assert adagate.load(tmp_path / "model.adagate").labels == [1, 2, 3, 4, 5]
    result = cli("evaluate", tmp_path / "model.adagate", sample_file("review"), "--json")
    assert (result.json["accuracy"], result.err) == (rater.score(REVIEWS, REVIEWS["rating"]), "")


def test_several_labels_to_a_row(small):
    table = pl.DataFrame(samples.multi_label_rows())
    labels = table["labels"].str.split("|")
    classifier = clone(small).fit(table["text"], labels)
    assert classifier.predict(["pizza soup and rain snow", "we really very it"]).tolist() == [
        ["food", "weather"],
        [],
    ]
    assert classifier.score(table["text"], labels) > 0.8


def echoed(y):
    """What a perfect model's predictions for `y` look like."""
    answers, cells = Answers.read(y)
    labels, _ = distinct_labels(label for cell in cells for label in cell)
    flags = np.array([[label in cell for label in labels] for cell in cells])
    return answers.written(flags if answers.is_multi else flags.argmax(1), labels)


@pytest.mark.parametrize(
    "y",
    [
        ["10", "9", "007"],
        [10, 9, -1],
        [True, False, True],
        np.array([2.0, 0.5, 4.0], np.float32),
        np.array(["b", "a", "b"], object),
        pd.Series([3, 1, 2], dtype="category"),
        pl.Series([3, 1, 2]),
        np.array([[1, 0, 0], [1, 0, 1], [0, 0, 0]], np.int8),
        [[1, 0], [1, 1]],
        pd.DataFrame({"spam": [True, False], "rude": [True, True]}),
    ],
)
def test_labels_come_back_as_they_went_in(y):
    assert echoed(y).tolist() == np.asarray(y).tolist()
    assert echoed(y).dtype == np.asarray(y).dtype


def test_other_forms_of_y():
    assert echoed([{2, 7}, set(), {7}]).tolist() == [[2, 7], [], [7]]
    assert echoed(sparse.eye_array(2, dtype=int)).tolist() == [[1, 0], [0, 1]]
    assert echoed(np.array([["b"], ["a"]])).tolist() == ["b", "a"]
    assert Answers.read(pd.Series(["a", None, "b", " "]))[1] == [["a"], [], ["b"], []]


@pytest.mark.parametrize(
    ("parameters", "arguments", "message"),
    [
        ({}, (["a", "b"], [1]), "2 texts but 1 labels"),
        ({}, ("one text", [1]), "one string"),
        ({}, (["a", "b"], "label"), "the labels themselves"),
        ({}, (["a", "b"], [1, "x"]), "mixes strings and numbers"),
        ({}, (["a", "b"], np.array([[1, 2], [0, 1]])), "only 0 and 1"),
        ({}, (["a", "b"], [1, 2], [1, -1]), "sample_weight"),
        ({"user": "user"}, (["a", "b"], [1, 2]), "not a data frame"),
        ({"text": "body"}, (TABLE, TABLE["label"]), "no column 'body'"),
        ({"model": "quick"}, (["a", "b"], [1, 2]), "no preset 'quick'"),
    ],
)
def test_bad_input_is_explained(parameters, arguments, message):
    with pytest.raises(AdagateError, match=message):
        TextClassifier(**parameters).fit(*arguments)
