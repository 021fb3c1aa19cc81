"""Test accuracy of adagate's own presets beside fastText, a TF-IDF SVM and a fine-tuned MiniLM."""

import re
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean

import adagate
from adagate.config import settings_for
from adagate.rows import Rows
from common import MULTI_LABEL, THE_SIX, columns_of, parser_for, print_table, read_dev, read_split, saved
from scoring import model_path, model_scores, ours, peer

OTHERS = ["r52", "zh-waimai", "ar-tweets", "es-tweets"]
SEEDS = 3
UNLABELLED = 100_000


def over_seeds(data: Path, name: str) -> dict[str, float]:
    runs = [ours(data, name, "fast", seed) for seed in range(SEEDS)]
    return {figure: mean(each[figure] for each in runs) for figure in runs[0]}


def film_sentences(data: Path) -> Rows:
    """Unlabelled text of sst2's kind, from other reviews."""
    reviews = read_split(data, "imdb-up-small", "train").texts
    sentences = (sentence for review in reviews for sentence in re.split(r"(?<=[.!?])\s+", review))
    return Rows(list(islice(sentences, UNLABELLED)))


def distilled(data: Path, name: str, *, with_films: bool = False) -> dict[str, float]:
    """`fast`, taught by `accurate`."""

    def measure() -> dict[str, float]:
        from adagate.training.distill import distill

        ours(data, name, "accurate")
        teacher = adagate.load(model_path(name, "accurate"), threads=1)
        rows, dev, settings = (
            read_split(data, name, "train"),
            read_dev(data, name),
            settings_for("fast", threads=1),
        )
        unlabelled = film_sentences(data) if with_films else None
        start = time.process_time()
        student = distill(
            teacher, rows, "fast", settings, columns=columns_of(name), dev=dev, unlabelled=unlabelled
        )
        costs = {"cpu_seconds": time.process_time() - start}
        agreement = {"agreement": student.manifest.training["held_out"]["agreement"]}
        return model_scores(student, read_split(data, name, "test")) | costs | agreement

    return saved("accuracy", f"{name}.distilled{'.films' * with_films}", measure)


MODELS: dict[str, tuple[Callable[[Path, str], dict[str, float]], list[str]]] = {
    "fastText": (lambda data, name: peer(data, name, "fastText"), THE_SIX + OTHERS + MULTI_LABEL),
    "SVM": (lambda data, name: peer(data, name, "SVM"), THE_SIX + OTHERS + MULTI_LABEL),
    "MiniLM": (lambda data, name: peer(data, name, "MiniLM"), THE_SIX),
    "fast": (over_seeds, THE_SIX + OTHERS + MULTI_LABEL),
    "distilled": (distilled, THE_SIX),
    "distilled-unlabelled": (partial(distilled, with_films=True), ["sst2"]),
    "accurate": (lambda data, name: ours(data, name, "accurate"), THE_SIX),
}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--models", nargs="+", default=list(MODELS), choices=list(MODELS))
    parser.add_argument("--sets", nargs="+", default=THE_SIX + OTHERS + MULTI_LABEL)
    args = parser.parse_args()
    results = {
        model: {name: MODELS[model][0](args.data, name) for name in MODELS[model][1] if name in args.sets}
        for model in args.models
    }

    def table(figure: str, names: list[str], digits: int = 1) -> None:
        rows = []
        for model, by_name in results.items():
            figures = [by_name.get(name, {}).get(figure) for name in names]
            figures.append(None if None in figures else mean(figures))
            if any(figures):
                rows.append([model, *("" if each is None else f"{each:.{digits}f}" for each in figures)])
        print_table([figure, *names, "mean"], rows)

    for figure, digits in ("accuracy", 1), ("cpu_seconds", 0), ("ece", 3), ("megabytes", 1), ("agreement", 3):
        table(figure, THE_SIX, digits)
    table("accuracy", OTHERS)
    table("megabytes", OTHERS)
    table("micro_f1", MULTI_LABEL)
    table("macro_f1", MULTI_LABEL)


if __name__ == "__main__":
    main()
