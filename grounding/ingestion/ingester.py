"""One document, one transaction: decide what changed, do the slow work, then write."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import regex

from grounding.errors import InvalidInput, LimitExceeded, UnreadableFile
from grounding.ingestion.arguments import Arguments
from grounding.ingestion.drafting import Draft, draft
from grounding.models.embedding import embedder_name, embedder_of, unit_vectors
from grounding.reading.files import READER_VERSION, in_page_order, read_bytes
from grounding.records import IngestReport, IngestStatus
from grounding.repair.garbage import UNKNOWN
from grounding.settings import Settings
from grounding.store.collection import Collection
from grounding.store.reads import Held, Reads
from grounding.store.vectors import packed
from grounding.store.writes import Approval, Indexed, Version
from grounding.text.context import in_context
from grounding.text.tokens import terms


@dataclass(frozen=True)
class Source:
    key: str
    content: bytes
    extension: str
    path: Path | None = None
    key_is_default: bool = False

    @classmethod
    def of_text(cls, key: str, text: str) -> "Source":
        if not isinstance(text, str):
            raise InvalidInput(f"{key}: text must be a string, and is {type(text).__name__}.")
        return cls(key, regex.sub(r"\p{Cs}", UNKNOWN, text).encode(), ".md")

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.key

    @property
    def label(self) -> str:
        return str(self.path or self.key)


class Ingester:
    def __init__(
        self, collection: Collection, settings: Settings, today: Callable[[], date]
    ) -> None:
        self._collection, self._settings, self._today = collection, settings, today

    def ingest(self, source: Source, arguments: Arguments) -> IngestReport:
        checksum = hashlib.sha256(source.content).hexdigest()
        path = str(source.path.resolve()) if source.path else None
        approval, version = arguments.approval, None
        while True:  # twice at most: another writer may change the key while we read the file
            with self._collection.writing() as store:
                store.require_embedder(embedder_name(self._settings))
                held = store.held(source.key)
                if not held and approval.expires < self._today():
                    raise InvalidInput(
                        f"{source.label}: expires is {approval.expires}, which is past."
                    )
                if held and _is_same(held, checksum, source, arguments):
                    if approval != Approval(held.owner, held.reviewed, held.expires):
                        store.renew(held, approval, path)
                        return self._report(store, source.key, "renewed")
                    store.note_attempt(held, path=path, failure=None)
                    return self._report(store, source.key, "unchanged")
                if version:
                    _require_same_document(held, source, path, version)
                    store.add_version(source.key, held, version, approval, path)
                    return self._report(store, source.key, "replaced" if held else "added")
                known = store.vectors_by_input(held, embedder_name(self._settings)) if held else {}
            try:
                version = self._version(source, checksum, arguments, known)
            except (UnreadableFile, LimitExceeded) as error:
                if held:
                    with self._collection.writing() as store:
                        store.note_attempt(held, path=held.path, failure=str(error))
                raise

    def _version(
        self, source: Source, checksum: str, arguments: Arguments, vectors: dict[str, bytes]
    ) -> Version:
        reading = read_bytes(source.content, source.label, source.extension)
        embedder = embedder_of(self._settings)
        try:
            drafted = draft(reading, source.key, arguments, embedder)
        except InvalidInput as error:
            raise InvalidInput(f"{source.label}: {error}") from None
        _require_passages(drafted, source)
        inputs = [in_context(passage) for passage in drafted.passages]
        hashes = [hashlib.sha256(text.encode()).hexdigest() for text in inputs]
        if new := {h: text for h, text in zip(hashes, inputs, strict=True) if h not in vectors}:
            fresh = map(packed, unit_vectors(embedder, list(new.values())))
            vectors = vectors | dict(zip(new, fresh, strict=True))
        names = terms(" ".join(filter(None, [drafted.title, *drafted.aliases])))
        return Version(
            content=source.content,
            sha256=checksum,
            source=source.name,
            reader=READER_VERSION,
            arguments=arguments.as_stored(),
            title=drafted.title,
            aliases=drafted.aliases,
            purpose=drafted.purpose,
            set_id=reading.set_id,
            repairs=in_page_order(
                [r for r in reading.repairs if not arguments.pages or r.page in arguments.pages]
            ),
            withheld=drafted.withheld,
            warnings=drafted.warnings,
            embedder=embedder.name,
            passages=[
                Indexed(
                    p, [*dict.fromkeys(names), *terms(f"{p.section or ''} {p.text}")], h, vectors[h]
                )
                for p, h in zip(drafted.passages, hashes, strict=True)
            ],
        )

    def _report(self, store: Reads, key: str, status: IngestStatus) -> IngestReport:
        held = store.held(key)
        assert held
        repairs, withheld, warnings = store.findings(held)
        if (state := held.state(self._today())) != "live":
            remedy = "reinstated" if state == "withdrawn" else "renewed"
            warnings.append(f"It is {state}, and is not served until it is {remedy}.")
        return IngestReport(
            key=key,
            status=status,
            passages=store.passages_of(held),
            repairs=tuple(repairs),
            withheld=tuple(withheld),
            warnings=tuple(warnings),
        )


def _is_same(held: Held, checksum: str, source: Source, arguments: Arguments) -> bool:
    now = (checksum, source.name, READER_VERSION, arguments.as_stored())
    return now == (held.sha256, held.source, held.reader, held.arguments)


def _require_same_document(
    held: Held | None, source: Source, path: str | None, version: Version
) -> None:
    """Many leaflets are called leaflet.pdf. One must not replace another by accident."""
    if held and source.key_is_default and held.path and held.path != path:
        same_bytes = held.sha256 == version.sha256
        if not same_bytes and (version.title is None or version.title != held.title):
            raise InvalidInput(
                f"{source.label}: the key {source.key!r} is held by {held.path} "
                f"({held.title or 'no title'}). Give this file a key of its own, or name that "
                "key to replace it."
            )


def _require_passages(drafted: Draft, source: Source) -> None:
    if not drafted.passages:
        reasons = list(dict.fromkeys(block.reason for block in drafted.withheld))[:3]
        cause = (
            f"all its text is withheld ({'; '.join(reasons)})" if reasons else "it holds no text"
        )
        raise UnreadableFile(f"{source.label}: {cause}. Ask its issuer for a sound copy.")
