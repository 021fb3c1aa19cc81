"""An output never replaces an input, and a failure leaves what was there."""

import os
import stat
from pathlib import Path

import pytest

from adagate.errors import AdagateError
from adagate.files import atomic_write, check_output


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out").write_bytes(b"earlier")
    return tmp_path / "out"


def write(path, then=lambda: None):
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        then()


def test_the_file_changes_only_at_the_end_and_keeps_its_permissions(earlier):
    earlier.chmod(0o600)
    meanwhile = []
    write(earlier, lambda: meanwhile.append(earlier.read_bytes()))
    assert (meanwhile, earlier.read_bytes()) == ([b"earlier"], b"new")
    assert stat.S_IMODE(earlier.stat().st_mode) == 0o600


def test_an_interruption_leaves_the_earlier_file_and_nothing_else(earlier, tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(earlier, interrupt)
    assert (earlier.read_bytes(), list(tmp_path.iterdir())) == (b"earlier", [earlier])


def test_a_link_stays_a_link(earlier, tmp_path):
    (tmp_path / "link").symlink_to(earlier)
    write(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert earlier.read_bytes() == b"new"


def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        check_output(pipe)
        write(pipe)
        assert (reader.read(), pipe.is_fifo()) == (b"new", True)


@pytest.mark.parametrize("make_link", [Path.symlink_to, Path.hardlink_to])
def test_an_input_is_recognised_under_another_name(earlier, tmp_path, make_link):
    make_link(tmp_path / "link", earlier)
    with pytest.raises(AdagateError, match="also an input"):
        check_output(tmp_path / "link", [None, "auto", earlier])


def test_a_text_in_a_label_folder_is_an_input_but_a_model_beside_the_folders_is_not(tmp_path):
    (tmp_path / "good").mkdir()
    for name in ("good/1.txt", "model"):
        (tmp_path / name).touch()
    check_output(tmp_path / "model", [tmp_path])
    with pytest.raises(AdagateError, match="also an input"):
        check_output(tmp_path / "good/1.txt", [tmp_path])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        (".", "is a folder"),
        ("absent/out", "No such file"),
        ("out/inner", "Not a directory"),
        ("n" * 300, "too long"),
    ],
    ids=["folder", "no folder", "under a file", "long name"],
)
def test_an_unwritable_output_is_found_in_advance(earlier, tmp_path, name, message):
    with pytest.raises(AdagateError, match=message):
        check_output(tmp_path / name)


def test_a_read_only_file_is_not_replaced(earlier, monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # permissions do not bind a superuser
    with pytest.raises(AdagateError, match="read-only"):
        check_output(earlier)


def test_checking_leaves_no_trace(tmp_path):
    check_output(tmp_path / ("名" * 80))
    assert not list(tmp_path.iterdir())
