"""Encoders: a sequence of vectors in, a sequence of `size` features out."""

import torch
import torch.nn.functional as F
from jaxtyping import Float
from torch import Tensor, nn
from torch._higher_order_ops.scan import scan

from adagate.nn.batch import BLOCK_TOKENS
from adagate.nn.sequences import Context, Sequences, shortfall


class Encoder(nn.Module):
    """Its output at padded positions is finite but arbitrary, and no real position depends on padding."""

    size: int
    stride = 1  # input positions for each output
    block_tokens = BLOCK_TOKENS  # how many it can train on at once, in under a gigabyte

    def forward(self, sequences: Sequences, context: Context) -> Float[Tensor, "batch length size"]:
        raise NotImplementedError

    def quantize(self, rows: Tensor) -> None:
        """Trade a little precision for speed in the exported graph. `rows` are all the word vectors."""


class Unchanged(Encoder):
    def __init__(self, *, inputs: int) -> None:
        super().__init__()
        self.size = inputs

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        return sequences.vectors()


class Lstm(Encoder):
    """A one-directional LSTM (AGA, eq. 5). With `ids`, the user and product join each input (AAN, 3.2)."""

    def __init__(self, *, inputs: int, hidden: int, ids: int = 0) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs + ids, hidden)
        self.size = hidden
        self.inputs = inputs
        self.reads_ids = ids > 0

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        ids = context.ids if self.reads_ids else None
        if torch.compiler.is_exporting():
            return self._scan_table(sequences, ids).transpose(0, 1)
        count, length = sequences.positions.shape
        more_rows, more_steps = shortfall(count, 16), shortfall(length, 2)
        positions = F.pad(sequences.positions, (0, more_steps, 0, more_rows))
        steps = F.embedding(positions.T, sequences.rows)
        if ids is not None:
            ids = F.pad(ids, (0, 0, 0, more_rows)).to(steps.dtype)
            steps = torch.cat([steps, ids.expand(len(steps), -1, -1)], -1)
        states: Tensor = self.lstm(steps)[0]
        return states[:length, :count].transpose(0, 1)

    def _scan_table(self, sequences: Sequences, ids: Tensor | None) -> Tensor:
        """torch's recurrence with the input weights as a table, which ONNX's own LSTM cannot take."""
        input_weights, recurrent_weights, input_bias, recurrent_bias = self.lstm.parameters()
        table = F.linear(sequences.rows, input_weights[:, : self.inputs], input_bias + recurrent_bias)
        from_ids = None if ids is None else F.linear(ids, input_weights[:, self.inputs :])
        recurrent = recurrent_weights.T.contiguous()

        def step(state: tuple[Tensor, Tensor], positions: Tensor) -> tuple[tuple[Tensor, Tensor], Tensor]:
            hidden, cell = state
            given = F.embedding(positions, table)
            gates = torch.addmm(given if from_ids is None else given + from_ids, hidden, recurrent)
            write, keep, candidate, show = gates.chunk(4, 1)
            cell = keep.sigmoid() * cell + write.sigmoid() * candidate.tanh()
            hidden = show.sigmoid() * cell.tanh()
            return (hidden, cell), hidden.clone()

        zeros = table.new_zeros(sequences.positions.shape[0], self.size)
        states: Tensor = scan(step, (zeros, zeros.clone()), sequences.positions.T)[1]
        return states
