import math

import numpy as np
import pytest
import torch

import equations
from adagate.nn import AdaptiveGate, LeakyDropout, valve
from adagate.nn.convolutions import Convolutions
from adagate.nn.embeddings import AdaptedTable, Table
from adagate.nn.evidence import Evidence
from adagate.nn.sequences import Context, Sequences


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    ("epsilon", "passed"),
    [(0, [0, 0, 0, 0, 0]), (0.125, [0, 0.375, 0.5, 0.625, 0]), (0.5, [0.25, 0.375, 0.5, 0.625, 1])],
)
def test_the_valve_passes_the_value_itself_near_one_half(epsilon, passed):
    assert valve(torch.tensor([0.25, 0.375, 0.5, 0.625, 1]), epsilon).tolist() == passed


def test_the_gate_adds_statistics_only_to_uncertain_features():
    gate = AdaptiveGate(features=3, statistics=1)
    for layer, weight in (gate.project_features, torch.eye(3)), (gate.project_statistics, torch.ones(3, 1)):
        layer.load_state_dict({"weight": weight, "bias": torch.zeros(3)})
    assert gate(torch.tensor([-2.0, 0, 2]), torch.tensor([10.0])).tolist() == [0, 5, 2]
    assert gate(torch.ones(4, 7, 3), torch.ones(4, 7, 1)).shape == (4, 7, 3)


@pytest.mark.parametrize(("c", "suppressed"), [(500, 3e-6), (2, 0.1875), (math.inf, 0)])
def test_leaky_dropout_scales_units_in_one_of_two_ways(c, suppressed):
    dropout, units = LeakyDropout(beta=0.25, c=c), torch.full([20_000], 2.0)
    scales, counts = (dropout(units) / 2).unique(return_counts=True)
    assert scales.tolist() == pytest.approx([suppressed, 4 / 3])
    assert (counts / len(units)).tolist() == pytest.approx([0.25, 0.75], abs=0.01)
    assert torch.equal(dropout.eval()(units), units)


def test_the_public_modules_refuse_impossible_settings():
    with pytest.raises(ValueError, match="beta"):
        LeakyDropout(beta=1)
    with pytest.raises(ValueError, match="epsilon"):
        AdaptiveGate(features=2, statistics=2, epsilon=0.6)


@pytest.mark.parametrize("width", [1, 2, 3, 4])
def test_strided_convolutions_keep_each_runs_maximum(width):
    encoder = Convolutions(inputs=5, widths=[width], filters=6, stride=4)
    taps, bias = (weight.data.normal_().numpy() for weight in encoder.parameters())
    rows = torch.cat([torch.zeros(1, 5), torch.randn(9, 5)])
    positions, lengths = torch.randint(1, 10, (3, 10)), [10, 1, 5]
    sequences = Sequences.of(rows, positions, torch.tensor(lengths))
    for is_training in True, False:
        with torch.set_grad_enabled(is_training):
            found = encoder(sequences, Context()).detach()
        for maxima, tokens, length in zip(found, positions, lengths, strict=True):
            features = equations.convolution(rows[tokens[:length]].numpy(), taps, bias)
            expected = [features[start : start + 4].max(0) for start in range(0, length, 4)]
            np.testing.assert_allclose(maxima[: len(expected)], expected, atol=1e-5)


def test_evidence_leaves_a_rows_own_label_out():
    evidence = Evidence(keys=3, prior=torch.tensor([0.5, 0.5]))
    evidence.counts.copy_(torch.tensor([[0, 0], [1, 0], [4, 1]]))
    keys = torch.arange(3)
    np.testing.assert_allclose(evidence(keys, None).exp(), [[1, 1], [4 / 3, 2 / 3], [10 / 7, 4 / 7]], 1e-6)
    own = torch.tensor([[0, 0], [1, 0], [0, 1]])
    np.testing.assert_allclose(evidence(keys, own).exp(), [[1, 1], [1, 1], [10 / 6, 2 / 6]], 1e-6)


def test_a_quantised_table_is_within_half_a_step():
    vectors = torch.randn(20, 8) * torch.logspace(-3, 2, 20)[:, None]
    table = Table(vectors.clone())
    table.quantize()
    assert table.weight.dtype == torch.int8
    assert ((table(torch.arange(20)) - vectors).abs() <= vectors.abs().amax(1, keepdim=True) / 253).all()


def test_an_adapted_table_moves_unseen_neighbours_and_folds_into_a_plain_one():
    pretrained = torch.tensor([[0.0, 0], [1, 1], [1, 1], [-1, 2]])
    table = AdaptedTable(torch.zeros(4, 3), pretrained, hidden=16, padding=0).eval()
    table(torch.tensor([0, 1])).sum().backward()
    table.write.weight.data += table.write.weight.grad
    vectors = table(torch.arange(4))
    assert not vectors[0].any()
    assert vectors[1].all()
    assert torch.equal(vectors[1], vectors[2])
    folded = table.train().folded()
    assert list(folded.state_dict()) == ["weight"]
    assert torch.allclose(folded.weight, vectors)
