"""The training objective."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from jaxtyping import Float
from torch import Tensor

from adagate.config import Settings
from adagate.labels import Task

Scores = Float[Tensor, "batch labels"]


def log_loss(logits: Scores, targets: Scores, task: Task, smoothing: float = 0) -> Float[Tensor, " batch"]:
    """Cross-entropy (AGA eq. 11, AAN eq. 12), or its sum over independent labels."""
    if task == "multi":
        smoothed = targets.lerp(1 - targets, smoothing / targets.shape[1])
        return F.binary_cross_entropy_with_logits(logits, smoothed, reduction="none").sum(1)
    return F.cross_entropy(logits, targets, reduction="none", label_smoothing=smoothing)


class Loss:
    """Log loss and, for ratings, the expected squared distance from the true rating."""

    def __init__(self, task: Task, values: Sequence[float] | None, prior: Tensor, settings: Settings) -> None:
        self.task: Task = task
        # Even smoothing would spread belief to distant ratings.
        self.smoothing = settings.smoothing if task == "single" else 0
        self.costs = None
        if values is not None and settings.order_weight:
            ratings = prior.new_tensor(values)
            variance = prior @ (ratings - prior @ ratings).square()
            self.costs = settings.order_weight * (ratings[:, None] - ratings).square() / variance

    def __call__(self, logits: Scores, targets: Scores, weights: Float[Tensor, " batch"]) -> Tensor:
        losses = log_loss(logits, targets, self.task, self.smoothing)
        if self.costs is not None:
            losses = losses + (logits.softmax(1) * (targets @ self.costs.to(targets.device))).sum(1)
        return (losses * weights).mean()

    def worsening(self, logits: Scores, targets: Scores) -> Scores:
        """For each row, the unit direction in which its scores get worse fastest."""
        chances = logits.sigmoid() if self.task == "multi" else logits.softmax(1)
        return F.normalize(chances - targets, dim=1)


def adversarial_shift(logits: Scores, rows: Tensor, direction: Scores, size: float) -> Tensor:
    """The move of a batch's word vectors that hurts it most, of length `size` for each text.

    Texts share the vectors of their common tokens, so the network still runs on distinct tokens only.
    """
    (gradient,) = torch.autograd.grad(logits, rows, direction)
    gradient[0] = 0  # padding stays zero
    shift: Tensor = gradient * (size * len(logits) ** 0.5 / gradient.norm().clamp(min=1e-12))
    return shift
