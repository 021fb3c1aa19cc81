"""From labelled rows to a model, step by step."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

import adagate
from adagate.config import Settings
from adagate.metrics import multi_label_scores, same_answers, single_label_scores
from adagate.nn.build import build_network
from adagate.nn.network import Network
from adagate.progress import SILENT, Progress
from adagate.rows import Columns, Rows
from adagate.runtime.manifest import Manifest, Record
from adagate.runtime.model import Model
from adagate.runtime.model_file import ModelFile
from adagate.runtime.probabilities import confidence, decide, precision_curve, probabilities
from adagate.training.calibration import fit_thresholds
from adagate.training.checkpoint import Checkpoint, fingerprint
from adagate.training.dataset import Dataset, prepare
from adagate.training.export import check_export, export_graphs
from adagate.training.hardware import choose_device, seeded_torch
from adagate.training.loop import History, Trainer
from adagate.training.losses import Loss
from adagate.training.svm import fit_svm
from adagate.training.team import ALONE, Team


@dataclass(frozen=True)
class Calibration:
    temperature: float = 1.0
    thresholds: list[float] | None = None
    scores: dict[str, Any] | None = None
    curve: list[list[float]] = field(default_factory=list)


def train(
    rows: Rows,
    preset: str,
    settings: Settings,
    *,
    columns: Columns,
    dev: Rows | None = None,
    progress: Progress = SILENT,
    checkpoint_path: Path | None = None,
    resume: bool = False,
    team: Team = ALONE,
) -> Model:
    """Without `dev` rows, some of `rows` are held out. `columns` are for the model to remember."""
    choose_device(settings.device)
    checkpoint = Checkpoint()
    if checkpoint_path:
        mark = fingerprint(settings, rows, dev)
        team.check_agreement(mark)
        if team.leads:
            checkpoint = Checkpoint(checkpoint_path, f"{mark} in {team.size} processes", resume=resume)
        checkpoint.resumed = team.leaders(checkpoint.resumed)
    data = prepare(rows, dev, settings, progress)
    team.check_agreement(data.vocabulary.tokenizer.spec)
    return fit(data, preset, settings, columns=columns, progress=progress, checkpoint=checkpoint, team=team)


def fit(
    data: Dataset,
    preset: str,
    settings: Settings,
    *,
    columns: Columns,
    progress: Progress,
    checkpoint: Checkpoint,
    team: Team = ALONE,
) -> Model:
    settings = settings.fitted_to(tokens=int(data.train.corpus.lengths.sum()), labels=len(data.labels))
    settings = replace(settings, vectors=data.vocabulary.source)
    with seeded_torch(settings):
        network = new_network(data, settings).to(choose_device(settings.device))
        loss = Loss(data.task, data.values, torch.tensor(data.prior), settings)
        trainer = Trainer(network, loss, settings, progress, team)
        history, is_svm = History(), settings.optimizer == "svm"
        if is_svm:
            fit_svm(network, data.train, data.task, settings.seed)
        else:
            history = trainer.fit(data.train, data.dev, settings.epochs_for(len(data.train)), checkpoint)
        calibration = _calibrate(trainer, data)
        refitted = settings.refit and data.may_refit and len(data.dev) > 0
        if refitted and is_svm:
            fit_svm(network, data.examples, data.task, settings.seed)
        elif refitted:
            data.examples.count_into(network)
            trainer.refit(data.examples, data.is_dev)
        record: Record = {
            "rows": int(data.train.is_real.sum()),
            "held_out": calibration.scores,
            "epochs": len(history.dev_losses),
            "best_epoch": history.best_epoch,
            "refitted": refitted,
            "vocabulary": len(data.vocabulary.vectors),
            "vectors": data.vocabulary.description,
        }
        manifest = _manifest(data, preset, settings, columns, calibration, record)
        model = team.leaders(package(network, data, settings, manifest) if team.leads else None)
    assert model is not None
    return model


def new_network(data: Dataset, settings: Settings) -> Network:
    prior, pretrained = torch.tensor(data.prior), data.vocabulary.pretrained
    network = build_network(
        settings,
        vectors=torch.tensor(data.vocabulary.vectors),
        prior=prior,
        id_counts=[len(index) for index in data.indexes.values()],
        ratings=data.values,
        pretrained=None if pretrained is None else torch.from_numpy(pretrained),
    )
    if data.task == "multi":  # or the first steps would all go to learning that labels are rare
        network.head.output.bias.data.copy_(prior.logit(eps=1e-6))
    data.train.count_into(network)
    return network


def package(network: Network, data: Dataset, settings: Settings, manifest: Manifest) -> Model:
    network.words = network.words.folded()
    if settings.quantize:
        network.quantize()
    graphs = export_graphs(network, len(data.indexes))
    ids = {role: index.packed for role, index in data.indexes.items()}
    model = Model(ModelFile(manifest, data.vocabulary.tokenizer.spec, graphs, ids), threads=settings.threads)
    check_export(model, network, data.train, quantized=settings.quantize)
    return model


def _calibrate(trainer: Trainer, data: Dataset) -> Calibration:
    if not len(data.dev):
        return Calibration(thresholds=[0.5] * len(data.labels) if data.task == "multi" else None)
    logits = trainer.logits(data.dev)
    temperature, _ = trainer.calibrate(logits, data.dev)
    chances = probabilities(logits.numpy(), data.task, temperature)
    targets, is_multi = data.dev.targets.toarray(), data.task == "multi"
    truth = targets > 0.5 if is_multi else targets.argmax(1)
    thresholds = fit_thresholds(chances, truth) if is_multi else None

    def scores(decisions: Any) -> dict[str, float]:
        if is_multi:
            everything = multi_label_scores(truth, decisions, data.labels)
        else:
            everything = single_label_scores(truth, decisions, data.labels, data.values)
        if data.teacher_answers is not None:
            everything["agreement"] = float(same_answers(data.teacher_answers, decisions).mean())
        return {name: value for name, value in everything.items() if not isinstance(value, list)}

    decisions = decide(chances, thresholds)
    majority = scores(decide(np.tile(data.prior, (len(chances), 1)), thresholds))
    curve = precision_curve(confidence(chances, decisions), same_answers(truth, decisions))
    return Calibration(temperature, thresholds, {**scores(decisions), "majority": majority}, curve)


def _manifest(
    data: Dataset,
    preset: str,
    settings: Settings,
    columns: Columns,
    calibration: Calibration,
    record: Record,
) -> Manifest:
    tokenizer = data.vocabulary.tokenizer
    if Path(settings.vectors).exists():  # a model is shared; where its maker keeps files is not
        settings = replace(settings, vectors=Path(settings.vectors).name)
    unused = {role: None for role in columns.roles if role not in data.indexes}
    return Manifest(
        task=data.task,
        labels=data.labels,
        values=data.values,
        prior=data.prior,
        temperature=calibration.temperature,
        thresholds=calibration.thresholds,
        precision_curve=calibration.curve,
        pipeline=tokenizer.pipeline,
        segments=tokenizer.segments,
        window=tokenizer.window,
        padding=settings.encoder != "transformer",
        roles=list(data.indexes),
        columns=asdict(columns) | unused | {"weight": None},
        adagate_version=adagate.__version__,
        preset=preset,
        settings=asdict(settings) | {"c": min(settings.c, 1e30)},
        training=record,
    )
