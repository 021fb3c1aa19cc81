"""Corpus statistics as inputs to a network."""

import torch
import torch.nn.functional as F
from jaxtyping import Float, Int
from torch import Tensor, nn

from adagate.nn.int8 import to_int8
from adagate.nn.sequences import Sequences, look_up
from adagate.text.statistics import pair_buckets

_PAIR_BUCKETS = 2**18
_PAIR_COUNTS = 10 * _PAIR_BUCKETS  # with more than ten labels there are fewer buckets
_HIDDEN_SHARE = 0.3


def token_pairs(tokens: Int[Tensor, "batch length"], buckets: int) -> Int[Tensor, "batch length"]:
    """The bucket of the pair that each token starts."""
    pairs: Tensor = pair_buckets(tokens, F.pad(tokens[:, 1:], (0, 1)), buckets)
    return pairs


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
    codes: Tensor | None

    def __init__(self, *, keys: int, prior: Tensor) -> None:
        super().__init__(keys=keys, labels=len(prior))
        self.register_buffer("prior", prior.clamp(min=1e-6))
        self.register_buffer("codes", None)
        self.step = 1.0

    def forward(self, keys: Int[Tensor, "*batch"], own: Tensor | None) -> Float[Tensor, "*batch labels"]:
        """`own` is what a training row added to the counts. Left in, it would give the answer away."""
        if self.codes is not None:
            return F.embedding(keys, self.codes).float() * self.step
        if own is None:
            return look_up(self.counts, keys, self._log_ratios)
        return self._log_ratios((F.embedding(keys, self.counts) - own).clamp(min=0))

    def quantize(self) -> None:
        """Keep the ratios as bytes, which load sooner than counts and stay in the processor's cache."""
        codes, step = to_int8(self._log_ratios(self.counts).flatten())
        self.codes, self.step = codes.view_as(self.counts), step.item()

    def _log_ratios(self, counts: Tensor) -> Tensor:
        pseudo_rows = len(self.prior)
        return ((counts / self.prior + pseudo_rows) / (counts.sum(-1, keepdim=True) + pseudo_rows)).log()


class NgramEvidence(nn.Module):
    """A text's summed evidence, from its words and from its pairs of neighbouring words."""

    def __init__(self, *, vocabulary: int, prior: Tensor) -> None:
        super().__init__()
        self.words = Evidence(keys=vocabulary, prior=prior)
        self.pairs = Evidence(keys=min(_PAIR_BUCKETS, _PAIR_COUNTS // len(prior)), prior=prior)
        self.size = 2 * len(prior)

    def forward(
        self, tokens: Int[Tensor, "batch length"], words: Sequences, own: Float[Tensor, "batch labels"] | None
    ) -> Float[Tensor, "batch size"]:
        """Padding has the key 0, which is never counted and so is no evidence."""
        own = None if own is None else own[:, None]
        pairs = token_pairs(tokens, len(self.pairs.counts))
        totals = torch.cat([self.words(tokens, own).sum(1), self.pairs(pairs, own).sum(1)], 1)
        if self.training:  # or the convolutions would leave the work to these
            totals = totals * (torch.rand(len(totals), 1, device=totals.device) > _HIDDEN_SHARE)
        return totals * words.lengths[:, None].float().rsqrt()
