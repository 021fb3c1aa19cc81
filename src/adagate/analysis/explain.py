"""Explaining a model's predictions."""

from typing import Any

import numpy as np

from adagate.analysis.explanation import Explanation, Explanations, Identity, OtherLabel, Sentence, Word
from adagate.analysis.occlusion import Weights, weigh
from adagate.errors import AdagateError
from adagate.labels import Label, label_numbers
from adagate.runtime.inputs import as_strings
from adagate.runtime.model import Ids, Model, Texts
from adagate.runtime.probabilities import log_odds
from adagate.text.corpus import Corpus, Floats, Ints
from adagate.text.ids import UNKNOWN
from adagate.text.offsets import Located, locate

# The most tokens to read for one text: a few seconds' work at worst.
_BUDGET = 500_000
_TRANSFORMER_BUDGET = 20_000


def explain(model: Model, texts: Texts, users: Ids, products: Ids, label: Label | None) -> Explanations:
    strings = as_strings(texts, "texts")
    given = {"user": users, "product": products}
    names = {role: as_strings(ids, f"{role}s") for role, ids in given.items() if ids is not None}
    predictions = model.classify(strings, names.get("user"), names.get("product"))
    id_rows = model.id_rows(len(strings), names.get("user"), names.get("product"))
    labels, values = model.labels, model.manifest.values

    explanations = Explanations()
    for row, (text, answer) in enumerate(zip(strings, predictions.labels.tolist(), strict=True)):
        chances = predictions.probabilities[row]
        targets = _targets(model, chances, answer, label)
        reader = _Reader(model, locate(model.tokenizer, text), id_rows[row], targets)
        words, sentences, weights = reader.spans(text)
        explanations.append(
            Explanation(
                text=text,
                label=answer,
                confidence=float(predictions.confidence[row]),
                probabilities=dict(zip(labels, chances.tolist(), strict=True)),
                rating=None if values is None else float(chances @ values),
                target=labels[targets[0]] if targets else None,
                unit="log-odds" if targets else "rating",
                words=words,
                sentences=sentences,
                ids=reader.identities({role: column[row] for role, column in names.items()}),
                other_labels=[
                    OtherLabel(label=labels[target], evidence=weights.words[:, column].tolist())
                    for column, target in enumerate(targets[1:], 1)
                ],
                note=weights.note,
            )
        )
    return explanations


def _targets(model: Model, chances: Floats, answer: Any, label: Label | None) -> list[int]:
    """The labels to explain, likeliest first. No label stands for the expected rating."""
    if label is not None:
        numbers = label_numbers([label], model.labels)
        if numbers[0] < 0:
            raise AdagateError(f"The model has no label {label!r}. Choose from {model.labels[:20]}.")
        return numbers
    if model.manifest.values is not None:  # "great" speaks against 3 stars, which would only confuse
        return []
    if isinstance(answer, list) and answer:
        return sorted(map(model.labels.index, answer), key=lambda number: -chances[number])
    return [int(chances.argmax())]


class _Reader:
    """One text, and the scores of it that are being explained."""

    def __init__(self, model: Model, located: Located, ids: Ints, targets: list[int]) -> None:
        self._model, self._located, self._ids, self._targets = model, located, ids, targets
        self._whole = located.corpus(np.ones((1, len(located.words)), bool))

    def spans(self, text: str) -> tuple[list[Word], list[Sentence], Weights]:
        located = self._located
        if not len(located.words):
            nothing = np.empty((0, len(self._targets)))
            return [], [], Weights(nothing, nothing, None)
        budget = _TRANSFORMER_BUDGET if self._model.is_transformer else _BUDGET
        weights = weigh(located, lambda corpus: self._score(corpus, self._ids), budget)
        of_words, of_sentences = self._trace()

        spans = list(zip(located.starts.tolist(), located.ends.tolist(), strict=True))
        runs = located.sentence_spans()
        words = _records(
            text=[text[start:end] for start, end in spans],
            start=located.starts,
            end=located.ends,
            evidence=weights.words[:, 0],
            **of_words,
        )
        sentences = _records(
            start=located.starts[runs.starts],
            end=located.ends[runs.starts + runs.lengths - 1],
            evidence=weights.sentences[:, 0],
            **of_sentences,
        )
        return [Word(**word) for word in words], [Sentence(**sentence) for sentence in sentences], weights

    def identities(self, names: dict[str, str]) -> list[Identity]:
        found = []
        for column, role in enumerate(self._model.manifest.roles):
            if names.get(role):
                ids = np.tile(self._ids, (2, 1))
                ids[1, column] = UNKNOWN
                scores = self._score(self._whole[np.zeros(2, int)], ids)[:, 0]
                known = bool(self._ids[column] != UNKNOWN)
                evidence = float(scores[0] - scores[1]) if known else 0.0
                found.append(Identity(role=role, name=names[role], known=known, evidence=evidence))
        return found

    def _score(self, corpus: Corpus, ids: Ints) -> Floats:
        manifest = self._model.manifest
        chances = self._model.score(corpus, np.broadcast_to(ids, (len(corpus), len(self._ids))))
        if self._targets:
            return log_odds(chances, manifest.task)[:, self._targets]
        return np.asarray(chances @ np.array(manifest.values)[:, None])

    def _trace(self) -> tuple[dict[str, Floats], dict[str, Floats]]:
        """The network's own quantities, from tokens up to words and from segments up to sentences."""
        trace = self._model.graphs.trace(self._whole, self._ids[None])
        words = self._located.words
        of_sentences: dict[str, Any] = {}
        if (of_segments := trace.pop("segment_attention", None)) is not None:
            owners = self._located.sentence_spans().owners()[words.owners()]
            of_sentences["attention"] = np.bincount(
                owners[self._whole.segments.starts], of_segments, owners[-1] + 1
            )
        of_words = {name: np.add.reduceat(values, words.starts) for name, values in trace.items()}
        for name in of_words.keys() - {"attention"}:  # shares add up; the others are averaged
            of_words[name] = (of_words[name].T / words.lengths).T
        return of_words, of_sentences


def _records(**columns: Any) -> list[dict[str, Any]]:
    lists = [column if isinstance(column, list) else column.tolist() for column in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]
