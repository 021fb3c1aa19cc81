"""Dividing rows into training and test sides: at random, by group, or forward in time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold

from adagate.metrics import Flags
from adagate.progress import SILENT
from adagate.rows import Rows
from adagate.text.corpus import Floats, Ints
from adagate.training.splits import check_folds, fold_numbers, text_groups
from adagate.training.targets import find_labels, target_matrix


@dataclass(frozen=True)
class Split:
    train: Rows
    test: Rows
    dev: Rows | None = None


def random_folds(rows: Rows, count: int, seed: int) -> list[Split]:
    """Every label in proportion, and identical texts together."""
    texts = text_groups(rows.texts)
    folds = fold_numbers(texts, target_matrix(rows.labels, find_labels(rows, SILENT)), count, seed)
    return _splits(rows, texts, ((folds != fold, folds == fold) for fold in range(count)))


def grouped_folds(rows: Rows, groups: Sequence[str], count: int) -> list[Split]:
    """No group is on both sides."""
    names = np.array([name.strip() for name in groups], object)
    check_folds(count, len(set(names)), "groups")
    tests = (np.isin(range(len(rows)), test) for _, test in GroupKFold(count).split(names, groups=names))
    return _splits(rows, text_groups(rows.texts), ((~test, test) for test in tests))


def folds_in_time(rows: Rows, times: Floats, count: int) -> list[Split]:
    """`count + 1` periods, each but the first tested after training on all before it."""
    starts = np.unique(np.sort(times)[np.arange(1, count + 1) * len(times) // (count + 1)])
    starts = starts[starts > times.min()]
    check_folds(count, len(starts), "periods to test on")
    periods = starts.searchsorted(times, "right")
    return _splits(rows, text_groups(rows.texts), ((periods < n, periods == n) for n in range(1, count + 1)))


def _splits(rows: Rows, texts: Ints, sides: Iterable[tuple[Flags, Flags]]) -> list[Split]:
    """A text that is tested is never trained on, even as another group's or an earlier day's."""
    return [
        Split(
            *(
                rows.take(np.flatnonzero(side).tolist())
                for side in (train & ~np.isin(texts, texts[test]), test)
            )
        )
        for train, test in sides
    ]
