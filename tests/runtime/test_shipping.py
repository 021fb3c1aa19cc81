import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import pytest

import adagate
from adagate.errors import ModelFileError
from adagate.runtime.model_card import model_card

EXAMPLE = Path(__file__).parents[2] / "examples" / "predict_from_export.py"
TEXTS = ["Great <b>pizza</b> &amp; soup.<br>Dr. Goal was awful! 很好", "", "rain and snow " * 70]


@pytest.mark.parametrize(
    ("preset", "task"), [("fast", "review"), ("fast", "multi"), ("aan", "review"), ("accurate", "single")]
)
def test_the_example_predicts_as_the_library_does(cli, trained, tmp_path, preset, task):
    assert cli("export", trained(preset, task), "-o", tmp_path).code == 0
    exported = runpy.run_path(str(EXAMPLE))["ExportedModel"](tmp_path)
    model = adagate.load(tmp_path / "model.adagate")
    for text in TEXTS:
        expected = model.classify([text], ["user3@example.com"], ["new"])
        found = exported.predict(text, user="user3@example.com", product="new")
        assert found["label"] == expected.labels[0]
        assert list(found["probabilities"].values()) == pytest.approx(expected.probabilities[0], abs=1e-3)


def test_the_example_runs_without_adagate(cli, trained, tmp_path):
    cli("export", trained(), "-o", tmp_path / "new")
    script = (
        "import runpy, sys; sys.modules.update(adagate=None, torch=None, tokie=None);"
        "runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    )
    command = [sys.executable, "-c", script, EXAMPLE, tmp_path / "new", "pizza soup"]
    assert '"label": "food"' in subprocess.check_output(command, text=True)


def test_export_replaces_nothing(cli, trained, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "not an empty folder" in cli("export", trained(), "-o", tmp_path).err
    assert "Cannot write" in cli("export", trained(), "-o", tmp_path / "no" / "such").err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_card_has_the_scores_and_labels_stay_text(trained):
    manifest = replace(adagate.load(trained()).manifest, labels=["a|b", "<img>\n# c", "[d](e)"])
    card = model_card(manifest, [])
    assert f"| accuracy | {manifest.training['held_out']['accuracy']:.3f} |" in card
    assert all(f"| {cell} |" in card for cell in (r"a\|b", r"\<img\> # c", r"\[d\](e)"))


@pytest.mark.parametrize(
    ("address", "file", "revision"),
    [
        ("hf://owner/name", "model.adagate", None),
        ("hf://owner/name@v2/small/a.adagate", "small/a.adagate", "v2"),
    ],
)
def test_a_hub_address_is_downloaded(trained, address, file, revision):
    with patch("huggingface_hub.hf_hub_download", return_value=str(trained())) as download:
        assert adagate.load(address).labels == ["food", "sport", "weather"]
    download.assert_called_once_with("owner/name", file, revision=revision)


@pytest.mark.parametrize("name", ["owner/name", "models/typo.adagate", "hf:/owner/name", "hf://name"])
def test_nothing_else_is_fetched(name):
    with patch("huggingface_hub.hf_hub_download") as download, pytest.raises(ModelFileError):
        adagate.load(name)
    download.assert_not_called()


def test_a_failed_download_is_one_clear_error():
    with (
        patch("huggingface_hub.hf_hub_download", side_effect=OSError),
        pytest.raises(ModelFileError, match="Cannot get"),
    ):
        adagate.load("hf://owner/name")
