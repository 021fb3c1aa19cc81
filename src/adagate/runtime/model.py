"""A trained model, ready to predict."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from adagate.errors import AdagateError, DataError, ModelFileError
from adagate.files import StrPath
from adagate.labels import Label
from adagate.runtime.graphs import Graphs
from adagate.runtime.hub import local_path
from adagate.runtime.inputs import as_strings
from adagate.runtime.model_file import ModelFile, read_model_file
from adagate.runtime.probabilities import OperatingPoint, confidence, decide, operating_point, probabilities
from adagate.text.corpus import Corpus, Floats, Ints
from adagate.text.ids import IdIndex
from adagate.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from adagate.analysis.explanation import Explanations

Texts = Iterable[Any]
Ids = Iterable[Any] | None

_CHUNK_TEXTS = 16_384  # bounds the memory for tokens, and is plenty to fill blocks of equal length


@dataclass(frozen=True)
class Predictions:
    labels: NDArray[Any]
    confidence: Floats
    probabilities: Floats


class Model:
    """Predicts through onnxruntime. It is safe to share between threads, and can be pickled."""

    def __init__(self, file: ModelFile, *, threads: int | None = None, device: str = "cpu") -> None:
        self.file = file
        self.manifest = manifest = file.manifest
        self.tokenizer = Tokenizer(file.tokenizer, manifest.pipeline, manifest.segments, manifest.window)
        self._threads, self._device = threads, device
        self.graphs = Graphs(file.graphs, padding=manifest.padding, threads=threads, device=device)
        self._indexes = {role: IdIndex(file.ids[role]) for role in manifest.roles}
        self._labels = np.array(manifest.labels, object if isinstance(manifest.labels[0], str) else None)

    @property
    def labels(self) -> list[Label]:
        return list(self.manifest.labels)

    @property
    def is_transformer(self) -> bool:
        """Only a transformer takes no padding. It reads far more slowly than the other networks."""
        return not self.manifest.padding

    def predict(
        self, texts: Texts, users: Ids = None, products: Ids = None, *, min_confidence: float | None = None
    ) -> NDArray[Any]:
        """For each text a label, a list from a multi-label model, or None below `min_confidence`."""
        if min_confidence is not None:
            return self.classify(texts, users, products, min_confidence=min_confidence).labels
        return self._named(decide(self.predict_proba(texts, users, products), self.manifest.thresholds))

    def predict_proba(self, texts: Texts, users: Ids = None, products: Ids = None) -> Floats:
        """A row for each text and a column for each of `labels`."""
        strings = as_strings(texts, "texts")
        ids = self.id_rows(len(strings), users, products)
        chunks = [
            self.score(
                self.tokenizer(strings[start : start + _CHUNK_TEXTS]), ids[start : start + _CHUNK_TEXTS]
            )
            for start in range(0, len(strings) or 1, _CHUNK_TEXTS)
        ]
        return np.concatenate(chunks) if len(chunks) > 1 else chunks[0]

    def predict_rating(self, texts: Texts, users: Ids = None, products: Ids = None) -> Floats:
        """The expected rating, which can lie between two labels."""
        if self.manifest.values is None:
            raise AdagateError(
                "This model's labels are not ratings. Train with --ordinal if they are ordered."
            )
        return np.asarray(self.predict_proba(texts, users, products) @ self.manifest.values)

    def classify(
        self, texts: Texts, users: Ids = None, products: Ids = None, *, min_confidence: float | None = None
    ) -> Predictions:
        """Labels, confidence and probabilities from one pass. Below `min_confidence`, the label is None."""
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise AdagateError(f"The minimum confidence must be from 0 to 1, but it is {min_confidence}.")
        chances = self.predict_proba(texts, users, products)
        decisions = decide(chances, self.manifest.thresholds)
        labels, sureness = self._named(decisions), confidence(chances, decisions)
        if min_confidence is not None:
            labels = labels.astype(object)
            labels[sureness < min_confidence] = None
        return Predictions(labels, sureness, chances)

    def threshold_for(self, precision: float) -> OperatingPoint:
        """The lowest `min_confidence` at which this share of the answers on held-out rows was right."""
        return operating_point(self.manifest.precision_curve, precision)

    def explain(
        self, texts: Texts, users: Ids = None, products: Ids = None, *, label: Label | None = None
    ) -> "Explanations":
        """For each text, every word's evidence for the prediction, or for `label`."""
        from adagate.analysis.explain import explain

        return explain(self, texts, users, products, label)

    def strongest_words(self, texts: Texts, count: int = 10) -> dict[Label, list[tuple[str, float]]]:
        """For each label, the common words of `texts` that alone raise its log-odds most."""
        from adagate.analysis.strongest import strongest_words

        return strongest_words(self, texts, count)

    def save(self, path: StrPath) -> None:
        self.file.write(path)

    def score(self, corpus: Corpus, ids: Ints) -> Floats:
        """Probabilities for tokenised documents. Empty ones get the training prior."""
        manifest = self.manifest
        counts = corpus.documents.lengths
        if len(corpus) and counts.all():
            return probabilities(self.graphs.logits(corpus, ids), manifest.task, manifest.temperature)
        chances = np.tile(manifest.prior, (len(corpus), 1))
        if (rows := counts.nonzero()[0]).size:
            chances[rows] = self.score(corpus[rows], ids[rows])
        return chances

    def id_rows(self, count: int, users: Ids, products: Ids) -> Ints:
        """Table rows for the ids that the model was trained with. Others are not used."""
        rows = np.zeros((count, len(self._indexes)), np.int64)
        for column, (role, index) in enumerate(self._indexes.items()):
            if (given := users if role == "user" else products) is not None:
                names = as_strings(given, f"{role}s")
                if len(names) != count:
                    raise DataError(
                        f"There are {count} texts but {len(names)} {role}s. Give one for each text."
                    )
                rows[:, column] = index.rows(names)
        return rows

    def _named(self, decisions: NDArray[Any]) -> NDArray[Any]:
        if decisions.ndim == 1:
            return np.asarray(self._labels[decisions])
        lists: list[list[Label]] = [[] for _ in range(len(decisions))]
        for row, label in zip(*(axis.tolist() for axis in decisions.nonzero()), strict=True):
            lists[row].append(self.manifest.labels[label])
        return np.fromiter(lists, object, len(lists))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Model, threads=self._threads, device=self._device), (self.file,)

    def __repr__(self) -> str:
        return f"<adagate model: {self.manifest.preset}, {len(self.labels)} labels>"


def load(path: StrPath, *, threads: int | None = None, device: str = "cpu") -> Model:
    """Open a model file, or `hf://owner/name`. By default it uses every core; `device` can be "cuda"."""
    model = Model(read_model_file(local_path(path)), threads=threads, device=device)
    try:
        model.predict_proba(["a", ""])  # the empty text gets the prior, so a graph of another width fails too
    except Exception as error:  # the tokenizers' and onnxruntime's errors share no narrower base class
        raise ModelFileError(
            f"The parts of {path} do not fit together ({error}). Train a new model."
        ) from error
    return model
