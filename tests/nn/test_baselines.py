"""The baselines' encoders, on padded batches, against torch's and scikit-learn's own layers."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

from adagate.nn.baselines import BiLstm, Pyramid
from adagate.nn.poolers import LastPooler
from adagate.nn.sequences import Context, Sequences

LENGTHS = [19, 1, 8, 9]


@pytest.fixture
def sequences():
    torch.manual_seed(0)
    rows = torch.cat([torch.zeros(1, 5), torch.randn(9, 5)])
    return Sequences.of(rows, torch.randint(1, 10, (len(LENGTHS), max(LENGTHS))), torch.tensor(LENGTHS))


@torch.no_grad()
def test_the_bilstm_is_torchs_on_each_text_alone(sequences):
    encoder, reference = BiLstm(inputs=5, hidden=4), nn.LSTM(5, 4, bidirectional=True)
    for theirs, ours in zip(reference.parameters(), encoder.parameters(), strict=True):
        theirs.copy_(ours)
    for found, words, length in zip(encoder(sequences, Context()), sequences.vectors(), LENGTHS, strict=True):
        np.testing.assert_allclose(found[:length], reference(words[:length])[0], atol=1e-5)


@torch.no_grad()
def test_the_pyramid_is_convolutions_and_pooling_on_each_text_alone(sequences):
    encoder = Pyramid(inputs=5, filters=4)

    def convolve(states, layer):
        return F.conv1d(states.relu(), layer.weight.view(4, 3, 4).mT, layer.bias, padding=1)

    for found, words, length in zip(encoder(sequences, Context()), sequences.vectors(), LENGTHS, strict=True):
        states = F.conv1d(
            words[:length].T, encoder.regions.taps.permute(2, 1, 0), encoder.regions.bias, padding=1
        )
        for block in range(4):
            states = F.max_pool1d(states, 3, 2, 1) if block else states
            states = states + convolve(
                convolve(states, encoder.layers[2 * block]), encoder.layers[2 * block + 1]
            )
        np.testing.assert_allclose(found[: states.shape[1]], states.T, atol=1e-5)


def test_the_last_state_is_the_last_real_one(sequences):
    states = sequences.vectors()
    found = LastPooler()(states, sequences.mask, Context())
    assert torch.equal(found, states[range(len(LENGTHS)), sequences.lengths - 1])
