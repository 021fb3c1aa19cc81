"""Tables of learned vectors."""

import torch.nn.functional as F
from torch import Tensor, nn

from adagate.nn.int8 import to_int8


class Table(nn.Embedding):
    """An embedding table with sparse gradients, which can be stored as 8-bit integers once trained."""

    scales: Tensor | None

    def __init__(self, vectors: Tensor, *, padding: int | None = None) -> None:
        super().__init__(len(vectors), vectors.shape[1], padding, sparse=True, _weight=vectors)
        self.register_buffer("scales", None)

    def matrix(self) -> Tensor:
        return self.weight if self.scales is None else self.weight.float() * self.scales

    def forward(self, index: Tensor) -> Tensor:
        if self.scales is not None:
            return F.embedding(index, self.weight).float() * F.embedding(index, self.scales)
        return F.embedding(index, self.weight, padding_idx=self.padding_idx, sparse=self.training)

    def quantize(self) -> None:
        codes, self.scales = to_int8(self.weight.detach())
        self.weight = nn.Parameter(codes, requires_grad=False)
