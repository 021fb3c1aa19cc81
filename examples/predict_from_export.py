"""Predict from a folder that `adagate export` wrote, with onnxruntime and tokenizers alone.

python predict_from_export.py FOLDER "a text" [--user NAME] [--product NAME]
"""

import argparse
import hashlib
import html
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import onnxruntime
import tokenizers


class ExportedModel:
    def __init__(self, folder):
        self.folder = folder = Path(folder)
        self.config = {}
        for name in "labels.json", "calibration.json", "inputs.json":
            self.config |= json.loads((folder / name).read_bytes())
        self.tokenizer = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        paths = folder / "words.onnx", folder / "segments.onnx"
        self.graphs = [onnxruntime.InferenceSession(path) for path in paths if path.exists()]

    def predict(self, text, **names):
        chances = dict(zip(self.config["labels"], self.probabilities(text, **names).tolist(), strict=True))
        if self.config["task"] == "multi":
            thresholds = zip(chances, self.config["thresholds"], strict=True)
            label = [label for label, threshold in thresholds if chances[label] >= threshold]
        else:
            label = max(chances, key=chances.get)
        return {"label": label, "probabilities": chances}

    def probabilities(self, text, **names):
        """`names` are `user` and `product`."""
        segments = self.segments(text)
        if not segments:
            return np.array(self.config["prior"])
        ids = np.array([[self.id_row(role, names.get(role)) for role in self.config["roles"]]], np.int64)
        result = np.concatenate([run(self.graphs[0], tokens, ids=ids) for tokens in segments])
        if len(self.graphs) == 2:  # its "tokens" count the rows of `vectors` from 1
            result = run(self.graphs[1], range(1, len(result) + 1), ids=ids, vectors=result)
        scores = result[0].astype(np.float64) / self.config["temperature"]
        if self.config["task"] == "multi":
            return 1 / (1 + np.exp(-scores))
        return np.exp(scores - np.logaddexp.reduce(scores))

    def segments(self, text):
        """Token ids of the whole text, or of its sentences or windows."""
        text = re.sub(self.config["markup"], without_markup, text, flags=re.IGNORECASE)
        ends = []
        if self.config["segments"] == "sentences":
            ends = [match.end() for match in re.finditer(self.config["sentence_end"], text)]
        segments = []
        for start, end in pairwise([0, *ends, len(text)]):
            if tokens := self.tokenizer.encode(text[start:end], add_special_tokens=False).ids:
                size = len(tokens)
                count = 1 if self.config["segments"] == "whole" else -(-size // self.config["window"])
                segments += [tokens[size * n // count : size * (n + 1) // count] for n in range(count)]
        return segments

    def id_row(self, role, name):
        """The file is a 16-byte salt, then sorted 8-byte hashes. Row 0 is for everyone unknown."""
        packed = (self.folder / f"{role}s.bin").read_bytes()
        digest = hashlib.blake2b((name or "").strip().encode(), digest_size=8, salt=packed[:16]).digest()
        found = np.flatnonzero(np.frombuffer(packed, "<u8", offset=16) == np.frombuffer(digest, "<u8"))
        return found[0] + 1 if len(found) else 0


def without_markup(match):
    return html.unescape(match[0]) if match["entity"] else "\n" if match["breaking"] else ""


def run(graph, tokens, **inputs):
    inputs |= {"tokens": np.array([tokens], np.int64), "lengths": np.array([len(tokens)], np.int64)}
    return graph.run(["result"], {each.name: inputs[each.name] for each in graph.get_inputs()})[0]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "folder", "text", "--user", "--product":
        parser.add_argument(name)
    args = parser.parse_args()
    print(json.dumps(ExportedModel(args.folder).predict(args.text, user=args.user, product=args.product)))
