"""Turning a trained network into ONNX graphs, and checking them against it."""

import logging
import warnings
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from adagate.errors import AdagateError
from adagate.nn.int8 import int8_product_in_onnx
from adagate.nn.network import Network
from adagate.nn.sequences import Sequences
from adagate.runtime.model import Model
from adagate.runtime.probabilities import probabilities
from adagate.training.examples import Examples

_CHECKED_DOCUMENTS = 24
_EXACT_TOLERANCE = 1e-3
_QUANTIZED_TOLERANCE = 3e-2


class _Stage(nn.Module):
    """One graph. Its first output is the result, and the others are for explanations."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, tokens: Tensor, lengths: Tensor, ids: Tensor, vectors: Tensor | None = None
    ) -> dict[str, Tensor]:
        network = self.network
        trace: dict[str, Tensor] = {}
        if vectors is not None:
            return {"result": network.read_documents(vectors, tokens, lengths, ids, trace=trace)} | trace
        words = Sequences.of(network.words.matrix(), tokens, lengths)
        result = network.read_segments(words, words.positions, ids, trace=trace)
        return {"result": network.score(result, ids) if network.sentence_level is None else result} | trace


@torch.no_grad()
def export_graphs(network: Network, roles: int) -> list[bytes]:
    """The second graph, if any, reads the first one's `vectors`: its tokens are their numbers, from 1."""
    stage = _Stage(network.cpu().eval().requires_grad_(False)).eval()
    # Sizes of 0 or 1, or equal sizes, would be taken for constants.
    inputs = {
        "tokens": torch.ones(3, 71, dtype=torch.long),
        "lengths": torch.tensor([71, 5, 2]),
        "ids": torch.zeros(3, roles, dtype=torch.long),
    }
    graphs = [_export(stage, inputs)]
    if network.sentence_level is not None:
        graphs.append(_export(stage, inputs | {"vectors": stage(**inputs)["result"].repeat(4, 1)}))
    return graphs


def _export(stage: nn.Module, inputs: dict[str, Tensor]) -> bytes:
    free = torch.export.Dim.DYNAMIC
    shapes = {name: {0: free, 1: free} if name == "tokens" else {0: free} for name in inputs}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        # Optimising here would fold the tables into the file. onnxruntime does it at load instead.
        program = torch.onnx.export(
            stage,
            output_names=list(stage(**inputs)),
            kwargs=inputs,
            dynamic_shapes=shapes,
            opset_version=21,
            optimize=False,
            custom_translation_table={torch.ops.adagate.int8_product.default: int8_product_in_onnx},
            verbose=False,
        )
    assert program is not None
    return _finish(program.model)


def _finish(model: Any) -> bytes:
    import onnx_ir
    from onnx_ir.passes import common

    for node in model.graph.all_nodes():
        # onnxruntime cannot fold a CastLike, and would compute every table after it on each call.
        if node.op_type == "CastLike":
            node.attributes["to"] = onnx_ir.AttrInt64("to", node.inputs[1].dtype)
            node.op_type = "Cast"
            node.resize_inputs(1)
    for remove in common.RemoveUnusedNodesPass(), common.ClearMetadataAndDocStringPass():
        remove(model)  # the metadata holds stack traces, and so the paths of this computer
    for value in [value for value in model.graph.inputs if not value.uses()]:
        model.graph.inputs.remove(value)
    for node in model.graph.all_nodes():
        for value in node.outputs:
            value.metadata_props.clear()
    return bytes(onnx_ir.to_proto(model).SerializeToString())


@torch.no_grad()
def check_export(model: Model, network: Network, examples: Examples, *, quantized: bool) -> None:
    """Compare the runtime with torch on real texts, from the shortest to long ones, together and alone."""
    order = examples.corpus.lengths.argsort(kind="stable")
    rows = order[np.linspace(0, 0.95 * (len(order) - 1), _CHECKED_DOCUMENTS).astype(int)]
    corpus, ids, manifest = examples.corpus[rows], examples.ids[rows], model.manifest
    expected = probabilities(
        network(examples.batch(rows, network)).numpy(), manifest.task, manifest.temperature
    )
    found = np.concatenate([model.score(corpus[:1], ids[:1]), model.score(corpus[1:], ids[1:])])
    error = np.abs(found - expected).max(1).mean()
    if not error <= (_QUANTIZED_TOLERANCE if quantized else _EXACT_TOLERANCE):
        raise AdagateError(
            f"The exported graph differs from the trained network by {error:.2g}, so it was not saved. "
            "Retry with --no-quantize, and report this with your versions of torch and onnxruntime."
        )
