"""Prediction from raw strings to labels, by adagate and each peer in turn, on the same cores.

adagate and fastText get 20,000 distinct unseen texts, and adagate is loaded anew for each round. The slow
rivals, which cache nothing, get the first few. Run it on a quiet machine.
"""

from pathlib import Path

import adagate
from common import parser_for, saved
from peers import MiniLM
from timing import at_once, race, summary, use_cores
from workloads import KINDS, our_model, peer_predictors, unseen_texts

_SVM_CHARACTERS = 600_000
_TRANSFORMER_CHARACTERS = 30_000
_SINGLE_CALLS = 2000


def first(texts: list[str], characters: int) -> list[str]:
    return texts[: max(characters * len(texts) // sum(map(len, texts)), 32)]


def measure(data: Path, kind: str, rounds: int) -> dict[str, dict[str, list[float]]]:
    name, texts = KINDS[kind][0], unseen_texts(data, kind)
    path = our_model(data, name)
    peers = peer_predictors(data, name)

    def one_by_one(predict, texts: list[str]):
        return lambda: [predict([text]) for text in texts], len(texts)

    some, few = first(texts, _SVM_CHARACTERS), first(texts, _TRANSFORMER_CHARACTERS)
    races = {
        "batch": {
            "fast": lambda: at_once(adagate.load(path).predict, texts),
            "fastText": lambda: at_once(peers["fastText"], texts),
            "SVM": lambda: at_once(peers["SVM"], some),
            "MiniLM": lambda: at_once(peers["MiniLM"], few),
        },
        "one text a call": {
            "fast": lambda: one_by_one(adagate.load(path).predict, texts[:_SINGLE_CALLS]),
            "fastText": lambda: one_by_one(peers["fastText"], texts[:_SINGLE_CALLS]),
            "SVM": lambda: one_by_one(peers["SVM"], texts[: _SINGLE_CALLS // 20]),
        },
    }
    return {title: race(rivals, rounds) for title, rivals in races.items()}


def measure_accurate(data: Path, kind: str, rounds: int) -> dict[str, dict[str, list[float]]]:
    path = our_model(data, KINDS["short"][0], "accurate")
    texts = first(unseen_texts(data, kind), 3 * _TRANSFORMER_CHARACTERS)
    model = adagate.load(path)
    minilm = MiniLM(model.labels)
    rivals = {
        "accurate": lambda: at_once(model.predict, texts),
        "MiniLM": lambda: at_once(minilm, texts),
    }
    return {"batch": race(rivals, rounds)}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--cores", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--kinds", nargs="+", default=list(KINDS), choices=list(KINDS))
    parser.add_argument("--presets", nargs="+", default=["fast", "accurate"], choices=["fast", "accurate"])
    args = parser.parse_args()
    use_cores(args.cores)
    for kind in args.kinds:
        measures = {"fast": lambda kind=kind: measure(args.data, kind, args.rounds)}
        if kind != "long":  # Transformers would read only the first 512 tokens
            measures["accurate"] = lambda kind=kind: measure_accurate(args.data, kind, args.rounds)
        for preset in sorted(measures.keys() & args.presets):
            for title, rates in saved("speed", f"{preset}.{kind}.{args.cores}", measures[preset]).items():
                print(f"{kind}, {title}: {summary(rates)}", flush=True)


if __name__ == "__main__":
    main()
