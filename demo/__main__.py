"""The main job from end to end, on the sample leaflets: python -m demo"""

import tempfile
from pathlib import Path

import pypdf
from rich.console import Console

from grounding import Corpus, Retrieval
from grounding.cli import output
from grounding.cli.search import show_retrieval
from grounding.cli.verify import show_verdict

SAMPLES = Path(__file__).parent.parent / "corpus"
QUESTION = "What is the usual dose of Orvadex?"


def step(title: str) -> None:
    Console().rule(f"[bold]{title}", align="left")


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"The demo went wrong: {what}.")


def show_ingest(corpus: Corpus) -> None:
    step("1. Ingest six sample leaflets (invented medicines, not clinically reviewed)")
    report = corpus.ingest_manifest(SAMPLES / "manifest.csv")
    expect(report.ok, "; ".join(row.error for row in report.rows if row.error))
    reports = [row.report for row in report.rows if row.report]
    output.table(
        ("Leaflet", "Passages", "Repairs"),
        ((each.key, len(each.passages), len(each.repairs)) for each in reports),
    )
    step("2. One of them looks right, and extracts as private-use characters")
    extracted = pypdf.PdfReader(SAMPLES / "orvadex.pdf").pages[0].extract_text()
    output.say(f"Plain extraction: {extracted[:7]!a}…")
    repairs = next(each.repairs for each in reports if each.key == "orvadex.pdf")
    expect(repairs, "nothing was repaired")
    output.say(f"Read here:        {repairs[0].replacement!r}, by {repairs[0].method}")


def show_search(corpus: Corpus) -> Retrieval:
    step(f"3. Answered, with provenance: {QUESTION}")
    found = corpus.retrieve(QUESTION, k=1)
    show_retrieval(found)
    expect(found and "1.5 µg/kg" in found.passages[0].text, "the dose was not found")
    absent = "What is the usual dose of metformin?"
    step(f"4. Refused: {absent}")
    show_retrieval(refused := corpus.retrieve(absent))
    expect(not refused, "another medicine's dose was served")
    return found


def show_verdicts(corpus: Corpus, found: Retrieval) -> None:
    dose = "The usual dose of Orvadex is 1.5 {}/kg once a week [{}]."
    for title, answer, sound in (
        ("5. A good citation passes", dose.format("µg", found.passages[0].id), True),
        ("6. A wrong dose is caught", dose.format("mg", found.passages[0].id), False),
        ("7. An invented citation is caught", dose.format("µg", "orvadex-0000000000"), False),
    ):
        step(title)
        show_verdict(verdict := corpus.verify(answer, found))
        expect(verdict.ok == sound, "the verdict is wrong")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Corpus(Path(folder) / "demo.db") as corpus:
        show_ingest(corpus)
        show_verdicts(corpus, show_search(corpus))


if __name__ == "__main__":
    main()
