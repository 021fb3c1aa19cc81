"""Fitting the preset `svm` with scikit-learn, and putting its weights into the network that exports them."""

import numpy as np
import torch

from adagate.labels import Task
from adagate.nn.network import Network
from adagate.text.statistics import token_counts
from adagate.text.tokenizer import UNKNOWN_ID
from adagate.training.examples import Examples


@torch.no_grad()
def fit_svm(network: Network, examples: Examples, task: Task, seed: int) -> None:
    from sklearn.feature_extraction.text import TfidfTransformer  # a second that no other preset need wait
    from sklearn.svm import LinearSVC

    table, output = network.words.weight, network.head.output
    presence = token_counts(examples.corpus, len(table)).sign()
    tfidf = TfidfTransformer().fit(presence)
    idf = tfidf.idf_ = tfidf.idf_ * (presence.sum(0) > 0)  # a word that training never saw is no feature
    idf[UNKNOWN_ID] = 0
    features = tfidf.transform(presence)
    table.zero_()[:, -1] = torch.as_tensor(idf, dtype=table.dtype)
    output.weight.copy_(torch.eye(len(output.weight)))

    targets = examples.targets.tocsc()
    likeliest = examples.targets.argmax(1)
    for label in range(targets.shape[1]):
        has_label = targets[:, [label]].toarray()[:, 0] > 0.5 if task == "multi" else likeliest == label
        if has_label.all() or not has_label.any():
            output.bias[label] = 1 if has_label.any() else -1
            continue
        svm = LinearSVC(random_state=seed).fit(features, has_label, examples.weights.astype(np.float64))
        table[:, label] = torch.as_tensor(svm.coef_[0] * idf, dtype=table.dtype)
        output.bias[label] = float(svm.intercept_[0])
