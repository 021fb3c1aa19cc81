"""Against scorers whose right explanation is known."""

import numpy as np
import pytest

from adagate.analysis.occlusion import weigh
from adagate.text.offsets import locate
from adagate.text.specs import ENGLISH_WORDS, with_tokens

WORTH = {"superb": 3, "good": 2, "bad": -1, "the": 0, ".": 0}
BY_ID = np.array([0, 0, *WORTH.values()], float)
TOKENIZER = with_tokens(ENGLISH_WORDS, list(WORTH))


class Scorer:
    def __init__(self, pool):
        self.pool, self.tokens_read = pool, 0

    def __call__(self, corpus):
        self.tokens_read += len(corpus.tokens)
        documents = np.split(BY_ID[corpus.tokens], corpus.lengths.cumsum()[:-1])
        return np.array([[self.pool([0.0, *worths])] for worths in documents])


def weights(text, scorer, budget=10_000):
    return weigh(locate(TOKENIZER, text), scorer, budget)


def test_a_sum_is_explained_exactly():
    found = weights("good the bad . superb good .", Scorer(sum))
    assert found.words[:, 0] == pytest.approx([2, 0, -1, 0, 3, 2, 0])
    assert found.sentences[:, 0] == pytest.approx([1, 5])
    assert found.note is None


def test_max_pooling_hides_neither_a_repeated_word_nor_a_weaker_one():
    assert weights("good the good", Scorer(max)).words[:, 0] == pytest.approx([1, 0, 1])
    superb, the, good = weights("superb the good", Scorer(max)).words[:, 0]
    assert superb > the == 0
    assert good > 0


def test_a_long_text_is_weighed_in_passages():
    found = weights("the good bad . " * 100, Scorer(sum), budget=40_000)
    assert found.words[:, 0] == pytest.approx([0, 2, -1, 0] * 100)
    assert found.sentences[:, 0] == pytest.approx([1] * 100)
    assert "within 4 passages" in found.note


def test_work_is_bounded_and_goes_to_the_strongest_passages():
    scorer = Scorer(sum)
    found = weights("the " * 7000 + "superb " + "the " * 3000, scorer, budget=20_000)
    assert found.words[:, 0].nonzero()[0].tolist() == [7000]
    assert scorer.tokens_read < 2 * 20_000
    assert "Only the" in found.note
