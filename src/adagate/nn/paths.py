"""Linear paths from the words to the head."""

import torch
import torch.nn.functional as F
from jaxtyping import Float
from torch import Tensor, nn

from adagate.nn.evidence import Evidence
from adagate.nn.sequences import Sequences
from adagate.text.statistics import pair_buckets


class NgramEvidence(nn.Module):
    def __init__(self, *, vocabulary, prior):
        super().__init__()
        self.words = Evidence(keys=vocabulary, prior=prior)
        self.pairs = Evidence(keys=262139, prior=prior)

    def forward(self, tokens, mask, own):
        own = None if own is None else own[:, None]
        m = mask[..., None]
        pairs = pair_buckets(tokens[:, :-1], tokens[:, 1:], 262139)
        z = (
            torch.cat([(self.words(tokens, own) * m).sum(1), (self.pairs(pairs, own) * m[:, 1:]).sum(1)], 1)
            * m.sum(1).rsqrt()
        )
        return z * (torch.rand(len(z), 1) > 0.3) if self.training else z
