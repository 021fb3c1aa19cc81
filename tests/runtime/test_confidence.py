import numpy as np
import pytest

import adagate
from adagate.runtime.probabilities import log_odds, operating_point, precision_curve, probabilities

CURVE = precision_curve(np.array([0.9, 0.6, 0.8, 0.6, 0.5]), np.array([False, True, True, True, False]))


def test_the_curve_keeps_equal_confidences_together():
    expected = [[0.5, 0.6, 1], [0.6, 0.75, 0.8], [0.8, 0.5, 0.4], [0.9, 0, 0.2]]
    assert np.array(CURVE) == pytest.approx(np.array(expected))
    assert len(precision_curve(np.linspace(0, 1, 5000), np.ones(5000, bool))) == 200


def test_the_threshold_answers_as_much_as_it_can():
    assert operating_point(CURVE, 0.5).coverage == 1
    assert operating_point(CURVE, 0.7) == (0.6, 0.75, 0.8)


@pytest.mark.parametrize(
    ("curve", "precision", "message"),
    [(CURVE, 0.9, "best was 0.750"), (CURVE, 95, "at most 1"), ([], 0.9, "without held-out rows")],
)
def test_a_precision_out_of_reach_is_refused(curve, precision, message):
    with pytest.raises(adagate.AdagateError, match=message):
        operating_point(curve, precision)


@pytest.mark.parametrize("task", ["single", "multi"])
def test_the_model_abstains_below_the_threshold(trained, task):
    model, texts = adagate.load(trained("fast", task)), ["pizza soup bread", ""]
    found = model.classify(texts)
    assert model.predict(texts, min_confidence=found.confidence[0]).tolist() == [found.labels[0], None]
    with pytest.raises(adagate.AdagateError, match="from 0 to 1"):
        model.predict(texts, min_confidence=80)


def test_log_odds_do_not_saturate():
    chances = probabilities(np.array([[60.0, 0.0]]), "single", 1)
    assert log_odds(chances, "single")[0] == pytest.approx([60, -60])
