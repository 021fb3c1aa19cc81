"""From settings to a network: the only place where parts meet the configuration."""

from collections.abc import Sequence

from torch import Tensor

from adagate.config import MANY_LABELS, EncoderName, PoolerName, Settings
from adagate.nn import baselines, poolers
from adagate.nn.convolutions import Convolutions
from adagate.nn.dropout import LeakyDropout
from adagate.nn.embeddings import AdaptedTable, Table
from adagate.nn.encoders import Encoder, Lstm, Unchanged
from adagate.nn.evidence import NgramEvidence, TermCounts
from adagate.nn.gate import AdaptiveGate
from adagate.nn.head import Head, Identities
from adagate.nn.network import Level, Network
from adagate.nn.transformer import Transformer
from adagate.text.tokenizer import PADDING_ID


def build_network(
    settings: Settings,
    *,
    vectors: Tensor,
    prior: Tensor,
    id_counts: Sequence[int],
    ratings: Sequence[float] | None = None,
    pretrained: Tensor | None = None,
) -> Network:
    """`prior` is each label's share of the rows, and `id_counts` the rows of each id table."""
    labels, (vocabulary, width) = len(prior), vectors.shape
    if settings.encoder == "tfidf":
        vectors = vectors.new_zeros(vocabulary, width := labels + 1)
    identities = None
    if id_counts:
        head_prior = prior if "head" in settings.ids_in else None
        identities = Identities(counts=id_counts, size=settings.id_size, prior=head_prior)
    word_ids, attention_ids = (
        identities.size if identities and place in settings.ids_in else 0 for place in ("words", "attention")
    )

    encoder = _encoder(settings.encoder, settings, width, labels, word_ids)
    word_level = Level(encoder, _pooler(settings.word_pooler, settings, encoder.size, labels, attention_ids))
    wants_ngrams = settings.ngram_evidence == "always" or (settings.ngram_evidence == "ratings" and ratings)
    ngrams = None
    if wants_ngrams and labels <= MANY_LABELS:  # with more, they cost much memory and time for no gain
        ngrams = NgramEvidence(vocabulary=vocabulary, prior=prior)
    features = word_level.size + (ngrams.size if ngrams else 0)

    sentence_level = None
    if settings.segments != "whole":
        encoder = _encoder(settings.sentence_encoder, settings, features, labels, 0)
        sentence_level = Level(
            encoder, _pooler(settings.sentence_pooler, settings, encoder.size, labels, attention_ids)
        )
        features = sentence_level.size

    gate = None
    if identities and identities.statistics_size:
        gate = AdaptiveGate(
            features=features,
            statistics=identities.statistics_size,
            epsilon=settings.epsilon,
            size=settings.gate_size,
        )
    words = Table(vectors, padding=PADDING_ID)
    if settings.adapter and pretrained is not None:
        words = AdaptedTable(vectors, pretrained, hidden=settings.adapter, padding=PADDING_ID)
    head = Head(
        features=features,
        labels=labels,
        ratings=ratings if settings.order_weight else None,
        dropout=LeakyDropout(settings.beta, settings.c),
        gate=gate,
    )
    if ngrams and not (ratings or sentence_level):
        head.start_from_evidence(slice(word_level.size, features))
    return Network(
        words=words,
        term_counts=TermCounts(keys=vocabulary, labels=labels) if settings.word_pooler == "gate" else None,
        identities=identities,
        word_level=word_level,
        ngrams=ngrams,
        sentence_level=sentence_level,
        head=head,
    )


def _encoder(name: EncoderName, settings: Settings, inputs: int, labels: int, ids: int) -> Encoder:
    filters = settings.filters_for(labels)
    match name:
        case "none":
            return Unchanged(inputs=inputs)
        case "cnn":
            return Convolutions(
                inputs=inputs, widths=settings.widths, filters=filters, stride=settings.stride
            )
        case "lstm":
            return Lstm(inputs=inputs, hidden=settings.hidden, ids=ids)
        case "transformer":
            return Transformer(source=settings.vectors)
        case "bilstm":
            return baselines.BiLstm(inputs=inputs, hidden=settings.hidden)
        case "c-lstm":
            lower = _encoder("cnn", settings, inputs, labels, ids)
            return baselines.Stack(lower, _encoder("lstm", settings, lower.size, labels, ids))
        case "pyramid":
            return baselines.Pyramid(inputs=inputs, filters=filters)
        case "pairs":
            return baselines.WordsAndPairs(inputs=inputs)
        case "tfidf":
            return baselines.TfIdf(labels=labels)


def _pooler(name: PoolerName, settings: Settings, size: int, labels: int, ids: int) -> poolers.Pooler:
    match name:
        case "mean":
            return poolers.MeanPooler()
        case "max":
            return poolers.MaxPooler()
        case "max-mean":
            return poolers.MaxMeanPooler()
        case "last":
            return poolers.LastPooler()
        case "gate":
            return poolers.GateAttention(size=size, labels=labels, epsilon=settings.epsilon)
        case "attention":
            return poolers.Attention(size=size, ids=ids)
        case "upa":
            return poolers.UserProductAttention(size=size, ids=ids)
        case "adaptive":
            return poolers.AdaptiveAttention(size=size, ids=ids)
