"""What the speed benchmarks predict with, and on: trained models, and texts that they have not seen."""

import pickle
import random
from collections.abc import Callable
from pathlib import Path

from common import RESULTS, REVIEWS, read_split
from peers import FASTTEXT_SETTINGS, MiniLM, svm_pipeline, train_fasttext
from scoring import model_path, ours

TEXTS = 20_000
# For each kind of text: the set that the models learn, and the splits that the unseen texts come from.
KINDS = {
    "short": ("sst2", [("goemotions", "train")]),
    "news": ("ag-news", [("ag-news", "test"), ("finance", "train"), ("r52", "train"), ("r52", "test")]),
    "long": ("imdb-up-small", [("imdb-up", "train")]),
}


def unseen_texts(data: Path, kind: str) -> list[str]:
    learned, sources = KINDS[kind]
    texts = {text for source in sources for text in read_split(data, *source).texts}
    unseen = sorted(texts - set(read_split(data, learned, "train").texts))
    chosen = random.Random(0).sample(unseen, TEXTS)
    return [text.encode().decode() for text in chosen]  # laid out in memory in the order of reading


def our_model(data: Path, name: str, preset: str = "fast") -> Path:
    """Of the text alone, like the peers."""
    variant = f"{preset}-no-ids" if name in REVIEWS else preset
    ours(data, name, preset, variant=variant, ids=name not in REVIEWS)
    return model_path(name, variant)


def peer_predictors(data: Path, name: str) -> dict[str, Callable[[list[str]], object]]:
    """fastText is at its quickest, without the lower-casing and word splitting that its accuracy needs."""
    rows = read_split(data, name, "train")
    fasttext = train_fasttext(rows, **FASTTEXT_SETTINGS | {"epoch": 2})  # as quick however long it trained
    return {
        "fastText": lambda texts: fasttext.predict([text.replace("\n", " ") for text in texts]),
        "SVM": pickle.loads(svm_model(data, name).read_bytes()).predict,
        "MiniLM": MiniLM(sorted({label for [label] in rows.labels})),
    }


def svm_model(data: Path, name: str) -> Path:
    path = RESULTS / "models" / f"{name}.svm"
    if not path.exists():
        rows = read_split(data, name, "train")
        path.write_bytes(pickle.dumps(svm_pipeline().fit(rows.texts, [label for [label] in rows.labels])))
    return path
