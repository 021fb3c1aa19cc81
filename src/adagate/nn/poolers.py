"""Poolers: a sequence of features in, one vector out."""

import torch
import torch.nn.functional as F
from jaxtyping import Bool, Float
from torch import Tensor, nn

from adagate.nn.gate import AdaptiveGate
from adagate.nn.sequences import Context

States = Float[Tensor, "batch length size"]
Mask = Bool[Tensor, "batch length"]
Weights = Float[Tensor, "batch length"]

_NEVER = -1e30


def _penalty(mask: Mask, like: Tensor) -> Weights:
    """Added to scores, it rules padding out."""
    return (~mask).to(like.dtype) * _NEVER


def _weighted_sum(weights: Weights, states: States) -> Float[Tensor, "batch size"]:
    return (weights[..., None].to(states.dtype) * states).sum(1)


def _dot(states: States, vector: Float[Tensor, "batch size"]) -> Weights:
    return (states * vector[:, None].to(states.dtype)).sum(-1)


class Pooler(nn.Module):
    outputs = 1  # for each feature

    def forward(self, states: States, mask: Mask, context: Context) -> Float[Tensor, "batch size"]:
        raise NotImplementedError


class MeanPooler(Pooler):
    def forward(self, states: States, mask: Mask, context: Context) -> Tensor:
        return _weighted_sum(mask / mask.sum(1, keepdim=True), states)


class MaxPooler(Pooler):
    def forward(self, states: States, mask: Mask, context: Context) -> Tensor:
        return (states + _penalty(mask, states)[..., None]).amax(1)


class LastPooler(Pooler):
    def forward(self, states: States, mask: Mask, context: Context) -> Tensor:
        return _weighted_sum(mask & ~F.pad(mask, (0, 1))[:, 1:], states)


class MaxMeanPooler(Pooler):
    """The maximum detects a feature, and the mean tells how much of the text has it.

    For strided convolutions, whose states are never negative and are zero on padding.
    """

    outputs = 2

    def forward(self, states: States, mask: Mask, context: Context) -> Tensor:
        return torch.cat([states.amax(1), states.sum(1) / mask.float().sum(1, keepdim=True)], 1)


class GateAttention(Pooler):
    """AGA, eq. 9-10: the gated map, normalised over positions for each channel, weights the states."""

    def __init__(self, *, size: int, labels: int, epsilon: float) -> None:
        super().__init__()
        self.gate = AdaptiveGate(features=size, statistics=labels, epsilon=epsilon)

    def forward(self, states: States, mask: Mask, context: Context) -> Tensor:
        assert context.statistics is not None
        gated, passed = self.gate.with_valve(states, context.statistics)
        alpha = (gated + _penalty(mask, gated)[..., None]).softmax(1)
        context.show(attention=alpha, valve=passed, tcol=context.statistics)
        return (alpha * states).sum(1)


class Attention(Pooler):
    """One-layer attention (AAN, eq. 1-3). With `ids`, the score gains the user and product terms of eq. 9."""

    def __init__(self, *, size: int, ids: int = 0) -> None:
        super().__init__()
        self.project = nn.Linear(size, size)
        self.v = nn.Linear(size, 1, bias=False)
        self.project_ids = nn.Linear(ids, size, bias=False) if ids else None

    def scores(self, states: States, context: Context) -> Weights:
        scores: Tensor = self.v(self.project(states).tanh()).squeeze(-1)
        return scores if self.project_ids is None else scores + _dot(states, self.project_ids(context.ids))

    def weights(self, states: States, mask: Mask, context: Context) -> Weights:
        scores = self.scores(states, context)
        return (scores + _penalty(mask, scores)).softmax(1)

    def forward(self, states: States, mask: Mask, context: Context) -> Tensor:
        weights = self.weights(states, mask, context)
        context.show(attention=weights)
        return _weighted_sum(weights, states)


class UserProductAttention(Attention):
    """The attention of NSC+UPA: the user and the product enter inside the tanh."""

    def scores(self, states: States, context: Context) -> Weights:
        inner = self.project(states)
        if self.project_ids is not None:
            inner = inner + self.project_ids(context.ids)[:, None]
        scores: Tensor = self.v(torch.tanh(inner)).squeeze(-1)
        return scores


class AdaptiveAttention(Attention):
    """AAN, eq. 4-7: a second layer scores each state against the first layer's summary."""

    def weights(self, states: States, mask: Mask, context: Context) -> Weights:
        summary = _weighted_sum(super().weights(states, mask, context), states)
        scores = _dot(states, summary)
        return (scores + _penalty(mask, scores)).softmax(1)
