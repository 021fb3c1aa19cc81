import json
import re

import pytest


def test_json_has_every_row_with_its_number(cli, trained, sample_file, tmp_path):
    found = cli("explain", trained(), sample_file("single", "test"), "--json").json
    assert [each["row"] for each in found] == list(range(2, 62))
    cli("explain", trained(), sample_file("single", "test"), "-o", tmp_path / "out.json", "--limit", 2)
    assert json.loads((tmp_path / "out.json").read_text()) == found[:2]


def test_the_terminal_gets_colours_but_none_of_the_texts_escapes(cli, trained, monkeypatch):
    text = "pizza soup salad bread \x1b]0;title\x07 [red]goal[/red]\n"
    plain = cli("explain", trained(), stdin=text).out
    assert "\x1b" not in plain
    assert "[red]goal[/red]" in plain
    assert re.search(r"for food: (pizza|soup|salad|bread) \+", plain)

    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    coloured = cli("explain", trained(), stdin=text).out
    assert re.search(r"48;5;\d+mpizza", coloured)
    assert "\x1b]" not in coloured


def test_two_models_side_by_side(cli, trained, sample_file):
    command = "explain", trained(), sample_file("review", "test"), "--against", trained("fast", "review")
    assert re.search("fast-single.*fast-review", cli(*command, "--limit", 1).out)
    [found] = cli(*command, "--limit", 1, "--json").json
    assert found["ids"] == []
    assert [each["role"] for each in found["against"]["ids"]] == ["user", "product"]


def test_top_words(cli, trained, sample_file):
    found = cli("explain", trained(), sample_file(), "--top-words", 2, "--json").json
    assert [len(words) for words in found.values()] == [2, 2, 2]
    assert f"food: {found['food'][0][0]} +" in cli("explain", trained(), sample_file(), "--top-words").out


@pytest.mark.parametrize(
    ("name", "flags", "message"),
    [("out.pdf", [], ".html or .json"), ("out.json", ["--for", "music"], "no label")],
)
def test_a_mistake_gets_one_message_and_writes_nothing(cli, trained, tmp_path, name, flags, message):
    result = cli("explain", trained(), "-o", tmp_path / name, *flags, stdin="goal\n")
    assert result.code == 1
    assert message in result.err
    assert not list(tmp_path.iterdir())
