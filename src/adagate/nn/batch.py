"""Documents as tensors for training: segments grouped by length, and each distinct token named once."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import torch
from jaxtyping import Float, Int
from torch import Tensor

from adagate.nn.sequences import shortfall
from adagate.text.corpus import Blocking, Corpus, Ints
from adagate.text.tokenizer import PADDING_ID

BLOCK_TOKENS = 65_536


class Block(NamedTuple):
    tokens: Int[Tensor, "segments length"]
    positions: Int[Tensor, "segments length"]  # in `Batch.distinct`
    lengths: Int[Tensor, " segments"]
    documents: Int[Tensor, " segments"]


@dataclass(frozen=True)
class Batch:
    distinct: Int[Tensor, " tokens"]
    blocks: list[Block]
    segments: Int[Tensor, "batch most"]  # each document's segments, numbered from 1 through the blocks
    counts: Int[Tensor, " batch"]
    ids: Int[Tensor, "batch roles"]
    # What each row added to the label counts of its ids and of its words: see `Evidence`.
    own: Float[Tensor, "batch roles labels"] | None = None
    own_text: Float[Tensor, "batch labels"] | None = None

    @classmethod
    def of(
        cls, corpus: Corpus, ids: Ints, device: torch.device | None = None, block_tokens: int = BLOCK_TOKENS
    ) -> Self:
        def tensor(array: Ints) -> Tensor:
            return torch.as_tensor(array, dtype=torch.long, device=device)

        segments, owners = corpus.segments, corpus.documents.owners()
        distinct = np.union1d(corpus.tokens[segments.positions()], [PADDING_ID])
        places = np.zeros(distinct[-1] + 1, np.int64)
        places[distinct] = np.arange(len(distinct))
        distinct = np.pad(distinct, (0, shortfall(len(distinct), 32)), constant_values=PADDING_ID)

        # Each block has a fixed cost in Python, which a little padding is cheaper than. On a GPU, much is.
        growth, margin = (1.25, 6) if device is None or device.type == "cpu" else (1, 256)
        groups = list(Blocking(block_tokens, growth, margin)(segments.lengths))
        blocks = []
        for rows in groups:
            tokens, lengths = segments[rows].padded(corpus.tokens).astype(np.int64), segments.lengths[rows]
            tokens[np.arange(tokens.shape[1]) >= lengths[:, None]] = PADDING_ID
            parts = tokens, places[tokens], lengths, owners[rows]
            blocks.append(Block(*map(tensor, parts)))
        numbers = np.concatenate(groups).argsort() + 1
        documents = corpus.documents
        return cls(
            tensor(distinct),
            blocks,
            tensor(documents.padded(numbers)),
            tensor(documents.lengths),
            tensor(ids),
        )
