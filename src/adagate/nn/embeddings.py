"""Tables of learned vectors."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn


class Table(nn.Module):
    """An embedding table with sparse gradients, which can be stored as 8-bit integers once trained."""

    scales: Tensor | None

    def __init__(self, vectors: Tensor, *, padding: int | None = None) -> None:
        super().__init__()
        self.weight = nn.Parameter(vectors)
        self.padding = padding
        self.register_buffer("scales", None)

    @property
    def width(self) -> int:
        return self.weight.shape[1]

    def matrix(self) -> Tensor:
        return self.weight if self.scales is None else self.weight.float() * self.scales

    def forward(self, index: Tensor) -> Tensor:
        if self.scales is not None:
            return F.embedding(index, self.weight).float() * F.embedding(index, self.scales)
        return F.embedding(index, self.weight, padding_idx=self.padding, sparse=self.training)

    @torch.no_grad()
    def quantize(self) -> None:
        self.scales = self.weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
        self.weight = nn.Parameter((self.weight / self.scales).round().to(torch.int8), requires_grad=False)
