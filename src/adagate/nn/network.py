"""The one network. It only wires together the parts that it is given."""

from itertools import accumulate

import torch
import torch.nn.functional as F
from jaxtyping import Float, Int
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from adagate.nn.batch import Batch, Block
from adagate.nn.embeddings import Table
from adagate.nn.encoders import Encoder
from adagate.nn.evidence import NgramEvidence, TermCounts
from adagate.nn.head import Head, Identities
from adagate.nn.poolers import Pooler
from adagate.nn.sequences import Context, Sequences, Trace

_KEPT_BLOCKS = 2


class Level(nn.Module):
    """An encoder, then a pooler."""

    def __init__(self, encoder: Encoder, pooler: Pooler) -> None:
        super().__init__()
        self.encoder = encoder
        self.pooler = pooler
        self.size = encoder.size * pooler.outputs

    def forward(self, sequences: Sequences, context: Context) -> Float[Tensor, "batch size"]:
        mask = sequences.mask[:, :: self.encoder.stride]
        pooled: Tensor = self.pooler(self.encoder(sequences, context), mask, context)
        return pooled


class Network(nn.Module):
    """Words make segments, segments make a document, and the head scores the labels.

    A flat network has no `sentence_level`: its one segment is the document.
    """

    def __init__(
        self,
        *,
        words: Table,
        term_counts: TermCounts | None,
        identities: Identities | None,
        word_level: Level,
        ngrams: NgramEvidence | None,
        sentence_level: Level | None,
        head: Head,
    ) -> None:
        super().__init__()
        self.words = words
        self.term_counts = term_counts
        self.identities = identities
        self.word_level = word_level
        self.ngrams = ngrams
        self.sentence_level = sentence_level
        self.head = head

    def forward(self, batch: Batch, rows: Tensor | None = None) -> Float[Tensor, "batch labels"]:
        """`rows` stands in for the vectors of `batch.distinct`, so that training can perturb them."""
        rows = self.words(batch.distinct) if rows is None else rows

        def read(block: Block) -> Tensor:
            return self.read_segments(
                Sequences.of(rows, block.positions, block.lengths),
                block.tokens,
                batch.ids[block.documents],
                None if batch.own_text is None else batch.own_text[block.documents],
            )

        # Past this room, a block's activations are dropped and computed again for its gradient.
        room = _KEPT_BLOCKS * self.word_level.encoder.block_tokens
        totals = accumulate(block.tokens.numel() for block in batch.blocks)
        segments = [
            checkpoint(read, block, use_reentrant=False) if self.training and total > room else read(block)
            for block, total in zip(batch.blocks, totals, strict=True)
        ]
        return self.read_documents(torch.cat(segments), batch.segments, batch.counts, batch.ids, batch.own)

    def read_segments(
        self,
        words: Sequences,
        tokens: Int[Tensor, "batch length"],
        ids: Tensor,
        own: Tensor | None = None,
        trace: Trace = None,
    ) -> Float[Tensor, "batch size"]:
        statistics = None if self.term_counts is None else self.term_counts(tokens)
        features: Tensor = self.word_level(words, Context(self._id_vectors(ids), statistics, trace, tokens))
        if self.ngrams is not None:
            return torch.cat([features, self.ngrams(tokens, words, own)], -1)
        return features

    def read_documents(
        self,
        vectors: Tensor,
        segments: Tensor,
        counts: Tensor,
        ids: Tensor,
        own: Tensor | None = None,
        trace: Trace = None,
    ) -> Float[Tensor, "batch labels"]:
        if self.sentence_level is None:
            return self.score(vectors[segments[:, 0] - 1], ids, own)
        sequences = Sequences.of(F.pad(vectors, (0, 0, 1, 0)), segments, counts)
        return self.score(
            self.sentence_level(sequences, Context(self._id_vectors(ids), None, trace)), ids, own
        )

    def score(
        self, features: Tensor, ids: Tensor, own: Tensor | None = None
    ) -> Float[Tensor, "batch labels"]:
        known = None if self.identities is None else self.identities.statistics(ids, own)
        logits: Tensor = self.head(features, known)
        return logits

    def quantize(self) -> None:
        self.words.quantize()
        self.word_level.encoder.quantize(self.words.matrix())
        if self.ngrams is not None:
            self.ngrams.words.quantize()
            self.ngrams.pairs.quantize()

    def _id_vectors(self, ids: Tensor) -> Tensor | None:
        return None if self.identities is None else self.identities(ids)
