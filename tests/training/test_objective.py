import numpy as np
import pytest
import torch

import equations
from adagate.config import settings_for
from adagate.nn.build import build_network
from adagate.training.calibration import fit_temperature, fit_thresholds
from adagate.training.losses import Loss
from adagate.training.optimizer import Optimizer

LOGITS = np.array([[2.0, 0.5, -1], [0, 1, 3]])
TARGETS = np.array([[1.0, 0, 0], [0, 1, 0]])
PRIOR = torch.tensor([0.25, 0.5, 0.25], dtype=torch.float64)


def loss(preset, task, values=None, logits=LOGITS, targets=TARGETS):
    objective = Loss(task, values, PRIOR, settings_for(preset))
    return float(objective(torch.tensor(logits), torch.tensor(targets), torch.ones(len(logits))))


@pytest.mark.parametrize(
    ("preset", "task", "values"), [("aga-cnn", "single", None), ("aan", "ordinal", [1, 2, 3])]
)
def test_the_papers_minimise_cross_entropy(preset, task, values):
    """AGA's eq. 11, and the first term of AAN's eq. 12."""
    expected = -(np.log(equations.softmax(LOGITS[0])[0]) + np.log(equations.softmax(LOGITS[1])[1])) / 2
    assert loss(preset, task, values) == pytest.approx(expected)


def test_several_labels_are_separate_yes_or_no_questions():
    chances = equations.sigmoid(LOGITS)
    assert loss("aga-cnn", "multi") == pytest.approx(
        -np.log(np.where(TARGETS, chances, 1 - chances)).sum() / 2
    )


def test_a_distant_rating_costs_more_than_a_near_one():
    near, far = np.array([[0.0, 2, 0]]), np.array([[0.0, 0, 2]])
    assert loss("fast", "ordinal", [1, 2, 3], far, TARGETS[:1]) > loss(
        "fast", "ordinal", [1, 2, 3], near, TARGETS[:1]
    )
    assert loss("fast", "single", None, far, TARGETS[:1]) == pytest.approx(
        loss("fast", "single", None, near, TARGETS[:1])
    )


@pytest.mark.parametrize("preset", ["aga-lstm", "aan"])
def test_steps_follow_torchs_optimisers_with_l2_outside_the_tables(preset):
    """The second term of AAN's eq. 12 is written into the reference's loss."""
    settings = settings_for(preset, hidden=3, l2=0.1)
    torch.manual_seed(0)
    network = build_network(settings, vectors=torch.randn(6, 4), prior=PRIOR.float(), id_counts=[])
    ours = network.words.weight, network.head.output.weight
    table, layer = theirs = [weight.detach().clone().requires_grad_() for weight in ours]
    optimizer, rows = Optimizer(network, settings), torch.tensor([2, 4, 2])
    rate = settings.learning_rate
    reference = (
        torch.optim.Adadelta(theirs, rate, rho=0.95) if preset == "aan" else torch.optim.Adam(theirs, rate)
    )
    for _ in range(3):
        (network.words(rows).sin().sum() + ours[1].sin().sum()).backward()
        optimizer.step(1)
        (table[rows].sin().sum() + layer.sin().sum() + 0.1 * layer.square().sum()).backward()
        reference.step()
        reference.zero_grad()
    torch.testing.assert_close(list(ours), theirs, atol=1e-6, rtol=0)


def test_the_temperature_undoes_overconfidence():
    torch.manual_seed(0)
    honest = torch.randn(3000, 3) * 2
    targets = torch.distributions.OneHotCategorical(logits=honest).sample()
    assert fit_temperature(honest * 3, targets, torch.ones(3000), "single")[0] == pytest.approx(3, rel=0.1)


def test_thresholds_fall_between_true_and_false_labels():
    truth = np.array([[True, False], [False, True], [False, False]])
    assert all(0.1 < threshold <= 0.3 for threshold in fit_thresholds(np.where(truth, 0.3, 0.1), truth))


def test_fast_fits_its_adversary_and_its_adapter_to_the_data():
    fast = settings_for("fast")
    assert fast.fitted_to(tokens=100_000, labels=5) == fast
    assert fast.fitted_to(tokens=1_200_000, labels=5).adversarial == pytest.approx(fast.adversarial / 2)
    assert fast.fitted_to(tokens=10**8, labels=5).adversarial == 0
    fine_grained = fast.fitted_to(tokens=100_000, labels=700)
    assert fine_grained.adapter == 0
    assert fine_grained.epochs_for(10_000) > fast.epochs_for(10_000)


@pytest.mark.parametrize("preset", ["aga-cnn", "aga-lstm", "aan"])
def test_the_papers_settings_do_not_depend_on_the_data(preset):
    assert settings_for(preset).fitted_to(tokens=10**8, labels=700) == settings_for(preset)


def test_fast_is_wider_for_many_labels_unless_its_filters_are_given():
    def filters(labels, **overrides):
        vectors, prior = torch.zeros(5, 4), torch.full([labels], 1 / labels)
        network = build_network(settings_for("fast", **overrides), vectors=vectors, prior=prior, id_counts=[])
        return network.word_level.encoder.size

    assert (filters(3), filters(70), filters(70, filters=8)) == (64, 128, 8)
