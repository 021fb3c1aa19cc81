"""What 8-bit weights cost: each saved model's accuracy on its dev file, against its own before quantising."""

import adagate
from common import parser_for, print_table, read_split
from scoring import model_path, model_scores, ours

# Sets with a dev file, where no refit comes between the two scores.
RUNS = {
    "fast": [(name, seed) for name in ("sst2", "emotion", "ar-tweets", "es-tweets") for seed in range(3)],
    "accurate": [("sst2", 0), ("emotion", 0)],
}


def main() -> None:
    data = parser_for(__doc__).parse_args().data
    table = []
    for preset, runs in RUNS.items():
        rows = before = after = 0
        for name, seed in runs:
            ours(data, name, preset, seed)
            model, dev = adagate.load(model_path(name, preset, seed)), read_split(data, name, "dev")
            rows += len(dev)
            before += 100 * model.manifest.training["held_out"]["accuracy"] * len(dev)
            after += model_scores(model, dev)["accuracy"] * len(dev)
        table.append([preset, rows, f"{before / rows:.2f}", f"{after / rows:.2f}"])
    print_table(["preset", "answers", "32 bits", "8 bits"], table)


if __name__ == "__main__":
    main()
