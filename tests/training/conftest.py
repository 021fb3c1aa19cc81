from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
import torch

from adagate.config import settings_for
from adagate.nn.batch import Batch
from adagate.progress import Progress
from adagate.rows import Columns
from adagate.runtime.probabilities import probabilities
from adagate.training import pipeline


class Notes(Progress):
    def __init__(self):
        self.text = ""

    def note(self, message):
        self.text += message + "\n"


@dataclass
class Learned:
    network: Any
    data: Any
    settings: Any
    manifest: Any

    @torch.no_grad()
    def chances(self, rows):
        ids = np.array([index.rows(rows.ids[role]) for role, index in self.data.indexes.items()], np.int64)
        batch = Batch.of(self.data.vocabulary.tokenizer(rows.texts), ids.reshape(-1, len(rows)).T)
        return probabilities(
            self.network.eval()(batch).numpy(), self.manifest.task, self.manifest.temperature
        )

    def accuracy(self, rows):
        return np.mean(np.array(self.manifest.labels)[self.chances(rows).argmax(1)] == np.ravel(rows.labels))


@pytest.fixture
def notes():
    return Notes()


@pytest.fixture
def small(request, tiny_vectors):
    """`small(preset, **overrides)` gives settings that train in a moment."""

    def settings(preset="fast", **overrides):
        vectors = request.getfixturevalue("tiny_bert") if preset == "accurate" else tiny_vectors
        sizes = {"filters": 16, "hidden": 12, "id_size": 4, "batch_size": 16, "epochs": 6, "threads": 1}
        return settings_for(preset, **{"vectors": str(vectors), "learning_rate": 0.03, **sizes, **overrides})

    return settings


@pytest.fixture
def learn(small, notes, monkeypatch):
    """Training up to the export, which would take longer than all the rest."""
    monkeypatch.setattr(pipeline, "package", Learned)

    def train(rows, preset="fast", dev=None, **overrides):
        return pipeline.train(
            rows, preset, small(preset, **overrides), columns=Columns(), dev=dev, progress=notes
        )

    return train
