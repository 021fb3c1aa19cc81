"""What encoders and poolers are given."""

from collections.abc import Callable
from typing import NamedTuple

import torch
import torch.nn.functional as F
from jaxtyping import Bool, Float, Int
from torch import Tensor

Trace = dict[str, Tensor] | None


class Sequences(NamedTuple):
    """Padded sequences of vectors, as an index into `rows`. Padding points at row 0, which is zeros.

    A layer applied to word vectors is a table: it runs once for each row, not once for each position. In
    training the rows are a batch's distinct tokens. In an exported graph they are the whole vocabulary, and
    onnxruntime computes the table once, when it loads.
    """

    rows: Float[Tensor, "rows width"]
    positions: Int[Tensor, "batch length"]
    mask: Bool[Tensor, "batch length"]
    lengths: Int[Tensor, " batch"]

    @classmethod
    def of(cls, rows: Tensor, positions: Tensor, lengths: Int[Tensor, " batch"]) -> "Sequences":
        mask = torch.arange(positions.shape[1], device=positions.device) < lengths[:, None]
        return cls(rows, positions * mask, mask, lengths)

    def vectors(self) -> Float[Tensor, "batch length width"]:
        return F.embedding(self.positions, self.rows)


class Context(NamedTuple):
    """What is known about each sequence besides its vectors."""

    ids: Float[Tensor, "batch ids"] | None = None  # the user's and the product's vectors, joined
    statistics: Float[Tensor, "batch length labels"] | None = None
    trace: Trace = None
    tokens: Int[Tensor, "batch length"] | None = None

    def show(self, **quantities: Tensor) -> None:
        """Make quantities that explanations show into outputs of the exported graph."""
        if self.trace is not None:
            self.trace.update(quantities)


def shortfall(size: int, step: int) -> int:
    """What to add to `size` so that sizes repeat: oneDNN compiles a kernel for each new shape."""
    return -size % max(step, 2 ** (size.bit_length() - 4))


def look_up(table: Tensor, index: Tensor, layer: Callable[[Tensor], Tensor]) -> Tensor:
    """`layer(table[index])`, ordered on export so that the layer is folded into the table."""
    if torch.compiler.is_exporting():
        return F.embedding(index, layer(table))
    return layer(F.embedding(index, table))
