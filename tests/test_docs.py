"""The manual's examples run, on small files with the names that they use."""

import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import adagate
import samples
from adagate.cli import build_parser
from adagate.config import Settings
from adagate.text import vocabulary
from adagate.training import pipeline

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
ONLY_PARSED = re.compile(r"adagate (serve|reproduce)|hf://|torchrun")  # they have tests of their own


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.fixture
def desk(trained, sample_file, tiny_bert, tmp_path, monkeypatch):
    """Training runs for an epoch, and then gives a ready model instead of exporting its own."""
    ready = {"single": trained(), "ordinal": trained("fast", "review"), "multi": trained("fast", "multi")}

    def package(network, data, settings, manifest):
        file = adagate.load(ready[data.task]).file
        return adagate.Model(replace(file, manifest=replace(file.manifest, training=manifest.training)))

    monkeypatch.setattr(pipeline, "package", package)
    monkeypatch.setattr(Settings, "epochs_for", lambda *_: 1)
    monkeypatch.setattr(vocabulary, "ENGLISH_MODEL", str(tiny_bert))
    monkeypatch.setattr(vocabulary, "MULTILINGUAL_MODEL", str(tiny_bert))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(PROJECT / "examples", "examples")
    files = {
        "tickets.csv": sample_file(),
        "tagged.csv": sample_file("multi"),
        "reviews.csv": sample_file("review"),
    }
    files |= {"tickets.adagate": ready["single"], "reviews.adagate": ready["ordinal"]}
    for name, source in files.items():
        shutil.copy(source, name)
    for name in "new.csv", "test.csv":
        samples.write_csv(
            tmp_path / name, [row | {"label": "food"} for row in samples.review_rows(20, seed=1)]
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, desk, cli):
    for line in "".join(blocks(page, "sh")).splitlines():
        words = shlex.split(line, comments=True)
        if "adagate" in words:
            arguments = words[words.index("adagate") + 1 :]
            build_parser().parse_args(arguments)
            if not ONLY_PARSED.search(line):
                result = cli(*arguments, stdin="A lovely idea.")
                assert result.code == 0, f"{line}: {result.err}"
    names = {"adagate": adagate, "texts": ["great soup"], "users": ["someone"]}
    for block in blocks(page, "python"):
        exec(block, names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())
    ):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
