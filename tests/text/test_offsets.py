import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adagate.text.offsets import locate
from adagate.text.specs import ANY_WORDS, ENGLISH_WORDS, with_tokens
from adagate.text.tokenizer import Tokenizer

PIECES = ["▁", "▁good", "▁un", "kind", "好吃", "很", "...", "."]
UNIGRAM = {
    "normalizer": {"type": "NFKC"},
    "pre_tokenizer": {
        "type": "Sequence",
        "pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁"}],
    },
    "model": {"type": "Unigram", "unk_id": 0, "vocab": [[piece, -1.0] for piece in PIECES]},
}
SPECS = {
    "wordpiece": with_tokens(ENGLISH_WORDS, ["good", "un", "##kind", "."]).spec,
    "words": with_tokens(ANY_WORDS, ["good", "好", "."]).spec,
    "unigram": with_tokens(UNIGRAM, PIECES).spec,
}
TOKENIZERS = {
    (name, segments): Tokenizer(spec, "other", segments, 3)
    for name, spec in SPECS.items()
    for segments in ("whole", "sentences", "windows")
}
AWKWARD = ["good", " unkind ", ". ", "<b>", "<br/>", "&amp;", "&foo;", "&fjlig;", "İ", "ﬁ", "㍿", "e\u0301"]
AWKWARD += ["很好吃。", "जीवन", "👨‍👩‍👧", "مرحبا", "\r\n", "\u200b", "\0", "don't", "…"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=12).map("".join)


def words_of(text, name="words"):
    found = locate(TOKENIZERS[name, "whole"], text)
    return [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)]


@pytest.mark.parametrize("key", TOKENIZERS, ids="-".join)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(text=TEXTS)
def test_words_are_in_order_and_spell_what_the_model_reads(key, text):
    found, expected = locate(TOKENIZERS[key], text), TOKENIZERS[key]([text])
    edges = np.column_stack([found.starts, found.ends]).ravel()
    assert (np.diff([0, *edges, len(text)]) >= 0).all()
    assert (found.ends > found.starts).all()
    corpus = found.corpus(np.ones((1, len(found.words)), bool))
    assert corpus.tokens.tolist() == expected.tokens.tolist()
    assert corpus.segments.lengths.tolist() == expected.segments.lengths.tolist()


@pytest.mark.parametrize("name", SPECS)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(before=TEXTS, after=TEXTS)
def test_a_word_is_found_exactly_whatever_surrounds_it(name, before, after):
    before = before.replace("<", "") + " "
    found = locate(TOKENIZERS[name, "sentences"], f"{before}unkind {after}")
    [number] = np.flatnonzero(found.starts == len(before))
    assert found.ends[number] == len(before) + len("unkind")
    assert found[number : number + 1].tokens.tolist() == TOKENIZERS[name, "whole"](["unkind"]).tokens.tolist()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("İt's <b>good</b>&amp;bad<br/>", ["İt's", "good", "&amp;", "bad"]),
        ("很好 ok", ["很", "好", "ok"]),
        ("जीवन अच्छा", ["जीवन", "अच्छा"]),
        ("👨‍👩‍👧👍🏽!", ["👨‍👩‍👧", "👍🏽", "!"]),
        ("ที่ดี", ["ที่", "ดี"]),
        (" <br> ", []),
    ],
)
def test_words_in_many_scripts(text, words):
    assert words_of(text) == words


def test_a_piece_of_several_characters_is_one_word():
    assert words_of("很好吃... unkind", "unigram") == ["很", "好吃", "...", "unkind"]
