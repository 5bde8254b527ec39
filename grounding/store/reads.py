"""Questions put to one collection, inside one transaction."""

from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Any, TypeVar

import sqlalchemy as sa

from grounding.errors import StoreError
from grounding.records import DocumentState, Passage, Repair, Withheld
from grounding.store.schema import (
    approvals,
    collections,
    documents,
    embeddings,
    passages,
    placements,
    search_terms,
    term_counts,
    versions,
)

Item = TypeVar("Item")
_IN_FORCE = documents.join(approvals, approvals.c.id == documents.c.approval_id).join(versions)
_PLACED = _IN_FORCE.join(placements).join(passages, passages.c.id == placements.c.passage_id)
_MOST_SCOPE_TOKENS = 200


@dataclass(frozen=True)
class Held:
    """A key, with the version and the approval that are in force."""

    id: int
    key: str
    path: str | None
    withdrawn_reason: str | None
    failure: str | None
    version_id: int
    number: int
    sha256: str
    source: str
    reader: int
    arguments: dict[str, Any]
    title: str | None
    aliases: list[str]
    products: list[str]
    purpose: str
    owner: str
    reviewed: date | None
    expires: date

    def state(self, today: date) -> DocumentState:
        if self.withdrawn_reason is not None:
            return "withdrawn"
        return "expired" if self.expires < today else "live"


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    """A statement takes only so many parameters."""
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def _servable(today: date) -> sa.ColumnElement[bool]:
    return documents.c.withdrawn_reason.is_(None) & (approvals.c.expires >= today)


class Reads:
    def __init__(self, connection: sa.Connection, collection: str) -> None:
        self._connection, self._name = connection, collection
        row = connection.execute(
            collections.select().where(collections.c.name == collection)
        ).first()
        self.collection_id: int = row.id if row else -1
        self.counter: int = row.counter if row else 0
        self.calibration: dict[str, float] = (row and row.calibration) or {}
        self._embedder: str | None = row.embedder if row else None

    def require_embedder(self, name: str) -> None:
        if self._embedder not in (None, name):
            raise StoreError(
                f"This corpus was embedded with {self._embedder}, and the settings name {name}. "
                "Name the first again, or ingest into a new corpus."
            )

    @property
    def _ours(self) -> sa.ColumnElement[bool]:
        return documents.c.collection_id == self.collection_id

    def _held(self, condition: sa.ColumnElement[bool]) -> list[Held]:
        query = sa.select(
            *documents.c["id", "key", "path", "withdrawn_reason", "failure"],
            *approvals.c["version_id", "owner", "reviewed", "expires"],
            *versions.c["number", "sha256", "source", "reader", "arguments"],
            *versions.c["title", "aliases", "products", "purpose"],
        ).select_from(_IN_FORCE)
        rows = self._connection.execute(query.where(self._ours, condition).order_by("key"))
        return [Held(**row) for row in rows.mappings()]

    def held(self, key: str) -> Held | None:
        return next(iter(self._held(documents.c.key == key)), None)

    def changed_since(self, counter: int) -> list[Held]:
        return self._held(documents.c.changed > counter)

    def findings(self, held: Held) -> tuple[list[Repair], list[Withheld], list[str]]:
        """What reading the version repaired, withheld and warned of."""
        columns = versions.c["repairs", "withheld", "warnings"]
        query = sa.select(*columns).where(versions.c.id == held.version_id)
        repairs, withheld, warnings = self._connection.execute(query).one()
        return [Repair(**r) for r in repairs], [Withheld(**w) for w in withheld], warnings

    def _passages(self, *conditions: sa.ColumnElement[bool]) -> dict[int, Passage]:
        query = sa.select(
            placements.c.id.label("placement"),
            passages.c.public_id.label("id"),
            versions.c.number.label("version"),
            documents.c.key,
            *passages.c["text", "section"],
            *versions.c["title", "source", "sha256"],
            *approvals.c["owner", "reviewed", "expires"],
            *placements.c["page", "boxes", "origin", "product", "audience", "incomplete"],
        ).select_from(_PLACED)
        rows = self._connection.execute(query.where(self._ours, *conditions).order_by("placement"))
        return {row["placement"]: Passage.model_validate(dict(row)) for row in rows.mappings()}

    def passages_of(self, held: Held) -> tuple[Passage, ...]:
        return tuple(self._passages(documents.c.id == held.id).values())

    def served_at(self, placement_ids: Iterable[int], today: date) -> dict[int, Passage]:
        found: dict[int, Passage] = {}
        for batch in batches(placement_ids):
            found |= self._passages(placements.c.id.in_(batch), _servable(today))
        return found

    def served(self, ids: Iterable[str], today: date) -> dict[str, Passage]:
        ours = passages.c.collection_id == self.collection_id
        return {
            passage.id: passage
            for batch in batches(ids)
            for passage in self._passages(
                ours, passages.c.public_id.in_(batch), _servable(today)
            ).values()
        }

    def vectors_since(self, counter: int, model: str) -> Iterator[Sequence[Sequence[Any]]]:
        """In batches: each placement's id, document, product, audience and vector."""
        query = (
            sa.select(placements.c.id, documents.c.id, *placements.c["product", "audience"])
            .add_columns(embeddings.c.vector)
            .select_from(_PLACED.join(embeddings))
            .where(self._ours, documents.c.changed > counter, embeddings.c.model == model)
        )
        yield from self._connection.execute(query).partitions(10_000)

    def vectors_by_input(self, held: Held, model: str) -> dict[str, bytes]:
        query = (
            sa.select(*embeddings.c["input_sha256", "vector"])
            .join(passages)
            .where(passages.c.document_id == held.id, embeddings.c.model == model)
        )
        return {row.input_sha256: row.vector for row in self._connection.execute(query)}

    def term_counts(self, terms: Iterable[str]) -> dict[str, tuple[int, int]]:
        """In how many documents, and in how many passages, each term occurs."""
        query = sa.select(*term_counts.c["term", "documents", "passages"]).where(
            term_counts.c.collection_id == self.collection_id
        )
        return {
            term: (in_documents, in_passages)
            for batch in batches(terms)
            for term, in_documents, in_passages in self._connection.execute(
                query.where(term_counts.c.term.in_(batch))
            )
        }

    def matching(self, terms: Iterable[str], document_ids: Collection[int]) -> Generator[int]:
        """Placements that hold any of the terms, best first. The caller filters and stops."""
        if not (wanted := " OR ".join(f'"{term}"' for term in terms)):
            return
        few = 0 < len(document_ids) <= _MOST_SCOPE_TOKENS
        scope = [f"d{id}" for id in document_ids] if few else [f"c{self.collection_id}"]
        match = sa.text("search_terms MATCH :match").bindparams(
            match=f"terms:({wanted}) AND scope:({' OR '.join(scope)})"
        )
        query = sa.select(search_terms.c.rowid).where(match)
        with self._connection.execute(query.order_by(sa.text("bm25(search_terms, 1, 0)"))) as rows:
            yield from rows.scalars()
