import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import moved

from grounding import repair_text
from grounding.repair.garbage import is_garbage

SENTENCE = "Swallow 2 capsules (250 mg) with water, at least 6 hours apart."


@given(st.integers(0xE000, 0xF700) | st.integers(0xF0000, 0xFF000))
def test_any_offset_is_found(offset):
    result = repair_text(moved(SENTENCE, offset))
    assert (result.text, result.repairs[0].method) == (SENTENCE, "offset")


def test_spaces_need_not_be_moved():
    assert repair_text(" ".join(moved(word, 0xF000) for word in SENTENCE.split())).text == SENTENCE


def test_another_language():
    sentence = "Nehmen Sie täglich 2 Tabletten mit einem Glas Wasser ein."
    assert repair_text(moved(sentence, 0xE000)).text == sentence


def test_a_long_run_proves_the_offset_of_a_short_one():
    short = moved("5 mg", 0xF000)
    assert repair_text(f"{moved(SENTENCE, 0xF000)}\n\n{short}").text == f"{SENTENCE}\n\n5 mg"
    assert repair_text(short).text == ""


@pytest.mark.parametrize("beside", ["", moved(SENTENCE, 0xF000) + "\n\n"])
def test_alone_among_sound_text_f06d_is_micro(beside):
    assert repair_text(f"{beside}Give 1.5 \uf06dg/kg.").text.endswith("Give 1.5 µg/kg.")


@pytest.mark.parametrize(
    ("garbled", "right"),
    [
        ("Weight \uf0b3 40 kg, at 25\uf0b0C", "Weight ≥ 40 kg, at 25°C"),
        ("\uf0b7 nausea", "• nausea"),
        ("Give 50 Âµg if â‰¥ 40 kg", "Give 50 µg if ≥ 40 kg"),
    ],
)
def test_signs(garbled, right):
    assert repair_text(garbled).text == right


@pytest.mark.parametrize(
    "garbled",
    [
        "Give 1.5 \x01g/kg.",
        "Give 1.5 \ufffdg/kg.",
        "Give 50 ?g daily.",
        "Give (cid:23) mg.",
        "Give \uf035 mg.",
        "Give 5 \uf06d\uf067 daily.",
        "Give \u202e01\u202c mg.",
        moved("Use it only if the child weighs \xb3 40 kg or so.", 0xF000),
    ],
)
def test_what_is_uncertain_is_withheld_whole(garbled):
    result = repair_text(f"Sound.\n\n{garbled}")
    assert result.text == "Sound." and result.withheld[0].kind == "unreadable"


@pytest.mark.parametrize(
    "text", ["10⁹/L, ½ ﬁlm, m²\n\n", "1日1回5mg", "Доза 5 мг", "Is it 5? 5 is fine."]
)
def test_sound_text_is_unchanged(text):
    result = repair_text(text)
    assert (result.text, result.repairs, result.withheld) == (text, (), ())


@given(st.text(st.characters() | st.characters(min_codepoint=0xF020, max_codepoint=0xF0FF)))
def test_no_garbage_comes_through(text):
    assert not is_garbage(repair_text(text).text)
