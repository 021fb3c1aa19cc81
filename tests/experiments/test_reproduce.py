import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import samples
from adagate.experiments import datasets, runs
from adagate.experiments.protocols import PROTOCOLS


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A local server with stand-ins for TREC's files."""
    (folder := tmp_path / "mirror" / "raw").mkdir(parents=True)
    for part, seed in ("train", 0), ("test", 1):
        lines = [f"{row['label']}:fine {row['text']} café\n" for row in samples.single_label_rows(60, seed)]
        (folder / f"TREC.{part}").write_bytes(content := "".join(lines).encode("cp1252"))
        monkeypatch.setitem(datasets.CHECKSUMS, f"raw/TREC.{part}", hashlib.sha256(content).hexdigest())
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        monkeypatch.setattr(datasets, "MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield folder
        server.shutdown()


@pytest.fixture
def reproduce(cli, tmp_path):
    return lambda *arguments: cli("reproduce", *arguments, "--cache", tmp_path / "cache")


@pytest.fixture
def entrants(monkeypatch):
    """Instead of training, each entrant is noted, and is right on more rows the more ids it sees."""
    seen = []

    def pretend(entrant, split, progress):
        seen.append(entrant)
        right = ("1" * (20 + 30 * ("user" in entrant.roles))).ljust(len(split.test), "0")[: len(split.test)]
        costs = dict.fromkeys(["train_seconds", "texts_per_second", "megabytes"], 1)
        return {"accuracy": right.count("1") / len(right), "right": right, "is_ordinal": False} | costs

    monkeypatch.setattr(runs, "_run", pretend)
    return seen


def test_a_downloaded_set_is_trained_on_and_shown_beside_the_paper(reproduce, mirror, tmp_path):
    result = reproduce("aga", "--sets", "trec", "--models", "svm", "--runs", 1, "--json")
    assert result.code == 0, result.err
    [report] = result.json
    [svm] = report["models"]
    assert (report["experiment"], svm["published"]) == ("baselines", {"accuracy": 0.8752, "macro_f1": 0.878})
    assert svm["accuracy"]["mean"] > 0.9
    (mirror / "TREC.train").unlink()
    assert datasets.read_set("trec", None, tmp_path / "cache" / "data")["train"].texts[0].endswith(" café")


def test_training_curves_are_reported_and_drawn(reproduce, mirror, tiny_vectors, tmp_path):
    flags = "--sets", "trec", "--models", "svm,textcnn", "--vectors", tiny_vectors, "--epochs", 3
    [report] = reproduce("aga", *flags, "--runs", 1, "--plots", tmp_path / "plots", "--json").json
    svm, textcnn = report["models"]
    assert (svm["curve"], len(textcnn["curve"])) == ([], 3)
    assert textcnn["curve"][-1][0] < textcnn["curve"][0][0]
    assert all(0 <= accuracy <= 1 for _, accuracy in textcnn["curve"])
    assert (tmp_path / "plots" / "trec-baselines.png").read_bytes().startswith(b"\x89PNG")


def test_a_changed_or_missing_download_is_refused(reproduce, mirror):
    (mirror / "TREC.train").write_text("food:x something else\n")
    assert "expected checksum" in reproduce("aga", "--sets", "trec").err
    (mirror / "TREC.train").unlink()
    assert "Cannot download" in reproduce("aga", "--sets", "trec").err


def test_every_row_of_aga_runs_with_the_papers_repeats(reproduce, mirror, entrants, tmp_path):
    (tmp_path / "mirror" / "cr").mkdir()
    samples.write_csv(tmp_path / "mirror" / "cr" / "all.csv", samples.single_label_rows(60))
    reports = reproduce("aga", "--data", tmp_path / "mirror", "--json").json
    assert [(each["set"], each["experiment"], each["runs"]) for each in reports] == [
        ("cr", "baselines", 10),
        *(("trec", name, 5) for name in PROTOCOLS["aga"]),
    ]
    assert {each.settings.c for each in entrants if each.model == "aga-cnn"} == {
        10,
        500,
        1e3,
        1e4,
        float("inf"),
    }


def test_the_original_review_files_are_found_and_claims_judged(reproduce, entrants, tmp_path):
    for part in "train", "dev", "test":
        lines = [
            "{user}\t\t{product}\t\t{rating}\t\t{text}\n".format_map(row) for row in samples.review_rows(60)
        ]
        (tmp_path / f"yelp-2013-seg-20-20.{part}.ss").write_text("".join(lines))
    result = reproduce("aan", "--data", tmp_path, "--runs", 2)
    verdicts = {line.split("  ")[0]: line.split("  ")[-1].strip() for line in result.out.splitlines()}
    assert verdicts["The user matters more than the product"] == "holds"
    assert verdicts["Attention beats mean pooling"] == "no measurable effect"
    assert "0.662" in result.out
    assert "Skipping imdb," in result.err
    assert {each.settings.vectors for each in entrants if each.model == "aan"} == {"corpus"}


def test_without_data_the_next_step_is_named(reproduce):
    result = reproduce("aan")
    assert (result.code, "name it with --data" in result.err) == (1, True)
    assert "There is no folder nowhere" in reproduce("aan", "--data", "nowhere").err
