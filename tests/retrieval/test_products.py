import json

import pytest
from samples import APPROVAL, ROOT
from typer.testing import CliRunner

from grounding import Corpus
from grounding.cli.app import app
from grounding.retrieval.products import Products


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    path = tmp_path_factory.mktemp("samples") / "samples.db"
    assert Corpus(path).ingest_manifest(ROOT / "corpus" / "manifest.csv").ok
    return path


@pytest.fixture(scope="module")
def samples(database):
    return Corpus(database)


@pytest.mark.parametrize(
    ("typed", "held", "same"),
    [
        ("sertralene", "sertraline", True),
        ("omeprazol", "omeprazole", True),
        ("zarelto", "xarelto", True),
        ("hydralazine", "hydroxyzine", False),
        ("prednisone", "prednisolone", False),
        ("citalopram", "escitalopram", False),
        ("fosinopril", "lisinopril", False),
        ("quinine", "quinidine", False),
        ("lisin opril", "lisinopril", True),
        ("oxyc odone", "iodine", False),
        ("levothyr", "levothyroxine", True),
        ("hydroc", "hydrocortisone", False),  # or hydrocodone
        ("glicazide", "glipizide", False),  # nearer to gliclazide
    ],
)
def test_a_slip_is_forgiven_and_a_similar_medicine_is_not(typed, held, same):
    products = Products()
    products.add("leaflet", {held}, set())
    assert bool(products.mentions(typed.split(), lambda word: False)) == same


@pytest.mark.parametrize(
    ("query", "phrase"),
    [
        ("forgot my lumetrine yesterday", "Skip the missed dose"),
        ("does tessamox give you the runs", "Diarrhoea"),
        ("couple of pints on Lumetrin?", "Alcohol"),
        (
            "We fly to Crete on Friday. The hotel looks lovely. Does Orvadex need a fridge?",
            "refrigerator",
        ),
        ("how do I clean my asthma inhaler", "Rinse"),
        ("I take propranolol, so can I use the asthma inhaler?", "beta-blockers"),
        ("can I drive on the blood pressure tablets that you swallow whole", "Do not drive"),
        ("Can I take Pelquin with warfarin?", "anticoagulants"),
    ],
)
def test_patients_words_reach_the_leaflets(samples, query, phrase):
    assert phrase in " ".join(passage.text for passage in samples.retrieve(query, k=2).passages)


def test_two_medicines_get_each_ones_warnings(samples):
    found = samples.retrieve("Can I take Pelquin together with Lumetrin?")
    assert {"Other medicines and Pelquin", "Other medicines and Lumetrin"} <= {
        (passage.section or "").rpartition(" > ")[2] for passage in found.passages
    }


def test_a_medicine_that_the_corpus_lacks_is_named(samples):
    assert "warfarin" in samples.retrieve("Can I take Pelquin with warfarin?").warnings[0]


def test_a_description_of_a_medicine_that_we_lack_finds_no_other(samples):
    for query in (
        "Can I drive on my blood pressure tablets, amlodipine?",
        "I take amlodipine. Can I drive on my blood pressure tablets?",
    ):
        assert samples.retrieve(query).reason == "unknown_subject"


def test_spare_places_go_to_other_documents_that_answer(plain):
    texts = {
        "Norvex": "Norvex is a white tablet.",
        "Tavolin": "Do not take Tavolin with Norvex: together they cause fainting.",
        "Zelmar": "Zelmar can cause fainting.",
    }
    for title, text in texts.items():
        plain.ingest_text(text, key=title, title=f"{title} tablets", **APPROVAL)
    keys = {passage.key for passage in plain.retrieve("Can Norvex cause fainting?").passages}
    assert "Tavolin" in keys and "Zelmar" not in keys


def test_a_passing_mention_is_no_answer(samples):
    assert samples.retrieve("What is the dose of penicillin?").reason == "unknown_subject"


def test_a_matter_on_which_the_leaflet_is_silent_scores_lower(samples):
    def best(query):
        return max((passage.score for passage in samples.retrieve(query).passages), default=0)

    assert best("How much does Lumetrin cost in Spain?") < 0.5 < best("Can I drive on Lumetrin?")


@pytest.mark.parametrize(
    ("asked", "key"), [("syrup", "pelquin-infant.md"), ("200 mg", "pelquin.html")]
)
def test_a_strength_or_form_ranks_its_product_first(samples, asked, key):
    assert samples.retrieve(f"How should I store Pelquin {asked}?").passages[0].key == key


def stock(corpus, doses):
    for number, dose in enumerate(doses):
        text = f"# Norvex {number + 1} mg tablets\n## Dose\n{dose}"
        corpus.ingest_text(text, key=str(number + 1), **APPROVAL)


def test_repeats_do_not_fill_the_list_and_differences_are_no_repeats(plain):
    different = ["Take two at night.", "Do not take one at night.", "Children take one at night."]
    stock(plain, ["Take one at night."] * 6 + different)
    texts = [passage.text for passage in plain.retrieve("What dose of Norvex at night?").passages]
    assert sorted(texts) == sorted(["Take one at night."] * 2 + different)


def test_a_lapsed_strength_does_not_fall_through_to_its_sibling(plain):
    stock(plain, ["Take four at night.", "Take two at night."])
    plain.withdraw("2", reason="recall")
    assert plain.retrieve("What dose of Norvex 2 mg?").reason == "withdrawn"
    assert plain.retrieve("What dose of Norvex?").passages[0].key == "1"


def test_lapsed_documents_take_no_place_among_the_candidates(plain):
    stock(plain, [f"The dose at night is {n} of them." for n in range(40)] + ["Take it at night."])
    for number in range(40):
        plain.withdraw(str(number + 1), reason="recall")
    assert [
        passage.key for passage in plain.retrieve("What dose of Norvex at night?").passages
    ] == ["41"]


def test_explain_shows_signals_and_rules(database):
    shown = (
        CliRunner()
        .invoke(app, ["search", "Zenvira dose", "-k1", "--explain", "--db", str(database)])
        .stdout
    )
    assert all(word in shown for word in ("Similarity", "kept", "beyond_k"))


def test_calibration_is_reported_plotted_and_saved(database, tmp_path, write):
    copy = tmp_path / "copy.db"
    Corpus(copy).ingest_manifest(ROOT / "corpus" / "manifest.csv")
    names = {
        "Lumetrin": "lumetrin.md",
        "Tessamox": "tessamox.txt",
        "Zenvira": "zenvira.md",
        "Orvadex": "orvadex.pdf",
    }
    covered = ("How do I store {}?", "What is {} for?", "Side effects of {}", "How do I take {}?")
    silent = (
        "What does {} cost?",
        "Who invented {}?",
        "Is {} sold in Peru?",
        "Can my dog have {}?",
    )
    rows = [
        {"query": query.format(name), "keys": [key] * (query in covered)}
        for name, key in names.items()
        for query in covered + silent
    ]
    questions, plot = write("q.jsonl", "\n".join(map(json.dumps, rows))), tmp_path / "plot.svg"
    arguments = ["calibrate", questions, "--leak", 0, "--plot", plot, "--db", copy, "--json"]
    report = json.loads(CliRunner().invoke(app, list(map(str, arguments))).stdout)
    assert report["fitted"]["leaked"] == 0 and report["held_out"]["answerable"] == 6
    assert "<polyline" in plot.read_text("utf-8")
    served = [
        sum(bool(Corpus(db).retrieve(q.format("Lumetrin"))) for q in silent)
        for db in (copy, database)
    ]
    assert served[0] < served[1]


def test_every_bad_line_of_a_question_file_is_named(database, write):
    questions = write("q.jsonl", '{"query": "a"}\n{"query": "b", "keys": ["x"]}\nnonsense')
    result = CliRunner().invoke(app, ["calibrate", str(questions), "--db", str(database)])
    assert result.exit_code == 2 and all(f"line {n}" in result.stderr for n in (1, 2, 3))


def test_a_medicine_alone_comes_before_a_combination(plain):
    for title in ("Paracetamol and codeine tablets", "Paracetamol tablets"):
        text = f"{title} relieve pain." + " They suit toothache." * ("codeine" in title)
        plain.ingest_text(text, key=title, title=title, **APPROVAL)

    def first(query):
        return plain.retrieve(query).passages[0].key

    assert first("Does paracetamol relieve pain?") == "Paracetamol tablets"
    assert "codeine" in first("Does paracetamol with codeine relieve pain?")
