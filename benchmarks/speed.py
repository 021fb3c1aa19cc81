"""Prediction from raw strings to labels, by adagate and each peer in turn, on the same cores.

adagate and fastText get 20,000 distinct unseen texts, and adagate is loaded anew for each round. The slow
rivals, which cache nothing, get the first few. Run it on a quiet machine.
"""

import pickle
import statistics
from pathlib import Path

import adagate
from common import parser_for, saved
from peers import MiniLM
from timing import race, summary, use_cores
from workloads import KINDS, fasttext_model, our_model, svm_model, unseen_texts

_SVM_CHARACTERS = 600_000
_TRANSFORMER_CHARACTERS = 30_000
_SINGLE_CALLS = 2000


def first(texts: list[str], characters: int) -> list[str]:
    return texts[: max(characters * len(texts) // sum(map(len, texts)), 32)]


def measure(data: Path, kind: str, cores: int, rounds: int) -> dict[str, dict[str, list[float]]]:
    import fasttext
    import torch

    torch.set_num_threads(cores)
    name, texts = KINDS[kind][0], unseen_texts(data, kind)
    path = our_model(data, name)
    their_model = fasttext.load_model(str(fasttext_model(data, name)))
    svm, minilm = pickle.loads(svm_model(data, name).read_bytes()), MiniLM(adagate.load(path).labels)

    def by_fasttext(texts: list[str]):
        """At its quickest, without the lower-casing and word splitting that its accuracy depends on."""
        return their_model.predict([text.replace("\n", " ") for text in texts])

    def at_once(predict, texts: list[str]):
        return lambda: predict(texts), len(texts)

    def one_by_one(predict, texts: list[str]):
        return lambda: [predict([text]) for text in texts], len(texts)

    some, few = first(texts, _SVM_CHARACTERS), first(texts, _TRANSFORMER_CHARACTERS)
    races = {
        "batch": {
            "fast": lambda: at_once(adagate.load(path).predict, texts),
            "fastText": lambda: at_once(by_fasttext, texts),
            "SVM": lambda: at_once(svm.predict, some),
            "MiniLM": lambda: at_once(minilm, few),
        },
        "one text a call": {
            "fast": lambda: one_by_one(adagate.load(path).predict, texts[:_SINGLE_CALLS]),
            "fastText": lambda: one_by_one(by_fasttext, texts[:_SINGLE_CALLS]),
            "SVM": lambda: one_by_one(svm.predict, texts[: _SINGLE_CALLS // 20]),
        },
    }
    return {title: race(rivals, rounds) for title, rivals in races.items()}


def measure_accurate(data: Path, kind: str, rounds: int) -> dict[str, dict[str, list[float]]]:
    path = our_model(data, KINDS[kind][0], "accurate")
    texts = first(unseen_texts(data, kind), 3 * _TRANSFORMER_CHARACTERS)
    model = adagate.load(path)
    minilm = MiniLM(model.labels)
    rivals = {
        "accurate": lambda: (lambda: model.predict(texts), len(texts)),
        "MiniLM": lambda: (lambda: minilm(texts), len(texts)),
    }
    return {"batch": race(rivals, rounds)}


def median_rate(preset: str, kind: str, tool: str) -> float:
    """From the one-core run, which must have been made."""
    return statistics.median(saved("speed", f"{preset}.{kind}.1", None)["batch"][tool])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--kinds", nargs="+", default=list(KINDS), choices=list(KINDS))
    parser.add_argument("--presets", nargs="+", default=["fast", "accurate"], choices=["fast", "accurate"])
    args = parser.parse_args()
    use_cores(args.cores)
    for kind in args.kinds:
        measures = {"fast": lambda kind=kind: measure(args.data, kind, args.cores, args.rounds)}
        if kind != "long":  # Transformers would read only the first 512 tokens
            measures["accurate"] = lambda kind=kind: measure_accurate(args.data, kind, args.rounds)
        for preset in sorted(measures.keys() & args.presets):
            for title, rates in saved("speed", f"{preset}.{kind}.{args.cores}", measures[preset]).items():
                print(f"{kind}, {title}: {summary(rates)}", flush=True)


if __name__ == "__main__":
    main()
