"""The tokenizer and input embeddings of a Hugging Face model, by Hub id or from a folder."""

import json
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, HFValidationError
from safetensors import SafetensorError, safe_open

from adagate.errors import AdagateError
from adagate.text.corpus import Floats
from adagate.text.specs import Spec

_TABLE_NAMES = ("word_embeddings.weight", "wte.weight", "shared.weight", "embed_tokens.weight", "embeddings")


def fetch(model: str, name: str) -> Path:
    if Path(model).is_dir():
        if not Path(model, name).is_file():
            raise AdagateError(f"The folder {model} has no {name}. Save the model with `save_pretrained`.")
        return Path(model, name)
    try:
        return Path(hf_hub_download(model, name))
    except (EntryNotFoundError, HfHubHTTPError, HFValidationError, OSError) as error:
        raise AdagateError(
            f"Cannot get {name} of {model}: it is not cached, and the Hugging Face Hub is out of reach or "
            "does not have it. Connect once and retry, or choose other vectors: `--vectors FILE` (fastText, "
            "GloVe or word2vec text), `--vectors FOLDER` (a saved model), or, less accurate, "
            "`--vectors corpus` or `--vectors none`."
        ) from error


def read_spec(model: str) -> Spec:
    spec: Spec = json.loads(fetch(model, "tokenizer.json").read_bytes())
    return spec


def read_embeddings(model: str) -> Floats:
    try:
        with safe_open(fetch(model, "model.safetensors"), "numpy") as weights:
            names = weights.keys()
            for name in names:
                if name.endswith(_TABLE_NAMES):
                    return np.asarray(weights.get_tensor(name), np.float32)
    except (SafetensorError, TypeError) as error:
        raise AdagateError(f"Cannot read the weights of {model} ({error}). Choose another model.") from error
    raise AdagateError(f"{model} has no table of token embeddings. Choose a text model.")
