import subprocess
import sys

import pytest

import adagate
import samples

REVIEW = "Great and <b>superb</b> today. It was awful.\nReally lovely 很好 👍🏽"


@pytest.fixture(scope="module")
def topics(trained):
    return adagate.load(trained())


@pytest.mark.parametrize(
    ("preset", "task", "traced"),
    [
        ("fast", "review", set()),
        ("fast", "multi", set()),
        ("accurate", "single", set()),
        ("aga-cnn", "single", {"attention", "valve", "tcol"}),
        ("aan", "review", {"attention"}),
    ],
)
def test_every_kind_of_network_is_explained(trained, preset, task, traced):
    model = adagate.load(trained(preset, task))
    texts, users = [REVIEW, "", "<br>"], ["user0@example.com"] * 3
    explained = model.explain(texts, users)
    assert [each.label for each in explained] == model.predict(texts, users).tolist()
    assert explained[1].words == explained[2].words == []

    found = explained[0]
    assert [word.text for word in found.words[:5]] == ["Great", "and", "superb", "today", "."]
    assert all(REVIEW[word.start : word.end] == word.text for word in found.words)
    assert REVIEW[found.sentences[1].start : found.sentences[1].end] == "It was awful."
    assert found.to_dict()["words"][0].keys() == {"text", "start", "end", "evidence", *traced}
    assert ("Inside the network" in explained._repr_html_()) == bool(traced)
    if traced:  # over the sentences of a review, or else over the words
        assert sum(
            each.attention for each in (found.sentences if task == "review" else found.words)
        ) == pytest.approx(1, abs=1e-4)


def test_evidence_is_signed_and_can_be_asked_for_any_label(topics):
    text = "the pizza and soup and salad and bread was a goal"
    [found] = topics.explain([text])
    evidence = {word.text: word.evidence for word in found.words}
    assert found.target == "food"
    assert min(evidence["pizza"], evidence["soup"]) > 0 > evidence["goal"]
    [other] = topics.explain([text], label="Sport")
    assert (other.label, other.target) == ("food", "sport")
    assert max(other.words, key=lambda word: word.evidence).text == "goal"
    with pytest.raises(adagate.AdagateError, match="no label 'music'"):
        topics.explain([text], label="music")


def test_a_rating_is_explained_by_sentence_user_and_product(trained):
    model = adagate.load(trained("fast", "review"))
    text, user = "Great superb lovely. Awful dull poor.", "user0@example.com"
    [found] = model.explain([text], [user], ["never seen"])
    ratings = model.predict_rating([text, text, "Awful dull poor."], [user, "", user])
    assert (found.unit, found.target) == ("rating", None)
    assert found.sentences[0].evidence == pytest.approx(ratings[0] - ratings[2], abs=1e-3)
    assert found.sentences[0].evidence > 0 > found.sentences[1].evidence
    assert [(each.role, each.known) for each in found.ids] == [("user", True), ("product", False)]
    assert [each.evidence for each in found.ids] == pytest.approx([ratings[0] - ratings[1], 0], abs=1e-3)


def test_each_predicted_label_gets_its_own_evidence(trained):
    [found] = adagate.load(trained("fast", "multi")).explain(["pizza soup and rain snow"])
    [other] = found.other_labels
    evidence = {found.target: [word.evidence for word in found.words], other.label: other.evidence}
    assert sum(evidence["food"][:2]) > sum(evidence["food"][3:])
    assert sum(evidence["weather"][:2]) < sum(evidence["weather"][3:])


def test_strongest_words_belong_to_their_labels(topics):
    strongest = topics.strongest_words([row["text"] for row in samples.single_label_rows()], 3)
    for label, words in samples.TOPICS.items():
        assert len({word for word, _ in strongest[label]} & set(words)) == 3


def test_explaining_needs_no_torch(trained):
    script = (
        "import sys, adagate; adagate.load(sys.argv[1]).explain(['goal']); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, trained()], check=True)
