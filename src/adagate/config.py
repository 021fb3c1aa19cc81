"""Every setting, and the presets that name their combinations. Defaults live here and nowhere else."""

import difflib
import math
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from adagate.errors import AdagateError

EncoderName = Literal["none", "cnn", "lstm", "transformer", "bilstm", "c-lstm", "pyramid", "pairs", "tfidf"]
PoolerName = Literal["mean", "max", "max-mean", "last", "gate", "attention", "upa", "adaptive"]
Segmenting = Literal["whole", "sentences", "windows"]

DEFAULT_PRESET = "fast"
ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LABEL_DELIMITER = "|"
MANY_LABELS = 64

MAX_TEXT_CHARACTERS = 2_000_000
MAX_LABELS = 10_000
MAX_MODEL_BYTES = 2 * 1024**3


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What to build and how to train it."""

    # Text
    vectors: str = "auto"
    dimensions: int | None = None  # None keeps the pretrained width
    vocabulary: int = 50_000  # frequent pretrained tokens kept beside those of the training text
    adapter: int = 0  # hidden units of a network that adapts all pretrained vectors at once
    segments: Segmenting = "whole"
    window: int = 64  # most tokens in a sentence or window

    # Network
    encoder: EncoderName = "cnn"
    word_pooler: PoolerName = "gate"
    sentence_encoder: EncoderName = "none"
    sentence_pooler: PoolerName = "mean"
    widths: tuple[int, ...] = (3, 4, 5)
    filters: int | None = 100  # None fits them to the number of labels
    hidden: int = 128
    stride: int = 1  # positions of which the convolutions keep only the highest
    ngram_evidence: Literal["never", "ratings", "always"] = "never"  # label statistics of words and pairs
    id_size: int = 16
    gate_size: int = 64  # of the gate through which the head learns about users and products
    ids_in: tuple[Literal["words", "attention", "head"], ...] = ("head",)
    epsilon: float = 0.05
    beta: float = 0.5
    c: float = 500.0

    # Task
    ordinal: bool | None = None  # None lets the data decide
    class_weight: Literal["balanced"] | None = None

    # Training
    optimizer: Literal["adam", "adadelta", "svm"] = "adam"
    learning_rate: float = 1e-3
    table_rate: float = 1.0  # learning rate of the word vectors, as a multiple of the above
    id_rate: float = 1.0  # the same for the vectors of users and products
    encoder_rate: float = 1.0  # the same for the word encoder
    anneal: bool = False
    batch_size: int = 64
    epochs: int | None = None  # None scales `typical_epochs` to the size of the data
    typical_epochs: int = 20  # for 8,000 rows
    patience: int = 4
    l2: float = 0.0
    smoothing: float = 0.0
    order_weight: float = 0.0
    adversarial: float = 0.0  # for up to 300,000 tokens
    id_dropout: float = 0.1
    noise: float = 0.0  # rows of nonsense that teach low confidence, as a share of the real ones
    dev_share: float = 0.1
    refit: bool = True  # on the held-out rows, once their scores are taken
    quantize: bool = True
    seed: int = 0
    threads: int | None = None
    device: str = "auto"

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            for number in value if isinstance(value, tuple) else [value]:
                if number is not None and not low <= number <= high:
                    limits = f"at least {low}" if high == math.inf else f"from {low} to {high}"
                    raise AdagateError(f"`{name}` must be {limits}, but it is {number}.")
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise AdagateError(f"`{name}` must be one of {choices}, but it is {getattr(self, name)!r}.")
        is_strided = self.encoder == "cnn" and self.stride > 1
        if is_strided and self.word_pooler not in ("mean", "max", "max-mean"):
            raise AdagateError(
                f"`fast` pools with mean, max or max-mean. For {self.word_pooler}, use aga-cnn."
            )
        if self.encoder == "pyramid" and self.word_pooler not in ("mean", "max", "last"):
            raise AdagateError("`dpcnn` shortens the text, so it pools with mean, max or last.")
        if self.encoder == "tfidf" and self.word_pooler != "mean":
            raise AdagateError("`svm` has no pooler to choose. Leave out --word-pooler.")
        if self.word_pooler == "max-mean" and not is_strided:
            raise AdagateError("Only `fast` can pool with max-mean. Choose another pooler.")

    def epochs_for(self, rows: int) -> int:
        """Small data needs more passes for the same number of updates, and large data fewer."""
        scaled = self.typical_epochs * math.sqrt(8000 / rows)
        return self.epochs or round(min(max(scaled, 2), 8 * self.typical_epochs))

    def filters_for(self, labels: int) -> int:
        """Fewer filters predict faster, and a few labels gain little from more."""
        return self.filters or (64 if labels <= 16 else 128)

    def fitted_to(self, *, tokens: int, labels: int) -> "Settings":
        """The settings that suit this much training text, and this many labels."""
        # The more text, the less it is learned by heart. A weak adversary is not worth its extra pass.
        share = min(math.sqrt(300_000 / tokens), 1)
        fitted = replace(self, adversarial=self.adversarial * share if share > 0.2 else 0)
        if self.adapter and labels > MANY_LABELS:
            # Fine labels hang on exact words, which the adapter blurs. Its time goes to more passes.
            return replace(fitted, adapter=0, typical_epochs=round(1.4 * self.typical_epochs))
        return fitted


_COUNTS = "dimensions window stride widths filters hidden id_size batch_size epochs patience threads"
_AMOUNTS = "vocabulary adapter learning_rate adversarial l2 order_weight"
_RANGES: dict[str, tuple[float, float]] = {
    **dict.fromkeys(_COUNTS.split(), (1, math.inf)),
    **dict.fromkeys(_AMOUNTS.split(), (0, math.inf)),
    "epsilon": (0, 0.5),
    "beta": (0, 0.99),
    "c": (1, math.inf),
    "dev_share": (0, 0.5),
    "seed": (0, 2**32 - 1),
}
_CHOICES: dict[str, tuple[Any, ...]] = {
    "encoder": get_args(EncoderName),
    "word_pooler": get_args(PoolerName),
    "sentence_pooler": tuple(name for name in get_args(PoolerName) if name not in ("gate", "max-mean")),
    "class_weight": (None, "balanced"),
}

_OURS = Settings(
    epsilon=0.5,
    beta=0.1,
    anneal=True,
    batch_size=32,
    smoothing=0.1,
    order_weight=0.5,
    id_rate=0.1,
    id_dropout=0.2,
    noise=0.03,
)
_BASELINE = Settings(word_pooler="max", c=math.inf)  # ordinary dropout
_AAN = Settings(
    dimensions=200,
    segments="sentences",
    encoder="lstm",
    word_pooler="adaptive",
    sentence_encoder="lstm",
    sentence_pooler="adaptive",
    hidden=100,
    id_size=50,
    ids_in=("words", "attention"),
    beta=0.0,
    optimizer="adadelta",
    learning_rate=2.0,
    anneal=True,
    batch_size=32,
    typical_epochs=12,
    patience=3,
    l2=1e-5,
    id_dropout=0.05,
    refit=False,
)

PRESETS: dict[str, Settings] = {
    "fast": replace(
        _OURS,
        dimensions=128,
        adapter=128,
        word_pooler="max-mean",
        widths=(3,),
        filters=None,
        stride=16,
        ngram_evidence="always",
        learning_rate=3e-3,
        table_rate=2,
        typical_epochs=5,
        adversarial=1.0,
    ),
    "accurate": replace(
        _OURS,
        segments="windows",
        window=126,
        encoder="transformer",
        word_pooler="mean",
        ngram_evidence="ratings",
        learning_rate=3e-3,
        encoder_rate=0.05,
        table_rate=0.05,
        typical_epochs=3,
    ),
    "aga-cnn": Settings(),
    "aga-lstm": Settings(encoder="lstm", learning_rate=3e-3),
    "aan": _AAN,
    "textcnn": _BASELINE,
    "dpcnn": replace(_BASELINE, encoder="pyramid", filters=250),
    "bilstm": replace(_BASELINE, encoder="bilstm", learning_rate=3e-3),
    "c-lstm": replace(_BASELINE, encoder="c-lstm", word_pooler="last"),
    "fasttext": replace(
        _BASELINE, vectors="none", dimensions=100, encoder="pairs", word_pooler="mean", table_rate=3
    ),
    "svm": Settings(
        vectors="none",
        dimensions=1,
        encoder="tfidf",
        word_pooler="mean",
        ids_in=(),
        optimizer="svm",
        quantize=False,
    ),
    "nsc": replace(_AAN, word_pooler="mean", sentence_pooler="mean", ids_in=()),
    "nsc-la": replace(_AAN, word_pooler="attention", sentence_pooler="attention", ids_in=()),
    "nsc-upa": replace(_AAN, word_pooler="upa", sentence_pooler="upa", ids_in=("attention",)),
}


def settings_for(preset: str, **overrides: Any) -> Settings:
    """A preset with some fields changed. An override of None leaves the preset's value."""
    if preset not in PRESETS:
        raise AdagateError(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    names = [field.name for field in fields(Settings)]
    for name in overrides.keys() - names:
        closest = difflib.get_close_matches(name, names, n=1, cutoff=0)[0]
        raise AdagateError(f"There is no setting {name!r}. Did you mean {closest!r}?")
    changes: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in overrides.items()
        if value is not None
    }
    return replace(PRESETS[preset], **changes)
