"""Training on a GPU: `aan` beside the same network in plain PyTorch, and `accurate` beside Transformers.

Both rivals pad each batch to its own longest text. The seconds are those of a pass over tokenised rows,
except that Transformers tokenises as it goes.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

from adagate.config import settings_for
from adagate.progress import SILENT
from adagate.training.checkpoint import Checkpoint
from adagate.training.dataset import Dataset, prepare
from adagate.training.examples import epoch_batches
from adagate.training.hardware import choose_device
from adagate.training.loop import Trainer
from adagate.training.losses import Loss
from adagate.training.pipeline import new_network
from common import parser_for, read_split
from padded import Aan, pad
from peers import MiniLM
from timing import Work, race, summary

ROWS = 3200


def our_pass(data: Dataset, preset: str, device: torch.device) -> Work:
    settings = settings_for(preset, vectors=data.vocabulary.source)
    loss = Loss(data.task, data.values, torch.tensor(data.prior), settings)
    trainer = Trainer(new_network(data, settings).to(device), loss, settings, SILENT)
    examples = data.train[np.arange(ROWS)]
    return lambda: trainer.fit(examples, examples[np.arange(0)], 1, Checkpoint())


def plain_aan_pass(data: Dataset, device: torch.device) -> Work:
    settings, examples = settings_for("aan"), data.train
    sizes = *data.vocabulary.vectors.shape, len(data.labels)
    network = Aan(*sizes, settings, int(examples.ids.max()) + 1).to(device)
    optimizer = torch.optim.Adadelta(network.parameters())

    def work() -> None:
        for rows in epoch_batches(np.arange(ROWS), None, settings.batch_size, (0,)):
            tokens, ids = pad(examples.corpus[rows], two_levels=True), torch.as_tensor(examples.ids[rows])
            optimizer.zero_grad()
            logits = network(tokens.to(device), ids.to(device))
            F.cross_entropy(logits, examples.answers(rows, device)[0]).backward()
            optimizer.step()

    return work


def transformers_pass(data: Dataset, device: torch.device) -> Work:
    peer = MiniLM(data.labels, device=str(device))
    rows = data.rows.take(np.flatnonzero(~data.is_dev)[:ROWS].tolist())
    return lambda: peer.fit(rows, epochs=1)


RACES: dict[str, tuple[str, str, Callable[[Dataset, torch.device], Work]]] = {
    "aan": ("imdb-up-small", "none", plain_aan_pass),
    "accurate": ("banking77", "auto", transformers_pass),
}


def measure(folder: Path, preset: str, device: torch.device) -> None:
    name, vectors, rival = RACES[preset]
    data = prepare(read_split(folder, name, "train"), None, settings_for(preset, vectors=vectors), SILENT)

    def finished(work: Work) -> tuple[Work, int]:
        return lambda: (work(), torch.zeros(1, device=device).item()), ROWS  # waits for the GPU

    works = {preset: our_pass(data, preset, device), "plain": rival(data, device)}
    rivals = {title: lambda work=work: finished(work) for title, work in works.items()}
    race(rivals, 1)  # to warm up
    print(f"{name}, rows trained on: {summary(race(rivals, 3))}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--presets", nargs="+", default=list(RACES), choices=list(RACES))
    args = parser.parse_args()
    for preset in args.presets:
        measure(args.data, preset, choose_device("auto"))


if __name__ == "__main__":
    main()
