import pytest

import samples
from adagate.analysis.report import proportion


def test_intervals_are_wilsons():
    assert proportion(81, 263) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize(("task", "plots"), [("review", 3), ("multi", 2)])
def test_the_report_agrees_with_evaluate(cli, trained, sample_file, tmp_path, task, plots):
    path = tmp_path / "report.html"
    scores = cli(
        "evaluate", trained("fast", task), sample_file(task, "test"), "--json", "--report", path
    ).json
    page = path.read_text(encoding="utf-8")
    assert page.count("<svg") == plots
    assert f"<b>{scores['accuracy']:.3f}</b>" in page
    for line in scores["per_class"]:
        assert f"{line['f1']:.3f} <span" in page
    assert page.count("but predicted") == min(12, round(60 * (1 - scores["accuracy"])))


def test_the_surest_error_comes_first(cli, trained, tmp_path):
    rows = [{"text": "the", "label": "music"}, {"text": "pizza soup bread", "label": "sport"}]
    cli("evaluate", trained(), samples.write_csv(tmp_path / "a.csv", rows), "--report", tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert page.index("Labelled sport") < page.index("Labelled music")
