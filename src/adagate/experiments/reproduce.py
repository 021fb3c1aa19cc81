"""Running one of a paper's experiments on one data set, and judging its claims."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from adagate.config import DEFAULT_PRESET, PRESETS
from adagate.experiments.folds import Split, random_folds
from adagate.experiments.protocols import WIDE_VALVE, Experiment, Row
from adagate.experiments.published import published
from adagate.experiments.runs import Entrant, Runs, run_all
from adagate.experiments.significance import Difference, difference
from adagate.experiments.summary import summarize
from adagate.progress import Progress
from adagate.rows import Rows

_FOLDS, _SEEDS = 10, 5


def reproduce(
    experiment: Experiment,
    name: str,
    parts: dict[str, Rows],
    *,
    runs: int | None,
    overrides: dict[str, Any],
    store: Path,
    progress: Progress,
) -> dict[str, Any]:
    """Ten folds, or five seeds where the set has a test file, unless `runs` asks for another number."""
    if "all" in parts:
        splits, seeds = random_folds(parts["all"], _FOLDS, seed=0)[:runs], 1
    else:
        splits, seeds = [Split(parts["train"], parts["test"], parts.get("dev"))], runs or _SEEDS
    entrants = {title: _entrant(row, name, overrides) for title, row in experiment.rows.items()}
    results = run_all(entrants, splits, seeds=seeds, store=store, progress=progress)

    measured = {line["model"]: line for line in summarize(results, splits)}
    models = [
        measured[title] | {"published": published(title, name), "curve": _mean_curve(results[title])}
        for title in experiment.rows
    ]
    claims = []
    for statement, better, worse in experiment.claims:
        if results.keys() >= {better, worse}:
            found = difference(results[better], results[worse], splits)
            claims.append({"claim": statement, "difference": found, "verdict": _verdict(found)})
    return {"set": name, "runs": len(splits) * seeds, "models": models, "claims": claims}


def _entrant(row: Row, name: str, overrides: dict[str, Any]) -> Entrant:
    """`fast`, and the baselines that start from no vectors, keep their own."""
    if row.model == DEFAULT_PRESET or (row.model in PRESETS and PRESETS[row.model].vectors == "none"):
        overrides = overrides | {"vectors": None}
    if row.model.startswith("aga"):
        overrides = overrides | {"epsilon": WIDE_VALVE.get(name)}
    return replace(Entrant.named(row.model, **overrides | row.settings), roles=row.roles)


def _mean_curve(runs: Runs) -> list[list[float]]:
    """Over the epochs that every run reached."""
    curves = (run.get("curve", []) for split in runs for run in split)
    return [np.mean(epoch, 0).tolist() for epoch in zip(*curves, strict=False)]


def _verdict(found: Difference) -> str:
    return "holds" if found["low"] > 0 else "the opposite" if found["high"] < 0 else "no measurable effect"
