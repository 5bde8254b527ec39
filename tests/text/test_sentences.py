import pytest
from hypothesis import given
from hypothesis import strategies as st

from grounding.text.sentences import sentence_spans
from grounding.text.tokens import words


@pytest.mark.parametrize(
    "sentences",
    [
        ["Take 2.5 mg.", "Then wait!"],
        ["Avoid herbs, e.g. St. John's wort.", "Ask Dr. Lee."],
        ["Take max. 4 a day.", "It has vitamin K.", "Rest."],
        ["1. Shake it.", "Is it clear?", "then use it"],
    ],
)
def test_sentences(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text(" .?!\nab1A"))
def test_no_text_falls_between_sentences(text):
    kept = "".join(text[start:end] for start, end in sentence_spans(text))
    assert "".join(kept.split()) == "".join(text.split())


def test_a_power_stays_out_of_its_number():
    assert "109" not in words("50 x 10⁹/L")
