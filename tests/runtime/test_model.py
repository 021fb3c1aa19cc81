import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import adagate
from adagate import AdagateError
from adagate.config import MAX_TEXT_CHARACTERS


@pytest.fixture(scope="module")
def model(trained):
    return adagate.load(trained())


@pytest.mark.parametrize("container", [tuple, iter, np.array, pd.Series, pl.Series, pa.array])
def test_texts_come_in_any_sequence(model, container):
    assert model.predict(container(["pizza soup", "rain snow"])).tolist() == ["food", "weather"]


def test_chunks_and_threads_change_nothing(model, trained, monkeypatch):
    texts = [" ".join(["pizza", "goal", "rain"][length % 3] for _ in range(length)) for length in range(90)]
    expected = model.predict_proba(texts)
    np.testing.assert_allclose(adagate.load(trained(), threads=3).predict_proba(texts), expected, atol=1e-6)
    monkeypatch.setattr("adagate.runtime.model._CHUNK_TEXTS", 7)
    np.testing.assert_allclose(model.predict_proba(texts), expected, atol=1e-6)


def test_case_and_markup_do_not_matter(model):
    plain, marked = model.predict_proba(["pizza and rain", "<p>PIZZA <b>and</b>&nbsp;Rain</p>"])
    np.testing.assert_allclose(plain, marked, atol=1e-6)


def test_several_labels_have_independent_columns(trained):
    model = adagate.load(trained("fast", "multi"))
    texts = ["pizza soup goal team rain snow", "we really very it"]
    assert model.predict(texts).tolist() == [["food", "sport", "weather"], []]
    every, none = model.predict_proba(texts).sum(1)
    assert every > 2
    assert none < 0.7


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("pizza", "one string"),
        ([b"pizza"], "Decode"),
        (pd.DataFrame({"text": ["pizza"]}), "one column"),
        (["half \ud83d"], "surrogate"),
        (["a" * (MAX_TEXT_CHARACTERS + 1)], "Split it"),
    ],
)
def test_bad_texts_are_explained(model, texts, message):
    with pytest.raises(AdagateError, match=message):
        model.predict(texts)


def test_ids_and_ratings_must_fit_the_model(model, trained):
    with pytest.raises(AdagateError, match="not ratings"):
        model.predict_rating(["pizza"])
    with pytest.raises(AdagateError, match="2 texts but 1 users"):
        adagate.load(trained("fast", "review")).predict(["great", "poor"], users=["ann"])
