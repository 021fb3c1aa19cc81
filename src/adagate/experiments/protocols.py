"""The papers' experiments: which models on which data, what was claimed, and what was published."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Row:
    model: str
    published: tuple[float | None, ...] = ()  # accuracy in percent, on the experiment's first sets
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
_AAN = Row("aan", (53.8, 66.2, 67.0))
_AAN_WITHOUT_IDS = Row("aan", (48.3, 63.6, 64.3), roles=())

PROTOCOLS: dict[str, dict[str, Experiment]] = {
    "aga": {
        "baselines": Experiment(
            _AGA_SETS,
            {
                "svm": Row("svm", (79.34, 90.90, 86.29, 39.36, 81.44, 87.52)),
                "textcnn": Row("textcnn", (82.25, 93.16, 89.67, 44.96, 84.20, 90.68, 67.25, 94.23)),
                "dpcnn": Row("dpcnn", (83.66, 93.61, 89.83, 45.80, 84.46, 91.76, 68.90, 95.31)),
                "bilstm": Row("bilstm", (83.18, 94.02, 89.64, 46.03, 84.64, 92.19, 70.31, 95.29)),
                "c-lstm": Row("c-lstm", (83.28, 93.99, 89.49, 45.82, 84.64, 92.23, 70.48, 95.53)),
                "fasttext": Row("fasttext", (79.08, 90.72, 85.76, 41.12, 81.31, 86.18, 68.38, 95.52)),
                "aga-cnn, no GI": Row(
                    "aga-cnn", (83.75, 93.40, 89.81, 46.57, 84.47, 92.39, 69.00, 96.01), _CLOSED
                ),
                "aga-lstm, no GI": Row(
                    "aga-lstm", (83.65, 93.99, 89.61, 46.20, 84.74, 90.94, 70.48, 95.36), _CLOSED
                ),
                "aga-cnn": Row("aga-cnn", (84.18, 93.69, 89.91, 46.64, 84.73, 92.55, 69.19, 96.12)),
                "aga-lstm": Row("aga-lstm", (83.72, 94.22, 89.37, 46.03, 85.11, 91.45, 70.71, 96.57)),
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
            {f"epsilon {each}": Row("aga-cnn", (), {"epsilon": each}) for each in (0, 0.05, 0.1, 0.25, 0.5)},
        ),
        "dropout": Experiment(
            ("trec",),
            {
                "no dropout": Row("aga-cnn", (), {"beta": 0}),
                "dropout": Row("aga-cnn", (), {"c": math.inf}),
                **{f"leaky, c {c:g}": Row("aga-cnn", (), {"c": c}) for c in (10.0, 500.0, 1000.0, 10_000.0)},
            },
            (Claim("Leaky Dropout beats dropout", "leaky, c 500", "dropout"),),
        ),
    },
    "aan": {
        "baselines": Experiment(
            _AAN_SETS,
            {
                "majority": Row("majority", (19.6, 41.1, 39.2)),
                "trigram": Row("trigram", (39.9, 56.9, 57.7)),
                "mean-vectors": Row("mean-vectors", (30.4, 52.6, 53.0)),
                "nsc": Row("nsc", (43.8, 62.8, 63.5)),
                "nsc-la": Row("nsc-la", (47.4, 63.1, 64.1)),
                "aan, no ids": _AAN_WITHOUT_IDS,
                "trigram-upf": Row("trigram-upf", (40.4, 57.0, 57.6)),
                "nsc-upa": Row("nsc-upa", (51.3, 64.5, 66.6)),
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
                "user only": Row("aan", (52.7, 65.3, 66.6), roles=("user",)),
                "product only": Row("aan", (48.5, 63.2, 64.1), roles=("product",)),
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
                "words only": Row("aan", (51.9, 65.0, 66.4), {"sentence_pooler": "mean"}),
                "sentences only": Row("aan", (51.3, 64.8, 66.5), {"word_pooler": "mean"}),
                "neither": Row("aan", (49.6, 64.3, 66.1), {"word_pooler": "mean", "sentence_pooler": "mean"}),
            },
            (Claim("Attention beats mean pooling", "aan", "neither"),),
        ),
    },
}
