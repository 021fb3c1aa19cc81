"""A model file of every released format version opens and predicts as it did. Never replace these files."""

import json
from pathlib import Path

import numpy as np
import pytest

import adagate
from adagate.runtime.model_file import FORMAT_VERSION

FOLDER = Path(__file__).parent / "models"


def test_every_format_version_has_a_file():
    assert {path.name.split("-")[0] for path in FOLDER.iterdir()} == {
        f"v{n + 1}" for n in range(FORMAT_VERSION)
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.adagate")), ids=lambda path: path.stem)
def test_it_predicts_as_when_it_was_saved(path):
    model, expected = adagate.load(path), json.loads(path.with_suffix(".json").read_bytes())
    inputs = expected["texts"], expected["users"], expected["products"]
    assert (model.labels, model.predict(*inputs).tolist()) == (expected["labels"], expected["predictions"])
    np.testing.assert_allclose(model.predict_proba(*inputs), expected["probabilities"], atol=5e-3)
    assert len(model.explain(*inputs)[0].words) > 1
