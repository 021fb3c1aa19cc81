"""The tools that adagate is measured against. Each `fit_*` gives a function from texts to label lists."""

import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from adagate.config import ENGLISH_MODEL
from adagate.rows import Rows

Predict = Callable[[Sequence[str]], list[list[str]]]

FASTTEXT_SETTINGS = {"epoch": 25, "lr": 0.5, "wordNgrams": 2, "bucket": 500_000}
_FASTTEXT_CHANGES = [{"wordNgrams": 1}, {"epoch": 8}, {"epoch": 50, "lr": 1.0}, {"minn": 3, "maxn": 5}]
_WORDS = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+|\S")


def svm_pipeline() -> Pipeline:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2)
    return make_pipeline(make_union(words, characters), LinearSVC(C=0.5))


def fit_svm(train: Rows, tune: Rows, dev: Rows) -> Predict:
    """For several labels, one SVM each and a threshold chosen on `dev`. `tune` is `train` without `dev`."""
    if not train.multi_label:
        pipeline = svm_pipeline().fit(train.texts, [labels[0] for labels in train.labels])
        return lambda texts: [[label] for label in pipeline.predict(texts)]
    marks = MultiLabelBinarizer().fit(train.labels)

    def fit(rows: Rows) -> Pipeline:
        features, svm = svm_pipeline()
        return make_pipeline(features, OneVsRestClassifier(svm)).fit(rows.texts, marks.transform(rows.labels))

    tuned = fit(tune)
    threshold, _ = _best_threshold(tuned.decision_function(dev.texts), marks.transform(dev.labels))
    final = tuned if tune is train else fit(train)
    return lambda texts: list(map(list, marks.inverse_transform(final.decision_function(texts) >= threshold)))


def train_fasttext(rows: Rows, *, threads: int = 1, **settings):
    import fasttext

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "train.txt")
        lines = [
            " ".join([*(f"__label__{label.replace(' ', '▁')}" for label in labels), text])
            for labels, text in zip(rows.labels, _split_words(rows.texts), strict=True)
        ]
        path.write_text("\n".join(np.random.default_rng(0).permutation(np.array(lines, object))))
        loss = "ova" if rows.multi_label else "softmax"
        return fasttext.train_supervised(str(path), loss=loss, thread=threads, verbose=0, **settings)


def fit_fasttext(train: Rows, tune: Rows, dev: Rows) -> Predict:
    """Starts from the tutorial's settings, and keeps each change that helps on `dev`."""
    marks = MultiLabelBinarizer().fit([*train.labels, *dev.labels])
    columns = {f"__label__{label.replace(' ', '▁')}": place for place, label in enumerate(marks.classes_)}

    def scores(model, texts: Sequence[str]) -> np.ndarray:
        table = np.zeros((len(texts), len(columns)))
        for row, names, chances in zip(table, *model.predict(_split_words(texts), k=-1), strict=True):
            row[[columns[name] for name in names]] = chances
        return table

    def quality(settings: dict) -> tuple[float, float]:
        try:
            found = scores(train_fasttext(tune, **settings), dev.texts)
        except RuntimeError:  # fastText gives up when its loss turns NaN
            return 0, 0
        truth = marks.transform(dev.labels)
        if train.multi_label:
            return _best_threshold(found, truth)
        return 0, np.mean(found.argmax(1) == truth.argmax(1))

    best = FASTTEXT_SETTINGS
    threshold, score = quality(best)
    for change in _FASTTEXT_CHANGES:
        if (tried := quality(best | change))[1] > score:
            best, (threshold, score) = best | change, tried
    model = train_fasttext(train, **best)

    def predict(texts: Sequence[str]) -> list[list[str]]:
        found = scores(model, texts)
        if train.multi_label:
            return list(map(list, marks.inverse_transform(found >= threshold)))
        return [[label] for label in marks.classes_[found.argmax(1)]]

    return predict


class MiniLM:
    """all-MiniLM-L6-v2 under Transformers, with batches of similar length.

    It pools by the mean, as it was pretrained to, and its new layer learns faster than the rest. With the
    stock classification head and one rate, it falls below the SVM on banking77.
    """

    def __init__(self, labels: Sequence[str], *, device: str = "cpu") -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.manual_seed(0)
        self.labels = list(labels)
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(ENGLISH_MODEL)
        self.model = transformers.AutoModel.from_pretrained(ENGLISH_MODEL, add_pooling_layer=False).to(device)
        self.head = torch.nn.Linear(self.model.config.hidden_size, len(labels), device=device)

    def fit(self, rows: Rows, epochs: int = 3) -> "MiniLM":
        """In bfloat16 where the processor has it, as adagate's own training is."""
        import torch
        import transformers

        from adagate.training.examples import epoch_batches
        from adagate.training.hardware import mixed_precision

        lengths = np.array([len(text) for text in rows.texts])
        order = np.arange(len(rows))
        batches = [batch for epoch in range(epochs) for batch in epoch_batches(order, lengths, 32, (epoch,))]
        device = self.model.device
        answers = torch.tensor([self.labels.index(labels[0]) for labels in rows.labels], device=device)
        groups = [{"params": self.model.parameters()}, {"params": self.head.parameters(), "lr": 3e-3}]
        optimizer = torch.optim.AdamW(groups, lr=1.5e-4, fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(batches) // 10, len(batches))
        self.model.train().set_attn_implementation("eager" if device.type == "cpu" else "sdpa")  # the quicker
        for batch in batches:
            with mixed_precision(device, is_transformer=True):
                loss = torch.nn.functional.cross_entropy(self._logits(rows.texts, batch), answers[batch])
            loss.backward()
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        return self

    def __call__(self, texts: Sequence[str]) -> list[list[str]]:
        import torch

        self.model.eval().set_attn_implementation("sdpa")
        order = np.argsort([len(text) for text in texts])
        chosen = np.zeros(len(texts), int)
        with torch.inference_mode():
            for start in range(0, len(order), 32):
                batch = order[start : start + 32]
                chosen[batch] = self._logits(texts, batch).argmax(1).cpu()
        return [[self.labels[number]] for number in chosen]

    def _logits(self, texts: Sequence[str], batch: np.ndarray):
        chosen = [texts[row] for row in batch]
        encoded = self.tokenizer(chosen, padding=True, truncation=True, max_length=512, return_tensors="pt")
        states = self.model(**encoded.to(self.model.device)).last_hidden_state
        mask = encoded["attention_mask"][..., None]
        return self.head((states * mask).sum(1) / mask.sum(1))


def fit_minilm(train: Rows, tune: Rows, dev: Rows) -> Predict:
    """On a GPU if there is one, like adagate."""
    from adagate.training.hardware import choose_device

    labels = sorted({labels[0] for labels in train.labels})
    return MiniLM(labels, device=str(choose_device("auto"))).fit(train)


def _split_words(texts: Sequence[str]) -> list[str]:
    """fastText splits only at spaces, and is far more accurate on text prepared like this."""
    return [" ".join(_WORDS.findall(text.lower())) for text in texts]


def _best_threshold(scores: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The threshold with the best micro-F1 plus macro-F1, and that sum: the rule that adagate follows."""
    candidates = np.quantile(scores, 1 - truth.mean() * np.linspace(0.4, 2.5, 22))
    sums = [
        sum(f1_score(truth, scores >= cut, average=kind, zero_division=0) for kind in ("micro", "macro"))
        for cut in candidates
    ]
    return candidates[np.argmax(sums)], max(sums)


PEERS = {"fastText": fit_fasttext, "SVM": fit_svm, "MiniLM": fit_minilm}
