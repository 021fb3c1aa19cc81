"""The papers' own figures, under the titles of the rows in `protocols`."""

from collections.abc import Mapping

_AGA_ACCURACY = {
    "svm": (79.34, 90.90, 86.29, 39.36, 81.44, 87.52),
    "textcnn": (82.25, 93.16, 89.67, 44.96, 84.20, 90.68, 67.25, 94.23),
    "dpcnn": (83.66, 93.61, 89.83, 45.80, 84.46, 91.76, 68.90, 95.31),
    "bilstm": (83.18, 94.02, 89.64, 46.03, 84.64, 92.19, 70.31, 95.29),
    "c-lstm": (83.28, 93.99, 89.49, 45.82, 84.64, 92.23, 70.48, 95.53),
    "fasttext": (79.08, 90.72, 85.76, 41.12, 81.31, 86.18, 68.38, 95.52),
    "aga-cnn, no GI": (83.75, 93.40, 89.81, 46.57, 84.47, 92.39, 69.00, 96.01),
    "aga-lstm, no GI": (83.65, 93.99, 89.61, 46.20, 84.74, 90.94, 70.48, 95.36),
    "aga-cnn": (84.18, 93.69, 89.91, 46.64, 84.73, 92.55, 69.19, 96.12),
    "aga-lstm": (83.72, 94.22, 89.37, 46.03, 85.11, 91.45, 70.71, 96.57),
}
_AGA_F1 = {
    "svm": (37.48, 87.80),
    "textcnn": (34.69, 90.55, 63.82),
    "dpcnn": (39.16, 91.82, 66.97),
    "bilstm": (43.14, 92.13, 69.50),
    "c-lstm": (41.69, 92.33, 69.61),
    "fasttext": (35.94, 85.91, 59.27),
    "aga-cnn, no GI": (39.92, 92.30, 65.40),
    "aga-lstm, no GI": (43.59, 91.03, 69.44),
    "aga-cnn": (39.93, 92.42, 65.99),
    "aga-lstm": (43.21, 91.40, 69.71),
}
_AAN_ACCURACY = {
    "majority": (19.6, 41.1, 39.2),
    "trigram": (39.9, 56.9, 57.7),
    "mean-vectors": (30.4, 52.6, 53.0),
    "nsc": (43.8, 62.8, 63.5),
    "nsc-la": (47.4, 63.1, 64.1),
    "aan, no ids": (48.3, 63.6, 64.3),
    "trigram-upf": (40.4, 57.0, 57.6),
    "nsc-upa": (51.3, 64.5, 66.6),
    "aan": (53.8, 66.2, 67.0),
    "user only": (52.7, 65.3, 66.6),
    "product only": (48.5, 63.2, 64.1),
    "words only": (51.9, 65.0, 66.4),
    "sentences only": (51.3, 64.8, 66.5),
    "neither": (49.6, 64.3, 66.1),
}
_AAN_RMSE = {
    "majority": (2.495, 1.060, 1.097),
    "trigram": (1.783, 0.814, 0.804),
    "mean-vectors": (1.985, 0.898, 0.893),
    "nsc": (1.495, 0.703, 0.687),
    "nsc-la": (1.391, 0.708, 0.683),
    "aan, no ids": (1.385, 0.694, 0.681),
    "trigram-upf": (1.764, 0.803, 0.789),
    "nsc-upa": (1.299, 0.689, 0.655),
    "aan": (1.243, 0.663, 0.646),
    "user only": (1.264, 0.674, 0.652),
    "product only": (1.373, 0.695, 0.670),
    "words only": (1.276, 0.682, 0.650),
    "sentences only": (1.281, 0.690, 0.656),
    "neither": (1.339, 0.685, 0.659),
}
_AAN_SETS = "imdb", "yelp-2013", "yelp-2014"
# A measure, what its figures are divided by, and their columns.
_TABLES: list[tuple[str, int, tuple[str, ...], Mapping[str, tuple[float, ...]]]] = [
    (
        "accuracy",
        100,
        ("cr", "subj", "mpqa", "sst1", "sst2", "trec", "yelp-full", "yelp-polarity"),
        _AGA_ACCURACY,
    ),
    ("macro_f1", 100, ("sst1", "trec", "yelp-full"), _AGA_F1),
    ("accuracy", 100, _AAN_SETS, _AAN_ACCURACY),
    ("rmse", 1, _AAN_SETS, _AAN_RMSE),
]


def published(row: str, data_set: str) -> dict[str, float]:
    return {
        measure: round(figure / unit, 4)
        for measure, unit, sets, table in _TABLES
        for name, figure in zip(sets, table.get(row, ()), strict=False)
        if name == data_set
    }
