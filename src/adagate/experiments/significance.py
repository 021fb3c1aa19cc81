"""Whether one model is really more accurate than another."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import stats

from adagate.experiments.folds import Split
from adagate.experiments.runs import Runs
from adagate.text.corpus import Floats


class Difference(TypedDict):
    """In accuracy, with its 95% interval and two-sided p-value."""

    mean: float
    low: float
    high: float
    p: float


def difference(first: Runs, second: Runs, splits: Sequence[Split], *, plain: bool = False) -> Difference:
    """`plain` is the papers' paired t-test over runs, which takes them for independent and is too sure."""
    gaps = _accuracies(first) - _accuracies(second)
    if plain:
        return _t_test(gaps.ravel(), _variance(gaps.ravel()) / gaps.size)
    if len(splits) > 1:
        # Nadeau and Bengio's correction, for training sets that overlap.
        overlap = np.mean([len(split.test) / len(split.train) for split in splits])
        return _t_test(gaps.mean(1), _variance(gaps.mean(1)) * float(1 / len(splits) + overlap))
    # One test file: both its rows and the seeds are samples.
    by_row = _share_right(first) - _share_right(second)
    return _t_test(by_row, _variance(by_row) / len(by_row) + _variance(gaps[0]) / gaps.size)


def _t_test(gaps: Floats, variance: float) -> Difference:
    mean, error = float(gaps.mean()), max(variance**0.5, 1e-12)
    if len(gaps) < 2:
        return {"mean": mean, "low": -1, "high": 1, "p": 1}
    student = stats.t(len(gaps) - 1)
    margin = float(student.ppf(0.975)) * error
    p = 2 * float(student.sf(abs(mean) / error))
    return {"mean": mean, "low": mean - margin, "high": mean + margin, "p": p}


def _variance(values: Floats) -> float:
    return float(values.var(ddof=1)) if len(values) > 1 else 0


def _accuracies(runs: Runs) -> Floats:
    return np.array([[run["accuracy"] for run in split] for split in runs])


def _share_right(runs: Runs) -> Floats:
    return np.asarray(np.mean([list(map(int, run["right"])) for run in runs[0]], 0))
