"""Tiny offline stand-ins for pretrained models, trained models shared by all tests, and a command runner."""

import csv
import io
import json
import os
import string
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from functools import cache
from unittest.mock import patch

# Before any library reads them. On tiny data, more threads only get in each other's way.
_EMPTY_HUB_CACHE = tempfile.TemporaryDirectory()
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=_EMPTY_HUB_CACHE.name, OMP_NUM_THREADS="1")

import numpy as np  # noqa: E402
import pytest  # noqa: E402
from filelock import FileLock  # noqa: E402

import samples  # noqa: E402
from adagate.cli import main  # noqa: E402
from adagate.config import PRESETS  # noqa: E402

_WIDTH = 16
_SMALL = [
    "--filters",
    16,
    "--hidden",
    12,
    "--id-size",
    4,
    "--batch-size",
    16,
    "--threads",
    1,
    "--device",
    "cpu",
]
_QUICK = {
    "fast": ["--epochs", 8, "--learning-rate", 0.03],
    "accurate": ["--epochs", 4, "--learning-rate", 0.03],
}
_QUICK_BY_OPTIMIZER = {
    "adam": ["--epochs", 4, "--learning-rate", 0.02],
    "adadelta": ["--epochs", 8, "--learning-rate", 6],
    "svm": [],
}


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))

    @property
    def json(self):
        return json.loads(self.out)


def run_cli(*arguments, stdin=""):
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with (
        patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
        patch.dict(os.environ),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code
    return Result(code, out.buffer.getvalue().decode(), err.getvalue())


@pytest.fixture(scope="session")
def cli():
    """`cli("predict", model, stdin="...")` runs a command in this process and gives its `Result`."""
    return run_cli


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a random one-layer BERT that knows the sample words and single characters."""
    import tokenizers
    import torch
    import transformers

    folder = tmp_path_factory.mktemp("tiny-bert")
    characters = string.ascii_lowercase + string.digits
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *samples.WORDS, *characters, *string.punctuation]
    tokens = list(dict.fromkeys(tokens + [f"##{character}" for character in characters]))
    ids = {token: number for number, token in enumerate(tokens)}
    tokenizers.BertWordPieceTokenizer(ids).save(str(folder / "tokenizer.json"))
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=_WIDTH,
        intermediate_size=_WIDTH,
        num_hidden_layers=1,
        num_attention_heads=2,
        max_position_embeddings=128,
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_vectors(tmp_path_factory):
    """A file of random vectors for the sample words, in fastText's text format."""
    vectors = np.random.default_rng(0).normal(size=(len(samples.WORDS), _WIDTH)).round(3)
    lines = [" ".join([word, *map(str, vector)]) for word, vector in zip(samples.WORDS, vectors, strict=True)]
    path = tmp_path_factory.mktemp("vectors") / "tiny.vec"
    path.write_text("\n".join([f"{len(lines)} {_WIDTH}", *lines, ""]))
    return path


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    """`sample_file(task, split)` is a CSV file. The task is "single", "review" or "multi"."""
    folder = tmp_path_factory.mktemp("samples")

    @cache
    def file(task="single", split="train"):
        rows = samples.ROWS[task]() if split == "train" else samples.ROWS[task](60, seed=1)
        return samples.write_csv(folder / f"{task}-{split}.csv", rows)

    return file


@pytest.fixture(scope="session")
def train_flags(request, tiny_vectors):
    """`train_flags(preset)` make `adagate train` small, quick and offline."""

    def flags(preset="fast"):
        vectors = request.getfixturevalue("tiny_bert") if preset == "accurate" else tiny_vectors
        quick = _QUICK.get(preset, _QUICK_BY_OPTIMIZER[PRESETS[preset].optimizer])
        return ["--model", preset, "--vectors", vectors, *_SMALL, *quick]

    return flags


@pytest.fixture(scope="session")
def trained(tmp_path_factory, sample_file, train_flags):
    """`trained(preset, task)` is the path of a model, trained once on `sample_file(task)`."""
    folder = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        folder = folder.parent

    def model(preset="fast", task="single"):
        path = folder / f"{preset}-{task}.adagate"
        with FileLock(f"{path}.lock"):
            if not path.exists():
                flags = *train_flags(preset), *samples.FLAGS[task]
                result = run_cli("train", sample_file(task), "-o", path, *flags)
                assert result.code == 0, result.err
        return path

    return model
