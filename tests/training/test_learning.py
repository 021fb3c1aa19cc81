from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import samples
from adagate import AdagateError
from adagate.config import PRESETS
from adagate.nn import network
from adagate.nn.batch import Batch
from adagate.rows import Rows
from adagate.training.loop import Trainer
from adagate.training.optimizer import Optimizer
from adagate.training.splits import held_out, text_groups
from adagate.training.targets import target_matrix

NETWORKS = [name for name, settings in PRESETS.items() if settings.optimizer != "svm"]
UNREGULARISED = {"smoothing": 0, "adversarial": 0, "adapter": 0, "epochs": 10}
TOPICS = samples.as_rows(samples.single_label_rows())
REVIEWS = samples.as_rows(samples.review_rows())
NEW_REVIEWS = samples.as_rows(samples.review_rows(200, seed=1))


def weights(learned):
    return torch.cat([weight.flatten() for weight in learned.network.state_dict().values()])


def relabelled(rows, names):
    return replace(rows, labels=[[names[label]] for (label,) in rows.labels])


@pytest.mark.parametrize("preset", NETWORKS)
def test_gradients_reach_every_weight(learn, monkeypatch, preset):
    reached, step = set(), Optimizer.step

    def watch(optimizer, *arguments):
        reached.update(w for w in optimizer._state if w.grad is not None and w.grad.to_dense().any())
        step(optimizer, *arguments)

    monkeypatch.setattr(Optimizer, "step", watch)
    network = learn(REVIEWS.take(range(60)), preset, epochs=1).network
    assert [name for name, weight in network.named_parameters() if weight not in reached] == []
    assert not network.words.weight[0].any(), "padding must stay zero"


@pytest.mark.parametrize("preset", NETWORKS)
def test_the_seed_decides_the_weights(learn, preset):
    first, same, other = (
        weights(learn(REVIEWS.take(range(60)), preset, epochs=1, seed=seed)) for seed in (1, 1, 2)
    )
    assert torch.equal(first, same)
    assert not torch.equal(first, other)


def test_the_callers_random_state_is_left_alone(learn):
    before = torch.get_rng_state()
    learn(TOPICS, epochs=1)
    assert torch.equal(torch.get_rng_state(), before)


def test_tcol_counts_the_training_rows_only(learn):
    train = Rows(["pizza pizza goal", "pizza rain", "goal"], [["a"], ["b"], ["b"]])
    learned = learn(train, "aga-cnn", dev=Rows(["pizza snow"], [["b"]]), epochs=1)
    tokens = learned.data.vocabulary.tokenizer(["pizza goal rain snow"]).tokens.astype(int)
    assert learned.network.term_counts.counts[tokens].tolist() == [[2, 1], [1, 1], [0, 1], [0, 0]]


def test_tcol_leaves_out_the_rows_held_out_automatically(learn):
    learned = learn(TOPICS, "aga-cnn", epochs=1, refit=False)
    lengths = learned.data.vocabulary.tokenizer(TOPICS.texts).lengths
    assert learned.network.term_counts.counts.sum() == lengths[~learned.data.is_dev].sum() < lengths.sum()


def test_a_dev_file_is_never_trained_on(learn):
    wrong = relabelled(TOPICS, {"food": "sport", "sport": "weather", "weather": "food"})
    assert torch.equal(
        weights(learn(TOPICS, dev=wrong, epochs=1)), weights(learn(TOPICS, dev=TOPICS, epochs=1))
    )


def test_training_stops_early_and_keeps_the_best_epoch(learn, monkeypatch):
    losses, heads = iter([3, 1, 2, 2, 2, 0]), []

    def scripted_loss(trainer, dev):
        heads.append(trainer.network.head.output.weight.clone())
        return next(losses)

    monkeypatch.setattr(Trainer, "_dev_loss", scripted_loss)
    learned = learn(TOPICS, "aga-cnn", epochs=9, patience=3, refit=False)
    assert (learned.manifest.training["best_epoch"], len(heads)) == (2, 5)
    assert torch.equal(learned.network.head.output.weight, heads[1])


def test_a_diverging_loss_is_a_clear_error(learn):
    with pytest.raises(AdagateError, match=r"NaN.*--learning-rate"):
        learn(TOPICS, learning_rate=1e30)


def test_two_rows_are_enough(learn, notes):
    rows = Rows(["pizza", "rain"], [["food"], ["weather"]])
    assert learn(rows, epochs=30).accuracy(rows) == 1
    assert "no held-out score" in notes.text


def test_users_improve_ratings_and_strangers_do_no_harm(learn):
    learned, text_only = learn(REVIEWS, epochs=12), learn(replace(REVIEWS, ids={}), epochs=12)
    strangers = replace(NEW_REVIEWS, ids={role: ["new"] * len(NEW_REVIEWS) for role in REVIEWS.ids})
    baseline = text_only.accuracy(NEW_REVIEWS)
    assert learned.accuracy(NEW_REVIEWS) > baseline + 0.2
    assert learned.accuracy(strangers) > baseline - 0.1


def test_permuting_class_codes_changes_little(learn):
    test = samples.as_rows(samples.single_label_rows(seed=1))
    for codes in "123", "213", "132":
        names = dict(zip(samples.TOPICS, codes, strict=True))
        learned = learn(relabelled(TOPICS, names))
        assert learned.manifest.task == "single"
        assert learned.accuracy(relabelled(test, names)) > 0.95


def test_a_label_in_one_row_of_a_hundred_is_learned(learn):
    def skewed(table, rare):
        common = [row | {"label": "other"} for row in table if row["label"] != "food"]
        return samples.as_rows(common + [row for row in table if row["label"] == "food"][:rare])

    learned = learn(
        skewed(samples.single_label_rows(1500), 10), epochs=4, batch_size=32, class_weight="balanced"
    )
    even = skewed(samples.single_label_rows(seed=1)[:90], 30).take(range(30, 90))
    assert learned.accuracy(even) > 0.75  # ignoring the rare label would give 0.5


@pytest.mark.parametrize(("class_weight", "expected"), [(None, 0.8), ("balanced", 0.5)])
def test_balancing_evens_the_odds_of_an_uninformative_text(learn, class_weight, expected):
    rows = Rows(["the"] * 100, [["a"]] * 80 + [["b"]] * 20)
    learned = learn(rows, class_weight=class_weight, **UNREGULARISED)
    assert learned.chances(rows.take([0]))[0, 0] == pytest.approx(expected, abs=0.08)


def test_row_weights_count_like_repeats(learn):
    rows = Rows(["the"] * 120, [["a"], ["b"], ["c"]] * 40, weights=[3, 1, 0] * 40)
    learned = learn(rows, **UNREGULARISED)
    assert learned.manifest.labels == ["a", "b"]
    np.testing.assert_allclose(learned.chances(rows.take([0])), [[0.75, 0.25]], atol=0.08)


def test_the_svm_preset_scores_as_scikit_learn_does(learn):
    rows, new = REVIEWS.take(range(120)), NEW_REVIEWS.take(range(40))
    tfidf = TfidfVectorizer(binary=True, token_pattern=r"\w+|\S")
    reference = make_pipeline(tfidf, LinearSVC(random_state=0)).fit(rows.texts, np.ravel(rows.labels))
    learned = learn(rows, "svm", dev=new)
    expected = softmax(reference.decision_function(new.texts) / learned.manifest.temperature, 1)
    batch = Batch.of(learned.data.vocabulary.tokenizer(new.texts), np.zeros((len(new), 0), int))
    found = (learned.network.eval()(batch) / learned.manifest.temperature).softmax(1)
    np.testing.assert_allclose(found.detach(), expected, atol=1e-2)


def test_nonsense_gets_low_confidence(learn):
    nonsense = Rows(["qzxv wrtp lkjh", "asdf ghjk", "zzzz", "xkcd plugh xyzzy"])
    learned = learn(samples.as_rows(samples.single_label_rows(600)), noise=0.1, epochs=3)
    assert learned.chances(nonsense).max() < 0.6 < learned.chances(TOPICS).max(1).min()


def test_one_much_repeated_text_is_never_held_out():
    rows = samples.as_rows(samples.single_label_rows(60) + [{"text": "Great", "label": "food"}] * 100)
    groups, targets = text_groups(rows.texts), target_matrix(rows.labels, list(samples.TOPICS))
    assert not any(held_out(groups, targets, 0.2, seed)[-1] for seed in range(30))


def test_a_dev_file_may_lack_the_ids(learn):
    learned = learn(REVIEWS.take(range(60)), dev=replace(NEW_REVIEWS, ids={}), epochs=1)
    assert (len(learned.data.dev), learned.data.dev.ids.any()) == (len(NEW_REVIEWS), False)


def test_with_many_labels_fast_trusts_their_statistics_before_it_has_learned_anything(learn):
    def saying(words):
        return Rows(
            [f"{word} " * 20 + str(row) for row, word in enumerate(words)], [[word] for word in words]
        )

    assert learn(saying(samples.WORDS * 6), learning_rate=0).accuracy(saying(samples.WORDS)) > 0.9


@pytest.mark.parametrize("preset", ["fast", "accurate", "aan"])
def test_long_batches_keep_few_activations_and_get_the_same_gradients(learn, monkeypatch, preset):
    learned = learn(REVIEWS, preset, epochs=1)
    model, examples = learned.network.train(), learned.data.train
    model.word_level.encoder.block_tokens = 100

    def backward(kept_blocks):
        monkeypatch.setattr(network, "_KEPT_BLOCKS", kept_blocks)
        model.zero_grad()
        torch.manual_seed(0)
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(lambda x: sizes.append(x.numel()) or x, lambda x: x):
            scores = model(examples.training_batch(np.arange(200), model, 0))
        scores.square().sum().backward()
        return sum(sizes), [
            weight.grad.to_dense() for weight in model.parameters() if weight.grad is not None
        ]

    (all_kept, expected), (few_kept, found) = backward(1000), backward(1)
    assert few_kept < all_kept / 2
    torch.testing.assert_close(found, expected)
