"""The papers' networks in plain PyTorch, as the yardstick for training and prediction speed."""

import numpy as np
import torch
from torch import nn

from adagate.config import Settings
from adagate.text.corpus import Corpus


class Aga(nn.Module):
    def __init__(self, vocabulary: int, width: int, labels: int, settings: Settings) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary, width)
        self.counts = torch.rand(vocabulary, labels)
        self.is_cnn = settings.encoder == "cnn"
        size = settings.filters * len(settings.widths) if self.is_cnn else settings.hidden
        if self.is_cnn:
            banks = [nn.Conv1d(width, settings.filters, taps, padding="same") for taps in settings.widths]
            self.banks = nn.ModuleList(banks)
        else:
            self.lstm = nn.LSTM(width, size, batch_first=True)
        self.semantic, self.statistical = nn.Linear(size, size), nn.Linear(labels, size)
        self.output = nn.Sequential(nn.Dropout(settings.beta), nn.Linear(size, labels))
        self.epsilon = settings.epsilon

    def forward(self, tokens, ids):
        words = self.words(tokens)
        if self.is_cnn:
            states = torch.cat([bank(words.mT) for bank in self.banks], 1).relu().mT
        else:
            states = self.lstm(words)[0]
        semantic = self.semantic(states)
        confidence = semantic.sigmoid()
        valve = confidence * ((confidence - 0.5).abs() <= self.epsilon)
        gated = semantic.relu() + valve * self.statistical(self.counts[tokens])
        alpha = gated.masked_fill(tokens[..., None] == 0, -1e9).softmax(1)
        return self.output((alpha * states).sum(1))


class AanLevel(nn.Module):
    def __init__(self, inputs: int, size: int, ids: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, size, batch_first=True)
        self.project, self.v, self.ids = nn.Linear(size, size), nn.Linear(size, 1), nn.Linear(ids, size)

    def forward(self, vectors, is_padding, ids):
        states = self.lstm(vectors)[0]

        def attend(scores):
            return scores.masked_fill(is_padding[..., None], -1e9).softmax(1).mT @ states

        summary = attend(self.v(self.project(states).tanh()) + states @ self.ids(ids)[..., None])
        return attend(states @ summary.mT)[:, 0]


class Aan(nn.Module):
    def __init__(self, vocabulary: int, width: int, labels: int, settings: Settings, id_count: int) -> None:
        super().__init__()
        self.words, self.ids = nn.Embedding(vocabulary, width), nn.Embedding(id_count, settings.id_size)
        self.word_level = AanLevel(width + 2 * settings.id_size, settings.hidden, 2 * settings.id_size)
        self.sentence_level = AanLevel(settings.hidden, settings.hidden, 2 * settings.id_size)
        self.output = nn.Linear(settings.hidden, labels)

    def forward(self, tokens, ids):
        reviews, sentences, length = tokens.shape
        ids, flat = self.ids(ids).flatten(1), tokens.flatten(0, 1)
        each = ids.repeat_interleave(sentences, 0)
        words = torch.cat([self.words(flat), each[:, None].expand(-1, length, -1)], -1)
        vectors = self.word_level(words, flat == 0, each).view(reviews, sentences, -1)
        return self.output(self.sentence_level(vectors, tokens[..., 0] == 0, ids))


def pad(corpus: Corpus, *, two_levels: bool) -> torch.Tensor:
    """Every document as long as the longest, and every sentence too."""
    segments = corpus.segments
    flat = segments.padded(corpus.tokens) * (np.arange(segments.lengths.max()) < segments.lengths[:, None])
    flat = torch.as_tensor(flat.astype(np.int64))
    if not two_levels:
        return flat
    return nn.utils.rnn.pad_sequence(flat.split(corpus.documents.lengths.tolist()), batch_first=True)
