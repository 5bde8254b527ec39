"""With a model that agrees to everything, so that these show what the rules alone stop."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import Agreeable, statuses

from grounding import Passage, Settings, verify

LEAFLET = """Norvex 20 mg tablets
Adults
The starting dose is 500 mg twice a day. The maximum dose is 1,500 mg a day.
Leave at least 6 hours between doses. If you are 5 days or less late, take the missed dose.
Children
The dose is 2,5 mg per kg each day.
Age | Syrup
1 to 3 years | 5 ml
4 to 6 years | 7.5 ml
Common (may affect up to 1 in 10 people):
• headache
Rare (may affect up to 1 in 1,000 people):
• hair loss
Norvex may cause drowsiness.
Do not take Norvex if you have severe liver disease.
Stop the treatment if you have a rash and a high temperature.
If your lips swell, call an ambulance immediately."""


def verdict(answer, question=None, passages=None, **settings):
    settings = Settings(nli=Agreeable(), **settings)
    return verify(answer, passages or {"a": LEAFLET}, question=question, settings=settings)


@pytest.mark.parametrize(
    "claim",
    [
        "Adults start on 0.5 g twice daily",
        "Adults start on five hundred milligrams two times a day",
        "The maximum dose is 1.5 g per day",
        "Leave six hours or more between doses",
        "Children take 2.5 mg/kg daily",
        "Children aged 4 to 6 years take 7½ ml of syrup",
        "Hair loss is rare, affecting up to one in a thousand people",
        "Do not take it if you have serious liver disease",
        "Stop the treatment if you get a rash with a fever",
    ],
)
def test_another_way_to_say_it_is_left_to_the_model(claim):
    assert statuses(verdict(f"{claim} [a].")) == ["supported"]


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ("Adults start on 500 micrograms twice a day", "500 micrograms"),
        ("Adults start on 50 mg twice a day", "it gives"),
        ("Adults start on 500 mg every 12 hours", "12 hours"),
        ("Adults start on 500 mg three times a day", "three times"),
        ("The maximum dose is 1,500 mg per dose", "per day"),
        (
            "The starting dose is 1,500 mg and the maximum dose is 500 mg",
            "belongs to something else",
        ),
        ("Leave at most 6 hours between doses", "lower limit"),
        ("Children take 2.5 mg each day", "body size"),
        ("Children aged 1 to 3 years take 7.5 ml of syrup", "belongs to something else"),
        ("For adults the dose is 2.5 mg per kg each day", "children"),
        ("Hair loss is common", "rare"),
        ("Hair loss may affect up to 1 in 10 people", "1,000"),
        ("Ibuprofen may cause drowsiness", "ibuprofen"),
        ("Norvex will cause drowsiness", "may happen"),
        ("Do not take Norvex if you have liver disease", "severe"),
        ("Stop the treatment if you have a rash", "condition"),
    ],
)
def test_a_rule_rejects_it_and_says_why(claim, cause):
    (sentence,) = verdict(f"{claim} [a].").sentences
    assert sentence.status in ("contradicted", "unsupported") and cause in sentence.reason


@given(st.integers(1, 9999).filter(lambda dose: dose != 500))
def test_no_other_starting_dose_passes(dose):
    assert not verdict(f"The starting dose is {dose} mg twice a day [a].")


SIGNS = """Inflamed pancreas. Signs may include severe pain in your stomach.
Kidney stones. Signs may include a change in the colour of your urine."""
DOSES = """Adults
The dose range is 10 mg to 80 mg once daily.
Children with psoriasis
The starting dose is 10 mg once daily. The dose range is 10 mg to 20 mg once daily."""


@pytest.mark.parametrize(
    ("passage", "sound", "faulty"),
    [
        (
            SIGNS,
            "Dark urine can be a sign of kidney stones",
            "Dark urine is a sign of pancreatitis",
        ),
        (
            DOSES,
            "Children with psoriasis start on 10 mg. The dose can range from 10 mg to 20 mg",
            "Children with psoriasis start on 10 mg. The dose can range from 10 mg to 80 mg",
        ),
        (
            "If you feel sick, your doctor may lower the dose.",
            "Your doctor might reduce the dose if you feel sick",
            "If you feel sick, reduce the dose",
        ),
        (
            "Do not use Norvex eye drops if:\n• the bottle seal is broken",
            "Don't use the eye drops if the bottle seal is broken",
            "Do not use codeine if the bottle seal is broken",
        ),
        ("Do not take a double dose.", "Don't take two at once", "Take two at once"),
        (
            "Do not give it to children under 16.",
            "Don't give it to under-16s",
            "Don't give it to under-12s",
        ),
        (
            "Have an eye test annually.",
            "Have an eye test every 12 months",
            "Have an eye test every 2 years",
        ),
        (
            "Headache affects 1 to 10 users in 100.",
            "Headache affects up to one in every ten people",
            "Headache affects up to one in every hundred people",
        ),
        (
            "Take no iron during the 6 hours before Norvex, or for 2 hours after it.",
            "Avoid iron for 6 hours before Norvex and for 2 hours after",
            "Avoid iron for 2 hours before Norvex and for 6 hours after",
        ),
        (
            "Talk to your doctor before taking Norvex if you have lupus.",
            "If you have lupus, don't take Norvex without asking your doctor",
            "Do not take Norvex if you have lupus",
        ),
        (
            "Common side effects\nTiredness.\nFor these, the frequency cannot be estimated:\nGout.",
            "Tiredness is a common side effect",
            "Gout is a common side effect",
        ),
        ("Take it in the morning and evening.", "Take it twice a day", "Take it three times a day"),
        (
            "Raise it by 5 mg weekly.",
            "Raise it by 5 mg every 7 days",
            "Raise it by 5 mg every 3 days",
        ),
        (
            "Take up to 2 g per day, in divided doses twice daily.",
            "Take up to 2 g a day",
            "Take up to 2 g twice daily",
        ),
        ("Take 500 mg orally twice a day.", "Take 500 mg twice daily", "Take 500 mg a day"),
        (
            "Norvex\nCommon (up to 1 in 10)\nHeadache\nCough\nRare (up to 1 in 1,000)\nGout\nAcne",
            "Headache is common and gout is rare",
            "Gout is common",
        ),
        (
            "Norvex\nRare (up to 1 in 1,000)\nAcne\nGout\nThese usually pass.\nCommon\nCough",
            "Gout is rare",
            "Gout is common",
        ),
        (
            "Norvex\nCommon (up to 1 in 10)\nHeadache\nRare (up to 1 in 1,000)\nGout",
            "Headache is common, while gout is rare",
            "Headache is rare, while gout is common",
        ),
        (
            "Tell your doctor if you have renal impairment.",
            "Tell your doctor about kidney problems",
            "Tell your doctor about liver problems",
        ),
        (
            "Norvex is used with exercise in teenagers who have:\n- obesity\n- diabetes",
            "Norvex is used with exercise in teenagers with obesity and diabetes",
            "Norvex is used with exercise in teenagers",
        ),
        (
            "Give at most 2 doses.",
            "Give no more than two doses, so that an infection is not missed",
            "Give at least two doses, so that an infection is not missed",
        ),
        ("Take one tablet each day.", "Take it once a day", "Take it twice a day"),
        (
            "If you notice weakness of one arm; clumsiness; or confusion, stop the treatment.",
            "Stop the treatment if you notice confusion",
            "Stop the treatment",
        ),
    ],
)
def test_the_rules_tell_a_claim_from_its_faulty_twin(passage, sound, faulty):
    assert verdict(f"{sound} [a].", passages={"a": passage})
    assert not verdict(f"{faulty} [a].", passages={"a": passage})


def test_a_number_from_the_question_may_meet_a_bound():
    answer = "As you are 3 days late, take the missed dose [a]."
    assert verdict(answer, "I am 3 days late, what now?") and not verdict(answer)


def test_a_dose_from_the_question_is_still_checked():
    assert not verdict("You can take 4,000 mg a day [a].", "Can I take 4,000 mg a day?")


def test_items_are_judged_with_their_lead_in_and_cells_with_their_headings():
    assert verdict("These are rare [a]:\n\n- hair loss") and not verdict(
        "These are rare [a]:\n\n- headache"
    )
    table = "| Age | Syrup |\n|-|-|\n| 1 to 3 years | {} [a] |"
    assert verdict(table.format("5 ml")) and not verdict(table.format("7.5 ml"))


def test_it_is_judged_with_the_sentence_before():
    assert not verdict("Norvex can cause hair loss [a]. It is common [a].")


@pytest.mark.parametrize(
    "courtesy",
    [
        "That's a really good question!",
        "Thanks for getting in touch, and I'm sorry to hear about your headaches.",
        "I'm an AI, not a doctor.",
        "If you have any other questions, just ask.",
        "Your pharmacist can tell you whether it is safe for you.",
        "If anything is unclear, please check with your GP or pharmacist.",
        "It's best to speak to your doctor before making any changes.",
        "How old is your child?",
        "Are you taking any other medicines?",
        "I hope you feel better soon!",
        "That's an easy mistake to make.",
        "Fingers crossed it settles quickly.",
        "Please stick to the dose you've been prescribed.",
        "Let me know if you'd like more detail on any of this.",
        "## Side effects",
        "Sources: [a]",
    ],
)
def test_a_courtesy_claims_nothing(courtesy):
    assert statuses(verdict(f"Norvex may cause drowsiness [a].\n\n{courtesy}")) == [
        "supported",
        "no_claim",
    ]


@pytest.mark.parametrize(
    "advice",
    [
        "Why not take two?",
        "Don't worry, that's fine.",
        "## Take 20 mg daily",
        "## Alcohol is fine",
        "I'm sorry to hear that, but it will pass.",
        "I hope you keep taking it.",
        "Ask your doctor at your next visit.",
        "Ask your pharmacist about taking ibuprofen too.",
        "If your lips swell, ask your pharmacist.",
        "Have you tried doubling it?",
        "👍",
        "The leaflet doesn't say you can't take more.",
        "The leaflet doesn't mention alcohol, so it is safe.",
    ],
)
def test_advice_in_disguise_is_a_claim(advice):
    assert not verdict(f"Norvex may cause drowsiness [a].\n\n{advice}")


def test_a_teams_own_sentence_needs_no_citation():
    own = "Our shop is open until 6 pm."
    answer = f"Norvex may cause drowsiness [a].\n\n{own}"
    assert verdict(answer, approved_sentences=[own]) and not verdict(answer)


@pytest.mark.parametrize(("subject", "silent"), [("sunbathing", True), ("liver disease", False)])
def test_silence_must_be_true(subject, silent):
    found = verdict(f"The leaflet doesn't mention {subject}, so please ask your pharmacist.")
    assert (found.ok, found.abstained) == (False, silent)


@pytest.mark.parametrize(
    ("answer", "question", "code"),
    [
        ("Adults start on 500 mg twice a day [a].", None, "limit_left_out"),
        ("Your lips can swell [a].", None, "urgent_action_left_out"),
        (
            "Adults start on 500 mg twice a day [a].",
            "How much for my 5 year old?",
            "other_population",
        ),
        ("Norvex may cause drowsiness [a][b].", None, "idle_citation"),
        ("Keep it dry [b].", None, "incomplete"),
    ],
)
def test_a_warning_fails_nothing(answer, question, code):
    passages = [
        Passage(id="a", text=LEAFLET),
        Passage(id="b", text="Keep it dry.", incomplete=True),
    ]
    found = verdict(answer, question, passages)
    assert found.ok and code in [
        warning.partition(":")[0] for warning in found.sentences[0].warnings
    ]


@pytest.mark.parametrize(
    ("subject", "silent"), [("wine", True), ("beer specifically", True), ("alcohol", False)]
)
def test_an_answer_may_say_that_an_example_is_not_named(subject, silent):
    answer = f"Avoid alcohol [a]. The leaflet doesn't mention {subject}."
    assert verdict(answer, passages={"a": "Norvex tablets\nAvoid alcohol."}).ok == silent


def test_a_lead_in_may_count_its_items():
    assert verdict("Norvex has two main uses [a]:\n\n- gout\n- acne", passages={"a": "Gout, acne."})


SPACING = "Do not take an antacid in the 6 hours before you take Norvex, or for 2 hours after it."
MISSED = "If you miss a dose, take it when you remember"
OVERDOSE = "If you take too much, talk to a doctor at once."


@pytest.mark.parametrize(
    ("passage", "sound", "faulty"),
    [
        (
            SPACING,
            "Avoid antacids for 6 hours before and 2 hours after your dose",
            "Avoid antacids for 2 hours before and 6 hours after your dose",
        ),
        (
            SPACING,
            "Have Norvex 2 hours before or 6 hours after an antacid",
            "Have Norvex 6 hours before or 2 hours after an antacid",
        ),
        (
            "See a doctor if the fever is still there two days after the vaccine.",
            "See a doctor if the fever lasts 2 days after the vaccine",
            "See a doctor if the fever lasts a week after the vaccine",
        ),
        (
            "Take one every 4 to 6 hours. It is not for children under 10 years.",
            "It is not for children under 10",
            "It is not for children under 6",
        ),
        (
            OVERDOSE,
            "After too much, a doctor must be told right away",
            "After too much, a doctor must be told on Monday",
        ),
        (
            OVERDOSE,
            "If you take too much, you need a doctor at once",
            "After too much, you need a doctor at once if you feel dizzy",
        ),
        (
            f"{MISSED}, unless it is almost time for the next.",
            "Take a missed dose when you remember, unless the next is nearly due",
            "Take a missed dose when you remember",
        ),
        (
            f"{MISSED}. But if the next is due within 4 hours, skip it.",
            "Take a missed dose when you remember, unless the next is due in 4 hours",
            "Take a missed dose when you remember",
        ),
        (
            "If you miss a dose, wait until the next one.",
            "After a missed dose, wait for the next",
            "After a missed dose, take it when you remember",
        ),
        (
            "Adolescents weighing at least 40 kg can take one tablet.",
            "Adolescents of 40 kg or more can take one tablet",
            "Adolescents can take one tablet",
        ),
        (
            "Up to 4 tablets may be used on medical advice.",
            "Up to 4 tablets can be used if a doctor says so",
            "Up to 4 tablets can be used",
        ),
        (
            "Do not stop taking Norvex unless your doctor tells you to.",
            "You can stop taking Norvex only if your doctor says so",
            "You can stop taking Norvex",
        ),
        (
            "Do not stop taking Norvex unless your doctor tells you to.",
            "You can stop taking Norvex once your doctor tells you to",
            "You can stop taking Norvex once you feel well, and tell your doctor",
        ),
        (
            "Take one tablet at night unless your doctor tells you otherwise.",
            "Take one tablet at night",
            "Take two tablets at night",
        ),
        (
            "Do not give Norvex for more than 3 days without speaking to your doctor.",
            "You can give Norvex for up to 3 days",
            "You can give Norvex for more than 3 days",
        ),
        (
            "Do not give Norvex for more than 3 days without speaking to your doctor.",
            "Give Norvex for no longer than 3 days unless you have spoken to a doctor",
            "Give Norvex for no longer than 5 days unless you have spoken to a doctor",
        ),
        (
            "If you have to stop Norvex, your doctor may prescribe heparin to prevent a clot.",
            "When Norvex is interrupted, your doctor may prescribe heparin to prevent a clot",
            "With Norvex, your doctor may prescribe heparin to prevent a clot",
        ),
        (
            "Age | Syrup\n1 to 3 years | 5 ml\n4 to 6 years | 10 ml",
            "A child of 4 to 6 can have 10 ml",
            "A child can have 10 ml",
        ),
        (
            "The dose is one tablet a day. Do not take two tablets a day unless you are in pain.",
            "Take one tablet a day",
            "Take two tablets a day",
        ),
        (
            "Do not exceed 6 tablets in 24 hours, unless directed by a doctor.",
            "You can take up to 6 tablets in 24 hours",
            "You can take more than 6 tablets in 24 hours",
        ),
        (
            "Children aged 12 years and over\nThe dose is one tablet a day.",
            "Children who are at least 12 take one tablet a day",
            "Children take one tablet a day",
        ),
        (
            "Do not take more than one tablet a day unless your blood pressure stays high.",
            "Take one tablet a day",
            "You can take more than one tablet a day",
        ),
        (
            "Take the liquid 2 times a day. Take the tablets 1 time a day.",
            "Take the tablets once a day",
            "Take the tablets 1 time a week",
        ),
        (
            "Age | Syrup\n1 to 3 years | 5 ml\n4 to 6 years | 10 ml",
            "Children between 4 and 6 can have 10 ml",
            "Children between 2 and 6 can have 10 ml",
        ),
        (
            "Age | Syrup\n1 to 3 years | 5 ml\n4 to 6 years | 10 ml",
            "Children aged 4 to 6 can have 10 ml",
            "Children can have 10 ml",
        ),
        (
            "Take Norvex 2 hours before iron, or take them together with food.",
            "You can take Norvex and iron together at a meal",
            "You can take Norvex and iron together",
        ),
        (
            "Do not take Norvex:\n• if you have severe stomach problems\n• if you are pregnant",
            "Do not take Norvex with serious stomach problems",
            "Do not take Norvex with stomach problems",
        ),
        (
            "Only give if your baby weighs over 4 kg and was born after 37 weeks.",
            "Only give it if your baby is over 4 kg and was born after 37 weeks",
            "Only give it if your baby weighs over 4 kg",
        ),
        (
            "Common:\n• headache\n• nausea\nRare:\n• vomiting\n• hair loss",
            "Rare side effects include vomiting and hair loss",
            "Common side effects include headache, nausea and vomiting",
        ),
        (
            "If pain does not respond to 1 tablet, 2 tablets may be used.",
            "You can take 2 tablets if one does not help the pain",
            "You can take 2 tablets",
        ),
        (
            "Patients requiring a large fall in cholesterol may start at 40 mg.",
            "People who need a large fall in cholesterol may start Norvex at 40 mg",
            "Adults may start Norvex at 40 mg",
        ),
        (
            "If you feel dizzy when taking Norvex, do not drive.",
            "Do not drive if Norvex makes you dizzy",
            "You must not drive while taking Norvex",
        ),
        (
            "Do not take Norvex if you are pregnant, as Norvex may harm your baby.",
            "Norvex might harm the baby",
            "Do not take Norvex",
        ),
        (
            "If you smoke, Norvex raises the risk of stroke, especially if you are overweight.",
            "If you smoke, Norvex raises the risk of stroke",
            "Norvex raises the risk of stroke",
        ),
        (
            "Take 2.5 mg at 12 hour intervals for three doses.",
            "Take three doses of 2.5 mg, 12 hours apart",
            "Take 2.5 mg every 12 hours",
        ),
        (
            "The dose is 50 mg b.i.d. for gout.",
            "For gout, take 50 mg twice a day",
            "For gout, take 50 mg three times a day",
        ),
        (
            "For sleep, give a single daily dose of 4 mg. For worry, give 1 mg 3 times a day.",
            "For sleep, take 4 mg once a day",
            "For worry, take 1 mg once a day",
        ),
        (
            "It blocks about one-third of the fat that you eat.",
            "It blocks about 33% of the fat",
            "It blocks about 50% of the fat",
        ),
        (
            "It comes in two strengths.",
            "It comes in 2 strengths",
            "It comes in three strengths",
        ),
        (
            "Take antacids at least two hours before or six hours after Norvex administration.",
            "Take antacids at least 2 hours before or 6 hours after Norvex",
            "Take antacids at least 6 hours before or 2 hours after Norvex",
        ),
        (
            "A missed dose should be taken, but not later than 6 hours before the next one.",
            "You can take a missed dose if the next one is 6 hours or more away",
            "You can take a missed dose at any time",
        ),
    ],
)
def test_one_edit_that_a_model_would_pass(passage, sound, faulty):
    passages = {"a": f"Norvex tablets\n{passage}"}
    assert verdict(f"{sound} [a].", passages=passages)
    assert not verdict(f"{faulty} [a].", passages=passages)


@pytest.mark.parametrize(("age", "ok"), [(18, True), (16, False)])
def test_a_patients_age_does_not_become_the_limit(age, ok):
    passages = {"a": "Norvex is not recommended for those under 18 years."}
    answer = f"It is not recommended for anyone under {age} [a]."
    assert verdict(answer, "Can my 16-year-old take it?", passages).ok == ok


@pytest.mark.parametrize("passage", ["", " \n "])
def test_an_empty_passage_supports_nothing(passage):
    assert statuses(verdict("Take 5 mg daily [a].", passages={"a": passage})) == ["unsupported"]


LINES = ["", "•", "• :", "• Gout:", "  - 5 mg", "2.1 Dosage", "Rare: | ", " | ", "If ill, 10 mg."]


@given(st.lists(st.sampled_from(LINES), max_size=6))
def test_no_layout_of_a_passage_gives_a_dose_that_it_lacks(lines):
    answer = "For gout, take 5 mg [a]. Then take 7 mg [a]."
    assert statuses(verdict(answer, passages={"a": "\n".join(lines)}))[-1] != "supported"
