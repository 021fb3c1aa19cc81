"""A comparison's results: each model's mean and spread, and how it differs from the best."""

from collections.abc import Sequence
from itertools import chain
from statistics import fmean, stdev
from typing import Any

from adagate.experiments.folds import Split
from adagate.experiments.runs import Runs
from adagate.experiments.significance import difference

_MEASURES = "accuracy", "micro_f1", "macro_f1", "rmse", "train_seconds", "texts_per_second", "megabytes"


def summarize(
    results: dict[str, Runs], splits: Sequence[Split], *, plain: bool = False
) -> list[dict[str, Any]]:
    """The most accurate model first."""
    flat = {name: list(chain.from_iterable(runs)) for name, runs in results.items()}
    everything = list(chain.from_iterable(flat.values()))
    measures = [name for name in _MEASURES if all(name in run for run in everything)]
    if {run["is_ordinal"] for run in everything} - {None} == {False}:  # the numbers are only class codes
        measures = [name for name in measures if name != "rmse"]
    best, *others = sorted(flat, key=lambda name: -fmean(run["accuracy"] for run in flat[name]))
    return [
        {
            "model": name,
            **{measure: _spread([run[measure] for run in flat[name]]) for measure in measures},
            "against_best": None
            if name == best
            else difference(results[name], results[best], splits, plain=plain),
        }
        for name in (best, *others)
    ]


def _spread(values: list[float]) -> dict[str, Any]:
    return {"mean": fmean(values), "sd": stdev(values) if len(values) > 1 else None, "runs": values}
