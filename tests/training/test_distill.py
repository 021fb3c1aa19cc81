import numpy as np
import pytest

import adagate
import samples
from adagate.errors import DataError
from adagate.rows import Columns, Rows
from adagate.text.offsets import spaced_words
from adagate.text.vocabulary import build_vocabulary
from adagate.training.augment import nonsense, variations
from adagate.training.distill import distill


@pytest.fixture
def teach(trained, small, request):

    teacher = adagate.load(trained())
    request.getfixturevalue("learn")  # from here on, training stops before the export

    def student(rows, **more):
        return distill(teacher, rows, "fast", small(epochs=3), columns=Columns(), **more)

    return student


def test_unlabelled_text_teaches_a_label_that_the_rows_lack(teach):
    table = samples.single_label_rows(60)
    no_weather = samples.as_rows([row for row in table if row["label"] != "weather"])
    unlabelled = Rows([row["text"] for row in samples.single_label_rows(300, seed=2)])
    weather = samples.as_rows([row for row in samples.single_label_rows(seed=1) if row["label"] == "weather"])
    assert teach(no_weather, unlabelled=unlabelled).accuracy(weather) > 0.8


def test_held_out_rows_are_never_varied(teach):
    data = teach(samples.as_rows(samples.single_label_rows(60))).data
    assert (~data.train.is_real).sum() > 10 * data.train.is_real.sum()
    assert data.dev.is_real.all()
    assert not set(data.dev.groups) & set(data.train.groups)


def test_unlabelled_copies_of_labelled_texts_are_left_out(teach):
    rows = samples.as_rows(samples.single_label_rows(60))
    extra = Rows([*map(str.upper, rows.texts), "fresh bread"])
    assert len(teach(rows, unlabelled=extra).data.train) == len(teach(rows).data.train) + 1


def test_words_stay_whole_in_any_script():
    assert spaced_words("यह किताब, isn't 好吃") == ["यह", " किताब", ",", " isn't", " 好", "吃"]


def test_a_label_that_the_teacher_lacks_is_named(teach):
    with pytest.raises(DataError, match="'music', which the teacher lacks"):
        teach(Rows(["a song", "soup"], [["music"], ["food"]]))


@pytest.mark.parametrize("task", ["review", "multi"])
def test_the_command_keeps_the_task_and_reports_agreement(
    cli, trained, sample_file, train_flags, tmp_path, task
):
    teacher, path = trained("fast", task), tmp_path / "student.adagate"
    result = cli("distill", teacher, sample_file(task, "test"), "-o", path, *train_flags(), "--epochs", 2)
    assert result.code == 0, result.err
    taught, student = adagate.load(teacher).manifest, adagate.load(path).manifest
    assert (student.task, student.labels, student.roles) == (taught.task, taught.labels, taught.roles)
    assert f"agrees with its teacher on {student.training['held_out']['agreement']:.1%}" in result.out


def test_made_up_texts_repeat_and_differ_from_their_sources(small):
    texts = [row["text"] for row in samples.single_label_rows(30)]
    vocabulary = build_vocabulary(texts, small())
    varied = variations(texts, vocabulary, 2, seed=0)
    assert varied == variations(texts, vocabulary, 2, seed=0)
    assert len(varied) == 60
    assert np.mean([text not in texts for text in varied]) > 0.7
    assert set(nonsense(texts, vocabulary, 20, seed=0)).isdisjoint(texts)
