import sys
from pathlib import Path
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
from grounding.cli.search import Audience, K, Keys, Products
from grounding.errors import InvalidInput

if TYPE_CHECKING:
    from grounding.records import Retrieval, Verdict


def verify(
    answer: Annotated[str, typer.Argument(help="The answer with its markers, or - to read it in.")],
    question: Annotated[str | None, typer.Option(help="Retrieve for this question.")] = None,
    found: Annotated[Path | None, typer.Option(help="Or use what `search --json` printed.")] = None,
    k: K = 5,
    keys: Keys = None,
    products: Products = None,
    audience: Audience = None,
    db: Db = DEFAULT_DB,
    collection: Collection = DEFAULT_COLLECTION,
    as_json: Json = False,
) -> None:
    """Check that every claim in an answer is cited and supported. Exits 1 if it is not ok."""
    from grounding.reading.plain import decode

    if (question is None) == (found is None):
        raise InvalidInput("Say what the answer was written from: --question or --found.")
    text = decode(sys.stdin.buffer.read()) if answer == "-" else answer
    filters: dict[str, Any] = {"keys": keys, "products": products, "audience": audience}
    with opened(db, collection) as corpus:
        retrieval = _saved(found) if found else corpus.retrieve(question or "", k=k, **filters)
        verdict = corpus.verify(text, retrieval)
    if as_json:
        output.print_json(verdict)
    else:
        show_verdict(verdict)
    finish(ok=verdict.ok)


def _saved(path: Path) -> "Retrieval":
    from grounding.reading.files import load
    from grounding.reading.plain import decode
    from grounding.records import Retrieval

    try:
        return Retrieval.model_validate_json(decode(load(path)))
    except ValueError:
        raise InvalidInput(f"{path} is not what `grounding search --json` prints.") from None


def show_verdict(verdict: "Verdict") -> None:
    output.table(
        ("Status", "Sentence", "Why"),
        (
            (
                s.status,
                s.text,
                "\n".join([s.reason or " ".join(e.text for e in s.evidence), *s.warnings]),
            )
            for s in verdict.sentences
        ),
    )
    if verdict.ok:
        output.say(f"OK: {verdict.display}", "green")
    else:
        output.say(
            "Not ok: it claims nothing." if verdict.abstained else "Not ok: do not show it.", "red"
        )
