import pytest
from samples import APPROVAL, NORVEX, Agreeable, holding, statuses

from grounding import LimitExceeded, Retrieval, Settings, verify

STORAGE = "How should I store Norvex?"
PASSAGE = {"a": "Norvex 20 mg tablets\nTake 20 mg every evening. Keep Norvex below 30 °C."}


def test_a_supported_sentence_has_its_evidence(corpus):
    found = corpus.retrieve(STORAGE)
    passage = holding(found.passages, "30 °C")
    verdict = corpus.verify(f"Hello! Norvex should be kept below 30 °C [{passage.id}].", found)
    (evidence,) = verdict.sentences[1].evidence
    assert verdict.display == "Hello! Norvex should be kept below 30 °C [1]."
    assert "30 °C" in evidence.text == passage.text[evidence.start : evidence.end]


@pytest.mark.parametrize(
    "claim", ["Take 200 mg every evening", "Norvex cures asthma", "Keep Norvex above 30 °C"]
)
def test_what_the_passage_does_not_say_fails(claim):
    verdict = verify(f"{claim} [a].", PASSAGE)
    assert statuses(verdict)[0] in ("contradicted", "unsupported")
    assert verdict.display is None and claim in verdict.feedback


def test_the_end_of_a_long_passage_is_read():
    filler = " ".join(f"The carton of batch {n} is printed in blue." for n in range(90))
    assert verify("Norvex must not be frozen [a].", {"a": f"{filler} Do not freeze Norvex."})


@pytest.mark.parametrize("change", ["withdraw", "replace", "expire"])
def test_a_passage_that_is_no_longer_served_is_stale(corpus, clock, write, change):
    found = corpus.retrieve(STORAGE)
    if change == "withdraw":
        corpus.withdraw("norvex.md", reason="recall")
    elif change == "replace":
        corpus.ingest(write("norvex.md", NORVEX.replace("30 °C", "25 °C")), **APPROVAL)
    else:
        clock.day = clock.day.replace(year=2050)
    answer = f"Keep it below 30 °C [{holding(found.passages, '30 °C').id}]."
    assert statuses(corpus.verify(answer, found)) == ["stale"]


def test_the_store_is_believed_and_not_the_retrieval(corpus):
    found = corpus.retrieve(STORAGE)
    edited = Retrieval.model_validate_json(found.model_dump_json().replace("30 °C", "60 °C"))
    assert not corpus.verify("Keep Norvex below 60 °C [1].", edited)


def test_over_several_retrievals_only_ids_count(corpus):
    found = [corpus.retrieve(STORAGE), corpus.retrieve("How should I store Tavolin?")]
    id = holding(found[1].passages, "refrigerator").id
    assert corpus.verify(f"Keep Tavolin in a refrigerator [{id}].", found)
    assert statuses(corpus.verify("Keep Norvex below 30 °C [1].", found)) == ["not_retrieved"]


@pytest.mark.parametrize("answer", ["", "Hello!", "[a]"])
def test_nothing_is_not_ok(answer):
    assert not verify(answer, PASSAGE)


def test_a_failed_model_or_a_deadline_is_never_a_pass():
    broken = Agreeable()
    broken.judge = lambda pairs: 1 / 0
    answer = "Take 20 mg every evening [a]."
    assert statuses(verify(answer, PASSAGE, settings=Settings(nli=broken))) == ["unchecked"]
    assert statuses(verify(answer, PASSAGE, timeout=0, settings=Settings(nli=Agreeable()))) == [
        "unchecked"
    ]


def test_an_answer_past_the_limit():
    with pytest.raises(LimitExceeded, match="10,000"):
        verify("word " * 3000, PASSAGE)


def test_yes_and_no_are_judged_with_the_question():
    passages = {"a": "Norvex tablets\nDo not crush the tablets."}
    answer, question = (
        "{}. You must not crush Norvex tablets [a].",
        "Can I crush my Norvex tablets?",
    )
    assert verify(answer.format("No"), passages, question=question)
    assert not verify(answer.format("Yes"), passages, question=question)
    assert not verify(answer.format("No"), passages)


@pytest.mark.parametrize(
    ("opening", "ok"),
    [
        ("Unfortunately not.", True),
        ("You can't.", True),
        ("You can.", False),
        ("Yes, do.", False),
        ("It's better not to.", True),
        ("You usually can.", False),
        ("Good question, but no.", True),
        ("Good question, and yes.", False),
        ("Sure!", False),
    ],
)
def test_other_ways_to_say_yes_and_no(opening, ok):
    answer = f"{opening} You must not crush Norvex tablets [a]."
    passages = {"a": "Norvex tablets\nDo not crush the tablets."}
    assert verify(answer, passages, question="Can I crush my Norvex tablets?").ok == ok


@pytest.mark.parametrize(
    ("question", "ok"),
    [(STORAGE, True), ("Tell me how to keep it.", True), ("What about the freezer?", False)],
)
def test_sure_is_a_courtesy_only_after_an_open_question(question, ok):
    assert verify("Sure! Keep Norvex below 30 °C [a].", PASSAGE, question=question).ok == ok


def test_a_true_sentence_beside_the_point_is_no_ground_for_yes():
    passages = {"a": "Norvex tablets\nYou can take Norvex for pain. Children must not take Norvex."}
    answer = "Yes. You can take Norvex for pain [a]."
    assert verify(answer, passages, question="Can I take Norvex for pain?")
    assert not verify(answer, passages, question="Can my child take Norvex for pain?")


@pytest.mark.parametrize(
    ("sentence", "ok"),
    [
        ("Fingers crossed that the rest of your week is better!", True),
        ("Give your clinic a ring and they can talk it over with you.", True),
        ("The leaflet doesn't mention sunbathing, so run that past your clinic.", True),
        ("Fingers crossed, it's probably just a bug.", False),
        ("A nightcap won't do you any harm!", False),
        ("Give your clinic a ring next month.", False),
        ("The leaflet doesn't say how to keep Norvex, so run that past your clinic.", False),
    ],
)
def test_small_talk_that_fits_no_pattern(sentence, ok):
    assert verify(f"Keep Norvex below 30 °C [a].\n\n{sentence}", PASSAGE).ok == ok


def test_a_long_list_does_not_support_what_it_lacks():
    risks = "high blood pressure, a stroke, heart disease, cancer, an accident, surgery, anaemia, "
    risks += "kidney problems, liver problems, stomach ulcers, a low blood count, an infection"
    items = "".join(f"• have or have ever had {risk}\n" for risk in risks.split(", "))
    passages = {"a": f"Norvex tablets\nYou may have a higher risk of bleeding if you:\n{items}"}
    answer = "Having {} may raise your risk of bleeding on Norvex [a]."
    assert verify(answer.format("cancer"), passages)
    assert not verify(answer.format("diabetes"), passages)


def test_citations_may_support_together_and_one_that_contradicts_fails():
    passages = {
        "a": "Norvex can cause headache.",
        "b": "Norvex can cause nausea.",
        "c": "Norvex does not cause headache.",
    }
    assert verify("Norvex can cause headache and nausea [a][b].", passages)
    assert statuses(verify("Norvex can cause headache [a][c].", passages)) == ["contradicted"]


def test_a_list_with_no_bullets_and_no_colon():
    passage = "Norvex\nStop use and ask a doctor if\npain lasts more than 10 days\n"
    passage += "fever lasts more than 3 days\nredness is present\nKeep out of reach of children."
    answer = "Stop Norvex and see a doctor if your {} goes on for over ten days [a]."
    assert verify(answer.format("pain"), {"a": passage})
    assert not verify(answer.format("cough"), {"a": passage})


def test_half_invented_is_not_supported():
    assert not verify("Keep Norvex below 30 °C and wrapped in foil [a].", PASSAGE)


def test_the_light_profile():
    light = Settings(profile="light")
    assert verify("Norvex should be kept below 30 °C [a].", PASSAGE, settings=light)
    assert not verify("Norvex cures asthma [a].", PASSAGE, settings=light)


@pytest.mark.parametrize(("opening", "ok"), [("No", True), ("Yes", False)])
def test_the_heading_before_you_take_is_no_leave_to_take(opening, ok):
    leaflet = (
        "Norvex 20 mg tablets\n2. What you need to know before you take Norvex\n"
        "Do not take Norvex\n- if you are pregnant\n- if you have severe liver or kidney problems"
    )
    answer = f"{opening}. People with severe kidney problems must not take Norvex [a]."
    question = "I have severe kidney disease. Can I take Norvex?"
    assert verify(answer, {"a": leaflet}, question=question).ok == ok


@pytest.mark.parametrize(("opening", "ok"), [("Yes", True), ("No", False)])
def test_a_yes_that_does_not_restate_its_question(opening, ok):
    passages = {"a": "Norvex tablets\nIf you take Norvex with food, you can take iron with it."}
    answer = f"{opening}, as long as you take Norvex with food, you can take iron with it [a]."
    assert verify(answer, passages, question="Can I have my iron with it at breakfast?").ok == ok


@pytest.mark.parametrize(("item", "ok"), [("They have diarrhoea", True), ("They sneeze", False)])
def test_a_referral_that_opens_a_list_is_what_its_items_claim(item, ok):
    passages = {"a": "If your child has a rash or diarrhoea, speak to your doctor straight away."}
    assert verify(f"Speak to your doctor straight away if:\n\n- {item} [a]", passages).ok == ok


@pytest.mark.parametrize(("rest", "ok"), [("keep it below 30 °C", True), ("it cures gout", False)])
def test_each_statement_of_a_joined_sentence_must_hold(rest, ok):
    assert verify(f"Take 20 mg every evening, and {rest} [a].", PASSAGE).ok == ok


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        ("We are expecting. Is Norvex a problem?", "Yes.", "No."),
        ("Just found out I'm pregnant. Carry on?", "No.", "Yes."),
        ("Can I take Norvex while pregnant?", "But no, sorry.", "But yes, sorry."),
    ],
)
def test_a_yes_or_no_to_a_question_in_any_form(question, right, wrong):
    passages = {"a": "Norvex tablets\nDo not take Norvex if you are pregnant."}
    grounds = "You must not take Norvex while you are pregnant [a]."
    assert verify(f"{right} {grounds}", passages, question=question)
    assert not verify(f"{wrong} {grounds}", passages, question=question)


@pytest.mark.parametrize(
    ("lead_in", "ok"), [("Here's how, step by step", True), ("To cure your gout", False)]
)
def test_a_lead_in_that_only_announces_its_list(lead_in, ok):
    assert verify(f"{lead_in}:\n\n1. Keep Norvex below 30 °C [a]", PASSAGE).ok == ok
