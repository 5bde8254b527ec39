"""Changes to one collection, inside one transaction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.sqlite import insert as upsert

from grounding.records import Passage, Repair, Withheld
from grounding.store import schema
from grounding.store.reads import Held, Reads


@dataclass(frozen=True)
class Approval:
    owner: str
    reviewed: date | None
    expires: date


@dataclass(frozen=True)
class Indexed:
    passage: Passage
    terms: Sequence[str]
    input_sha256: str
    vector: bytes


@dataclass(frozen=True)
class Version:
    content: bytes
    sha256: str
    source: str
    reader: int
    arguments: dict[str, Any]
    title: str | None
    aliases: Sequence[str]
    purpose: str
    set_id: str | None
    repairs: Sequence[Repair]
    withheld: Sequence[Withheld]
    warnings: Sequence[str]
    embedder: str
    passages: Sequence[Indexed]


class Writes(Reads):
    def __init__(self, connection: sa.Connection, collection: str, actor: str | None) -> None:
        new = upsert(schema.collections).values(name=collection, counter=0)
        connection.execute(new.on_conflict_do_nothing())
        super().__init__(connection, collection)
        self._actor, self._now = actor, datetime.now(UTC)

    def _insert(self, table: sa.Table, **values: Any) -> int:
        statement = table.insert().values(**values).returning(table.c.id)
        return int(self._connection.execute(statement).scalar_one())

    def _update(self, table: sa.Table, row: int, **values: Any) -> None:
        self._connection.execute(table.update().where(table.c.id == row).values(**values))

    def _change(self, document: int, kind: str, details: dict[str, Any], **values: Any) -> None:
        """Every change to a document raises the counter, and leaves an event."""
        self.counter += 1
        self._update(schema.collections, self.collection_id, counter=self.counter)
        self._update(schema.documents, document, changed=self.counter, **values)
        event = self._record(kind, details)
        about = schema.audit_documents.insert().values(event_id=event, document_id=document)
        self._connection.execute(about)

    def _record(self, kind: str, details: dict[str, Any]) -> int:
        return self._insert(
            schema.audit_events,
            collection_id=self.collection_id,
            kind=kind,
            actor=self._actor,
            details=details,
            created=self._now,
        )

    def withdraw(self, held: Held, reason: str) -> None:
        details = {"key": held.key, "reason": reason}
        self._change(held.id, "withdrawn", details, withdrawn_reason=reason)

    def reinstate(self, held: Held, reason: str) -> None:
        details = {"key": held.key, "reason": reason}
        self._change(held.id, "reinstated", details, withdrawn_reason=None)

    def calibrate(self, calibration: dict[str, float]) -> None:
        self._update(schema.collections, self.collection_id, calibration=calibration)
        self._record("calibrated", calibration)

    def note_attempt(self, held: Held, *, path: str | None, failure: str | None) -> None:
        self._update(schema.documents, held.id, path=path, failure=failure)

    def renew(self, held: Held, approval: Approval, path: str | None) -> None:
        self._approve(held.id, held.key, held.version_id, approval, "renewed", path)

    def _approve(
        self, document: int, key: str, version: int, approval: Approval, kind: str, path: str | None
    ) -> None:
        approval_id = self._insert(
            schema.approvals,
            version_id=version,
            actor=self._actor,
            created=self._now,
            **vars(approval),
        )
        details = {"key": key, "approval": approval_id}
        self._change(document, kind, details, approval_id=approval_id, path=path, failure=None)

    def add_version(
        self, key: str, held: Held | None, version: Version, approval: Approval, path: str | None
    ) -> None:
        self.require_embedder(version.embedder)
        self._update(schema.collections, self.collection_id, embedder=version.embedder)
        if held:
            document = held.id
            self._unindex(held)
        else:
            document = self._insert(
                schema.documents, collection_id=self.collection_id, key=key, changed=0
            )
        file = upsert(schema.files).values(sha256=version.sha256, content=version.content)
        self._connection.execute(file.on_conflict_do_nothing())
        products = (indexed.passage.product for indexed in version.passages)
        version_id = self._insert(
            schema.versions,
            document_id=document,
            number=held.number + 1 if held else 1,
            sha256=version.sha256,
            source=version.source,
            reader=version.reader,
            arguments=version.arguments,
            title=version.title,
            aliases=list(version.aliases),
            products=list(dict.fromkeys(filter(None, products))),
            purpose=version.purpose,
            set_id=version.set_id,
            repairs=[repair.model_dump(mode="json") for repair in version.repairs],
            withheld=[block.model_dump(mode="json") for block in version.withheld],
            warnings=list(version.warnings),
            created=self._now,
        )
        rows = self._passage_rows(document, version)
        self._place(version_id, version, rows)
        self._index(document, version_id)
        self._approve(document, key, version_id, approval, "replaced" if held else "added", path)

    def _passage_rows(self, document: int, version: Version) -> dict[str, int]:
        """Store the passages that no earlier version had, and give the row of each."""
        table = schema.passages
        own = sa.select(table.c.public_id, table.c.id).where(table.c.document_id == document)
        known = {row.public_id for row in self._connection.execute(own)}
        owners = {"collection_id": self.collection_id, "document_id": document}
        new = [
            {**owners, "public_id": passage.id, "section": passage.section, "text": passage.text}
            for passage in (indexed.passage for indexed in version.passages)
            if passage.id not in known
        ]
        if new:
            self._connection.execute(table.insert(), new)
        return {row.public_id: row.id for row in self._connection.execute(own)}

    def _place(self, version_id: int, version: Version, rows: dict[str, int]) -> None:
        placed, vectors = [], []
        columns = {"page", "boxes", "origin", "product", "audience", "incomplete"}
        for position, indexed in enumerate(version.passages):
            link = {"passage_id": rows[indexed.passage.id]}
            where = {
                "version_id": version_id,
                "position": position,
                "terms": " ".join(indexed.terms),
            }
            placed.append(link | where | indexed.passage.model_dump(mode="json", include=columns))
            vector = {"input_sha256": indexed.input_sha256, "vector": indexed.vector}
            vectors.append(link | vector | {"model": version.embedder})
        self._connection.execute(schema.placements.insert(), placed)
        new = upsert(schema.embeddings)
        latest = {name: new.excluded[name] for name in ("input_sha256", "vector")}
        self._connection.execute(
            new.on_conflict_do_update(["passage_id", "model"], set_=latest), vectors
        )

    def _index(self, document: int, version_id: int) -> None:
        table, scope = schema.placements, sa.literal(f"c{self.collection_id} d{document}")
        own = sa.select(table.c.id, table.c.terms, scope).where(table.c.version_id == version_id)
        columns = ["rowid", "terms", "scope"]
        self._connection.execute(schema.search_terms.insert().from_select(columns, own))
        self._count_terms(version_id, +1)

    def _unindex(self, held: Held) -> None:
        table, index = schema.placements, schema.search_terms
        own = sa.select(table.c.id).where(table.c.version_id == held.version_id)
        self._connection.execute(index.delete().where(index.c.rowid.in_(own)))
        self._count_terms(held.version_id, -1)

    def _count_terms(self, version_id: int, step: int) -> None:
        table = schema.placements
        own = self._connection.scalars(
            sa.select(table.c.terms).where(table.c.version_id == version_id)
        )
        counts = Counter(term for terms in own for term in set(terms.split()))
        new = upsert(schema.term_counts)
        sums = {
            name: schema.term_counts.c[name] + new.excluded[name]
            for name in ("documents", "passages")
        }
        rows = [
            {
                "collection_id": self.collection_id,
                "term": t,
                "documents": step,
                "passages": step * n,
            }
            for t, n in counts.items()
        ]
        if rows:
            self._connection.execute(
                new.on_conflict_do_update(["collection_id", "term"], set_=sums), rows
            )
