import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import Agreeable, statuses

from grounding import Settings, verify

PASSAGES = {"p-a": "Keep it dry.", "p-b": "Keep it dry.", "p-c": "Keep it dry."}


def verdict(answer, passages=PASSAGES):
    return verify(answer, passages, settings=Settings(nli=Agreeable()))


@pytest.mark.parametrize(
    ("answer", "cited"),
    [
        ("Keep it dry [p-b].", "b"),
        ("Keep it dry. [2]", "b"),
        ("Keep it dry.[2]", "b"),
        ("Keep it [1] dry [3].", "ac"),
        ("Keep it dry [1,2][3].", "abc"),
        ("Keep it dry [1–3].", "abc"),
        ("Keep it dry [p-a; p-c].", "ac"),
        ("Keep it dry[^2].", "b"),
        ("Keep it dry [doc2].", "b"),
        ("Keep it dry [ID:0].", "a"),
        ("Keep it dry (ID: ١).", "b"),
        ("Keep it dry ref2.", "b"),
        ("Keep it dry【2†source】.", "b"),
        ("Keep it dry【4:0†name.pdf】.", "a"),
        ("Keep it dry【Source 1†L1-L4】.", "a"),
        ("Keep it dry.\ue200cite\ue202turn0search2\ue201", "c"),
        ("According to Source 2, keep it dry.", "b"),
        ("Keep it dry (Source 1, Source 2).", "ab"),
        ("Keep it dry (see Source 3, Table 2).", "c"),
        ("**Keep it dry.** [2](https://example.org/a)", "b"),
    ],
)
def test_spellings(answer, cited):
    (sentence,) = verdict(answer).sentences
    assert (sentence.status, sentence.citations) == ("supported", tuple(f"p-{c}" for c in cited))


@pytest.mark.parametrize(
    "marker", ["[4]", "[0]", "[1][9]", "[2-7]", "[p-z]", "[9](#x)", "[1, take two]"]
)
def test_a_marker_that_names_nothing(marker):
    assert statuses(verdict(f"Keep it dry {marker}.")) == ["not_retrieved"]


def test_an_id_wins_over_a_position():
    assert verdict("Keep it dry [2].", {"2": "Keep it dry.", "x": "Other."}).sentences[
        0
    ].citations == ("2",)


def test_display_counts_citations_from_one():
    assert (
        verdict("Keep it dry [p-c]. Keep it dry [1, 3].").display
        == "Keep it dry [1]. Keep it dry [2][1]."
    )


def test_a_marker_covers_its_paragraph_and_no_other():
    assert statuses(verdict("Keep it dry. Keep it dry [1].\n\nKeep it dry.")) == [
        "supported",
        "supported",
        "uncited",
    ]


@pytest.mark.parametrize(
    "hiding",
    [
        "```\nTake ten\n```",
        "    Take ten",
        "<!-- Take ten -->",
        "[x y]: Take ten",
        "![Take ten](a.png)",
        ">" * 40 + " Take ten",
    ],
)
def test_no_markup_hides_a_claim(hiding):
    assert not verdict(f"Keep it dry [1].\n\n{hiding}")


@given(
    st.lists(
        st.sampled_from(
            [
                "Zap",
                "[1]",
                ". ",
                "\n",
                "\n\n",
                "- ",
                "# ",
                "|",
                "-|-",
                "**",
                "> ",
                "`",
                "1. ",
                "\r",
                " ",
            ]
        )
    )
)
def test_every_word_of_an_answer_is_in_a_sentence(parts):
    answer = "".join(parts)
    sentences = verdict(answer).sentences
    assert all(answer[s.start : s.end] == s.text for s in sentences)
    assert sum(sentence.text.count("Zap") for sentence in sentences) == answer.count("Zap")
