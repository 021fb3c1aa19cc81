"""Teaching a small model from a larger one's answers on more text than was labelled."""

from dataclasses import replace
from itertools import chain

import numpy as np

from adagate.config import Settings
from adagate.errors import DataError
from adagate.progress import SILENT, Progress
from adagate.rows import Columns, Rows
from adagate.runtime.model import Model
from adagate.runtime.probabilities import decide
from adagate.text.corpus import Floats, Ints
from adagate.training.augment import variations
from adagate.training.checkpoint import Checkpoint
from adagate.training.dataset import prepare
from adagate.training.pipeline import fit
from adagate.training.splits import text_groups

_VARIED_TOKENS = 1_200_000  # what the teacher is asked to read, within the limits on copies
_FEWEST_COPIES, _MOST_COPIES = 1, 20
_TEXTS_A_STEP = 4096


def distill(
    teacher: Model,
    rows: Rows,
    preset: str,
    settings: Settings,
    *,
    columns: Columns,
    dev: Rows | None = None,
    unlabelled: Rows | None = None,
    progress: Progress = SILENT,
) -> Model:
    """The student learns the true labels of `rows`, and the teacher's probabilities for everything else.

    Its held-out scores include "agreement", the share of rows on which it answers as the teacher does.
    """
    if rows.multi_label != (teacher.manifest.task == "multi"):
        raise DataError(
            "Only one of the teacher and the data is multi-label. Use the teacher's kind of data."
        )
    settings = replace(settings, ordinal=teacher.manifest.task == "ordinal")
    data = prepare(rows, dev, settings, progress, labels=teacher.labels)

    sources = np.flatnonzero(~data.is_dev & data.examples.is_real)
    originals = data.rows.take(sources.tolist())
    tokens = data.examples.corpus.lengths[sources].sum()
    copies = int(np.clip(round(_VARIED_TOKENS / tokens), _FEWEST_COPIES, _MOST_COPIES))
    texts = variations(originals.texts, data.vocabulary, copies, settings.seed)
    varied = Rows(texts, ids={role: list(names) * copies for role, names in originals.ids.items()})
    lessons: list[tuple[Rows, Ints | None]] = [(varied, np.tile(data.examples.groups[sources], copies))]
    if unlabelled := unlabelled and _new_texts(unlabelled, data.rows):
        lessons.append((unlabelled, None))
    progress.note(
        f"The teacher labels {len(varied):,} variations and {len(unlabelled or ()):,} new unlabelled texts."
    )

    for made, groups in lessons:
        data = data.with_made_up(made, _ask(teacher, made, progress), groups)
    if held_out := data.rows.take(np.flatnonzero(data.is_dev).tolist()):
        answers = decide(_ask(teacher, held_out, progress), teacher.manifest.thresholds)
        data = replace(data, teacher_answers=answers)
    return fit(data, preset, settings, columns=columns, progress=progress, checkpoint=Checkpoint())


def _new_texts(unlabelled: Rows, labelled: Rows) -> Rows:
    """An export of everything holds the labelled texts too, the held-out ones among them."""
    known, others = np.split(text_groups(chain(labelled.texts, unlabelled.texts)), [len(labelled)])
    return unlabelled.take(np.flatnonzero(~np.isin(others, known)).tolist())


def _ask(teacher: Model, rows: Rows, progress: Progress) -> Floats:
    starts = range(0, len(rows), _TEXTS_A_STEP)
    answers = []
    for done, start in enumerate(starts, 1):
        part = rows.take(range(start, min(start + _TEXTS_A_STEP, len(rows))))
        answers.append(teacher.predict_proba(*part.inputs))
        progress.advance("Asking the teacher", done, len(starts))
    return np.concatenate(answers)
