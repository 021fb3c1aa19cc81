"""Tables of learned vectors."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from adagate.nn.int8 import to_int8

_ADAPTER_DROPOUT = 0.4
_ROWS_AT_ONCE = 4096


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

    def folded(self) -> "Table":
        """A plain table with the same vectors."""
        return self


class AdaptedTable(Table):
    """Adds to each word's vector what a small network makes of its pretrained one.

    Tuning a table moves only the words of the training text. The network moves their neighbours with them,
    and costs nothing in prediction, since it is folded into the table.
    """

    pretrained: Tensor

    def __init__(self, vectors: Tensor, pretrained: Tensor, *, hidden: int, padding: int) -> None:
        super().__init__(vectors, padding=padding)
        self.register_buffer("pretrained", pretrained, persistent=False)
        self.read = nn.Linear(pretrained.shape[1], hidden)
        self.write = nn.Linear(hidden, vectors.shape[1], bias=False)
        nn.init.zeros_(self.write.weight)

    def forward(self, index: Tensor) -> Tensor:
        # One dropout mask for all the words works as well as one for each, and is far quicker to draw.
        kept = F.dropout(torch.ones_like(self.pretrained[0]), _ADAPTER_DROPOUT, self.training)
        hidden = F.linear(F.embedding(index, self.pretrained), self.read.weight * kept, self.read.bias)
        change: Tensor = self.write(hidden.relu()) * (index[..., None] != self.padding_idx)
        return super().forward(index) + change

    @torch.no_grad()
    def folded(self) -> Table:
        every_word = torch.arange(len(self.weight), device=self.weight.device).split(_ROWS_AT_ONCE)
        return Table(torch.cat(list(map(self.eval(), every_word))), padding=self.padding_idx)
