"""What each part of `fast` is worth, on dev data: one change at a time, on a fifth of each training file."""

from statistics import mean

from adagate.config import settings_for
from adagate.experiments.folds import random_folds
from adagate.training.pipeline import train
from common import columns_of, parser_for, print_table, read_split, saved
from scoring import model_scores

SETS = ["sst2", "trec", "emotion", "finance"]
CHANGES = {
    "`fast`": {},
    "no pretrained vectors": {"vectors": "none"},
    "no adversarial training": {"adversarial": 0},
    "64 filters": {"filters": 64},
    "no refit on the held-out rows": {"refit": False},
    "no label statistics of words and pairs": {"ngram_evidence": "never"},
    "with the paper's gate and TCoL": {"word_pooler": "gate", "stride": 1},
}


def main() -> None:
    data = parser_for(__doc__).parse_args().data

    def accuracy(name: str, title: str) -> float:
        def measure() -> dict[str, float]:
            split = random_folds(read_split(data, name, "train"), 5, seed=0)[0]
            settings = settings_for("fast", threads=1, **CHANGES[title])
            return model_scores(train(split.train, "fast", settings, columns=columns_of(name)), split.test)

        return saved("ablations", f"{name}.{title}", measure)["accuracy"]

    table = {title: [accuracy(name, title) for name in SETS] for title in CHANGES}
    rows = [[title, *(f"{each:.1f}" for each in [*found, mean(found)])] for title, found in table.items()]
    print_table(["", *SETS, "mean"], rows)


if __name__ == "__main__":
    main()
