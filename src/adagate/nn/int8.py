"""Linear layers in 8-bit integers."""

from typing import Any

import torch
from torch import Tensor, nn

_LARGEST = 127
_LARGEST_WEIGHT = 64  # processors without VNNI add pairs of products in 16 bits, and more would overflow
_SMALLEST = 1e-12


def to_int8(matrix: Tensor, largest: int = _LARGEST) -> tuple[Tensor, Tensor]:
    """Codes, and for each row the scale that restores them."""
    scales = matrix.abs().amax(-1, keepdim=True).clamp(min=_SMALLEST) / largest
    return (matrix / scales).round().to(torch.int8), scales


class Int8Linear(nn.Module):
    """Each token has a scale of its own, so that its result does not depend on the rest of the batch."""

    codes: Tensor
    scales: Tensor

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        codes, scales = to_int8(linear.weight.detach(), _LARGEST_WEIGHT)
        self.register_buffer("codes", codes.T.contiguous())
        self.register_buffer("scales", scales[:, 0])
        self.bias = linear.bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = int8_product(inputs, self.codes, self.scales)
        return outputs if self.bias is None else outputs + self.bias


@torch.library.custom_op("adagate::int8_product", mutates_args=())
def int8_product(inputs: Tensor, codes: Tensor, scales: Tensor) -> Tensor:
    """One opaque operation, which exports far sooner than its parts would."""
    input_codes, input_scales = to_int8(inputs)
    return input_codes.float() @ codes.float() * scales * input_scales


@int8_product.register_fake
def _(inputs: Tensor, codes: Tensor, scales: Tensor) -> Tensor:
    return inputs.new_empty(*inputs.shape[:-1], codes.shape[1])


def int8_product_in_onnx(inputs: Any, codes: Any, scales: Any) -> Any:
    import onnx_ir
    from onnxscript import opset21 as op

    # Processors multiply unsigned activations with signed weights.
    zero = op.Constant(value=onnx_ir.tensor(128, dtype=onnx_ir.DataType.UINT8))
    input_scales = op.Max(op.ReduceMax(op.Abs(inputs), [-1]), _SMALLEST)
    input_codes = op.QuantizeLinear(op.Div(inputs, input_scales), 1 / _LARGEST, zero)
    product = op.Cast(op.MatMulInteger(input_codes, codes, zero), to=onnx_ir.DataType.FLOAT)
    return op.Mul(op.Mul(product, op.Div(scales, float(_LARGEST))), input_scales)
