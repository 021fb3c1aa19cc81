"""Training and scoring each model on each split, once: every result is saved as it comes."""

import hashlib
import json
import pickle
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from adagate.analysis.evaluation import new_tally
from adagate.config import PRESETS, Settings, settings_for
from adagate.errors import AdagateError, DataError
from adagate.experiments.folds import Split
from adagate.experiments.simple import SIMPLE, as_matrix
from adagate.files import atomic_write
from adagate.labels import Label, label_numbers, numeric_values
from adagate.progress import SILENT, Part, Progress
from adagate.rows import Columns, Rows
from adagate.runtime.probabilities import decide
from adagate.training.checkpoint import fingerprint
from adagate.training.dataset import row_weights
from adagate.training.pipeline import train
from adagate.training.targets import find_labels, target_matrix

Run = dict[str, Any]
Runs = list[list[Run]]  # by split, then by seed


@dataclass(frozen=True)
class Entrant:
    model: str  # a preset, or one of the simple baselines
    settings: Settings
    roles: tuple[str, ...] = ("user", "product")  # the ids that it may see

    @classmethod
    def named(cls, model: str, **overrides: Any) -> Self:
        if model not in PRESETS | SIMPLE:
            raise AdagateError(f"There is no model {model!r}. Choose from: {', '.join(PRESETS | SIMPLE)}.")
        return cls(model, settings_for(model if model in PRESETS else "aga-cnn", **overrides))


class _Fitted(NamedTuple):
    labels: list[Label]
    is_ordinal: bool | None  # None if the model takes no view
    decide: Callable[[Rows], Any]
    size: Callable[[], int]


def run_all(
    entrants: dict[str, Entrant],
    splits: Sequence[Split],
    *,
    seeds: int,
    store: Path,
    progress: Progress = SILENT,
) -> dict[str, Runs]:
    """A run whose rows, settings and adagate version match one in `store` is read from there."""
    for slow in "onnxscript", "torch._dynamo":  # or whichever model came first would be charged for them
        import_module(slow)
    store.mkdir(parents=True, exist_ok=True)
    results: dict[str, Runs] = {name: [[] for _ in splits] for name in entrants}
    reused = 0
    for (number, split), repeat, (name, entrant) in product(
        enumerate(splits), range(seeds), entrants.items()
    ):
        settings = replace(entrant.settings, seed=entrant.settings.seed + repeat)
        mark = f"{entrant.model} {entrant.roles} {fingerprint(settings, split.train, split.test, split.dev)}"
        path = store / f"{hashlib.sha256(mark.encode()).hexdigest()}.json"
        if path.exists():
            reused += 1
        else:
            title = f"{name}, run {number * seeds + repeat + 1} of {len(splits) * seeds}"
            part = Part(progress, title, is_quiet=bool(number or repeat))
            run = _run(replace(entrant, settings=settings), split, part) | {"curve": part.curve}
            with atomic_write(path) as file:
                file.write(json.dumps(run).encode())
        results[name][number].append(json.loads(path.read_bytes()))
    if reused:
        progress.note(f"Runs read from {store} instead of being repeated: {reused:,}.")
    return results


def _run(entrant: Entrant, split: Split, progress: Progress) -> Run:
    def visible(rows: Rows) -> Rows:
        return replace(rows, ids={role: names for role, names in rows.ids.items() if role in entrant.roles})

    rows, test, dev = visible(split.train), visible(split.test), split.dev and visible(split.dev)
    start = time.perf_counter()
    fitted = _fit_simple(entrant, rows) if entrant.model in SIMPLE else _fit(entrant, rows, dev, progress)
    train_seconds = time.perf_counter() - start
    fitted.decide(test.take([0]))  # the tokenizer loads on first use
    start = time.perf_counter()
    decisions = fitted.decide(test)
    predict_seconds = time.perf_counter() - start

    tally = new_tally(fitted.labels, numeric_values(fitted.labels), multi_label=rows.multi_label)
    is_right = tally.add(test.labels, decisions)
    return {
        **{name: score for name, score in tally.scores().items() if isinstance(score, float)},
        "train_seconds": train_seconds,
        "texts_per_second": len(test) / predict_seconds,
        "megabytes": fitted.size() / 1e6,
        "is_ordinal": fitted.is_ordinal,
        "right": "".join(map(str, is_right.astype(int))),
    }


def _fit(entrant: Entrant, rows: Rows, dev: Rows | None, progress: Progress) -> _Fitted:
    model = train(rows, entrant.model, entrant.settings, columns=Columns(), dev=dev, progress=progress)

    def decisions(test: Rows) -> Any:
        chances = model.predict_proba(*test.inputs)
        return decide(chances, model.manifest.thresholds)

    def size() -> int:
        with tempfile.TemporaryDirectory() as folder:
            model.save(path := Path(folder, "model"))
            return path.stat().st_size

    return _Fitted(model.labels, model.manifest.task == "ordinal", decisions, size)


def _fit_simple(entrant: Entrant, rows: Rows) -> _Fitted:
    if rows.multi_label:
        raise DataError(f"`{entrant.model}` gives one label to a row. For several, compare with `svm`.")
    labels = find_labels(rows, SILENT)
    pipeline = SIMPLE[entrant.model](rows, entrant.settings)
    answers = label_numbers([label for (label,) in rows.labels], labels)
    weights = row_weights(rows, target_matrix(rows.labels, labels), len(rows), entrant.settings)
    try:
        pipeline.fit(as_matrix(rows), answers, **{f"{pipeline.steps[-1][0]}__sample_weight": weights})
    except ValueError as error:
        raise DataError(
            f"`{entrant.model}` cannot learn from these rows ({error}). Give it more text."
        ) from error
    return _Fitted(
        labels,
        None,
        lambda test: np.asarray(pipeline.predict(as_matrix(test))),
        lambda: len(pickle.dumps(pipeline)),
    )
