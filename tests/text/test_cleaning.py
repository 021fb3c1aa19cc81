import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adagate.text.language import is_english
from adagate.text.markup import strip_markup
from adagate.text.sentences import split_sentences


def sentences(text):
    return [piece.strip() for piece in split_sentences(*strip_markup([text])) if piece.strip()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Good. Bad! Why? Well…  no", ["Good.", "Bad!", "Why?", "Well…", "no"]),
        ("no full stop at all", ["no full stop at all"]),
        ("one\ntwo\r\n\r\nthree", ["one", "two", "three"]),
        ("one<br /><br />two", ["one", "two"]),
        ('He said "go." We went.', ['He said "go."', "We went."]),
        (
            "Dr. J. Smith paid 3.50 at example.com, e.g. today.",
            ["Dr. J. Smith paid 3.50 at example.com, e.g. today."],
        ),
        ("Wow!!! Really?! Yes... ok", ["Wow!!!", "Really?!", "Yes...", "ok"]),
        ("很好吃。太慢了！还会来吗？不", ["很好吃。", "太慢了！", "还会来吗？", "不"]),
        ("अच्छा है। ठीक", ["अच्छा है।", "ठीक"]),
        ("", []),
    ],
)
def test_raw_reviews_split_into_sentences(text, expected):
    assert sentences(text) == expected


@settings(derandomize=True, deadline=None)
@given(st.text('aA .!?\n"。)Mr'))
def test_sentences_lose_no_character(text):
    assert "".join(split_sentences(text)) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('<p class="x">so <b>good</b></p>', "\nso good\n"),
        ('<a href="https://example.com">here</a>', "here"),
        ("fish &amp; chips &#39;n&#x27; caf&eacute;", "fish & chips 'n' café"),
        ("a<script>alert(1)</script><!-- note -->b", "ab"),
        ("&lt;b&gt; is a tag", "<b> is a tag"),
    ],
)
def test_markup_is_removed(text, expected):
    assert strip_markup([text]) == [expected]


@pytest.mark.parametrize(
    "text", ["<IBM> rose", "a < b and c > d", "if a<b then c>d", "AT&T; R&D", "I <3 it", "&nosuch;"]
)
def test_text_that_only_looks_like_markup_stays(text):
    assert strip_markup([text]) == [text]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The food was good 😀 @xqzt https://example.com/abc", True),
        ("Makanannya enak dan murah", False),
        ("La comida está muy buena", False),
        ("the food 很好吃", False),
    ],
)
def test_english_is_told_from_other_languages(text, expected):
    assert is_english([text], {"the", "food", "was", "good", "la"}) == expected
