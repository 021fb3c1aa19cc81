"""The papers' presets against the same networks in plain PyTorch, on the same cores.

"padded" pads every text to the longest in the data, as the papers do. "careful" sorts by length and pads each
batch to its own longest. Speed does not depend on the weights' values, so the models are barely trained.
"""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

from adagate.config import settings_for
from adagate.progress import SILENT
from adagate.runtime.model import Model
from adagate.training.checkpoint import Checkpoint
from adagate.training.dataset import prepare
from adagate.training.hardware import seeded_torch
from adagate.training.loop import Trainer
from adagate.training.losses import Loss
from adagate.training.pipeline import fit, new_network
from common import columns_of, parser_for, read_split
from padded import Aan, Aga, pad
from timing import race, summary

# For each preset: the data, and the texts that the slow and the fast rivals get in a round.
RUNS = {"aga-cnn": ("sst2", 640, 5120), "aga-lstm": ("sst2", 640, 5120), "aan": ("imdb-up-small", 32, 640)}


def measure(folder: Path, preset: str, rounds: int) -> None:
    name, few, many = RUNS[preset]
    rows = read_split(folder, name, "train")
    settings = settings_for(preset, vectors="none", epochs=1)
    data = prepare(rows, None, settings, SILENT)
    sample = np.random.default_rng(0).permutation(len(data.train))[:many]
    examples, two_levels, size = data.train[sample], preset == "aan", settings.batch_size
    small = replace(data, examples=examples[np.arange(64)], is_dev=np.zeros(64, bool))
    model = fit(small, preset, settings, columns=columns_of(name), progress=SILENT, checkpoint=Checkpoint())

    sizes = *data.vocabulary.vectors.shape, len(data.labels), settings
    plain = Aan(*sizes, int(examples.ids.max()) + 1) if two_levels else Aga(*sizes)
    optimizer = (torch.optim.Adadelta if two_levels else torch.optim.Adam)(plain.parameters())
    padded = pad(examples.corpus, two_levels=two_levels)
    ids, answers = torch.as_tensor(examples.ids), torch.as_tensor(examples.targets.toarray())
    network = new_network(data, settings)
    trainer = Trainer(network, Loss(data.task, None, torch.tensor(data.prior), settings), settings, SILENT)

    def train_ours() -> None:
        with seeded_torch(settings):
            trainer.fit(examples, examples[sample[:0]], 1, Checkpoint())

    def train_padded() -> None:
        plain.train()
        for batch in torch.arange(few).split(size):
            optimizer.zero_grad()
            F.cross_entropy(plain(padded[batch], ids[batch]), answers[batch]).backward()
            optimizer.step()

    texts = data.rows.take(np.flatnonzero(~data.is_dev)[sample].tolist())

    def predict_ours():
        fresh = Model(model.file)
        return lambda: fresh.predict(*texts.inputs), many

    @torch.inference_mode()
    def predict_padded() -> None:
        plain.eval()
        for batch in torch.arange(few).split(size):
            plain(padded[batch], ids[batch])

    @torch.inference_mode()
    def predict_carefully() -> None:
        plain.eval()
        corpus = model.tokenizer(texts.texts)
        order = (corpus.documents.lengths if two_levels else corpus.lengths).argsort()
        for batch in np.array_split(order, many // size):
            plain(pad(corpus[batch], two_levels=two_levels), ids[batch])

    training = {"adagate": lambda: (train_ours, many), "padded": lambda: (train_padded, few)}
    print(f"{preset}, training: {summary(race(training, rounds))}", flush=True)
    prediction = {
        "adagate": predict_ours,
        "padded": lambda: (predict_padded, few),
        "careful": lambda: (predict_carefully, many),
    }
    print(f"{preset}, prediction: {summary(race(prediction, rounds))}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--presets", nargs="+", default=list(RUNS), choices=list(RUNS))
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    warnings.filterwarnings("ignore", "Using padding='same'")
    for preset in args.presets:
        measure(args.data, preset, args.rounds)


if __name__ == "__main__":
    main()
