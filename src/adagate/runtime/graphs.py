"""Running a model's ONNX graphs over a corpus."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import onnxruntime

from adagate.errors import ModelFileError
from adagate.text.corpus import Blocking, Corpus, Floats, Ints, Spans

# Small enough for a block's activations to stay in the processor's cache.
_BLOCKING = Blocking(budget=2048, growth=1.1, margin=2)
_EXACT_BLOCKING = Blocking(budget=1024, growth=1, margin=0)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Graph:
    def __init__(self, serialized: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # whole blocks run side by side, which scales better
        options.enable_mem_pattern = False  # nearly every block has a new shape
        options.log_severity_level = 4
        # A graph can name files that hold its weights. Ours never do, and nothing lies under this "folder".
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
        try:
            self._session = onnxruntime.InferenceSession(
                serialized, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise ModelFileError(
                f"The model's graph cannot be loaded ({error}). Train a new model."
            ) from error
        self._outputs = [output.name for output in self._session.get_outputs()]
        self._inputs = [given.name for given in self._session.get_inputs()]

    def __call__(self, **inputs: Any) -> Floats:
        result: Floats = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})[0]
        return result


class Graphs:
    """The first graph reads tokens. In a two-level model, the second reads the first one's vectors."""

    def __init__(self, serialized: Sequence[bytes], *, padding: bool, threads: int | None) -> None:
        self._words, *self._upper = map(Graph, serialized)
        self._blocking = _BLOCKING if padding else _EXACT_BLOCKING
        self._threads = threads or available_cores()

    def logits(self, corpus: Corpus, ids: Ints) -> Floats:
        """Scores for documents that each have at least one token."""
        segment_ids = ids[corpus.documents.owners()] if self._upper else ids

        def read_words(rows: Ints) -> Floats:
            block = corpus.segments[rows]
            tokens = block.padded(corpus.tokens).astype(np.int64)
            return self._words(tokens=tokens, lengths=block.lengths, ids=segment_ids[rows])

        vectors = self._by_block(read_words, self._blocking, corpus.segments.lengths)
        if not self._upper:
            return vectors

        def read_segments(rows: Ints) -> Floats:
            block = corpus.documents[rows]
            own = vectors[block.positions()]
            segments = Spans.consecutive(block.lengths).padded(np.arange(1, len(own) + 1))
            return self._upper[0](vectors=own, segments=segments, lengths=block.lengths, ids=ids[rows])

        return self._by_block(read_segments, _BLOCKING, corpus.documents.lengths)

    def _by_block(self, run: Callable[[Ints], Floats], blocking: Blocking, lengths: Ints) -> Floats:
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
