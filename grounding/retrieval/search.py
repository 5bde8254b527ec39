"""Candidates from a collection: the named product's first, by vector and by words."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import date
from itertools import islice

from grounding.models.embedding import embedder_name, embedder_of, mean_direction, unit_vectors
from grounding.records import Audience, EmptyReason, Retrieval
from grounding.retrieval.catalogue import Catalogue, Shelf
from grounding.retrieval.gate import apply_gate, empty
from grounding.retrieval.products import standings, traits
from grounding.retrieval.question import Question, understand
from grounding.retrieval.scoring import Calibration
from grounding.retrieval.signals import Candidate
from grounding.settings import Settings
from grounding.store.collection import Collection
from grounding.store.reads import Reads
from grounding.text.tokens import stem, terms, words

_CANDIDATES = 25  # by vector, and as many by words


@dataclass(frozen=True)
class Filters:
    keys: frozenset[str] | None
    products: frozenset[str] | None
    audience: Audience | None

    def admit(self, shelf: Shelf, names: set[str]) -> bool:
        return (
            (self.keys is None or shelf.held.key in self.keys)
            and (self.products is None or not self.products.isdisjoint(names | shelf.full_names))
            and (self.audience in (None, "any") or shelf.audience in (self.audience, "any"))
        )


@dataclass
class _Scope:
    """Where to search: each named product on its own, or everything."""

    groups: list[list[Shelf]] = field(default_factory=list)
    preferred: set[Shelf] = field(default_factory=set)
    warnings: list[str] = field(default_factory=list)
    reason: EmptyReason | None = None


class Searcher:
    def __init__(self, collection: Collection, settings: Settings) -> None:
        self._collection, self._settings = collection, settings
        self._catalogue, self._lock = Catalogue(), threading.Lock()

    def search(self, query: str, k: int, filters: Filters, today: date) -> Retrieval:
        with self._lock, self._collection.reading() as store:
            store.require_embedder(embedder_name(self._settings))
            self._catalogue.catch_up(store, embedder_name(self._settings))
            question = self._understood(query, store)
            scope = self._scope(question, filters, today)
            if scope.reason:
                return empty(query, scope.reason, *scope.warnings)
            candidates = self._candidates(question, scope, max(_CANDIDATES, k), store, today)
            calibration = Calibration(**store.calibration)
        found = apply_gate(question, candidates, k, self._settings, calibration)
        return found.model_copy(update={"warnings": (*scope.warnings, *found.warnings)})

    def _understood(self, query: str, store: Reads) -> Question:
        counts = store.term_counts(terms(query))

        def in_corpus(word: str) -> bool:
            return counts.get(stem(word), (0, 0))[0] > 0

        asked, embedder = words(query), embedder_of(self._settings)
        question = understand(
            query, self._catalogue.products.mentions(asked, in_corpus), in_corpus, embedder
        )
        if question.mentions or question.medicines or question.strangers:
            return question
        described = self._catalogue.descriptions.mentions(asked)
        return understand(query, described, in_corpus, embedder) if described else question

    def _scope(self, question: Question, filters: Filters, today: date) -> _Scope:
        products, scope = self._catalogue.products, _Scope()

        def admitted(shelves: Iterable[Shelf]) -> list[Shelf]:
            return [shelf for shelf in shelves if filters.admit(shelf, products.names_of(shelf))]

        if not question.mentions or not self._settings.gate:
            shelves = admitted(self._catalogue.shelves)
            scope.groups = [[shelf for shelf in shelves if shelf.held.state(today) == "live"]]
            scope.reason = None if scope.groups[0] else _why_none(shelves, today)
            return scope
        reasons: list[EmptyReason] = []
        for name in dict.fromkeys(mention.name for mention in question.mentions):
            holders = products.holders(name)
            named = {s: (holders[s], s.product or "") for s in admitted(holders)}
            standing = standings(traits(question.text), named)
            meant = [shelf for shelf in named if standing[shelf]]
            # The product that is meant has lapsed: its siblings' doses are not its own.
            if not any(shelf.held.state(today) == "live" for shelf in meant):
                reasons.append(_why_none(meant, today) if meant else "unknown_subject")
                scope.warnings.append(f"No leaflet about {name} may be served ({reasons[-1]}).")
                continue
            scope.groups.append([shelf for shelf in named if shelf.held.state(today) == "live"])
            scope.preferred.update(meant)
        scope.reason = None if scope.groups else reasons[0]
        return scope

    def _candidates(
        self, question: Question, scope: _Scope, count: int, store: Reads, today: date
    ) -> list[Candidate]:
        catalogue = self._catalogue
        vector = mean_direction(unit_vectors(embedder_of(self._settings), question.wordings))
        placements: set[int] = set()
        meant = [[shelf for shelf in group if shelf in scope.preferred] for group in scope.groups]
        for shelves in [
            *scope.groups,
            *(some for some in meant if some and some not in scope.groups),
        ]:
            allowed = catalogue.mask(shelves)
            placements.update(catalogue.vectors.nearest(vector, allowed, count))
            with closing(store.matching(question.terms, {s.held.id for s in shelves})) as matching:
                placements.update(islice((id for id in matching if allowed[id]), count))
        found = store.served_at(placements, today)
        similarities = (catalogue.vectors.vectors(found) @ vector).tolist() if found else []
        shelves_at = [catalogue.shelf_at[placement] for placement in found]
        return [
            Candidate(
                passage,
                similarity,
                catalogue.products.names_of(shelf),
                int(shelf in scope.preferred),
            )
            for passage, similarity, shelf in zip(
                found.values(), similarities, shelves_at, strict=True
            )
        ]


def _why_none(shelves: Sequence[Shelf], today: date) -> EmptyReason:
    states = {shelf.held.state(today) for shelf in shelves}
    return "withdrawn" if "withdrawn" in states else "expired" if states else "empty_corpus"
