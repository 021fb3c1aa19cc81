"""Model files come from strangers: whatever was done to one, loading ends in a model or a clear refusal."""

import json
import random
import zipfile
from dataclasses import replace

import numpy as np
import onnx
import pytest
from onnx import external_data_helper, helper, numpy_helper

import adagate
from adagate.errors import ModelFileError
from adagate.runtime import model_file
from adagate.runtime.model_file import read_model_file

TEXTS = ["great pizza and soup", "an awful storm", ""]


@pytest.fixture(scope="module")
def original(trained):
    return trained("fast", "review")


@pytest.fixture
def members(original):
    with zipfile.ZipFile(original) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def forge(members, tmp_path):
    """Writes the model with some members or manifest fields changed, and a checksum to match."""

    def write(changes=(), compression=zipfile.ZIP_STORED, **fields):
        manifest = json.dumps(json.loads(members["manifest.json"]) | fields).encode()
        forged = members | {"manifest.json": manifest} | dict(changes)
        forged = {name: content for name, content in forged.items() if content is not None}
        with zipfile.ZipFile(tmp_path / "forged.adagate", "w", compression) as archive:
            for name, content in forged.items():
                archive.writestr(name, content)
            archive.comment = model_file._digest(forged)
        return tmp_path / "forged.adagate"

    return write


def test_a_loaded_model_saves_as_the_same_bytes(original, tmp_path):
    adagate.load(original).save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == original.read_bytes()


def test_repacking_alone_changes_nothing(original, forge):
    expected = adagate.load(original).predict_proba(TEXTS)
    assert np.array_equal(adagate.load(forge()).predict_proba(TEXTS), expected)


def test_words_can_be_read_from_the_file_but_ids_and_paths_cannot(members, tmp_path_factory):
    everything = b"".join(members.values())
    assert b"superb" in everything
    for secret in ("example.com", "product3", str(tmp_path_factory.getbasetemp()), "site-packages"):
        assert secret.encode() not in everything


def test_a_file_cut_anywhere_is_refused(original, tmp_path):
    whole = original.read_bytes()
    for length in [*range(0, len(whole), len(whole) // 30), len(whole) - 1]:
        (tmp_path / "cut").write_bytes(whole[:length])
        with pytest.raises(ModelFileError, match="damaged"):
            read_model_file(tmp_path / "cut")


def test_a_changed_byte_is_refused_or_harmless(original, tmp_path):
    whole, expected, chance = original.read_bytes(), read_model_file(original), random.Random(0)
    directory = range(whole.index(b"PK\x01\x02"), len(whole))
    for place in [*range(60), *chance.sample(range(len(whole)), 40), *directory]:
        changed = bytearray(whole)
        changed[place] ^= chance.randrange(1, 256)
        (tmp_path / "changed").write_bytes(changed)
        try:
            found = read_model_file(tmp_path / "changed")
        except ModelFileError:
            continue
        assert found == expected  # the byte was one such as a date, which nothing reads


def test_an_edit_with_a_zip_tool_is_refused(original, forge):
    edited = forge(temperature=2.0)
    with zipfile.ZipFile(original) as archive, zipfile.ZipFile(edited, "a") as other:
        other.comment = archive.comment
    with pytest.raises(ModelFileError, match="checksum"):
        adagate.load(edited)


def test_other_things_are_not_models(tmp_path, sample_file):
    with pytest.raises(ModelFileError, match="not an adagate model"):
        adagate.load(sample_file())
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(ModelFileError, match="no model file"):
            adagate.load(path)


def test_a_newer_version_asks_for_an_upgrade_whatever_else_has_changed(forge):
    with pytest.raises(ModelFileError, match=r"version 2.*Upgrade"):
        adagate.load(forge({"new.bin": b"", "tokenizer.json": None}, format_version=2, labels=None))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("task", "other"),
        ("task", ["ordinal"]),
        ("labels", []),
        ("labels", "12345"),
        ("labels", ["1", "1", "2", "3", "4"]),
        ("labels", ["1", 2, 3, 4, 5]),
        ("labels", [[1], [2], [3], [4], [5]]),
        ("labels", [10**30, 2, 3, 4, 5]),
        ("values", [1.0]),
        ("thresholds", [0.5] * 5),
        ("prior", [1.0]),
        ("prior", [-1, 2, 0, 0, 0]),
        ("temperature", 0),
        ("temperature", "1"),
        ("temperature", float("nan")),
        ("precision_curve", [[0.5]]),
        ("window", 1.5),
        ("padding", 1),
        ("roles", ["../user"]),
        ("roles", ["user", "user"]),
        ("columns", {"text": 5}),
        ("training", []),
        ("surprise", 1),
    ],
)
def test_a_wrong_manifest_field_is_named_even_under_a_right_checksum(forge, name, value):
    with pytest.raises(ModelFileError, match=f"'{name}' is (wrong|unknown)"):
        adagate.load(forge(**{name: value}))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("manifest.json", None),
        ("manifest.json", b"[]"),
        ("manifest.json", b'{"format_version": "1"}'),
        ("manifest.json", b'{"format_version": 1}'),
        pytest.param("manifest.json", b"[" * 100_000, id="deep"),
        ("tokenizer.json", None),
        ("tokenizer.json", b"\xff"),
        ("tokenizer.json", b"{}"),
        ("users.bin", b"short"),
        ("words.onnx", b"not a graph"),
    ],
)
def test_a_wrong_member_is_refused_even_under_a_right_checksum(forge, name, content):
    with pytest.raises(ModelFileError):
        adagate.load(forge({name: content})).predict(TEXTS)


@pytest.mark.parametrize(
    "fields",
    [
        {"labels": ["\ud83d", "2", "3", "4", "5"]},
        {"task": "single", "values": None, "labels": ["a", "b"], "prior": [0.5, 0.5]},
    ],
    ids=["half a character", "fewer than the graph scores"],
)
def test_unusable_labels_are_refused(forge, fields):
    with pytest.raises(ModelFileError):
        adagate.load(forge(**fields)).predict(TEXTS)


def test_a_graph_that_fails_when_run_is_refused(forge):
    with pytest.raises(ModelFileError):
        adagate.load(forge({"products.bin": None}, roles=["user"])).predict(TEXTS)


@pytest.mark.parametrize("name", ["../escaped", "{folder}/escaped", "..\\escaped", "folder/"])
def test_odd_paths_in_the_zip_are_refused_and_never_written(forge, tmp_path, monkeypatch, name):
    (tmp_path / "inner").mkdir()
    monkeypatch.chdir(tmp_path / "inner")
    with pytest.raises(ModelFileError, match="should hold exactly"):
        adagate.load(forge({name.format(folder=tmp_path): b"content"}))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["forged.adagate", "inner"]


def test_packing_that_cannot_be_bounded_is_refused(forge):
    with pytest.raises(ModelFileError, match="unknown way"):
        adagate.load(forge(compression=zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("as_constant", [False, True], ids=["initializer", "constant"])
@pytest.mark.parametrize("location", ["weights", "{folder}/weights", "../..{folder}/weights"])
def test_a_graph_cannot_read_another_file(original, tmp_path, monkeypatch, location, as_constant):
    monkeypatch.chdir(tmp_path)
    file = read_model_file(original)
    graph = onnx.load_from_string(file.graphs[0])
    tensor = max(graph.graph.initializer, key=lambda tensor: len(tensor.raw_data))
    (tmp_path / "weights").write_bytes(numpy_helper.to_array(tensor).tobytes())
    external_data_helper.set_external_data(tensor, location.format(folder=tmp_path))
    tensor.ClearField("raw_data")
    if as_constant:
        graph.graph.node.insert(0, helper.make_node("Constant", [], [tensor.name], value=tensor))
        graph.graph.initializer.remove(tensor)
    replace(file, graphs=[graph.SerializeToString()]).write("outside.adagate")
    # The file holds the right weights, so the model would work if it were read.
    with pytest.raises(ModelFileError, match="graph"):
        adagate.load("outside.adagate")
