"""Encoders of the models that the AGA paper compares itself with."""

import torch
import torch.nn.functional as F
from jaxtyping import Float
from torch import Tensor, nn

from adagate.nn.convolutions import FilterBank
from adagate.nn.embeddings import Table
from adagate.nn.encoders import Encoder, Lstm
from adagate.nn.evidence import token_pairs
from adagate.nn.sequences import Context, Sequences

_PYRAMID_HALVINGS = 3
_PAIR_BUCKETS = 2**17


class BiLstm(Encoder):
    """Each text is reversed within its own length, so the backward LSTM never reads padding first."""

    def __init__(self, *, inputs: int, hidden: int) -> None:
        super().__init__()
        self.onward = Lstm(inputs=inputs, hidden=hidden)
        self.backward = Lstm(inputs=inputs, hidden=hidden)
        self.size = 2 * hidden

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        places = torch.arange(sequences.positions.shape[1], device=sequences.rows.device)
        mirror = torch.where(sequences.mask, sequences.lengths[:, None] - 1 - places, places)
        states = self.backward(sequences._replace(positions=sequences.positions.gather(1, mirror)), context)
        unmirrored = states.gather(1, mirror[..., None].expand_as(states))
        return torch.cat([self.onward(sequences, context), unmirrored], -1)


class Stack(Encoder):
    """One encoder reads another's states, as in C-LSTM."""

    def __init__(self, lower: Encoder, upper: Encoder) -> None:
        super().__init__()
        self.lower = lower
        self.upper = upper
        self.size = upper.size

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        rows = F.pad(self.lower(sequences, context).flatten(0, 1), (0, 0, 1, 0))
        positions = torch.arange(1, rows.shape[0], device=rows.device).view_as(sequences.positions)
        states: Tensor = self.upper(Sequences.of(rows, positions, sequences.lengths), context)
        return states


class Pyramid(Encoder):
    """DPCNN: region embeddings, then pairs of pre-activated convolutions with shortcuts and halvings."""

    stride = 2**_PYRAMID_HALVINGS

    def __init__(self, *, inputs: int, filters: int) -> None:
        super().__init__()
        self.regions = FilterBank(inputs=inputs, width=3, filters=filters)
        self.layers = nn.ModuleList(nn.Linear(3 * filters, filters) for _ in range(2 * _PYRAMID_HALVINGS + 2))
        self.size = filters

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        states: Tensor = self.regions(sequences)
        mask = sequences.mask[..., None]
        for first in range(0, len(self.layers), 2):
            if first:
                neighbours = _neighbours(states.masked_fill(~mask, -torch.inf), -torch.inf)
                mask = mask[:, ::2]
                states = torch.stack(neighbours)[:, :, ::2].amax(0).masked_fill(~mask, 0)
            inner = states
            for layer in self.layers[first], self.layers[first + 1]:
                inner = layer(torch.cat(_neighbours(inner.relu() * mask, 0), -1))
            states = states + inner
        return states


class WordsAndPairs(Encoder):
    """fastText's bag: each word's vector, and a vector for the hashed pair that it starts."""

    def __init__(self, *, inputs: int) -> None:
        super().__init__()
        self.pairs = Table(torch.zeros(_PAIR_BUCKETS, inputs), padding=0)
        self.size = inputs

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        assert context.tokens is not None
        pairs: Tensor = self.pairs(token_pairs(context.tokens, _PAIR_BUCKETS))
        return sequences.vectors() + pairs

    def quantize(self, rows: Tensor) -> None:
        self.pairs.quantize()


class TfIdf(Encoder):
    """A linear model of a text's unit-length TF-IDF vector, in which a word counts once.

    A word's row holds its weight for each label times its IDF, and then the IDF. The mean state is the score.
    """

    def __init__(self, *, labels: int) -> None:
        super().__init__()
        self.size = labels

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        ordered = sequences.positions.topk(sequences.positions.shape[1]).values  # padding stays last
        rows = F.embedding(ordered * (ordered != F.pad(ordered, (1, 0))[:, :-1]), sequences.rows)
        norms = rows[..., -1].square().sum(1).sqrt().clamp(min=1e-6)
        return rows[..., :-1] * (sequences.lengths / norms)[:, None, None]


def _neighbours(states: Float[Tensor, "batch length size"], outside: float) -> list[Tensor]:
    padded = F.pad(states, (0, 0, 1, 1), value=outside)
    return [padded[:, :-2], states, padded[:, 2:]]
