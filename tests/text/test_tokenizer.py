import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import samples
from adagate.config import settings_for
from adagate.text.corpus import Blocking
from adagate.text.tokenizer import PADDING_ID, UNKNOWN_ID
from adagate.text.vocabulary import build_vocabulary

SCRIPTS = "café Ñandú İstanbul straße 好吃 مرحبا नमस्ते 한국어 привет 😀 👍🏽 ❤️"
# Characters whose Unicode properties have not changed in years, so that the libraries' tables agree.
CHARACTERS = st.characters(max_codepoint=0x24F) | st.sampled_from(
    SCRIPTS + "“”’–—…€™\u200b\u200d\u0301\u3000\ufeff\ufffd"
)
TEXTS = st.lists(st.sampled_from([*samples.WORDS, " ", "[SEP]", "##", "a" * 101]) | CHARACTERS).map("".join)


def tokenizer_for(texts, vectors, preset="fast", **overrides):
    return build_vocabulary(texts, settings_for(preset, vectors=str(vectors), **overrides)).tokenizer


@pytest.fixture(scope="module", params=["pieces", "words"])
def tokenizer(request, tiny_bert, tiny_vectors):
    if request.param == "pieces":
        return tokenizer_for([SCRIPTS], tiny_bert)
    return tokenizer_for(["Don't pay $3, it's a rip-off of a pizza!"], tiny_vectors)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(TEXTS, max_size=4))
@example([f"a{chr(code)}b" for code in range(0x250)])
def test_the_fast_tokenizer_equals_the_reference(tokenizer, texts):
    assert tokenizer.pipeline == "uncased-wordpiece"
    expected = [tokenizer.reference.encode(text, add_special_tokens=False).ids for text in texts]
    ids, lengths = tokenizer.encode(texts)
    assert lengths.tolist() == list(map(len, expected))
    assert ids.tolist() == [token for text in expected for token in text]
    assert PADDING_ID not in ids


def test_no_script_of_the_training_text_is_unknown(tiny_bert):
    for vectors in tiny_bert, "none":
        assert UNKNOWN_ID not in tokenizer_for([SCRIPTS], vectors)([SCRIPTS]).tokens


def test_words_keep_their_accents_and_vowel_signs():
    tokenizer = tokenizer_for([SCRIPTS], "none")
    assert tokenizer.reference.encode("Café, नमस्ते 好吃").tokens[::2] == ["café", "नमस्ते", "吃"]


def test_an_emoji_is_known_before_it_is_seen(tiny_bert):
    assert UNKNOWN_ID not in tokenizer_for(["pizza"], tiny_bert)(["pizza🍕 🎉"]).tokens


def test_long_sentences_are_cut_evenly_and_nothing_is_lost(tiny_vectors):
    tokenizer = tokenizer_for(["pizza."], tiny_vectors, "aan", window=4)
    corpus = tokenizer(["pizza soup.\n\n" + "rain " * 9, "", "goal"])
    assert corpus.documents.lengths.tolist() == [4, 0, 1]
    assert corpus.segments.lengths.tolist() == [3, 3, 3, 3, 1]
    assert corpus.segments.positions().tolist() == list(range(13))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 300)))
def test_blocks_hold_each_sequence_once_within_the_budget(numbers):
    lengths = np.array(numbers, np.int64)
    blocks = list(Blocking(budget=200)(lengths))
    assert sorted(row for block in blocks for row in block) == np.flatnonzero(lengths).tolist()
    assert all(len(block) == 1 or len(block) * lengths[block].max() <= 200 for block in blocks)
