"""What a model file says about itself."""

from dataclasses import dataclass
from typing import Any, TypedDict

from adagate.config import Segmenting
from adagate.labels import Label, Task
from adagate.text.tokenizer import Pipeline


class Record(TypedDict):
    rows: int
    held_out: dict[str, Any] | None  # scores, and the same for the majority baseline under "majority"
    epochs: int
    best_epoch: int
    refitted: bool
    vocabulary: int
    vectors: str


@dataclass(frozen=True, kw_only=True)
class Manifest:
    # What prediction needs
    task: Task
    labels: list[Label]
    values: list[float] | None  # the labels as ratings, when the task is ordinal
    prior: list[float]
    temperature: float
    thresholds: list[float] | None  # for each label, when the task is multi-label
    precision_curve: list[list[float]]  # threshold, precision and coverage on the held-out rows
    pipeline: Pipeline
    segments: Segmenting
    window: int
    padding: bool  # whether segments of unequal length may share a block
    roles: list[str]  # "user", "product" or both, in the order of the graphs' `ids` input
    columns: dict[str, Any]

    # For the record
    adagate_version: str
    preset: str
    settings: dict[str, Any]
    training: Record
