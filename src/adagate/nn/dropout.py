"""Leaky Dropout (AGA, eq. 12-13)."""

import torch
from torch import Tensor, nn


class LeakyDropout(nn.Module):
    """Dropout that turns units down instead of off.

    In training, each unit is kept with probability `1 - beta` and scaled by `1 / (1 - beta)`; the others are
    scaled by `(1 - beta) / c**2`. `c = math.inf` is ordinary dropout. In evaluation it is the identity.
    """

    def __init__(self, beta: float = 0.5, c: float = 500.0) -> None:
        super().__init__()
        if not 0 <= beta < 1 or c <= 0:
            raise ValueError(f"Leaky Dropout needs 0 <= beta < 1 and c > 0, but got beta={beta}, c={c}.")
        self.beta = beta
        self.c = c

    def forward(self, units: Tensor) -> Tensor:
        if not self.training or self.beta == 0:
            return units
        keep = 1 - self.beta
        kept = torch.rand(units.shape, device=units.device) < keep
        return units * torch.where(kept, 1 / keep, keep / self.c**2).to(units.dtype)

    def extra_repr(self) -> str:
        return f"beta={self.beta}, c={self.c}"
