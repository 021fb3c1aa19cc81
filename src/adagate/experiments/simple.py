"""The AAN paper's simple baselines, in scikit-learn. They can be compared, but make no model file."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, TargetEncoder, normalize
from sklearn.svm import LinearSVC

from adagate.config import Settings
from adagate.errors import DataError
from adagate.rows import Rows
from adagate.text.statistics import token_counts
from adagate.text.vocabulary import Vocabulary, build_vocabulary

_TEXT = 0


def as_matrix(rows: Rows) -> Any:
    """What these models read: the text, then the ids."""
    return np.array([list(rows.texts), *rows.ids.values()], object).T


def _majority(rows: Rows, settings: Settings) -> Any:
    return make_pipeline(DummyClassifier())


def _trigram(rows: Rows, settings: Settings, *more: tuple[Any, Any]) -> Any:
    ngrams = TfidfVectorizer(ngram_range=(1, 3), token_pattern=r"\w+|\S", sublinear_tf=True)
    return make_pipeline(
        make_column_transformer((ngrams, _TEXT), *more), LinearSVC(random_state=settings.seed)
    )


def _trigram_with_ids(rows: Rows, settings: Settings) -> Any:
    """Each id, and its share of each label among rows other than the one in hand."""
    if not rows.ids:
        raise DataError(
            "`trigram-upf` needs users or products. Name their columns with --user and --product."
        )
    others = KFold(5, shuffle=True, random_state=settings.seed)
    ids = make_union(OneHotEncoder(handle_unknown="ignore"), TargetEncoder(cv=others))
    return _trigram(rows, settings, (ids, slice(_TEXT + 1, None)))


def _mean_vectors(matrix: Any, vocabulary: Vocabulary) -> Any:
    corpus = vocabulary.tokenizer(matrix[:, _TEXT].tolist())
    return normalize(token_counts(corpus, len(vocabulary.vectors)) @ vocabulary.vectors)


def _averaged(rows: Rows, settings: Settings) -> Any:
    source = "corpus" if settings.vectors == "auto" else settings.vectors
    vocabulary = build_vocabulary(rows.texts, replace(settings, vectors=source, dimensions=200))
    features = FunctionTransformer(_mean_vectors, kw_args={"vocabulary": vocabulary})
    return make_pipeline(features, LinearSVC(random_state=settings.seed))


SIMPLE: dict[str, Callable[[Rows, Settings], Any]] = {
    "majority": _majority,
    "trigram": _trigram,
    "trigram-upf": _trigram_with_ids,
    "mean-vectors": _averaged,
}
