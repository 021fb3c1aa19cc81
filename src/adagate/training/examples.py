"""Tokenised, labelled rows, and the order in which training meets them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from adagate.nn.batch import Batch
from adagate.nn.evidence import Evidence
from adagate.nn.network import Network
from adagate.text.corpus import Corpus, Floats, Ints
from adagate.text.ids import UNKNOWN
from adagate.text.statistics import count_labels, pair_counts, term_counts

_POOL_BATCHES = 16


@dataclass(frozen=True)
class Examples:
    corpus: Corpus
    ids: Ints  # rows by roles
    targets: Any  # sparse, rows by labels
    weights: Floats
    groups: Ints  # equal for identical texts
    is_real: NDArray[np.bool_]  # made-up rows are trained on, but never counted in statistics

    def __len__(self) -> int:
        return len(self.corpus)

    def __getitem__(self, rows: Ints) -> "Examples":
        return Examples(
            self.corpus[rows],
            self.ids[rows],
            self.targets[rows],
            self.weights[rows],
            self.groups[rows],
            self.is_real[rows],
        )

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            self.corpus.followed_by(other.corpus),
            np.concatenate([self.ids, other.ids]),
            sparse.vstack([self.targets, other.targets], "csr"),
            np.concatenate([self.weights, other.weights]),
            np.concatenate([self.groups, other.groups]),
            np.concatenate([self.is_real, other.is_real]),
        )

    def count_into(self, network: Network) -> None:
        """Fill the network's corpus statistics from these rows, and from no others."""
        if network.term_counts is not None:
            table = network.term_counts.counts
            table.copy_(torch.from_numpy(term_counts(self.corpus, self._counted, len(table))))
        if network.ngrams is not None:
            table = network.ngrams.words.counts
            table.copy_(torch.from_numpy(term_counts(self.corpus, self._counted, len(table), once=True)))
            table = network.ngrams.pairs.counts
            table.copy_(torch.from_numpy(pair_counts(self.corpus, self._counted, len(table))))
        for role, evidence in enumerate(network.identities.evidence if network.identities else []):
            assert isinstance(evidence, Evidence)
            counts = count_labels(
                self.ids[:, role], np.arange(len(self)), len(evidence.counts), self._counted
            ).toarray()
            counts[UNKNOWN] = 0
            evidence.counts.copy_(torch.from_numpy(counts))

    def batch(self, rows: Ints, network: Network) -> Batch:
        device, block_tokens = network.words.weight.device, network.word_level.encoder.block_tokens
        return Batch.of(self.corpus[rows], self.ids[rows], device, block_tokens)

    def training_batch(self, rows: Ints, network: Network, id_dropout: float) -> Batch:
        """Leaves the rows' own labels out of the statistics, and hides some ids to train the unknown ones."""
        batch = self.batch(rows, network)
        device = batch.ids.device
        if network.ngrams is not None:
            own_text = self._own_text[self.groups[rows]].toarray()
            batch = replace(batch, own_text=torch.as_tensor(own_text, device=device))
        if not self.ids.shape[1]:
            return batch
        own = np.stack([counts[keys[rows]].toarray() for keys, counts in self._own_counts], 1)
        # The first column hides all of a row's ids at once, as when neither user nor product is known.
        hidden = torch.rand(len(rows), 1 + self.ids.shape[1], device=device) < id_dropout / 2
        ids = batch.ids.masked_fill(hidden[:, :1] | hidden[:, 1:], UNKNOWN)
        return replace(batch, ids=ids, own=torch.as_tensor(own, device=device))

    def answers(self, rows: Ints, device: torch.device) -> tuple[Tensor, Tensor]:
        """Targets and row weights."""
        targets = torch.as_tensor(self.targets[rows].toarray(), device=device)
        return targets, torch.as_tensor(self.weights[rows], device=device)

    @cached_property
    def _counted(self) -> Any:
        return self.targets.multiply(self.is_real[:, None]).tocsr()

    @cached_property
    def _own_counts(self) -> list[tuple[Ints, Any]]:
        """For each role, the labels that a row and its duplicates gave to the row's id."""
        tables: list[tuple[Ints, Any]] = []
        for ids in self.ids.T:
            distinct, keys = np.unique(self.groups * (ids.max() + 1) + ids, return_inverse=True)
            tables.append((keys, count_labels(keys, np.arange(len(self)), len(distinct), self._counted)))
        return tables

    @cached_property
    def _own_text(self) -> Any:
        """The labels of each group of identical texts."""
        return count_labels(self.groups, np.arange(len(self)), self.groups.max() + 1, self._counted)


def epoch_batches(rows: Ints, lengths: Ints | None, size: int, seed: tuple[int, ...]) -> list[Ints]:
    """`rows` in shuffled batches. Given `lengths`, each batch is drawn from texts of similar length."""
    random = np.random.default_rng(seed)
    order = random.permutation(rows)
    if lengths is not None:
        order = order[np.lexsort([lengths[order], np.arange(len(order)) // (size * _POOL_BATCHES)])]
    return [order[start : start + size] for start in random.permutation(range(0, len(order), size))]
