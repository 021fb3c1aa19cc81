from unittest.mock import patch

import pytest

import adagate
import samples
from adagate.config import PRESETS, settings_for
from adagate.training.checkpoint import Checkpoint


class NotTrainedError(Exception):
    pass


@pytest.fixture
def training_call(cli, monkeypatch, tmp_path):
    """What `adagate train` would hand to the library, without the training."""

    def record(rows, preset, settings, **others):
        raise NotTrainedError({"rows": rows, "preset": preset, "settings": settings, **others})

    def call(*arguments, **options):
        with pytest.raises(NotTrainedError) as stopped:
            cli("train", *arguments, "-o", tmp_path / "model.adagate", **options)
        return stopped.value.args[0]

    monkeypatch.setattr("adagate.training.pipeline.train", record)
    return call


@pytest.mark.parametrize("preset", PRESETS)
def test_without_flags_the_preset_is_unchanged(training_call, sample_file, preset):
    assert training_call(sample_file(), "--model", preset)["settings"] == PRESETS[preset]


def test_flags_reach_the_settings(training_call, sample_file):
    values = {"epsilon": 0, "beta": 0.3, "c": 9, "filters": 5, "hidden": 6, "dimensions": 8, "id_size": 3}
    values |= {
        "word_pooler": "mean",
        "sentence_pooler": "attention",
        "class_weight": "balanced",
        "vocabulary": 0,
    }
    values |= {"batch_size": 4, "learning_rate": 0.5, "epochs": 2, "seed": 7, "threads": 1, "device": "cpu"}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    flags += ["--model=aan", "--encoder=none", "--widths=2,7", "--no-ordinal", "--no-quantize"]
    expected = settings_for("aan", vectors="none", widths=(2, 7), ordinal=False, quantize=False, **values)
    assert training_call(sample_file(), *flags)["settings"] == expected


def test_cells_stay_strings_and_text_columns_are_joined(training_call):
    table = "title,body,label,w\nHi,null,NA,2\nHo,NA,007,0.5\n"
    rows = training_call("-", "--text", "title", "--text", "body", "--weight", "w", stdin=table)["rows"]
    assert (list(rows.texts), rows.labels, rows.weights) == (
        ["Hi\nnull", "Ho\nNA"],
        [["NA"], ["007"]],
        [2, 0.5],
    )


@pytest.mark.parametrize(
    ("table", "flags"),
    [
        ("text,label\none,a|b\ntwo,\nsix,b\n", ["--multi-label"]),
        ("text,label\none,a b\ntwo,\nsix,b\n", ["--delimiter", " "]),
        ("text,a,b\none,1,1\ntwo,0,0\nsix,0,1\n", ["--label", "a", "--label", "b"]),
        ("text,a,b\none,1,1\ntwo,0,0\nsix,0,1\n", ["--multi-label"]),
    ],
)
def test_the_ways_to_give_several_labels(training_call, table, flags):
    rows = training_call("-", *flags, stdin=table)["rows"]
    assert rows.multi_label
    assert rows.labels == [["a", "b"], [], ["b"]]


def test_labels_are_never_split_and_ids_never_used_on_a_guess(training_call):
    rows = training_call("-", stdin="user,text,label\nann,one,a|b\nbob,two,b\n")["rows"]
    assert (rows.labels, rows.ids) == ([["a|b"], ["b"]], {})


def test_a_dev_file_needs_no_weights(training_call, sample_file):
    call = training_call(
        "-", "--weight", "w", "--dev", sample_file(), stdin="text,label,w\none,a,1\ntwo,b,2\n"
    )
    assert call["dev"].texts == [row["text"] for row in samples.single_label_rows()]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model", "quick"], "no preset 'quick'"),
        (["--text", "body"], "no column 'body'"),
        (["--text", "text", "--label", "text"], "named twice"),
        (["--epsilon", "0.7"], "`epsilon` must be from 0 to 0.5"),
        (["--learning-rate", "nan"], "`learning_rate` must be"),
        (["--word-pooler", "best"], "`word_pooler` must be one of"),
        (["--weight", "label"], "--label"),
        (["--device", "abacus"], "--device cpu"),
        (["--vectors", "missing.vec"], "no file missing.vec"),
        (["--vectors", "none", "--ordinal"], "must be distinct numbers"),
        (["--vectors", "none", "--model", "accurate"], "needs a Hub id or a model folder"),
        (["--dev", "missing.csv"], "Cannot read missing.csv"),
        ([], "--vectors none"),  # offline, with nothing cached
    ],
)
def test_bad_flags_give_one_error_and_no_file(cli, sample_file, tmp_path, flags, message):
    result = cli("train", sample_file(), "-o", tmp_path / "model.adagate", *flags)
    assert result.code == 1
    assert result.err.count("adagate: error:") == 1
    assert message in result.err.splitlines()[-1]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("text,label\none,a\ntwo,a\n", "only the label 'a'"),
        ("text,label\n", "no labelled rows"),
        ("text,label\n,a\n,b\n", "Every training text is empty"),
        ("text,topic,intent\none,a,b\ntwo,b,a\n", "--label"),
    ],
)
def test_unusable_data_gives_an_error(cli, tmp_path, table, message):
    result = cli("train", "-", "-o", tmp_path / "model.adagate", "--vectors", "none", stdin=table)
    assert result.code == 1
    assert message in result.err


def test_the_output_is_checked_before_any_work(cli, sample_file, tmp_path):
    for output, message in (sample_file(), "also an input"), (tmp_path / "no" / "model", "Cannot write"):
        (line,) = cli("train", sample_file(), "-o", output).err.splitlines()
        assert message in line


def test_an_interrupted_run_resumes_to_the_same_model(cli, trained, sample_file, train_flags, tmp_path):
    output = tmp_path / "model.adagate"
    command = "train", sample_file(), "-o", output, *train_flags()
    save, saves = Checkpoint.save, iter(range(20))

    def save_then_interrupt(checkpoint, state):
        if next(saves, None) is None:
            raise KeyboardInterrupt
        save(checkpoint, state)

    with patch.multiple(Checkpoint, is_due=lambda _: True, save=save_then_interrupt):
        interrupted = cli(*command)
    assert interrupted.code == 130
    assert "--resume" in interrupted.err
    assert not output.exists()
    assert "have changed" in cli(*command, "--resume", "--seed", 1).err

    result = cli(*command, "--resume")
    assert "Resuming after step 20." in result.err
    assert "(text: 'text'; label: 'label')" in result.err
    assert list(tmp_path.iterdir()) == [output]
    assert output.read_bytes() == trained().read_bytes()

    held_out = adagate.load(output).manifest.training["held_out"]
    header, scores, baseline, _ = (line.split() for line in result.out.splitlines())
    assert header == ["accuracy", "macro-F1"]
    assert scores == ["18", "held-out", "rows", f"{held_out['accuracy']:.3f}", f"{held_out['macro_f1']:.3f}"]
    assert baseline == ["majority", "baseline", "0.333", "0.167"]
