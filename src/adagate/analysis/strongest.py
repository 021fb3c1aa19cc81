"""The words that speak most strongly for each label."""

from collections import Counter
from collections.abc import Sequence

from adagate.labels import Label
from adagate.runtime.inputs import as_strings
from adagate.runtime.model import Model, Texts
from adagate.runtime.probabilities import log_odds
from adagate.text.offsets import locate

_SAMPLE_TEXTS = 4000
_SAMPLE_CHARACTERS = 1000
_CANDIDATES = 2000


def strongest_words(model: Model, texts: Texts, count: int) -> dict[Label, list[tuple[str, float]]]:
    """Each word is read as a whole text, and compared with the empty text."""
    words = _commonest_words(model, as_strings(texts, "texts"))
    scores = log_odds(model.predict_proba([*words, ""]), model.manifest.task)
    evidence = scores[:-1] - scores[-1]
    return {
        label: [(words[row], float(column[row])) for row in (-column).argsort()[:count] if column[row] > 0]
        for label, column in zip(model.labels, evidence.T, strict=True)
    }


def _commonest_words(model: Model, texts: Sequence[str]) -> list[str]:
    counts: Counter[str] = Counter()
    for text in texts[:: 1 + len(texts) // _SAMPLE_TEXTS]:
        found = locate(model.tokenizer, text[:_SAMPLE_CHARACTERS])
        counts.update(text[start:end].lower() for start, end in zip(found.starts, found.ends, strict=True))
    return [word for word, _ in counts.most_common(_CANDIDATES)]
