"""The output layer, and what it knows about users and products."""

from collections.abc import Sequence

import torch
from jaxtyping import Float, Int
from torch import Tensor, nn

from adagate.nn.dropout import LeakyDropout
from adagate.nn.embeddings import Table
from adagate.nn.evidence import Evidence
from adagate.nn.gate import AdaptiveGate

_INITIAL_RANGE = 0.01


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


class Head(nn.Module):
    """Leaky Dropout and one linear layer. Statistics reach the layer both directly and through a gate."""

    def __init__(
        self, *, features: int, labels: int, dropout: LeakyDropout, gate: AdaptiveGate | None
    ) -> None:
        super().__init__()
        self.dropout = dropout
        self.gate = gate
        extra = 0 if gate is None else sum(gate.project_statistics.weight.shape)
        self.output = nn.Linear(features + extra, labels)
        import os

        self.tr = float(os.environ.get("TR", 0))
        if self.tr:
            self.trend = nn.Linear(features + extra, 2)
            nn.init.zeros_(self.trend.weight)
            z = torch.linspace(-1, 1, labels)
            self.basis = torch.stack([z * 2, z * z * 2 - 1]) * self.tr

    def forward(self, features: Tensor, statistics: Tensor | None) -> Float[Tensor, "batch labels"]:
        features = self.dropout(features)
        if self.gate is not None and statistics is not None:
            features = torch.cat([features, statistics, self.gate(features, statistics)], -1)
        logits: Tensor = self.output(features)
        if self.tr:
            return logits * 0.3 + self.trend(features) @ self.basis
        return logits
