"""Kill `adagate train` at random moments, then check the earlier model and resume the run.

python benchmarks/kills.py TRAIN.csv [--kills 20] [further flags of adagate train]
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path


def train(flags: list[str], model: Path) -> str:
    return subprocess.run(command(flags, model), capture_output=True, text=True, check=True).stderr


def command(flags: list[str], model: Path) -> list[str]:
    return [sys.executable, "-m", "adagate", "train", *flags, "-o", str(model), "--threads", "1"]


def was_killed(flags: list[str], model: Path, after: float) -> bool:
    try:
        subprocess.run(command(flags, model), capture_output=True, timeout=after, check=True)  # sends SIGKILL
    except subprocess.TimeoutExpired:
        return True
    return False


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("data", help="a small training file")
    parser.add_argument("--kills", type=int, default=20)
    args, further = parser.parse_known_args()
    flags, chance, counts = [args.data, *further], random.Random(0), Counter[str]()

    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "model.adagate")
        train([*flags, "--seed", "1"], model)
        earlier, start = model.read_bytes(), time.monotonic()
        train(flags, model)
        unbroken, duration = model.read_bytes(), time.monotonic() - start
        print(f"An unbroken run takes {duration:.1f} s.")

        while counts["kills"] < args.kills:
            model.write_bytes(earlier)
            moment = chance.uniform(0, duration)
            if not was_killed(flags, model, moment):
                continue
            found = {"kills": True, "damaged models": model.read_bytes() not in (earlier, unbroken)}
            found["resumed from a checkpoint"] = "Resuming after" in train([*flags, "--resume"], model)
            found["ended in the same bytes"] = model.read_bytes() == unbroken
            counts.update({name: int(is_so) for name, is_so in found.items()})
            print(f"{moment:6.1f} s: {found}", flush=True)

    print(", ".join(f"{name}: {count}" for name, count in counts.items()))
    return int(counts["damaged models"] > 0 or counts["ended in the same bytes"] < args.kills)


if __name__ == "__main__":
    sys.exit(main())
