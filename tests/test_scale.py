"""Data on disk, several processes, a GPU and Ray."""

import os
import signal
import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path

import numpy as np
import onnxruntime
import pyarrow.csv
import pyarrow.parquet
import pytest
import torch

import adagate
import samples
from adagate.config import settings_for
from adagate.progress import SILENT
from adagate.rows import Rows
from adagate.tables import limits
from adagate.text import spool, vocabulary
from adagate.training.dataset import prepare
from adagate.training.examples import epoch_batches

PROJECT = Path(__file__).parents[1]
TEST = samples.as_rows(samples.review_rows(200, seed=1))

# Saves after every step. With KILL_AT set, the second process dies at that step.
WORKER = """
import itertools, os, signal, sys
from adagate.cli import main
from adagate.training.checkpoint import Checkpoint

steps = itertools.count(1)
def is_due(checkpoint):
    if os.environ["RANK"] == "1" and str(next(steps)) == os.environ["KILL_AT"]:
        os.kill(os.getpid(), signal.SIGKILL)
    return checkpoint._path is not None
Checkpoint.is_due = is_due
sys.exit(main(sys.argv[1:]))
"""


def accuracy(path):
    found = adagate.load(path).predict(TEST.texts, TEST.ids["user"], TEST.ids["product"])
    return np.mean(found == np.ravel(TEST.labels))


def test_stored_texts_are_the_texts(monkeypatch):
    monkeypatch.setattr(spool, "_CHUNK_CHARACTERS", 3)
    texts = ["", "naïve 😀", "a\nb\0", "half \ud83d", "", "end"]
    stored = spool.StoredTexts.of(texts)
    assert (list(stored), list(stored[::-2]), stored[-1]) == (texts, texts[::-2], "end")
    assert list(stored.take([3, 1, 1]).take([2, 0])) == [texts[1], texts[3]]


def test_small_chunks_give_the_same_model(cli, trained, sample_file, train_flags, tmp_path, monkeypatch):
    expected = trained("fast", "review").read_bytes()
    monkeypatch.setattr(limits, "CHUNK_SIZE", 500)
    monkeypatch.setattr(spool, "_CHUNK_CHARACTERS", 700)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    result = cli(
        "train", sample_file("review"), "-o", tmp_path / "m", *train_flags(), *samples.FLAGS["review"]
    )
    assert "Read 300 rows" in result.err
    assert (tmp_path / "m").read_bytes() == expected


def test_preparing_holds_little_of_the_text_and_leaves_no_file(tiny_vectors, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "_CHUNK_CHARACTERS", 100_000)
    monkeypatch.setattr(vocabulary, "_SAMPLE_CHARACTERS", 100_000)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    parts = (Rows([f"{n} " + "pizza and soup " * 1000], [["ab"[n % 2]]]) for n in range(600))
    settings = settings_for("fast", vectors=str(tiny_vectors))
    tracemalloc.start()
    try:
        data = prepare(Rows.joined(parts), None, settings, SILENT)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert data.examples.corpus.lengths.sum() > 600 * 3000
    assert peak < 600 * 15_000 / 4
    assert not list(tmp_path.iterdir())


def test_a_file_sorted_by_label_is_shuffled_throughout():
    labels = np.arange(10_000) // 5000
    batches = epoch_batches(np.arange(10_000), np.ones(10_000, int), 100, (0, 0))
    assert all(0.25 < labels[rows].mean() < 0.75 for rows in batches)


def test_two_processes_match_one_and_resume_after_a_kill(trained, sample_file, train_flags, tmp_path):
    (script := tmp_path / "worker.py").write_text(WORKER)
    launch = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    train = ["train", sample_file("review"), *train_flags(), *samples.FLAGS["review"]]

    def torchrun(name, *flags, kill_at=""):
        command = [*launch, "--nproc-per-node", 2, script, *train, "-o", tmp_path / name, *flags]
        environment = os.environ | {"KILL_AT": kill_at}
        return subprocess.run(
            list(map(str, command)), capture_output=True, text=True, env=environment, timeout=200
        )

    whole = torchrun("whole")
    assert whole.returncode == 0, whole.stderr
    assert (whole.stdout.count("Saved"), whole.stderr.count("Read 300 rows")) == (1, 1)
    assert accuracy(tmp_path / "whole") > accuracy(trained("fast", "review")) - 0.1

    assert signal.SIGKILL.name in torchrun("broken", kill_at="25").stderr
    assert not (tmp_path / "broken").exists()
    assert "Resuming after step 2" in torchrun("broken", "--resume").stderr
    assert (tmp_path / "broken").read_bytes() == (tmp_path / "whole").read_bytes()


@pytest.mark.skipif(not (torch.cuda.is_available() or torch.mps.is_available()), reason="needs a GPU")
@pytest.mark.parametrize("preset", ["fast", "accurate", "aga-lstm", "aan"])
def test_a_model_trained_on_a_gpu_predicts_on_the_cpu(
    cli, trained, sample_file, train_flags, tmp_path, preset
):
    flags = *train_flags(preset), *samples.FLAGS["review"], "--device", "auto"
    assert cli("train", sample_file("review"), "-o", tmp_path / "m", *flags).code == 0
    assert accuracy(tmp_path / "m") > accuracy(trained(preset, "review")) - 0.15


def test_cuda_prediction_agrees_or_is_refused(trained):
    if "CUDAExecutionProvider" not in onnxruntime.get_available_providers():
        with pytest.raises(adagate.AdagateError, match="install onnxruntime-gpu"):
            adagate.load(trained(), device="cuda")
        return
    on_gpu, on_cpu = (
        adagate.load(trained(), device=name).predict_proba(TEST.texts) for name in ("cuda", "cpu")
    )
    np.testing.assert_allclose(on_gpu, on_cpu, atol=1e-2)


def test_ray_gives_the_answers_of_predict(cli, trained, sample_file, tmp_path):
    pytest.importorskip("ray")
    model, data = trained("fast", "review"), sample_file("review", "test")
    table = pyarrow.csv.read_csv(data)
    pyarrow.parquet.write_table(table.append_column("row", [range(len(table))]), tmp_path / "in.parquet")
    command = [sys.executable, PROJECT / "examples/ray_predict.py", model, "in.parquet", tmp_path / "out"]
    environment = os.environ | {"RAY_ADDRESS": "local", "RAY_USAGE_STATS_ENABLED": "0"}
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment, timeout=200)
    assert done.returncode == 0, done.stderr
    found = pyarrow.parquet.read_table(tmp_path / "out").sort_by("row").to_pylist()
    expected = cli("predict", model, data).rows
    assert [row["prediction"] for row in found] == [row["prediction"] for row in expected]
    assert [row["confidence"] for row in found] == pytest.approx(
        [float(row["confidence"]) for row in expected], abs=1e-4
    )
