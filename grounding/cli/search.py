from typing import TYPE_CHECKING, Annotated, Any

import typer

from grounding.cli import output
from grounding.cli.common import (
    DEFAULT_COLLECTION,
    DEFAULT_DB,
    Collection,
    Db,
    Json,
    finish,
    opened,
)

if TYPE_CHECKING:
    from grounding.records import Passage, Retrieval

K = Annotated[int, typer.Option("-k", help="The most passages to retrieve.")]
Keys = Annotated[
    list[str] | None, typer.Option("--key", help="Only this document. May be repeated.")
]
Products = Annotated[
    list[str] | None, typer.Option("--product", help="Only this product. May be repeated.")
]
Audience = Annotated[str | None, typer.Option(help="patient or professional.")]

_WHY_EMPTY = {
    "empty_corpus": "no document is in this collection, or none passes the filters",
    "unknown_subject": "no leaflet is about its subject",
    "not_relevant": "no passage is close enough to the question",
    "expired": "the leaflet has expired",
    "withdrawn": "the leaflet was withdrawn",
}


def search(
    question: str,
    k: K = 5,
    keys: Keys = None,
    products: Products = None,
    audience: Audience = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show each candidate's signals.")
    ] = False,
    db: Db = DEFAULT_DB,
    collection: Collection = DEFAULT_COLLECTION,
    as_json: Json = False,
) -> None:
    """Retrieve passages through the gate. Exits 1 if there are none."""
    filters: dict[str, Any] = {"keys": keys, "products": products, "audience": audience}
    with opened(db, collection) as corpus:
        found = corpus.retrieve(question, k=k, **filters)
    if as_json:
        output.print_json(found)
    else:
        show_retrieval(found)
        if explain:
            _explain(found)
    finish(ok=bool(found))


def show_retrieval(found: "Retrieval") -> None:
    for number, passage in enumerate(found.passages, 1):
        output.say(f"[{number}] {passage.product or passage.key}: {passage.section or ''}", "bold")
        output.say(passage.text)
        output.say(_provenance(passage) + "\n", "dim")
    for warning in found.warnings:
        output.say(warning, "yellow")
    if found.reason:
        output.say(f"Nothing is served: {_WHY_EMPTY[found.reason]} ({found.reason}).", "yellow")


def _explain(found: "Retrieval") -> None:
    candidates = [(p, "kept") for p in found.passages] + [
        (r.passage, r.rule) for r in found.rejected
    ]
    output.table(
        ("Rule", "Score", "Similarity", "Overlap", "Topic", "Reranker", "Passage"),
        (
            (
                rule,
                *(
                    f"{value:.2f}"
                    for value in (p.score, s.similarity, s.overlap, s.topic, s.reranker)
                ),
                f"{p.key}: {output.shortened(p.text, 60)}",
            )
            for p, rule in candidates
            if (s := p.signals)
        ),
    )


def _provenance(passage: "Passage") -> str:
    facts = [
        f"{passage.source}, page {passage.page}",
        f"owner {passage.owner}",
        f"expires {passage.expires}",
        f"score {passage.score:.2f}",
        f"id {passage.id}",
        *[passage.origin] * (passage.origin != "text"),
        *["INCOMPLETE: part of its section is withheld"] * passage.incomplete,
    ]
    return "; ".join(map(str, facts))
