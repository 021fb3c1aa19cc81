"""Running a model's ONNX graphs over a corpus."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime

from adagate.errors import AdagateError, ModelFileError
from adagate.text.corpus import Blocking, Corpus, Floats, Ints, Spans

# Large enough to hide the cost of a call, and small enough to stay in the processor's cache.
_BLOCKING = Blocking(budget=12_288, growth=1.1, margin=2)
_EXACT_BLOCKING = Blocking(budget=1024, growth=1, margin=0)
_SLOW_FUSIONS = ["SkipLayerNormFusion"]
_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}

Inputs = dict[str, Any]


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _providers(device: str) -> list[str]:
    if device not in _PROVIDERS:
        raise AdagateError(f"Cannot predict on the device {device!r}. Choose from: {', '.join(_PROVIDERS)}.")
    if _PROVIDERS[device] not in onnxruntime.get_available_providers():
        raise AdagateError(
            "This onnxruntime has no CUDA support. Uninstall it and install onnxruntime-gpu, "
            "or predict on the CPU."
        )
    return list(dict.fromkeys([_PROVIDERS[device], _PROVIDERS["cpu"]]))


class Graph:
    def __init__(self, serialized: bytes, providers: list[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole blocks run side by side, which scales better
        options.enable_mem_pattern = False  # nearly every block has a new shape
        options.log_severity_level = 4
        # A graph can name files that hold its weights. Ours never do, and nothing lies under this "folder".
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        try:
            self._session = onnxruntime.InferenceSession(
                serialized,
                options,
                providers,
                enable_fallback=False,
                disabled_optimizers=_SLOW_FUSIONS,
            )
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise ModelFileError(
                f"The model's graph cannot be loaded ({error}). Train a new model."
            ) from error
        self.traced = [output.name for output in self._session.get_outputs()[1:]]
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, inputs: Inputs, output: str = "result") -> Floats:
        try:
            result: Floats = self._session.run([output], {name: inputs[name] for name in self._inputs})[0]
        except Exception as error:
            raise ModelFileError(f"The model's graph failed ({error}). Train a new model.") from error
        return result


class Graphs:
    """The first graph reads tokens. In a two-level model, the second reads the first one's vectors."""

    def __init__(
        self, serialized: Sequence[bytes], *, padding: bool, threads: int | None, device: str
    ) -> None:
        self._words, *self._upper = (Graph(graph, _providers(device)) for graph in serialized)
        self._blocking = _BLOCKING if padding else _EXACT_BLOCKING
        self._threads = threads or available_cores()

    def logits(self, corpus: Corpus, ids: Ints) -> Floats:
        """Scores for documents that each have at least one token."""
        vectors = self._read_words(corpus, ids)
        if not self._upper:
            return vectors

        def read(rows: Ints | slice) -> Floats:
            return self._upper[0](_segment_inputs(corpus.documents[rows], vectors, ids[rows]))

        return self._by_block(read, _BLOCKING, corpus.documents.lengths)

    def trace(self, corpus: Corpus, ids: Ints) -> dict[str, Floats]:
        """The papers' quantities that this model has, for each token or segment of a small corpus in turn."""
        trace = {}
        segments, owners = corpus.segments, corpus.documents.owners()
        for name in self._words.traced if len(segments) else ():
            blocks = (
                _word_inputs(corpus.tokens, segments[n : n + 1], ids[[row]]) for n, row in enumerate(owners)
            )
            values = np.concatenate([self._words(block, name)[0] for block in blocks])
            by_channel = values.reshape(len(values), -1)
            trace[name] = (
                values if name == "tcol" else (by_channel > 0 if name == "valve" else by_channel).mean(1)
            )
        if len(segments) and self._upper and self._upper[0].traced:
            inputs = _segment_inputs(corpus.documents, self._read_words(corpus, ids), ids)
            is_real = np.arange(inputs["tokens"].shape[1]) < inputs["lengths"][:, None]
            trace["segment_attention"] = self._upper[0](inputs, "attention")[is_real]
        return trace

    def _read_words(self, corpus: Corpus, ids: Ints) -> Floats:
        ids = ids[corpus.documents.owners()] if self._upper else ids

        def read(rows: Ints | slice) -> Floats:
            return self._words(_word_inputs(corpus.tokens, corpus.segments[rows], ids[rows]))

        return self._by_block(read, self._blocking, corpus.segments.lengths)

    def _by_block(self, run: Callable[[Ints | slice], Floats], blocking: Blocking, lengths: Ints) -> Floats:
        if len(lengths) == 1:
            return run(slice(None))
        blocks = list(blocking(lengths))
        if self._threads > 1 and len(blocks) > self._threads:
            with ThreadPoolExecutor(self._threads) as pool:
                results = list(pool.map(run, blocks))
        else:
            results = [run(rows) for rows in blocks]
        stacked = np.concatenate(results)
        in_order = np.empty_like(stacked)
        in_order[np.concatenate(blocks)] = stacked
        return in_order


def _word_inputs(tokens: Ints, segments: Spans, ids: Ints) -> Inputs:
    return {"tokens": segments.padded(tokens).astype(np.int64), "lengths": segments.lengths, "ids": ids}


def _segment_inputs(documents: Spans, vectors: Floats, ids: Ints) -> Inputs:
    own = vectors[documents.positions()]
    numbers = np.arange(1, len(own) + 1)
    return _word_inputs(numbers, Spans.consecutive(documents.lengths), ids) | {"vectors": own}
