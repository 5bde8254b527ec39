"""Lists, tables and asides as chat models write them, with the real models."""

import pytest

from grounding import verify

OTHERS = """May make Norvex less effective:
• Painkillers (e.g. ibuprofen, aspirin)
• Ephedrine
May increase side effect risk:
• Diuretics (e.g. furosemide)
• Allopurinol"""
SURGERY = """• In patients undergoing hip surgery, the recommended duration of treatment is 30 days.
• In patients undergoing knee surgery, the recommended duration of treatment is 10 days."""
EFFECTS = """Side effects on the gut:
Very common: | nausea, diarrhoea
Common: | vomiting
Rare: | pancreatitis"""
STEPS = "Shake the bottle well. Measure the dose with the syringe."


@pytest.mark.parametrize(
    ("passage", "answer", "sound", "faulty"),
    [
        (
            OTHERS,
            "Some medicines may make Norvex less effective [a]. These include:\n\n- {} [a]",
            "Ephedrine",
            "Allopurinol",
        ),
        (OTHERS, "{} may make Norvex less effective [a].", "Ibuprofen", "Furosemide"),
        (
            OTHERS,
            "These are the main ones:\n\n| Effect | Medicines |\n|---|---|\n"
            "| May make Norvex less effective | {} [a] |",
            "Ephedrine",
            "Allopurinol",
        ),
        (SURGERY, "- **Hip surgery:** {} [a]", "30 days", "10 days"),
        (
            EFFECTS,
            "| Frequency | Side effects |\n|---|---|\n| Rare | {} [a] |",
            "Pancreatitis",
            "Vomiting",
        ),
        (
            STEPS,
            "| Step | Action |\n|---|---|\n| 1 | {} [a] |",
            "Shake the bottle well",
            "Warm the bottle",
        ),
        (
            "Keep the cap on the pen to protect it from light.",
            "**{}:**\n- Keep the cap on the pen [a]",
            "Do",
            "Don't",
        ),
    ],
)
def test_a_layout_hides_no_fault_and_makes_none(passage, answer, sound, faulty):
    passages = {"a": f"Norvex\n{passage}"}
    assert verify(answer.format(sound), passages).feedback is None
    assert not verify(answer.format(faulty), passages)


@pytest.mark.parametrize(
    "opening", ["Good question, and yes, it can.", "It can, so it's good that you asked."]
)
def test_a_yes_among_courtesies_is_a_yes(opening):
    answer = f"{opening} Norvex can make you dizzy [a]."
    passages = {"a": "Norvex can make you dizzy. It does not cause weight gain."}
    assert verify(answer, passages, question="Can Norvex make me dizzy?")
    assert not verify(answer, passages, question="Can Norvex cause weight gain?")


def test_another_sentence_may_support_what_one_with_a_condition_only_resembles():
    passage = """Norvex
• If you have difficulty swallowing the tablet, talk to your doctor about other ways to take Norvex.
• Your doctor will decide how long you should take Norvex. Do not stop taking it without first \
talking with your doctor."""
    answer = "You should keep taking Norvex until you have talked to your doctor [a]."
    (sentence,) = verify(answer, {"a": passage}).sentences
    assert sentence.status == "supported" and "Do not stop" in sentence.evidence[0].text
