"""The training loop."""

import math
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from adagate.config import Settings
from adagate.errors import AdagateError
from adagate.nn.network import Network
from adagate.progress import Progress
from adagate.text.corpus import Blocking, Ints
from adagate.training.calibration import fit_temperature
from adagate.training.checkpoint import Checkpoint
from adagate.training.examples import Examples, epoch_batches
from adagate.training.hardware import mixed_precision, seed_step
from adagate.training.losses import Loss, adversarial_shift
from adagate.training.optimizer import Optimizer
from adagate.training.team import ALONE, Team

_WARM_UP = 0.05
_ADVERSARY_WARM_UP = 0.3  # at full strength from the start, the network learns to ignore the text
_REFIT_RATE = 0.3
_REFIT_EPOCH = 2**31  # seeds the refit apart from every real epoch
_SCORING = Blocking(budget=16_384, growth=2, margin=16)


@dataclass
class History:
    steps: int = 0
    dev_losses: list[float] = field(default_factory=list)  # one for each finished epoch
    best_epoch: int = 0
    best_weights: dict[str, Tensor] | None = None


class Trainer:
    def __init__(
        self, network: Network, loss: Loss, settings: Settings, progress: Progress, team: Team = ALONE
    ) -> None:
        self.network = network
        self.team = team
        self.shared_network = team.sharing_gradients(network)
        self.loss = loss
        self.settings = settings
        self.progress = progress
        self.device = network.words.weight.device
        self.precision = partial(
            mixed_precision, self.device, is_transformer=settings.encoder == "transformer"
        )
        self.optimizer = Optimizer(network, settings)

    def fit(self, train: Examples, dev: Examples, epochs: int, checkpoint: Checkpoint) -> History:
        """Train, stopping early when the dev loss stalls, and keep the best epoch."""
        settings = self.settings
        history = self._restore(checkpoint.resumed) if checkpoint.resumed else History()
        per_epoch = math.ceil(len(train) / settings.batch_size)
        total = epochs * per_epoch
        # Under a falling learning rate the late epochs are the good ones, so a plateau says less.
        patience = max(settings.patience, epochs // 2 if settings.anneal else 0)

        for epoch in range(len(history.dev_losses), epochs):
            for rows in self._batches(train, np.arange(len(train)), epoch)[
                history.steps - epoch * per_epoch :
            ]:
                done = (history.steps + 0.5) / total
                seed_step(self.device, settings.seed, history.steps, self.team.rank)
                self.step(train, rows, self._rate(done), min(done / _ADVERSARY_WARM_UP, 1))
                history.steps += 1
                self.progress.advance("Training", history.steps, total)
                if checkpoint.is_due():
                    checkpoint.save(self._snapshot(history))

            history.dev_losses.append(self.team.leaders(self._dev_loss(dev)))
            if history.dev_losses[-1] <= min(history.dev_losses):
                history.best_epoch, history.best_weights = epoch + 1, deepcopy(self.network.state_dict())
            if epoch + 1 - history.best_epoch >= patience:
                break

        if history.best_weights is not None:
            self.network.load_state_dict(history.best_weights)
        return history

    def refit(self, examples: Examples, is_dev: Any) -> None:
        """A short, gentle pass that teaches the dev rows too, among enough others not to forget them."""
        dev_rows = np.flatnonzero(is_dev).repeat(max(self.settings.typical_epochs // 2, 1))
        others = np.random.default_rng(self.settings.seed).permutation(np.flatnonzero(~is_dev))
        seed_step(self.device, self.settings.seed, _REFIT_EPOCH, self.team.rank)
        batches = self._batches(
            examples, np.concatenate([dev_rows, others[: 2 * len(dev_rows)]]), _REFIT_EPOCH
        )
        for number, rows in enumerate(batches):
            self.step(examples, rows, _REFIT_RATE * self._rate((number + 0.5) / len(batches)), 1)
            self.progress.advance("Adding the held-out rows", number + 1, len(batches))

    def step(self, examples: Examples, rows: Ints, rate: float, adversary: float) -> None:
        network, settings, rows = self.network, self.settings, self.team.share(rows)
        if not network.training:
            network.train()
        batch = examples.training_batch(rows, network, settings.id_dropout)
        targets, weights = examples.answers(rows, self.device)

        vectors = network.words(batch.distinct)
        if settings.adversarial:
            with self.precision():
                logits = network(batch, vectors).float()
            direction = self.loss.worsening(logits.detach(), targets)
            vectors = vectors + adversarial_shift(
                logits, vectors, direction, settings.adversarial * adversary
            )
        with self.precision():
            logits = self.shared_network(batch, vectors).float()

        loss = self.loss(logits, targets, weights)
        _check_finite(loss, settings)
        loss.backward()
        self.optimizer.step(rate)

    @torch.no_grad()
    def logits(self, examples: Examples) -> Tensor:
        self.network.eval()
        blocks = list(_SCORING(examples.corpus.lengths))
        with self.precision():
            scores = torch.cat([self.network(examples.batch(rows, self.network)) for rows in blocks])
        _check_finite(scores, self.settings)
        return scores.float().cpu()[np.concatenate(blocks).argsort()]

    def calibrate(self, logits: Tensor, dev: Examples) -> tuple[float, float]:
        return fit_temperature(logits, *dev.answers(np.arange(len(dev)), logits.device), self.loss.task)

    def _dev_loss(self, dev: Examples) -> float:
        """Calibrated first: a network that is more often right should not lose for being overconfident."""
        if not len(dev):
            return 0
        logits = self.logits(dev)
        _, loss = self.calibrate(logits, dev)
        is_right = dev.targets[np.arange(len(dev)), logits.argmax(1).tolist()]
        self.progress.held_out(loss, float(is_right.mean()))
        return loss

    def _rate(self, done: float) -> float:
        return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)) if self.settings.anneal else 1

    def _batches(self, examples: Examples, rows: Ints, epoch: int) -> list[Ints]:
        # Segments are regrouped by length inside a batch, so only whole texts need sorting here.
        lengths = examples.corpus.lengths if self.settings.segments != "sentences" else None
        return epoch_batches(rows, lengths, self.settings.batch_size, (self.settings.seed, epoch))

    def _snapshot(self, history: History) -> dict[str, Any]:
        return {
            "history": vars(history),
            "network": self.network.state_dict(),
            "optimizer": self.optimizer.tensors(),
        }

    def _restore(self, state: dict[str, Any]) -> History:
        self.network.load_state_dict(state["network"])
        for tensor, saved in zip(self.optimizer.tensors(), state["optimizer"], strict=True):
            tensor.copy_(saved)
        self.progress.note(f"Resuming after step {state['history']['steps']:,}.")
        return History(**state["history"])


def _check_finite(values: Tensor, settings: Settings) -> None:
    if not values.isfinite().all():
        raise AdagateError(
            "Training diverged: the loss is NaN or infinite. "
            f"Try a --learning-rate below {settings.learning_rate}."
        )
