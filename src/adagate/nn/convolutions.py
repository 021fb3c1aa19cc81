"""Convolutions over word vectors (AGA, eq. 4), computed as sums of table rows."""

from collections.abc import Sequence
from functools import reduce
from itertools import repeat

import torch
import torch.nn.functional as F
from jaxtyping import Float
from torch import Tensor, nn

from adagate.nn.encoders import Encoder
from adagate.nn.sequences import Context, Sequences

_FAR_BELOW_ZERO = -1e4


class FilterBank(nn.Module):
    """Filters of one width, zero-padded to keep the length. Each tap makes a table of its own."""

    def __init__(self, *, inputs: int, width: int, filters: int) -> None:
        super().__init__()
        bound = (inputs * width) ** -0.5
        self.taps = nn.Parameter(torch.empty(width, inputs, filters).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(filters))
        self.centre = (width - 1) // 2

    def forward(self, sequences: Sequences) -> Float[Tensor, "batch length filters"]:
        return _sums(self._tables(sequences.rows), self._windows(sequences.positions))

    def maxima(
        self, sequences: Sequences, stride: int, *, in_bytes: bool
    ) -> Float[Tensor, "batch runs filters"]:
        """The highest sum in each run of `stride` positions. No sum centred on padding is positive."""
        tables, windows = self._tables(sequences.rows), self._windows(sequences.positions)
        floor = (
            _just_below_zero(tables, self.centre) if in_bytes else torch.full_like(self.bias, _FAR_BELOW_ZERO)
        )
        centre = tables[self.centre]
        tables[self.centre] = torch.cat([floor[None].to(centre.dtype), centre[1:]])
        if in_bytes:
            codes, step, offset = _to_bytes(tables)
            return _pool(_sums(codes, windows), stride)[0].float() * step + offset
        if not torch.is_grad_enabled():
            return _pool(_sums(tables, windows), stride)[0]
        with torch.no_grad():
            _, places = _pool(_sums(tables, windows), stride)
        # Only the winning windows have a gradient, so only they are summed again for autograd.
        winners = [tokens.gather(1, places.flatten(1)).view(-1, places.shape[2]) for tokens in windows]
        return reduce(torch.add, map(torch.gather, tables, repeat(0), winners)).view(places.shape)

    def _tables(self, rows: Tensor) -> list[Tensor]:
        return [
            torch.addmm(self.bias, rows, tap) if number == self.centre else rows @ tap
            for number, tap in enumerate(self.taps.unbind())
        ]

    def _windows(self, positions: Tensor) -> list[Tensor]:
        """For each tap, the row that it reads at each position."""
        last = len(self.taps) - 1
        padded = F.pad(positions, (self.centre, last - self.centre))
        return [
            positions if tap == self.centre else padded[:, tap : tap - last or None]
            for tap in range(last + 1)
        ]


class Convolutions(Encoder):
    """With a `stride`, each run of that many positions gives one output: its maximum, filter by filter."""

    def __init__(self, *, inputs: int, widths: Sequence[int], filters: int, stride: int = 1) -> None:
        super().__init__()
        self.banks: Sequence[FilterBank] = nn.ModuleList(  # type: ignore[assignment]
            FilterBank(inputs=inputs, width=width, filters=filters) for width in widths
        )
        self.size = filters * len(widths)
        self.stride = stride
        self._in_bytes = False

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        if self.stride == 1:
            maps = [bank(sequences) for bank in self.banks]
        else:
            in_bytes = self._in_bytes and torch.compiler.is_exporting()
            maps = [bank.maxima(sequences, self.stride, in_bytes=in_bytes) for bank in self.banks]
        return (torch.cat(maps, -1) if len(maps) > 1 else maps[0]).relu()

    def quantize(self) -> None:
        self._in_bytes = True


def _sums(tables: list[Tensor], windows: list[Tensor]) -> Tensor:
    return reduce(Tensor.add_, map(F.embedding, windows, tables))


def _pool(sums: Float[Tensor, "batch length size"], stride: int) -> list[Tensor]:
    """The maxima and, in training, where they are."""
    # Seen as an image with its channels last, which both torch and onnxruntime pool without a copy.
    image = sums[:, None].permute(0, 3, 1, 2)
    if torch.compiler.is_exporting():
        pooled = [F.max_pool2d(image, (1, stride), ceil_mode=True)]
    else:
        pooled = F.max_pool2d(image, (1, stride), ceil_mode=True, return_indices=True)
    return [part.permute(0, 2, 3, 1).squeeze(1) for part in pooled]


def _just_below_zero(tables: list[Tensor], centre: int) -> Tensor:
    """Low enough to outweigh the taps that still read words, and rounding, without wasting a byte's range."""
    rounding = sum(table.amax(0) - table.amin(0) for table in tables) * len(tables) / 255
    return -torch.as_tensor(sum(table.amax(0) for table in tables[:centre]) + rounding)


def _to_bytes(tables: list[Tensor]) -> tuple[list[Tensor], Tensor, Tensor]:
    """Codes whose sums fit a byte, for less memory traffic, with each filter's fixed step and offset."""
    lows = [table.amin(0) for table in tables]
    offset = torch.stack(lows).sum(0)
    highest = torch.stack([table.amax(0) for table in tables]).sum(0)
    step = (highest - offset).clamp(min=1e-6) / (255 - len(tables))
    codes = [((table - low) / step).round().to(torch.uint8) for table, low in zip(tables, lows, strict=True)]
    return codes, step, offset
