import gzip

import numpy as np
import pytest
from safetensors.numpy import load_file
from tokenizers import Tokenizer

import samples
from adagate import AdagateError
from adagate.config import settings_for
from adagate.text.ids import UNKNOWN, IdIndex
from adagate.text.tokenizer import UNKNOWN_ID
from adagate.text.vocabulary import build_vocabulary, sharing_word_vectors
from adagate.text.words import WordSplitter, read_vector_file

GLOVE = b"the 0.5 1\nPizza 9 9\npizza -2 3e-1\nrain 4 4\n"


def vocabulary(source, texts=("the pizza",), preset="aga-cnn", **overrides):
    return build_vocabulary(texts, settings_for(preset, vectors=str(source), **overrides))


def vectors_of(built, text):
    return built.vectors[built.tokenizer([text]).tokens]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("fasttext.vec", b"4 2\n" + GLOVE.replace(b"\n", b" \n")),
        ("word2vec.txt.gz", gzip.compress(b"4 2\n" + GLOVE, mtime=0)),
        ("windows.txt", b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b"\r\n")),
        ("spaced-words.txt", GLOVE + b". . . 1 1\nat name@domain.com 1 1\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_vector_files_are_read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = read_vector_file(tmp_path / name, WordSplitter([]), {"pizza", "at"}, frequent=1)
    assert list(found) == ["the", "pizza"]
    np.testing.assert_allclose(list(found.values()), [[0.5, 1], [-2, 0.3]])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.vec", b"the 1 2\npizza 1\n", "line 2"),
        ("nan.vec", b"the 1 nan\n", "line 1"),
        ("binary.bin", b"1 2\nthe \x00\x00\x80?\x00\x00\x00@\n", "not a binary one"),
        ("cut.vec.gz", gzip.compress(GLOVE)[:-12], "Download the file again"),
        ("french.vec", b"le 1 2\n", "no word of the training text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_vector_files_are_explained(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AdagateError, match=message):
        vocabulary(tmp_path / name)


def test_the_vocabulary_is_the_texts_words_and_the_frequent_ones(tiny_vectors):
    first, second, third = samples.WORDS[:3]
    tokens = (
        vocabulary(tiny_vectors, ["rain zebra"], vocabulary=2)
        .tokenizer([f"rain zebra {first} {second} {third}"])
        .tokens
    )
    assert (tokens == UNKNOWN_ID).tolist() == [False, False, False, False, True]


def test_pieces_keep_their_pretrained_vectors(tiny_bert):
    text = "rain pizzas, today"
    tokens = Tokenizer.from_file(str(tiny_bert / "tokenizer.json")).encode(text, add_special_tokens=False).ids
    table = load_file(tiny_bert / "model.safetensors")["embeddings.word_embeddings.weight"]
    assert np.array_equal(
        vectors_of(vocabulary(tiny_bert, [text], "accurate", vocabulary=0), text), table[tokens]
    )


def test_vectors_are_reduced_on_request(tiny_vectors):
    assert vocabulary(tiny_vectors, dimensions=5).vectors.shape[1] == 5


def test_word2vec_puts_a_topics_words_together():
    texts = [row["text"] for row in samples.single_label_rows(600)]
    pizza, soup, rain = vectors_of(vocabulary("corpus", texts, dimensions=8), "pizza soup rain")
    assert np.linalg.norm(pizza - soup) < np.linalg.norm(pizza - rain)


def test_word_vectors_are_shared_only_among_equal_texts_and_only_for_a_while(tmp_path):
    def pizza(texts):
        return vectors_of(vocabulary(path, texts), "pizza").tolist()

    (path := tmp_path / "vectors.txt").write_bytes(GLOVE)
    with sharing_word_vectors():
        first = pizza(["the pizza"])
        path.write_bytes(GLOVE.replace(b"-2", b"7"))
        assert pizza(["the pizza"]) == first
        assert pizza(["pizza, the"]) != first
    assert pizza(["the pizza"]) != first


@pytest.mark.parametrize("source", ["auto", "some-owner/some-model"])
def test_offline_with_nothing_cached_names_the_choices(source):
    with pytest.raises(AdagateError, match=r"not cached.*--vectors FILE.*--vectors none"):
        vocabulary(source)


def test_a_folder_must_hold_a_model(tmp_path):
    with pytest.raises(AdagateError, match=r"has no tokenizer\.json"):
        vocabulary(tmp_path)


def test_any_string_is_an_id():
    ids = ["ann@example.com", "Ann@example.com", "007", "7", "NA", "用户", "a\0b"]
    index = IdIndex(IdIndex.fit([*ids, "", *ids]).packed)
    assert sorted(index.rows(ids)) == list(range(1, len(index)))
    assert index.rows(["", "bob"]).tolist() == IdIndex.fit([""]).rows(["", "bob"]).tolist() == [UNKNOWN] * 2
