"""The papers' equations in plain numpy, one text and one position at a time. Nothing here uses adagate."""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(scores):
    """Over the first axis: positions, or labels."""
    return np.exp(scores) / np.exp(scores).sum(0)


def weighted_sum(weights, states):
    return sum(weight * state for weight, state in zip(weights, states, strict=True))


def convolution(words, filters, bias):
    """AGA, eq. 4. `filters` is width by inputs by filters, and zeros pad the text to keep its length."""
    width = len(filters)
    padded = np.pad(words, [((width - 1) // 2, width // 2), (0, 0)])
    windows = [padded[start : start + width] for start in range(len(words))]
    return np.array([np.maximum((filters * window[..., None]).sum((0, 1)) + bias, 0) for window in windows])


def lstm(inputs, input_weights, recurrent_weights, bias):
    """AGA, eq. 5. The weights are stacked as input, forget, candidate and output gates."""
    hidden = cell = np.zeros(recurrent_weights.shape[1])
    states = []
    for x in inputs:
        i, f, g, o = np.split(input_weights @ x + recurrent_weights @ hidden + bias, 4)
        cell = sigmoid(f) * cell + sigmoid(i) * np.tanh(g)
        hidden = sigmoid(o) * np.tanh(cell)
        states.append(hidden)
    return np.array(states)


def ada_gate(h_c, h_zeta, epsilon):
    """AGA, eq. 7 and 8."""
    valve = [a if epsilon and 0.5 - epsilon <= a <= 0.5 + epsilon else 0 for a in sigmoid(h_c)]
    return np.maximum(h_c, 0) + np.array(valve) * h_zeta


def gate_attention(states, tcol, w_c, b_c, w_zeta, b_zeta, epsilon):
    """AGA, eq. 6, 9 and 10. `tcol` is already divided by the size of the vocabulary."""
    h_o = [
        ada_gate(w_c @ c + b_c, w_zeta @ zeta + b_zeta, epsilon) for c, zeta in zip(states, tcol, strict=True)
    ]
    return weighted_sum(softmax(np.array(h_o)), states)


def attention(states, v, w, b, w_ids, ids):
    """AAN, eq. 1 to 3 and, with `ids`, eq. 9 and 10. Each of `w_ids` goes with one of `ids`."""
    g = [sum(h @ w_id @ vector for w_id, vector in zip(w_ids, ids, strict=True)) for h in states]
    f = np.array([v @ np.tanh(w @ h + b) for h in states]) + g
    return weighted_sum(softmax(f), states)


def adaptive_attention(states, *first_layer):
    """AAN, eq. 4 to 7."""
    c = attention(states, *first_layer)
    return weighted_sum(softmax(np.array([h @ c for h in states])), states)


def user_product_attention(states, v, w, b, w_ids, ids):
    """NSC+UPA: v . tanh(Wh + Wu u + Wp p + b)."""
    terms = sum(w_id @ vector for w_id, vector in zip(w_ids, ids, strict=True))
    return weighted_sum(softmax(np.array([v @ np.tanh(w @ h + terms + b) for h in states])), states)
