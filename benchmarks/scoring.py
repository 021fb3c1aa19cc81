"""Training adagate or a peer on a data set, and scoring it on the test split, once."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer

import adagate
from adagate.config import settings_for
from adagate.rows import Rows
from common import RESULTS, columns_of, read_dev, read_split, saved
from peers import PEERS


def scores(test: Rows, predicted: Sequence[Sequence[str]]) -> dict[str, float]:
    """By scikit-learn's measures, the same for every tool."""
    if not test.multi_label:
        return {
            "accuracy": 100 * np.mean([a[0] == b[0] for a, b in zip(test.labels, predicted, strict=True)])
        }
    marks = MultiLabelBinarizer().fit([*test.labels, *predicted])
    truth, found = marks.transform(test.labels), marks.transform(predicted)
    return {f"{kind}_f1": 100 * f1_score(truth, found, average=kind) for kind in ("micro", "macro")}


def model_scores(model: "adagate.Model", test: Rows) -> dict[str, float]:
    result = model.classify(*test.inputs)
    if test.multi_label:
        return scores(test, list(result.labels))
    truth = np.array([labels[0] for labels in test.labels], object)
    found = scores(test, result.labels[:, None])
    # Expected calibration error, over ten equal bins of confidence.
    bins = np.minimum(result.confidence * 10, 9).astype(int)
    found["ece"] = np.abs(np.bincount(bins, result.confidence - (result.labels == truth))).sum() / len(test)
    if model.manifest.values:
        ratings = truth.astype(float)
        expected = result.probabilities @ model.manifest.values
        found["rmse"] = np.sqrt(np.mean((result.labels.astype(float) - ratings) ** 2))
        found["expected_rmse"] = np.sqrt(np.mean((expected - ratings) ** 2))
    return found


def model_path(name: str, variant: str, seed: int = 0) -> Path:
    return RESULTS / "models" / f"{name}.{variant}.{seed}.adagate"


def ours(
    data: Path, name: str, preset: str, seed: int = 0, *, variant: str = "", ids: bool = True, **settings: Any
) -> dict[str, Any]:
    """On one thread. A set's dev file chooses the epoch, and is not trained on."""
    path = model_path(name, variant or preset, seed)

    def measure() -> dict[str, Any]:
        from adagate.training.pipeline import train

        rows, dev = read_split(data, name, "train", ids=ids), read_dev(data, name, ids=ids)
        chosen = settings_for(preset, seed=seed, threads=1, **settings)
        start = time.process_time()
        model = train(rows, preset, chosen, columns=columns_of(name, ids=ids), dev=dev)
        seconds = time.process_time() - start
        path.parent.mkdir(parents=True, exist_ok=True)
        model.save(path)
        costs = {"cpu_seconds": seconds, "megabytes": path.stat().st_size / 1e6}
        return model_scores(model, read_split(data, name, "test", ids=ids)) | costs

    return saved("accuracy", path.stem, measure)


def peer(data: Path, name: str, tool: str) -> dict[str, Any]:
    def measure() -> dict[str, Any]:
        train, dev, test = (
            read_split(data, name, "train"),
            read_dev(data, name),
            read_split(data, name, "test"),
        )
        tune = train
        if dev is None:
            order = np.random.default_rng(0).permutation(len(train))
            dev, tune = train.take(order[: len(train) // 10]), train.take(order[len(train) // 10 :])
        start = time.process_time()
        predict = PEERS[tool](train, tune, dev)
        return {"cpu_seconds": time.process_time() - start} | scores(test, predict(test.texts))

    return saved("accuracy", f"{name}.{tool}", measure)
