"""Real signals, and writes that really fail."""

import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import adagate
import samples
from adagate.errors import AdagateError
from adagate.tables import read_table, write_table
from adagate.training.checkpoint import Checkpoint

# Saves after every step, and has the signal arrive while a checkpoint is being written, in the second epoch.
TRAIN_UNTIL_SIGNAL = """
import itertools, os, signal, sys
from adagate.cli import main
from adagate.training.checkpoint import Checkpoint

Checkpoint.is_due = lambda self: True
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
saves = itertools.count(1)
os.fsync = lambda file: next(saves) == 25 and os.kill(os.getpid(), int(sys.argv[1]))
sys.exit(main(sys.argv[2:]))
"""


def run(*arguments, **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@pytest.mark.parametrize(
    ("stop", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)], ids=["kill", "Ctrl-C"]
)
def test_a_stopped_run_resumes_to_the_same_bytes(
    cli, trained, sample_file, train_flags, tmp_path, stop, code
):
    data, model = tmp_path / "data.csv", tmp_path / "model.adagate"
    data.write_bytes(rows := sample_file("review").read_bytes())
    model.write_text("an earlier model")
    command = ["train", data, "-o", model, *train_flags(), *samples.FLAGS["review"]]

    stopped = run("-c", TRAIN_UNTIL_SIGNAL, int(stop), *command)
    assert (stopped.returncode, model.read_text()) == (code, "an earlier model"), stopped.stderr
    assert "Traceback" not in stopped.stderr

    assert "have changed" in cli(*command, "--resume", "--epochs", 9).err
    for old, new in (b"superb", b"lovely"), (b"user1", b"user2"), (b",1\r\n", b",2\r\n"):
        data.write_bytes(rows.replace(old, new, 1))
        assert "have changed" in cli(*command, "--resume").err

    data.write_bytes(rows)
    assert "Resuming after step 24" in cli(*command, "--resume").err
    assert model.read_bytes() == trained("fast", "review").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


@pytest.mark.parametrize("damage", [lambda saved: saved[:-30], lambda saved: saved.replace(b"aaaa", b"aaab")])
def test_a_damaged_checkpoint_is_refused(tmp_path, damage):
    path = tmp_path / "checkpoint"
    Checkpoint(path).save({"weights": "aaaa"})
    assert Checkpoint(path, resume=True).resumed["weights"] == "aaaa"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(AdagateError, match="damaged"):
        Checkpoint(path, resume=True)


@contextmanager
def full_disk():
    """Writing fails once a file has 1,000 bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    "name", ["out.csv", "out.jsonl.gz", "out.parquet", "out.xlsx", "model", "checkpoint"]
)
def test_a_full_disk_leaves_the_earlier_file(trained, sample_file, tmp_path, name):
    model, table, path = adagate.load(trained()), read_table(sample_file()), tmp_path / name

    def write_rows(path):
        with write_table(path) as write:
            write(table.data)

    writers = {"model": model.save, "checkpoint": lambda path: Checkpoint(path).save({"weights": "a" * 9000})}
    path.write_text("earlier")
    with pytest.raises(AdagateError, match=f"Cannot write .*{name}: File too large"), full_disk():
        writers.get(name, write_rows)(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("earlier", [path])


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_standard_output_gives_one_message(trained, sample_file):
    command = [sys.executable, "-m", "adagate", "predict", trained(), sample_file()]
    with Path("/dev/full").open("wb") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    assert "No space left" in result.stderr


def test_the_output_does_not_replace_a_file_that_comes_in_on_standard_input(trained, tmp_path):
    (data := tmp_path / "data.csv").write_text("text\ngreat soup\n")
    with data.open() as stdin:
        result = run("-m", "adagate", "predict", trained(), "-o", data, stdin=stdin)
    assert "also an input" in result.stderr
    assert data.read_text() == "text\ngreat soup\n"
