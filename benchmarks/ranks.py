"""The test accuracy of `fast` trained by one process and by two, over the same seeds."""

import sys
import tempfile
from functools import partial
from pathlib import Path
from statistics import mean, stdev

import adagate
from common import parser_for, print_table, read_split, saved, split_path
from scoring import model_scores
from timing import run_command

SET, SEEDS = "banking77", 3


def measure(data: Path, ranks: int, seed: int) -> dict[str, float]:
    torchrun = sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model")
        train = "train", split_path(data, SET, "train"), "-o", model, "--seed", seed, "--threads", 1
        run_command(*torchrun, "--nproc-per-node", ranks, "-m", "adagate", *train)
        return model_scores(adagate.load(model), read_split(data, SET, "test"))


def main() -> None:
    data, rows = parser_for(__doc__).parse_args().data, []
    for ranks in 1, 2:
        found = [
            saved("ranks", f"{ranks}.{seed}", partial(measure, data, ranks, seed))["accuracy"]
            for seed in range(SEEDS)
        ]
        rows.append([ranks, f"{mean(found):.2f}", f"{stdev(found):.2f}"])
    print_table(["processes", f"accuracy on {SET}", "standard deviation"], rows)


if __name__ == "__main__":
    main()
