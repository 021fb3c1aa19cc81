"""What each part of `fast` and `accurate` is worth, on dev data: one change at a time.

Each seed is scored on another fifth of the training file.
"""

from pathlib import Path
from statistics import mean

from adagate.config import settings_for
from adagate.experiments.folds import random_folds
from adagate.training.pipeline import train
from common import columns_of, parser_for, print_table, read_split, saved
from scoring import model_scores

SETS = ["sst2", "trec", "emotion", "finance"]
BASES = {"fast": {"filters": 128}, "accurate": {}}  # the wider network, so that width hides no part's worth
CHANGES = {
    "fast": {
        "as it is": {},
        "no pretrained vectors": {"vectors": "none"},
        "no adapter": {"adapter": 0},
        "no adversarial training": {"adversarial": 0},
        "64 filters": {"filters": 64},
        "no refit on the held-out rows": {"refit": False},
        "no label statistics of words and pairs": {"ngram_evidence": "never"},
        "with the paper's gate and TCoL": {"word_pooler": "gate", "stride": 1},
    },
    "accurate": {
        "as it is": {},
        "with the paper's gate and TCoL": {"word_pooler": "gate"},
    },
}


def accuracy(data: Path, name: str, preset: str, change: str, seed: int) -> float:
    def measure() -> dict[str, float]:
        split = random_folds(read_split(data, name, "train"), 5, seed=0)[seed]
        settings = settings_for(preset, threads=1, seed=seed, **BASES[preset] | CHANGES[preset][change])
        return model_scores(train(split.train, preset, settings, columns=columns_of(name)), split.test)

    return saved("ablations", f"{name}.{preset}.{change}.{seed}", measure)["accuracy"]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--presets", nargs="+", default=list(CHANGES), choices=list(CHANGES))
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--seeds", type=int, default=2, choices=range(1, 6))
    args = parser.parse_args()
    for preset in args.presets:
        rows = []
        for change in CHANGES[preset]:
            found = [
                mean(accuracy(args.data, name, preset, change, seed) for seed in range(args.seeds))
                for name in args.sets
            ]
            rows.append([change, *(f"{each:.1f}" for each in [*found, mean(found)])])
        print_table([f"`{preset}`", *args.sets, "mean"], rows)


if __name__ == "__main__":
    main()
