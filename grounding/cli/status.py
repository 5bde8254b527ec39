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


def status(
    db: Db = DEFAULT_DB, collection: Collection = DEFAULT_COLLECTION, as_json: Json = False
) -> None:
    """List the documents by owner. Exits 1 if one has a problem."""
    with opened(db, collection) as corpus:
        documents = sorted(corpus.documents(), key=lambda document: document.owner)
    if as_json:
        output.print_json(documents)
    elif documents:
        output.table(
            ("Owner", "Key", "Title", "Version", "Expires", "State", "Problems"),
            (
                (
                    d.owner,
                    d.key,
                    output.shortened(d.title or "", 40),
                    d.version,
                    d.expires,
                    d.state,
                    ", ".join(d.problems),
                )
                for d in documents
            ),
        )
    else:
        output.say(f"The collection {collection!r} has no documents. `grounding ingest` adds them.")
    finish(ok=not any(document.problems for document in documents))
