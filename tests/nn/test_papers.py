"""Whole networks, on padded batches, against the equations worked through for one text at a time."""

import numpy as np
import pytest
import torch

import equations
from adagate.config import PRESETS, settings_for
from adagate.nn.batch import Batch
from adagate.nn.build import build_network
from adagate.text.corpus import Corpus, Spans

VOCABULARY, WIDTH, LABELS, IDS = 12, 5, 3, 4
SENTENCES = [[2, 3, 4, 5, 6, 7, 8], [9], [10, 1, 2], [11, 11, 3, 4], [5, 6], list(range(2, 12)) * 3]
REVIEWS = [SENTENCES[:3], SENTENCES[3:4], SENTENCES[4:]]
ATTENTIONS = {
    "attention": equations.attention,
    "adaptive": equations.adaptive_attention,
    "upa": equations.user_product_attention,
}


def random_network(preset, roles=0, **overrides):
    torch.manual_seed(0)
    settings = settings_for(preset, filters=4, hidden=6, id_size=3, **overrides)
    vectors, prior = torch.zeros(VOCABULARY, WIDTH), torch.full([LABELS], 1 / LABELS)
    network = build_network(settings, vectors=vectors, prior=prior, id_counts=[IDS] * roles).double().eval()
    for weight in network.parameters():
        weight.data.normal_(0, 0.6)
    network.words.weight.data[0] = 0
    return network


def batch(documents, ids):
    segments = [segment for document in documents for segment in document]
    spans = (Spans.consecutive(np.array(list(map(len, parts)))) for parts in (segments, documents))
    return Batch.of(Corpus(np.concatenate(segments), *spans), ids)


def arrays(*modules):
    return [weight.detach().numpy() for module in modules for weight in module.parameters()]


def lstm(encoder, inputs):
    input_weights, recurrent_weights, *biases = arrays(encoder)
    return equations.lstm(inputs, input_weights, recurrent_weights, sum(biases))


def pool(name, pooler, states, ids):
    if name == "mean":
        return states.mean(0)
    v, w, b = arrays(pooler.v, pooler.project)
    w_ids = np.split(*arrays(pooler.project_ids), len(ids), axis=1) if ids else []
    return ATTENTIONS[name](states, v[0], w, b, w_ids, ids)


def assert_scores(network, documents, ids, vectors):
    """AGA's output layer, and AAN's eq. 11."""
    w, b = arrays(network.head)
    found = network(batch(documents, ids)).detach().numpy()
    np.testing.assert_allclose(found, [w @ vector + b for vector in vectors], atol=1e-6)


@pytest.mark.parametrize("epsilon", [0, 0.05, 0.25, 0.5])
@pytest.mark.parametrize("preset", ["aga-cnn", "aga-lstm"])
def test_adaptive_gate_attention(preset, epsilon):
    network = random_network(preset, epsilon=epsilon)
    counts = np.random.default_rng(0).integers(1, 30, (VOCABULARY, LABELS))
    counts[:2] = 0  # padding and the unknown word are not in the vocabulary
    network.term_counts.counts.copy_(torch.from_numpy(counts))
    encoder, gate = network.word_level.encoder, network.word_level.pooler.gate

    def read(tokens):
        words = arrays(network.words)[0][tokens]
        if preset == "aga-cnn":
            states = np.hstack([equations.convolution(words, *arrays(bank)) for bank in encoder.banks])
        else:
            states = lstm(encoder, words)
        projections = arrays(gate.project_features, gate.project_statistics)
        return equations.gate_attention(states, counts[tokens] / (VOCABULARY - 2), *projections, epsilon)

    no_ids = np.zeros((len(SENTENCES), 0), int)
    assert_scores(network, [[tokens] for tokens in SENTENCES], no_ids, map(read, SENTENCES))


@pytest.mark.parametrize(
    ("preset", "roles", "word_pooler", "sentence_pooler"),
    [
        ("aan", 2, "adaptive", "adaptive"),
        ("aan", 1, "adaptive", "adaptive"),
        ("aan", 0, "adaptive", "adaptive"),
        ("aan", 2, "attention", "mean"),
        ("aan", 2, "mean", "attention"),
        ("nsc", 0, "mean", "mean"),
        ("nsc-la", 0, "attention", "attention"),
        ("nsc-upa", 2, "upa", "upa"),
    ],
)
def test_review_networks(preset, roles, word_pooler, sentence_pooler):
    is_ablation = word_pooler != sentence_pooler
    ablation = {"word_pooler": word_pooler, "sentence_pooler": sentence_pooler} if is_ablation else {}
    network = random_network(preset, roles, **ablation)
    ids = np.array([[1, 2], [0, 3], [3, 0]])[:, :roles]
    tables = arrays(network.identities) if roles else []

    def read(review, rows):
        vectors = [table[row] for table, row in zip(tables, rows, strict=True)]
        joined = vectors if preset == "aan" else []
        sentences = []
        for tokens in review:
            words = [np.concatenate([word, *joined]) for word in arrays(network.words)[0][tokens]]
            states = lstm(network.word_level.encoder, words)
            sentences.append(pool(word_pooler, network.word_level.pooler, states, vectors))
        states = lstm(network.sentence_level.encoder, sentences)
        return pool(sentence_pooler, network.sentence_level.pooler, states, vectors)

    assert_scores(network, REVIEWS, ids, map(read, REVIEWS, ids))


def test_the_presets_have_the_papers_settings():
    cnn, aan = PRESETS["aga-cnn"], PRESETS["aan"]
    assert (cnn.widths, cnn.filters, PRESETS["aga-lstm"].hidden) == ((3, 4, 5), 100, 128)
    assert (cnn.epsilon, cnn.beta, cnn.c, cnn.optimizer, cnn.batch_size) == (0.05, 0.5, 500, "adam", 64)
    assert (aan.dimensions, aan.hidden, aan.id_size) == (200, 100, 50)
    assert (aan.optimizer, aan.batch_size, aan.l2) == ("adadelta", 32, 1e-5)
    for settings in cnn, aan:
        assert not any([settings.adversarial, settings.smoothing, settings.noise, settings.order_weight])
