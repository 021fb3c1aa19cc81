"""A model card in the Hugging Face Hub's format."""

import re
from collections.abc import Iterable

from adagate.runtime.manifest import Manifest

_LABELS_LISTED = 100
_TASKS = {
    "single": "gives each text one label",
    "ordinal": "gives each text a rating",
    "multi": "gives each text any number of labels",
}
_FILES = {
    "model.adagate": "the whole model, for `adagate.load`",
    "tokenizer.json": "for the `tokenizers` library",
    "words.onnx": "reads token ids",
    "segments.onnx": "reads what `words.onnx` made of each sentence or window",
    "users.bin": "salted hashes of the known users",
    "products.bin": "salted hashes of the known products",
    "labels.json": "the labels, in the order of the scores",
    "calibration.json": "the temperature, thresholds, prior, and precision at each confidence",
    "inputs.json": "how a text is cleaned and divided",
}
_CARD = """\
---
library_name: adagate
pipeline_tag: text-classification
tags: [adagate, onnx]
---

# Text classifier

This model {task}. adagate {version} trained it with the preset {preset} on {rows:,} rows.
Its tokens are {vectors}.

```python
import adagate

model = adagate.load("model.adagate")  # or "hf://OWNER/NAME", once this folder is on the Hub
model.predict(["a text"]{ids})
```

## Scores

{scores}

## Labels

{labels}

## Limits

- Scores and confidence hold for text like the training text. Evaluate it on your own before you rely on it.
- It repeats any bias of its training labels.
- Words of the training text can be read from the tokenizer.

## Files

{files}

adagate's `examples/predict_from_export.py` predicts from these with onnxruntime and tokenizers alone.
"""


def model_card(manifest: Manifest, files: Iterable[str]) -> str:
    shares = sorted(zip(manifest.labels, manifest.prior, strict=True), key=lambda pair: -pair[1])
    labels = _table(
        "label",
        "share of training rows",
        rows=[(_text(label), f"{share:.1%}") for label, share in shares[:_LABELS_LISTED]],
    )
    if len(shares) > _LABELS_LISTED:
        labels += f"\n\n`labels.json` lists all {len(shares):,}."
    return _CARD.format(
        task=_TASKS[manifest.task],
        version=_text(manifest.adagate_version),
        preset=_text(manifest.preset),
        rows=manifest.training["rows"],
        vectors=_text(manifest.training["vectors"]),
        ids="".join(f', {role}s=["a {role}"]' for role in manifest.roles),
        scores=_scores(manifest),
        labels=labels,
        files=_table("file", "content", rows=[(f"`{name}`", _FILES[name]) for name in files]),
    )


def _scores(manifest: Manifest) -> str:
    if not (held_out := manifest.training["held_out"]):
        return "No rows were held out, so the model has no scores and its confidence is not calibrated."
    majority = held_out["majority"]
    rows = [
        (_text(name), f"{held_out[name]:.3f}", f"{majority[name]:.3f}") for name in majority if name != "n"
    ]
    return (
        f"On {held_out['n']:,} held-out rows. They also chose the epoch and the calibration, "
        "so expect a little less.\n\n" + _table("measure", "model", "majority baseline", rows=rows)
    )


def _table(*header: str, rows: Iterable[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ("---",) * len(header), *rows])


def _text(value: object) -> str:
    """One line in which nothing is Markdown or HTML."""
    line = " ".join("".join(each if each.isprintable() else " " for each in str(value)).split())
    return re.sub(r"[\\`*_\[\]<>|&~$:@]", r"\\\g<0>", line)
