"""Corpus statistics as inputs to a network."""

import torch
import torch.nn.functional as F
from jaxtyping import Float, Int
from torch import Tensor, nn

from adagate.nn.sequences import look_up


class LabelCounts(nn.Module):
    """How often each key (a word, a user, a product) was seen under each label."""

    counts: Tensor

    def __init__(self, *, keys: int, labels: int) -> None:
        super().__init__()
        self.register_buffer("counts", torch.zeros(keys, labels))


class TermCounts(LabelCounts):
    """TCoL as the AGA paper uses it (eq. 6): raw counts over the size of the vocabulary."""

    def forward(self, tokens: Int[Tensor, "batch length"]) -> Float[Tensor, "batch length labels"]:
        vocabulary = (self.counts.sum(1) > 0).sum().clamp(min=1)
        return look_up(self.counts, tokens, lambda counts: counts / vocabulary)


class Evidence(LabelCounts):
    """Smoothed log ratios: how much likelier each label is with this key than without."""

    prior: Tensor

    def __init__(self, *, keys: int, prior: Tensor) -> None:
        super().__init__(keys=keys, labels=len(prior))
        self.register_buffer("prior", prior.clamp(min=1e-6))

    def forward(self, keys: Int[Tensor, "*batch"], own: Tensor | None) -> Float[Tensor, "*batch labels"]:
        """`own` is what a training row added to the counts. Left in, it would give the answer away."""
        if own is None:
            return look_up(self.counts, keys, self._log_ratios)
        return self._log_ratios((F.embedding(keys, self.counts) - own).clamp(min=0))

    def _log_ratios(self, counts: Tensor) -> Tensor:
        pseudo_rows = len(self.prior)
        return ((counts / self.prior + pseudo_rows) / (counts.sum(-1, keepdim=True) + pseudo_rows)).log()
