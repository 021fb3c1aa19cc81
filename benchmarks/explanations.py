"""Are explanations faithful, and how fast are they? A deletion test against LIME and random words.

Each method ranks the same words of the same test texts for the same model. The top 20% are deleted, and
the fall in the predicted label's probability is measured. LIME calls the model's own batched prediction,
and has its default settings, except that it reports every word instead of ten.
"""

import math
import re
import time

import numpy as np
from lime.lime_text import LimeTextExplainer

import adagate
from adagate.config import DEFAULT_PRESET
from common import parser_for, print_table, read_split
from workloads import our_model

WORD = re.compile(r"\w+")  # as LIME splits a text
DELETED_SHARE = 0.2
RANDOM_DRAWS = 20


def adagate_weights(model, text):
    [explanation] = model.explain([text])
    by_character = np.zeros(len(text))
    for word in explanation.words:
        by_character[word.start : word.end] = word.evidence
    return [by_character[match.start() : match.end()].mean() for match in WORD.finditer(text)]


def lime_weights(model, text):
    label, words = int(model.predict_proba([text]).argmax()), WORD.findall(text)
    explainer = LimeTextExplainer(random_state=0)
    found = explainer.explain_instance(text, model.predict_proba, labels=[label], num_features=len(words))
    weights = dict(found.as_list(label))
    return [weights[word] for word in words]


def without_top_words(text, weights):
    deleted = np.argsort(np.negative(weights), kind="stable")[: math.ceil(DELETED_SHARE * len(weights))]
    is_deleted = iter(np.isin(range(len(weights)), deleted))
    return WORD.sub(lambda match: "" if next(is_deleted) else match[0], text)


def falls(model, texts, weights):
    before = model.predict_proba(texts)
    after = model.predict_proba(list(map(without_top_words, texts, weights)))
    return (before - after)[range(len(texts)), before.argmax(1)]


def timed(weigh, model, texts):
    """The fall for each text, and milliseconds of processor time a text."""
    weigh(model, texts[0])
    start = time.process_time()
    weights = [weigh(model, text) for text in texts]
    milliseconds = 1000 * (time.process_time() - start) / len(texts)
    return falls(model, texts, weights), milliseconds


def measure(model, texts):
    draw = np.random.default_rng(0).random
    at_random = np.mean(
        [falls(model, texts, [draw(len(WORD.findall(text))) for text in texts]) for _ in range(RANDOM_DRAWS)]
    )
    ours, our_time = timed(adagate_weights, model, texts)
    limes, lime_time = timed(lime_weights, model, texts)
    margin = 1.96 * (ours - limes).std(ddof=1) / math.sqrt(len(texts))
    return {
        "fall, adagate": f"{ours.mean():.3f}",
        "LIME": f"{limes.mean():.3f}",
        "random": f"{at_random:.3f}",
        "adagate - LIME, 95%": f"{(ours - limes).mean():+.3f} ± {margin:.3f}",
        "ms a text, adagate": f"{our_time:.1f}",
        "ms, LIME": f"{lime_time:.0f}",
        "speed": f"{lime_time / our_time:.0f}×",
    }


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--sets", nargs="+", default=["sst2", "ag-news"])
    parser.add_argument("--texts", type=int, default=100)
    parser.add_argument("--model", default=DEFAULT_PRESET)
    args = parser.parse_args()

    results = {}
    for name in args.sets:
        model = adagate.load(our_model(args.data, name, args.model), threads=1)
        texts = [text for text in read_split(args.data, name, "test").texts if WORD.search(text)]
        chosen = np.random.default_rng(0).permutation(len(texts))[: args.texts]
        results[name] = measure(model, [texts[row] for row in chosen])
    print_table(["set", *results[name]], [[name, *result.values()] for name, result in results.items()])


if __name__ == "__main__":
    main()
