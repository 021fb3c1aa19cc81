"""Every page in a real browser, with labels and texts that look like markup."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

import adagate
import samples

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium is installed")

LABELS = ['"><i id=x>food</i>', "</script>$^$ 体育", "weather & wind"]
TEXT = "pizza <i id=x>soup</i> &amp; <blink id=x> bread"


@pytest.fixture(scope="module")
def model(trained):
    file = adagate.load(trained()).file
    return adagate.Model(replace(file, manifest=replace(file.manifest, labels=LABELS)))


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A phone-sized page that must end with nothing injected, thrown, fetched from elsewhere or cut off."""
    with browser.new_page(viewport={"width": 380, "height": 800}) as page:
        errors, requests = [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        yield page
        assert not errors
        assert all(url.startswith(page.url) for url in requests)
        assert page.locator("#x").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_typing_shows_the_answer_and_its_evidence(page, serve, model):
    page.goto(str(serve(model).base_url))
    page.get_by_label("Text").fill(TEXT)
    expect(page.locator(".answer")).to_have_text(LABELS[0], timeout=30_000)
    assert page.locator(".text").text_content() == TEXT
    expect(page.locator("mark.for", has_text="pizza")).to_be_visible()

    page.get_by_label("Evidence for").select_option(LABELS[1])
    expect(page.locator("mark.against", has_text="pizza")).to_be_visible(timeout=30_000)
    page.get_by_label("Text").fill("goal " * 60_000)
    expect(page.get_by_role("alert")).to_contain_text("over the limit", timeout=30_000)


def test_a_review_model_asks_for_the_user(page, serve, trained):
    page.goto(str(serve(adagate.load(trained("fast", "review"))).base_url))
    page.get_by_label("Text").fill("Great. Really superb.")
    page.get_by_label("User").fill("<i id=x>")
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_contain_text("<i id=x> is new to the model", timeout=30_000)


@pytest.mark.parametrize(("command", "flag"), [("explain", "-o"), ("evaluate", "--report")])
def test_written_pages_show_text_as_text_in_light_and_dark(page, cli, model, tmp_path, command, flag):
    model.save(tmp_path / "model")
    data = samples.write_csv(tmp_path / "a.csv", [{"text": TEXT, "label": LABELS[1]}] * 51)
    assert cli(command, tmp_path / "model", data, flag, tmp_path / "page.html").code == 0
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator(".text").first.text_content() == TEXT
    assert page.locator("tbody th").all_text_contents() == LABELS
    if command == "evaluate":
        assert LABELS[1] in page.locator("svg text").all_text_contents()

    ink = page.locator("svg text" if command == "evaluate" else "mark").last
    colours = "element => getComputedStyle(element).fill + getComputedStyle(element).color"
    light = ink.evaluate(colours)
    page.emulate_media(color_scheme="dark")
    assert ink.evaluate(colours) != light
