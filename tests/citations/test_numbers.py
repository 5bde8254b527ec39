"""Numbers that the passage gives for something else, or for a time only. These run the models."""

import pytest

from grounding import verify

GOUT = """The average dose is 200 mg a day for mild gout.
Doses in excess of 400 mg should be divided.
Start with 100 mg daily, and raise it weekly until the uric acid level is 6 mg/dL or less.
The maximal recommended dosage is 900 mg daily."""
MAINTENANCE = """The maintenance dosage is 20 mg once daily. A dosage of 40 mg once daily may be \
considered for severe disease. Discontinue Norvex if an adequate response is not achieved with the \
40 mg dosage."""
BY_USE = """• Prevention of stroke:
• The recommended dose is 8 mg twice daily.
• In patients with at least 2 of the following: age over 80 years, weight under 60 kg, or kidney \
disease, the recommended dose is 4 mg twice daily.
• Prevention of clots after hip surgery:
• The recommended dose is 2 mg twice daily.
• Treatment of a clot in the leg:
• The recommended dose is 16 mg twice daily for 7 days, followed by 8 mg twice daily."""
WEEKS = """In the first week, 20 mg is taken in the evening.
From the fourth week, 80 mg is taken in the evening."""
ECZEMA = """2.5 Dosage in Eczema
Adults Less Than 65 Years of Age
Start with 20 mg once daily. If that is not enough, the dosage may be raised to 40 mg once daily.
Adults 65 Years of Age and Older
The recommended dosage is 20 mg once daily."""


@pytest.mark.parametrize(
    ("passage", "sound", "faulty"),
    [
        (GOUT, "Doses above 400 mg should be split", "Doses above 100 mg should be split"),
        (GOUT, "The most to take in a day is 0.9 g", "The most to take in a day is 0.2 g"),
        (
            MAINTENANCE,
            "Norvex should be stopped if the 40 mg dose does not work well enough",
            "Norvex should be stopped if the 20 mg dose does not work well enough",
        ),
        (
            BY_USE,
            "To prevent a stroke, the dose is 8 mg twice daily",
            "To prevent a stroke, the dose is 4 mg twice daily",
        ),
        (
            BY_USE,
            "After hip surgery, the dose is 2 mg twice daily",
            "After hip surgery, the dose is 8 mg twice daily",
        ),
        (
            BY_USE,
            "A clot in the leg is treated with 16 mg twice daily for 7 days",
            "A clot in the leg is treated with 16 mg twice daily",
        ),
        (GOUT, "Don't go above 900 mg a day", "Don't go above 100 mg a day"),
        (
            WEEKS,
            "From week four, take 80 mg in the evening",
            "From week two, take 80 mg in the evening",
        ),
        (WEEKS, "In week 1, take 20 mg in the evening", "In week 1, take 80 mg in the evening"),
        (
            ECZEMA,
            "People aged 65 or over with eczema take 20 mg once a day",
            "People aged 65 or over with eczema take 40 mg once a day",
        ),
        (
            "• Kidney protection: start 1 mg or 2 mg once daily; usual 4 mg–8 mg once daily",
            "For kidney protection, the usual dose is 4 to 8 mg once a day",
            "For kidney protection, the usual dose is 1 mg or 2 mg once a day",
        ),
        (
            "Age | How much\n1-2 years | 5 ml\n3-5 years | 7.5 ml (5 ml + 2.5 ml)",
            "Children of 3-5 years can have 7.5 ml",
            "Children of 3-5 years can have 5 ml",
        ),
    ],
)
def test_a_dose_passes_only_for_what_it_is_given_for(passage, sound, faulty):
    passages = {"a": f"Norvex\n{passage}"}
    assert verify(f"{sound} [a].", passages).feedback is None
    assert not verify(f"{faulty} [a].", passages)


def test_the_question_may_say_which_stage_a_dose_is_for():
    passages = {"a": "Norvex\nThe induction dosage is 60 mg once daily for 8 weeks."}
    answer = "Take 60 mg once daily [a]."
    assert verify(answer, passages, question="What dose do I start on?")
    assert "only for a time" in verify(answer, passages, question="What is the dose?").feedback
