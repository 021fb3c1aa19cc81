"""The README's plot: each preset's and peer's accuracy on SST-2, against its speed on short texts."""

from pathlib import Path
from statistics import median

import adagate
from adagate.config import PRESETS
from adagate.experiments.plot import Point, write_plot
from common import parser_for, print_table
from peers import PEERS
from scoring import model_path, ours, peer
from timing import at_once, race, use_cores
from workloads import peer_predictors, unseen_texts

IMAGE = Path(__file__).parents[1] / "docs" / "images" / "accuracy-and-speed.png"
SET = "sst2"
TEXTS = {
    "fast": 20_000,
    "fastText": 20_000,
    "fasttext": 20_000,
    "svm": 20_000,
    "accurate": 400,
    "MiniLM": 200,
}


def accuracies(data: Path) -> dict[str, float]:
    """The papers' networks get the word vectors that stand in for the AGA paper's."""
    found = {}
    for preset, settings in PRESETS.items():
        is_papers = preset not in ("fast", "accurate") and settings.vectors == "auto"
        vectors = str(data / "vectors" / "en-300d.vec.gz") if is_papers else None
        found[preset] = ours(data, SET, preset, vectors=vectors)["accuracy"]
    return found


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--peers", nargs="+", default=list(PEERS), choices=list(PEERS))
    args = parser.parse_args()
    data = args.data
    use_cores(1)
    accuracy, texts = accuracies(data), unseen_texts(data, "short")
    predictors = {preset: adagate.load(model_path(SET, preset)).predict for preset in PRESETS}
    peers = peer_predictors(data, SET)
    for name in args.peers:
        accuracy[name], predictors[name] = peer(data, SET, name)["accuracy"], peers[name]
    rivals = {
        name: lambda name=name: at_once(predictors[name], texts[: TEXTS.get(name, 2000)])
        for name in predictors
    }
    points = [
        Point(name, median(rates), accuracy[name] / 100, is_peer=name not in PRESETS)
        for name, rates in race(rivals, 3).items()
    ]
    write_plot(IMAGE, points, "accuracy on SST-2")
    rows = ([point.name, f"{100 * point.accuracy:.1f}", f"{point.texts_per_second:,.0f}"] for point in points)
    print_table(["model", "accuracy", "texts/s"], rows)


if __name__ == "__main__":
    main()
