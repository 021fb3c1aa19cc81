"""torch's Adam and AdaDelta, stepping only on the rows of a table that a batch used."""

from typing import Any

import torch
from torch import Tensor
from torch.optim.adadelta import adadelta
from torch.optim.adam import adam

from adagate.config import Settings
from adagate.nn.embeddings import Table
from adagate.nn.network import Network


class Optimizer:
    def __init__(self, network: Network, settings: Settings) -> None:
        self._settings = settings
        self._tables = [module.weight for module in network.modules() if isinstance(module, Table)]
        in_encoder = dict.fromkeys(network.word_level.encoder.parameters())
        self._text_tables = {network.words.weight, *(in_encoder.keys() & self._tables)}
        self._encoder = [weight for weight in in_encoder if weight not in self._text_tables]
        apart = {*self._tables, *self._encoder}
        self._others = [weight for weight in network.parameters() if weight not in apart]
        self._state: dict[Tensor, tuple[Tensor, Tensor, Tensor]] = {
            weight: (torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(()))
            for weight in network.parameters()
        }

    @torch.no_grad()
    def step(self, scale: float) -> None:
        """Update at `scale` times the learning rate, and clear the gradients."""
        settings = self._settings
        rate = settings.learning_rate * scale
        for group, factor in (self._encoder, settings.encoder_rate), (self._others, 1):
            used = [
                (weight, weight.grad, *self._state[weight]) for weight in group if weight.grad is not None
            ]
            self._update(used, rate * factor, decay=2 * settings.l2)
        for table in self._tables:
            if table.grad is not None:
                factor = settings.table_rate if table in self._text_tables else settings.id_rate
                self._update_rows(table, table.grad.coalesce(), rate * factor)
        for weight in self._state:
            weight.grad = None

    def _update_rows(self, table: Tensor, gradient: Tensor, rate: float) -> None:
        rows = gradient.indices()[0]
        *moments, steps = self._state[table]
        wholes = [table, *moments]
        parts = [whole.index_select(0, rows) for whole in wholes]
        self._update([(parts[0], gradient.values(), *parts[1:], steps)], rate, decay=0)
        for whole, part in zip(wholes, parts, strict=True):
            whole.index_copy_(0, rows, part)

    def _update(self, entries: list[Any], rate: float, decay: float) -> None:
        if not entries:
            return
        weights, gradients, first, second, steps = map(list, zip(*entries, strict=True))
        shared: dict[str, Any] = {"lr": rate, "weight_decay": decay, "maximize": False}
        if self._settings.optimizer == "adadelta":
            adadelta(weights, gradients, first, second, steps, rho=0.95, eps=1e-6, **shared)
        else:
            shared |= {"amsgrad": False, "beta1": 0.9, "beta2": 0.999, "eps": 1e-8}
            adam(weights, gradients, first, second, [], steps, fused=True, **shared)

    def tensors(self) -> list[Tensor]:
        """The whole state, for a checkpoint to save or to fill."""
        return [tensor for state in self._state.values() for tensor in state]
