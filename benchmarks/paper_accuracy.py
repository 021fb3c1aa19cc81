"""The AGA presets on SST-2 and TREC, three seeds each, beside the paper's accuracy."""

from itertools import product
from statistics import mean

from adagate.experiments.published import published
from common import parser_for, print_table
from scoring import ours


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    vectors = str(data / "vectors" / "en-300d.vec.gz")
    table = []
    for name, preset in product(["sst2", "trec"], ["aga-cnn", "aga-lstm"]):
        paper = f"{100 * published(preset, name)['accuracy']:.2f}"
        found = [ours(data, name, preset, seed, vectors=vectors)["accuracy"] for seed in range(3)]
        table.append([name, preset, f"{mean(found):.1f}", ", ".join(f"{each:.1f}" for each in found), paper])
    print_table(["data", "preset", "mean", "seeds", "paper"], table)


if __name__ == "__main__":
    main()
