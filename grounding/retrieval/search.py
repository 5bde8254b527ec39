"""Candidates from a collection: the named product's first, by vector and by words."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from grounding.models.embedding import embedder_name, embedder_of, unit_vectors
from grounding.records import Audience, EmptyReason, Retrieval
from grounding.retrieval.catalogue import Catalogue, Shelf
from grounding.retrieval.gate import Candidate, apply_gate, empty
from grounding.retrieval.question import understand
from grounding.settings import Settings
from grounding.store.collection import Collection
from grounding.text.tokens import stem, terms, words

_CANDIDATES = 30


@dataclass(frozen=True)
class Filters:
    keys: frozenset[str] | None
    products: frozenset[str] | None
    audience: Audience | None

    def admit(self, shelf: Shelf, names: set[str]) -> bool:
        known_as = {" ".join(words(name or "")) for name in (shelf.product, shelf.held.title)}
        return (
            (self.keys is None or shelf.held.key in self.keys)
            and (self.products is None or not self.products.isdisjoint(names | known_as))
            and (self.audience in (None, "any") or shelf.audience in (self.audience, "any"))
        )


class Searcher:
    def __init__(self, collection: Collection, settings: Settings) -> None:
        self._collection, self._settings = collection, settings
        self._catalogue, self._lock = Catalogue(), threading.Lock()

    def search(self, query: str, k: int, filters: Filters, today: date) -> Retrieval:
        with self._lock, self._collection.reading() as store:
            catalogue = self._catalogue
            store.require_embedder(embedder_name(self._settings))
            catalogue.catch_up(store, embedder_name(self._settings))
            names = catalogue.products.names_of
            shelves = [shelf for shelf in catalogue.shelves if filters.admit(shelf, names(shelf))]
            counts = store.term_counts(terms(query))

            def in_corpus(word: str) -> bool:
                return counts.get(stem(word), (0, 0))[0] > 0

            mentions = catalogue.products.mentions(words(query), in_corpus)
            question = understand(query, mentions, in_corpus)
            holders = {s for m in mentions for s in catalogue.products.holders(m.name)}
            named = [shelf for shelf in shelves if shelf in holders]
            shelves = named if named and self._settings.gate else shelves
            if not (live := [shelf for shelf in shelves if shelf.held.state(today) == "live"]):
                return empty(query, _why_none(shelves, today))
            vector = unit_vectors(embedder_of(self._settings), [query])[0]
            allowed = catalogue.mask(live)
            count = max(_CANDIDATES, k)
            matching = store.matching(question.weights, {shelf.held.id for shelf in live})
            by_words = islice((id for id in matching if allowed[id]), count)
            found = store.served_at(
                {*catalogue.vectors.nearest(vector, allowed, count), *by_words}, today
            )
            similarities = catalogue.vectors.vectors(found) @ vector
            candidates = [
                Candidate(passage, float(similarity), names(catalogue.shelf_at[placement]))
                for (placement, passage), similarity in zip(
                    found.items(), similarities, strict=True
                )
            ]
        return apply_gate(question, candidates, k, self._settings)


def _why_none(shelves: Sequence[Shelf], today: date) -> EmptyReason:
    states = {shelf.held.state(today) for shelf in shelves}
    return "withdrawn" if "withdrawn" in states else "expired" if states else "empty_corpus"
