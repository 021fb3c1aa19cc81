"""Counting labels by word, word pair, user or product: the global information of the gate."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from adagate.text.corpus import Corpus, Floats, Ints

_CHUNK_DOCUMENTS = 4096


def pair_buckets(left: Any, right: Any, buckets: int) -> Any:
    """Hash pairs of token ids, in arrays or tensors. Padding hashes to 0, which is never counted."""
    return (left * 1_000_003 + right) % buckets


def count_labels(keys: Ints, rows: Ints, size: int, targets: Any, *, once: bool = False) -> Any:
    """Sparse: for each of `size` keys, the summed `targets` of its rows. `once` ignores repeats in a row."""
    occurrences = sparse.csr_array((np.ones(len(keys), np.float32), (rows, keys)), (targets.shape[0], size))
    if once:
        occurrences.data[:] = 1
    return (occurrences.T @ targets).tocsr().astype(np.float32)


def term_counts(corpus: Corpus, targets: Any, vocabulary: int, *, once: bool = False) -> Floats:
    """TCoL (AGA, eq. 1): how often each token occurs under each label."""
    counts = np.zeros((vocabulary, targets.shape[1]), np.float32)
    for rows, tokens, owners in _chunks(corpus):
        counts += count_labels(tokens, owners, vocabulary, targets[rows], once=once).toarray()
    return counts


def token_counts(corpus: Corpus, vocabulary: int) -> Any:
    """A sparse row for each document, with the 32-bit indices that scikit-learn's SVM needs."""
    parts = []
    for rows, tokens, owners in _chunks(corpus):
        places = owners.astype(np.int32), tokens.astype(np.int32)
        parts.append(sparse.csr_array((np.ones(len(tokens)), places), (len(corpus[rows]), vocabulary)))
    return sparse.vstack(parts, "csr")


def pair_counts(corpus: Corpus, targets: Any, buckets: int) -> Floats:
    """How many documents of each label hold each hashed pair. A segment's last token pairs with padding."""
    counts = np.zeros((buckets, targets.shape[1]), np.float32)
    for rows, tokens, owners in _chunks(corpus):
        following = np.roll(tokens, -1)
        following[corpus[rows].segments.lengths.cumsum() - 1] = 0
        pairs = pair_buckets(tokens, following, buckets)
        counts += count_labels(pairs, owners, buckets, targets[rows], once=True).toarray()
    counts[0] = 0
    return counts


def _chunks(corpus: Corpus) -> Iterator[tuple[slice, Ints, Ints]]:
    for start in range(0, len(corpus), _CHUNK_DOCUMENTS):
        rows = slice(start, start + _CHUNK_DOCUMENTS)
        part = corpus[rows]
        tokens = part.tokens[part.segments.positions()].astype(np.int64)
        yield rows, tokens, np.arange(len(part)).repeat(part.lengths)
