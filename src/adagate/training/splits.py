"""Holding rows out, with every label in proportion and identical texts together."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adagate.text.corpus import Ints, Spans
from adagate.text.markup import strip_markup
from adagate.text.spool import in_chunks


def text_groups(texts: Sequence[str]) -> Ints:
    """A number for each text, shared by texts that differ only in case, spacing or markup."""
    numbers: dict[bytes, int] = {}
    plain = ("".join(text.lower().split()) for chunk in in_chunks(texts) for text in strip_markup(chunk))
    keys = (sha256(text.encode(errors="surrogatepass")).digest() for text in plain)
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)


def held_out(groups: Ints, targets: Any, share: float, seed: int) -> NDArray[np.bool_]:
    """A flag for each dev row. Every label keeps at least one of its texts in training."""
    strata, ranks, sizes = _shuffled_strata(groups, targets, seed)
    # Rounding the running total, not each label's own quota, gives many small labels their share too.
    quotas = np.diff(np.round(sizes.cumsum() * share), prepend=0)
    is_dev = (ranks < np.minimum(quotas, sizes - 1)[strata])[groups]
    orphans = np.flatnonzero(targets[~is_dev].sum(0) == 0)
    return np.asarray(is_dev & ~np.isin(groups, groups[targets[:, orphans].sum(1) > 0]))


def fold_numbers(groups: Ints, targets: Any, folds: int, seed: int) -> Ints:
    strata, ranks, sizes = _shuffled_strata(groups, targets, seed)
    return np.asarray(((Spans.consecutive(sizes).starts[strata] + ranks) % folds)[groups])


def _shuffled_strata(groups: Ints, targets: Any, seed: int) -> tuple[Ints, Ints, Ints]:
    """Each group's stratum (its first row's rarest label), its random rank there, and the strata's sizes."""
    _, first_rows = np.unique(groups, return_index=True)
    rarity = 1 / np.maximum(targets.sum(0), 1)
    strata = np.asarray(targets[first_rows].multiply(rarity).tocsr().argmax(1)).ravel()
    order = np.lexsort([np.random.default_rng(seed).random(len(strata)), strata])
    sizes = np.bincount(strata)
    ranks = np.empty_like(order)
    ranks[order] = Spans(np.zeros_like(sizes), sizes).positions()
    return strata, ranks, sizes
