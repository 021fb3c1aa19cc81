"""What every preset promises. Each is trained on reviews, which use the most parts: ids and ratings."""

import pickle
import zipfile
from functools import cache

import numpy as np
import pytest

import adagate
import samples
from adagate.config import PRESETS

REVIEWS = samples.review_rows(60, seed=1)
TEXTS, USERS, PRODUCTS, RATINGS = (
    [row[key] for row in REVIEWS] for key in ("text", "user", "product", "rating")
)
AWKWARD = [
    "",
    " \n ",
    "great",
    "Great.\n\nAwful\r\npoor",
    "<br />",
    "好吃 😀 zzqx",
    "...",
    "great dull " * 5000,
]

load = cache(adagate.load)


@pytest.fixture(params=PRESETS)
def model(request, trained):
    return load(trained(request.param, "review"))


def test_it_learns(model):
    errors = model.predict_rating(TEXTS, USERS, PRODUCTS) - np.array(RATINGS, float)
    assert np.sqrt(np.mean(errors**2)) < 0.75 * np.array(RATINGS, float).std()


def test_a_text_alone_equals_it_in_a_batch(model):
    texts = [*AWKWARD, *TEXTS[len(AWKWARD) :]]
    together = model.predict_proba(texts, USERS, PRODUCTS)
    alone = [
        model.predict_proba([text], [user], [product])[0]
        for text, user, product in zip(texts, USERS, PRODUCTS, strict=True)
    ]
    np.testing.assert_allclose(together, alone, atol=1e-3)
    np.testing.assert_allclose(together.sum(1), 1)
    assert model.predict(texts, USERS, PRODUCTS).tolist() == [
        model.labels[best] for best in together.argmax(1)
    ]


def test_no_text_gives_the_prior_and_no_rows_give_none(model):
    ratings = [row["rating"] for row in samples.review_rows()]
    prior = [ratings.count(label) / len(ratings) for label in model.labels]
    np.testing.assert_allclose(model.predict_proba(["", " \n", None, float("nan")]), [prior] * 4)
    assert (model.predict([]).shape, model.predict_proba([]).shape) == ((0,), (0, 5))


def test_the_end_of_a_long_text_counts(model):
    start = "it was the " * 1000
    praised, blamed = model.predict_rating([start + end * 1000 for end in ("great superb ", "awful dull ")])
    assert praised > blamed + 0.01


def test_saved_and_pickled_copies_agree(model, tmp_path):
    model.save(tmp_path / "copy.adagate")
    expected = model.predict_proba(TEXTS, USERS, PRODUCTS)
    for copy in adagate.load(tmp_path / "copy.adagate", threads=2), pickle.loads(pickle.dumps(model)):
        assert np.array_equal(copy.predict_proba(TEXTS, USERS, PRODUCTS), expected)


def test_new_and_missing_ids_share_one_unknown(model):
    *unknown, known = model.predict_proba(["great but dull"] * 5, ["new", "ünïcode", "", None, USERS[0]])
    np.testing.assert_allclose(unknown, model.predict_proba(["great but dull"] * 4), atol=1e-6)
    assert np.allclose(known, unknown[0], atol=1e-6, rtol=0) == (not PRESETS[model.manifest.preset].ids_in)


def test_the_file_holds_no_id_and_no_path(model, tmp_path, tmp_path_factory):
    model.save(tmp_path / "copy.adagate")
    with zipfile.ZipFile(tmp_path / "copy.adagate") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    for private in "example.com", "product3", str(tmp_path_factory.getbasetemp()), adagate.__path__[0]:
        assert private.encode() not in content
