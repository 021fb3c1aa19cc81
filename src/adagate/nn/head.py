"""The output layer, and what it knows about users and products."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from jaxtyping import Float, Int
from torch import Tensor, nn

from adagate.nn.dropout import LeakyDropout
from adagate.nn.embeddings import Table
from adagate.nn.evidence import Evidence
from adagate.nn.gate import AdaptiveGate

_INITIAL_RANGE = 0.01
_OWN_WEIGHT = 0.3
_TRUST_PER_LABEL = 0.004


class Identities(nn.Module):
    """A learned vector for each user and product and, given a `prior`, the labels they were seen with."""

    def __init__(self, *, counts: Sequence[int], size: int, prior: Tensor | None) -> None:
        super().__init__()
        self.tables = nn.ModuleList(
            Table(torch.empty(count, size).uniform_(-_INITIAL_RANGE, _INITIAL_RANGE)) for count in counts
        )
        self.evidence = nn.ModuleList(
            [] if prior is None else [Evidence(keys=n, prior=prior) for n in counts]
        )
        self.size = len(counts) * size
        self.statistics_size = 0 if prior is None else self.size + len(counts) * len(prior)

    def forward(self, ids: Int[Tensor, "batch roles"]) -> Float[Tensor, "batch size"]:
        return torch.cat([table(ids[:, role]) for role, table in enumerate(self.tables)], -1)

    def statistics(self, ids: Int[Tensor, "batch roles"], own: Tensor | None) -> Tensor | None:
        if not self.evidence:
            return None
        ratios = [
            evidence(ids[:, role], None if own is None else own[:, role])
            for role, evidence in enumerate(self.evidence)
        ]
        return torch.cat([self(ids), *ratios], -1)


class OrderedLinear(nn.Linear):
    """Scores for ratings: a slope and a curve along the scale, and a damped weight for each rating alone.

    It is still one linear layer, but what is learned about a rating carries to its neighbours.
    """

    shapes: Tensor

    def __init__(self, inputs: int, ratings: Sequence[float]) -> None:
        super().__init__(inputs, len(ratings) + 2)
        self.weight.data[-2:] = 0
        scale = torch.tensor(ratings)
        place = 2 * (scale - scale.min()) / (scale.max() - scale.min()) - 1
        trends = torch.stack([place, place.square() - 0.5])
        self.register_buffer("shapes", torch.cat([_OWN_WEIGHT * torch.eye(len(ratings)), trends]))

    def forward(self, features: Tensor) -> Tensor:
        return F.linear(features, self.shapes.T @ self.weight, self.bias @ self.shapes)


class Head(nn.Module):
    """Leaky Dropout and one linear layer. Statistics reach the layer both directly and through a gate."""

    def __init__(
        self,
        *,
        features: int,
        labels: int,
        ratings: Sequence[float] | None,
        dropout: LeakyDropout,
        gate: AdaptiveGate | None,
    ) -> None:
        super().__init__()
        self.dropout = dropout
        self.gate = gate
        inputs = features + (0 if gate is None else sum(gate.project_statistics.weight.shape))
        self.output = OrderedLinear(inputs, ratings) if ratings else nn.Linear(inputs, labels)

    @torch.no_grad()
    def start_from_evidence(self, columns: slice) -> None:
        """These features hold runs of one log ratio for each label. Let each count for its label at once.

        The more labels there are, the fewer rows each has to teach the layer that.
        """
        weights = self.output.weight[:, columns]
        labels, size = weights.shape
        weights += _TRUST_PER_LABEL * labels * torch.eye(labels).repeat(1, size // labels)

    def forward(self, features: Tensor, statistics: Tensor | None) -> Float[Tensor, "batch labels"]:
        features = self.dropout(features)
        if self.gate is not None and statistics is not None:
            features = torch.cat([features, statistics, self.gate(features, statistics)], -1)
        logits: Tensor = self.output(features)
        return logits
