"""Convolutions over word vectors (AGA, eq. 4), computed as sums of table rows."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from jaxtyping import Float
from torch import Tensor, nn

from adagate.nn.encoders import Encoder
from adagate.nn.sequences import Context, Sequences


class FilterBank(nn.Module):
    """Filters of one width, zero-padded to keep the length. Each tap makes a table of its own."""

    def __init__(self, *, inputs: int, width: int, filters: int) -> None:
        super().__init__()
        bound = (inputs * width) ** -0.5
        self.taps = nn.Parameter(torch.empty(width, inputs, filters).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(filters))
        self.centre = (width - 1) // 2

    def tables(self, rows: Tensor) -> list[Tensor]:
        return [
            torch.addmm(self.bias, rows, tap) if number == self.centre else rows @ tap
            for number, tap in enumerate(self.taps.unbind())
        ]

    def slide(self, tables: list[Tensor], positions: Tensor) -> Tensor:
        total = F.embedding(positions, tables[self.centre])
        for number, table in enumerate(tables):
            if shift := number - self.centre:
                total = total + F.embedding(F.pad(positions, (-shift, shift)), table)
        return total


class Convolutions(Encoder):
    def __init__(self, *, inputs: int, widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.banks = [FilterBank(inputs=inputs, width=width, filters=filters) for width in widths]
        self.registered = nn.ModuleList(self.banks)
        self.size = filters * len(widths)

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        maps = [bank.slide(bank.tables(sequences.rows), sequences.positions) for bank in self.banks]
        return torch.cat(maps, -1).relu()

    def maxima(self, sequences: Sequences, *, in_bytes: bool) -> Float[Tensor, "batch size"]:
        """The same as max pooling `forward`, with the ReLU after the pooling and the mask in the table."""
        maxima = []
        is_padding = torch.arange(sequences.rows.shape[0], device=sequences.rows.device)[:, None] == 0
        for bank in self.banks:
            tables = bank.tables(sequences.rows)
            # A window centred on padding must not be positive, whatever its other taps read.
            others = [table.detach().amax(0) for number, table in enumerate(tables) if number < bank.centre]
            floor = -sum(others, torch.zeros_like(tables[0][0]))
            tables[bank.centre] = torch.where(is_padding, floor, tables[bank.centre])
            if in_bytes:
                codes, step, offset = _to_bytes(tables)
                maxima.append(bank.slide(codes, sequences.positions).amax(1).float() * step + offset)
            else:
                maxima.append(_max_over_time(bank.slide(tables, sequences.positions)))
        return torch.cat(maxima, -1).relu()


def _to_bytes(tables: list[Tensor]) -> tuple[list[Tensor], Tensor, Tensor]:
    """Codes whose sums fit a byte, with each filter's fixed step and offset: a quarter of the memory traffic."""
    lows = [table.amin(0) for table in tables]
    offset = torch.stack(lows).sum(0)
    highest = torch.stack([table.amax(0) for table in tables]).sum(0)
    step = (highest - offset).clamp(min=1e-6) / (255 - len(tables))
    codes = [((table - low) / step).round().to(torch.uint8) for table, low in zip(tables, lows, strict=True)]
    return codes, step, offset


def _max_over_time(sums: Float[Tensor, "batch length size"]) -> Float[Tensor, "batch size"]:
    if not sums.requires_grad:
        return sums.amax(1)
    # The one maximum that is vectorised together with its gradient.
    return F.adaptive_max_pool2d(sums[:, None].permute(0, 3, 1, 2), 1).flatten(1)
