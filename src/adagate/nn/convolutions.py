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
_BYTE = 255


class ByteCoding(nn.Module):
    """Tables as codes whose sums fit a byte, which cuts the memory traffic of prediction to a quarter.

    The scaling is folded into the weights: loading a graph keeps every intermediate table in memory at once.
    """

    taps: Tensor
    biases: Tensor
    step: Tensor
    offset: Tensor

    def __init__(self, taps: Tensor, biases: Tensor, lows: Tensor, highs: Tensor) -> None:
        super().__init__()
        step = (highs - lows).sum(0).clamp(min=1e-6) / (_BYTE - len(taps))
        self.register_buffer("taps", taps / step)
        self.register_buffer("biases", (biases - lows) / step + 0.5)  # the cast rounds down
        self.register_buffer("step", step)
        self.register_buffer("offset", lows.sum(0))

    def tables(self, rows: Tensor) -> list[Tensor]:
        pairs = zip(self.biases.unbind(), self.taps.unbind(), strict=True)
        return [torch.addmm(bias, rows, tap).to(torch.uint8) for bias, tap in pairs]

    def restore(self, sums: Tensor) -> Tensor:
        return sums.float() * self.step + self.offset


class FilterBank(nn.Module):
    """Filters of one width, zero-padded to keep the length. Each tap makes a table of its own."""

    def __init__(self, *, inputs: int, width: int, filters: int) -> None:
        super().__init__()
        bound = (inputs * width) ** -0.5
        self.taps = nn.Parameter(torch.empty(width, inputs, filters).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(filters))
        self.centre = (width - 1) // 2
        self.coding: ByteCoding | None = None

    def forward(self, sequences: Sequences) -> Float[Tensor, "batch length filters"]:
        return _sums(self._tables(sequences.rows), self._windows(sequences.positions))

    def maxima(self, sequences: Sequences, stride: int) -> Float[Tensor, "batch runs filters"]:
        """The highest sum in each run of `stride` positions. No sum centred on padding is positive."""
        windows = self._windows(sequences.positions)
        if self.coding is not None and torch.compiler.is_exporting():
            codes = self._with_floor(self.coding.tables(sequences.rows), 0)
            return self.coding.restore(_pool(_sums(codes, windows), stride)[0])
        tables = self._with_floor(self._tables(sequences.rows), _FAR_BELOW_ZERO)
        if not torch.is_grad_enabled():
            return _pool(_sums(tables, windows), stride)[0]
        with torch.no_grad():
            _, places = _pool(_sums(tables, windows), stride)
        # Only the winning windows have a gradient, so only they are summed again for autograd.
        winners = [tokens.gather(1, places.flatten(1)).view(-1, places.shape[2]) for tokens in windows]
        return reduce(torch.add, map(torch.gather, tables, repeat(0), winners)).view(places.shape)

    @torch.no_grad()
    def quantize(self, rows: Tensor) -> None:
        biases = torch.zeros_like(self.taps[:, 0])
        biases[self.centre] = self.bias
        lows, highs = map(
            torch.stack, zip(*(table.aminmax(dim=0) for table in self._tables(rows)), strict=True)
        )
        # Padding's code must outweigh the taps that still read words, and rounding, and waste no more range.
        rounding = (highs - lows).sum(0) * len(lows) / _BYTE
        lows[self.centre] = lows[self.centre].minimum(-highs[: self.centre].sum(0) - rounding)
        self.coding = ByteCoding(self.taps, biases, lows, highs)

    def _with_floor(self, tables: list[Tensor], floor: float) -> list[Tensor]:
        centre = tables[self.centre]
        tables[self.centre] = torch.cat([centre.new_full((1, centre.shape[1]), floor), centre[1:]])
        return tables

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

    def forward(self, sequences: Sequences, context: Context) -> Tensor:
        if self.stride == 1:
            maps = [bank(sequences) for bank in self.banks]
        else:
            maps = [bank.maxima(sequences, self.stride) for bank in self.banks]
        return (torch.cat(maps, -1) if len(maps) > 1 else maps[0]).relu()

    def quantize(self, rows: Tensor) -> None:
        for bank in self.banks if self.stride > 1 else ():
            bank.quantize(rows)


def _sums(tables: list[Tensor], windows: list[Tensor]) -> Tensor:
    return reduce(Tensor.add_, map(F.embedding, windows, tables))


def _pool(sums: Float[Tensor, "batch length size"], stride: int) -> list[Tensor]:
    """The maxima and, in training, where they are."""
    # Seen as an image with its channels last, which both torch and onnxruntime pool without a copy.
    image = sums[:, None].permute(0, 3, 1, 2)
    if torch.compiler.is_exporting():
        pooled = [F.max_pool2d(image, (1, stride), ceil_mode=True)]
    else:
        pooled = list(F.max_pool2d(image, (1, stride), ceil_mode=True, return_indices=True))
    return [part.permute(0, 2, 3, 1).squeeze(1) for part in pooled]
