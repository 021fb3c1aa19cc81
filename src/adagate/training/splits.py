"""Holding rows out, with every label in proportion and identical texts together."""

from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adagate.errors import DataError
from adagate.text.corpus import Ints, Spans
from adagate.text.markup import strip_markup
from adagate.text.spool import in_chunks

_LARGEST_DEV_GROUP = (
    0.1  # of the dev rows: more copies of one text would decide the epoch and the calibration
)
_HARMLESS_COPIES = 5


def text_groups(texts: Iterable[str]) -> Ints:
    """A number for each text, shared by texts that differ only in case, spacing or markup, unless empty."""
    numbers: dict[bytes | int, int] = {}
    plain = ("".join(text.lower().split()) for chunk in in_chunks(texts) for text in strip_markup(chunk))
    keys = (
        sha256(text.encode(errors="surrogatepass")).digest() if text else row
        for row, text in enumerate(plain)
    )
    return np.fromiter((numbers.setdefault(key, len(numbers)) for key in keys), np.int64)


def held_out(groups: Ints, targets: Any, share: float, seed: int) -> NDArray[np.bool_]:
    """A flag for each dev row. Every label keeps at least one of its texts in training."""
    strata, ranks, sizes = _shuffled_strata(groups, targets, seed)
    # Rounding the running total, not each label's own quota, gives many small labels their share too.
    quotas = np.diff(np.round(sizes.cumsum() * share), prepend=0)
    copies = np.bincount(groups)
    would_swamp = copies > max(_LARGEST_DEV_GROUP * share * len(groups), _HARMLESS_COPIES)
    is_dev = ((ranks < np.minimum(quotas, sizes - 1)[strata]) & ~would_swamp)[groups]
    orphans = np.flatnonzero(targets[~is_dev].sum(0) == 0)
    return np.asarray(is_dev & ~np.isin(groups, groups[targets[:, orphans].sum(1) > 0]))


def check_folds(folds: int, most: int, what: str) -> None:
    if not 2 <= folds <= most:
        raise DataError(
            f"Cannot make {folds} folds: there must be 2 or more, and the data has {most:,} distinct {what}. "
            "Change --folds."
        )


def fold_numbers(groups: Ints, targets: Any, folds: int, seed: int) -> Ints:
    check_folds(folds, groups.max(initial=-1) + 1, "texts")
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
