"""Ratings, on the test splits: `fast` and `aan` with and without ids, and `accurate`."""

import resource
from dataclasses import replace

import adagate
from common import REVIEWS, parser_for, print_table, read_split, saved
from scoring import model_path, model_scores, ours

AAN = {"vectors": "corpus", "epochs": 3}  # the paper's word2vec vectors


def with_unseen_ids(data, name: str) -> dict[str, float]:
    test = read_split(data, name, "test")
    strangers = {role: [f"new {role} {row}" for row in range(len(test))] for role in test.ids}
    return model_scores(adagate.load(model_path(name, "fast")), replace(test, ids=strangers))


def peak_gigabytes() -> dict[str, float]:
    return {"gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6}


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--presets", nargs="+", default=["fast", "aan", "accurate"])
    args = parser.parse_args()
    data, results = args.data, {}
    for name in REVIEWS if "fast" in args.presets else ():
        results[name, "fast"] = ours(data, name, "fast")
        results[name, "fast"] |= saved("accuracy", f"{name}.fast.memory", peak_gigabytes)
        results[name, "fast, every id unseen"] = with_unseen_ids(data, name)
        results[name, "fast, no ids"] = ours(data, name, "fast", variant="fast-no-ids", ids=False)
    if "aan" in args.presets:
        results["imdb-up", "aan"] = ours(data, "imdb-up", "aan", **AAN)
        results["imdb-up", "aan, no ids"] = ours(
            data, "imdb-up", "aan", variant="aan-no-ids", ids=False, **AAN
        )
    if "accurate" in args.presets:
        results["imdb-up-small", "accurate, one epoch"] = ours(data, "imdb-up-small", "accurate", epochs=1)
    figures = ["accuracy", "rmse", "expected_rmse", "cpu_seconds", "gigabytes"]
    print_table(
        ["data", "model", *figures],
        (
            [*key, *(f"{found[name]:.4g}" if name in found else "" for name in figures)]
            for key, found in results.items()
        ),
    )


if __name__ == "__main__":
    main()
