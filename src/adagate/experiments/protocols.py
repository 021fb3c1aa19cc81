"""The papers' experiments: which models on which data, and what was claimed."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Row:
    model: str
    settings: dict[str, Any] = field(default_factory=dict)
    roles: tuple[str, ...] = ("user", "product")


class Claim(NamedTuple):
    statement: str
    better: str
    worse: str


@dataclass(frozen=True)
class Experiment:
    sets: tuple[str, ...]
    rows: dict[str, Row]
    claims: tuple[Claim, ...] = ()


WIDE_VALVE = {"yelp-full": 0.25, "yelp-polarity": 0.25}  # the AGA paper's epsilon on its large sets

_AGA_SETS = "cr", "subj", "mpqa", "sst1", "sst2", "trec", "yelp-full", "yelp-polarity"
_AAN_SETS = "imdb", "yelp-2013", "yelp-2014", "imdb-up-small", "amazon-music", "imdb-up"
_CLOSED = {"epsilon": 0}
_AAN = Row("aan")
_AAN_WITHOUT_IDS = Row("aan", roles=())

PROTOCOLS: dict[str, dict[str, Experiment]] = {
    "aga": {
        "baselines": Experiment(
            _AGA_SETS,
            {
                "svm": Row("svm"),
                "textcnn": Row("textcnn"),
                "dpcnn": Row("dpcnn"),
                "bilstm": Row("bilstm"),
                "c-lstm": Row("c-lstm"),
                "fasttext": Row("fasttext"),
                "aga-cnn, no GI": Row("aga-cnn", _CLOSED),
                "aga-lstm, no GI": Row("aga-lstm", _CLOSED),
                "aga-cnn": Row("aga-cnn"),
                "aga-lstm": Row("aga-lstm"),
                "fast": Row("fast"),
            },
            (
                Claim("GI helps the CNN", "aga-cnn", "aga-cnn, no GI"),
                Claim("GI helps the LSTM", "aga-lstm", "aga-lstm, no GI"),
                Claim("The gate beats max pooling", "aga-cnn, no GI", "textcnn"),
            ),
        ),
        "epsilon": Experiment(
            ("trec",),
            {f"epsilon {each}": Row("aga-cnn", {"epsilon": each}) for each in (0, 0.05, 0.1, 0.25, 0.5)},
        ),
        "dropout": Experiment(
            ("trec",),
            {
                "no dropout": Row("aga-cnn", {"beta": 0}),
                "dropout": Row("aga-cnn", {"c": math.inf}),
                **{f"leaky, c {c:g}": Row("aga-cnn", {"c": c}) for c in (10.0, 500.0, 1000.0, 10_000.0)},
            },
            (Claim("Leaky Dropout beats dropout", "leaky, c 500", "dropout"),),
        ),
    },
    "aan": {
        "baselines": Experiment(
            _AAN_SETS,
            {
                "majority": Row("majority"),
                "trigram": Row("trigram"),
                "mean-vectors": Row("mean-vectors"),
                "nsc": Row("nsc"),
                "nsc-la": Row("nsc-la"),
                "aan, no ids": _AAN_WITHOUT_IDS,
                "trigram-upf": Row("trigram-upf"),
                "nsc-upa": Row("nsc-upa"),
                "aan": _AAN,
                "fast": Row("fast"),
            },
            (
                Claim("Two attention layers beat one", "aan, no ids", "nsc-la"),
                Claim("AAN beats NSC+UPA", "aan", "nsc-upa"),
            ),
        ),
        "ids": Experiment(
            _AAN_SETS,
            {
                "aan": _AAN,
                "user only": Row("aan", roles=("user",)),
                "product only": Row("aan", roles=("product",)),
                "aan, no ids": _AAN_WITHOUT_IDS,
            },
            (
                Claim("Ids help", "aan", "aan, no ids"),
                Claim("The user matters more than the product", "user only", "product only"),
            ),
        ),
        "attention": Experiment(
            _AAN_SETS,
            {
                "aan": _AAN,
                "words only": Row("aan", {"sentence_pooler": "mean"}),
                "sentences only": Row("aan", {"word_pooler": "mean"}),
                "neither": Row("aan", {"word_pooler": "mean", "sentence_pooler": "mean"}),
            },
            (Claim("Attention beats mean pooling", "aan", "neither"),),
        ),
    },
}
