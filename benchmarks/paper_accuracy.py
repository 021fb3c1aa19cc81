"""The AGA presets on SST-2 and TREC, three seeds each, beside the paper's accuracy."""

from statistics import mean

from common import parser_for, print_table
from scoring import ours

PAPER = {
    ("sst2", "aga-cnn"): 84.7,
    ("sst2", "aga-lstm"): 85.1,
    ("trec", "aga-cnn"): 92.5,
    ("trec", "aga-lstm"): 91.4,
}


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    vectors = str(data / "vectors" / "en-300d.vec.gz")
    table = []
    for (name, preset), paper in PAPER.items():
        found = [ours(data, name, preset, seed, vectors=vectors)["accuracy"] for seed in range(3)]
        table.append([name, preset, f"{mean(found):.1f}", ", ".join(f"{each:.1f}" for each in found), paper])
    print_table(["data", "preset", "mean", "seeds", "paper"], table)


if __name__ == "__main__":
    main()
