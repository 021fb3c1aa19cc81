"""Finding labels that are probably wrong: each row is judged by a model that never saw its text."""

from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adagate.config import Settings
from adagate.labels import Label, Task, label_numbers, numeric_values
from adagate.metrics import Flags
from adagate.progress import SILENT, Part, Progress
from adagate.rows import Columns, Rows
from adagate.runtime.probabilities import decide
from adagate.text.corpus import Floats, Ints
from adagate.training.pipeline import train
from adagate.training.splits import fold_numbers, text_groups
from adagate.training.targets import find_labels, target_matrix

_CONFLICTS_LISTED = 5


@dataclass(frozen=True)
class Finding:
    row: int  # a place in the audited rows
    suspicion: float  # from 0 to 1
    given: list[Label]
    suggested: list[Label]
    conflicts: list[int]  # some rows that have the same text and other labels

    @property
    def is_doubtful(self) -> bool:
        return self.given != self.suggested or bool(self.conflicts)


def audit(
    rows: Rows, preset: str, settings: Settings, *, folds: int, progress: Progress = SILENT
) -> list[Finding]:
    """A finding for each labelled row, the most suspicious first."""
    places = rows.labelled_places(progress)
    rows = rows.take(places)
    labels = find_labels(rows, progress)
    targets, groups = target_matrix(rows.labels, labels), text_groups(rows.texts)
    fold_of = fold_numbers(groups, targets, folds, settings.seed)
    truth, values = targets.toarray() > 0, numeric_values(labels)
    suspicion, suggested = np.zeros(len(rows)), np.zeros_like(truth)

    for fold in range(folds):
        inside, outside = (np.flatnonzero(flags).tolist() for flags in (fold_of == fold, fold_of != fold))
        shown = Part(progress, f"Fold {fold + 1} of {folds}", is_quiet=fold > 0)
        model = train(rows.take(outside), preset, settings, columns=Columns(), progress=shown)
        if not fold:  # or the folds' suspicions could be on different scales
            settings = replace(settings, ordinal=bool(values) and model.manifest.task == "ordinal")
        judged = rows.take(inside)
        known = model.predict_proba(*judged.inputs)
        # A label that only this fold has gets no probability, so a misspelt one comes first.
        columns = np.array(label_numbers(model.labels, labels))
        chances = np.zeros((len(inside), len(labels)))
        chances[:, columns] = known
        suspicion[inside] = suspicions(chances, truth[inside], model.manifest.task, values)
        suggested[np.ix_(fold_of == fold, columns)] = _flags(
            decide(known, model.manifest.thresholds), len(columns)
        )

    given, guessed = _named(truth, labels), _named(suggested, labels)
    conflicts = conflicting_rows(rows, groups, given)
    return [
        Finding(
            places[row],
            float(suspicion[row]),
            given[row],
            guessed[row],
            [places[other] for other in conflicts[row]],
        )
        for row in np.argsort(-suspicion, kind="stable")
    ]


def suspicions(chances: Floats, truth: Flags, task: Task, values: list[float] | None) -> Floats:
    if task == "multi":
        return np.asarray(np.abs(chances - truth).max(1))
    if task == "ordinal" and values:  # a neighbouring star is a matter of taste, and a distant one a mistake
        distances = np.abs(np.subtract.outer(truth @ values, values)) / np.ptp(values)
        return np.asarray((chances * distances).sum(1))
    # The margin, so that a hard text, with every label unlikely, does not pass for a wrong one.
    return np.asarray((1 + np.where(truth, 0, chances).max(1) - chances[truth]) / 2)


def conflicting_rows(rows: Rows, groups: Ints, labels: list[list[Label]]) -> list[list[int]]:
    """For each row, the first few that differ from it only in their labels. Two users may well disagree."""
    twins: dict[tuple[Any, ...], dict[tuple[Label, ...], list[int]]] = {}
    for row, key in enumerate(zip(groups.tolist(), *rows.ids.values(), strict=True)):
        if rows.texts[row].strip():
            twins.setdefault(key, {}).setdefault(tuple(labels[row]), []).append(row)
    conflicts: list[list[int]] = [[] for _ in range(len(rows))]
    for camps in twins.values():
        for camp in camps.values():
            others = chain.from_iterable(other for other in camps.values() if other is not camp)
            listed = sorted(islice(others, _CONFLICTS_LISTED))
            for row in camp:
                conflicts[row] = listed
    return conflicts


def _flags(decisions: NDArray[Any], size: int) -> Flags:
    return decisions if decisions.ndim == 2 else np.asarray(decisions[:, None] == np.arange(size))


def _named(flags: Flags, labels: list[Label]) -> list[list[Label]]:
    return [[labels[number] for number in np.flatnonzero(row)] for row in flags]
