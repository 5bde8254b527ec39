"""A document after its ingest: withdrawal, and where it stands."""

from collections.abc import Iterator
from datetime import date

from rapidfuzz import process

from grounding.errors import InvalidInput
from grounding.ingestion.arguments import checked_name
from grounding.reading.files import READER_VERSION
from grounding.records import DocumentRecord
from grounding.store.collection import Collection
from grounding.store.reads import Held, Reads


def withdraw(collection: Collection, key: str, reason: str) -> None:
    with collection.writing() as store:
        store.withdraw(_held(store, key), checked_name(reason, "reason"))


def reinstate(collection: Collection, key: str, reason: str) -> None:
    with collection.writing() as store:
        if (held := _held(store, key)).withdrawn_reason is None:
            raise InvalidInput(f"{key!r} is not withdrawn.")
        store.reinstate(held, checked_name(reason, "reason"))


def _held(store: Reads, key: str) -> Held:
    if held := store.held(checked_name(key, "key")):
        return held
    nearest = process.extractOne(
        key, [held.key for held in store.changed_since(0)], score_cutoff=70
    )
    hint = f"Did you mean {nearest[0]!r}?" if nearest else "`grounding status` lists the keys."
    raise InvalidInput(f"No document has the key {key!r}. {hint}")


def records(collection: Collection, today: date) -> tuple[DocumentRecord, ...]:
    with collection.reading() as store:
        return tuple(
            DocumentRecord(
                key=held.key,
                title=held.title,
                products=tuple(held.products),
                source=held.source,
                version=held.number,
                owner=held.owner,
                reviewed=held.reviewed,
                expires=held.expires,
                state=held.state(today),
                problems=tuple(_problems(store, held, today)),
            )
            for held in store.changed_since(0)
        )


def _problems(store: Reads, held: Held, today: date) -> Iterator[str]:
    """Codes. A withdrawn document needs nobody's attention."""
    if held.state(today) == "withdrawn":
        return
    if held.state(today) == "expired":
        yield "expired"
    if any(block.kind == "unreadable" for block in store.findings(held)[1]):
        yield "unreadable_text"
    if held.failure:
        yield "failed_to_replace"
    if held.reader < READER_VERSION:
        yield "older_reader"
