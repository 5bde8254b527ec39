"""What one process knows of a collection: its products, their names and their vectors."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from grounding.retrieval.descriptions import Descriptions
from grounding.retrieval.products import Products, alias_names, own_names
from grounding.store.reads import Held, Reads
from grounding.store.vectors import VectorIndex
from grounding.text.names import names_in
from grounding.text.tokens import words


@dataclass(eq=False)
class Shelf:
    """The passages of one document that share a product and an audience."""

    held: Held
    product: str | None
    audience: str
    placements: list[int] = field(default_factory=list)

    @cached_property
    def full_names(self) -> set[str]:
        return {" ".join(words(name)) for name in (self.product, self.held.title) if name}


class Catalogue:
    def __init__(self) -> None:
        self.vectors = VectorIndex()
        self.products: Products[Shelf] = Products()
        self.descriptions = Descriptions()
        self.counter = 0
        self.shelf_at: dict[int, Shelf] = {}
        self._shelves: dict[int, list[Shelf]] = {}
        self._end = 0  # one past the highest placement

    @property
    def shelves(self) -> Iterable[Shelf]:
        return (shelf for shelves in self._shelves.values() for shelf in shelves)

    def catch_up(self, store: Reads, embedder: str) -> None:
        """Take in what any process has changed since the last call."""
        if store.counter == self.counter:
            return
        changed = {held.id: held for held in store.changed_since(self.counter)}
        old = [shelf for id in changed for shelf in self._shelves.pop(id, [])]
        self.vectors.remove([placement for shelf in old for placement in shelf.placements])
        for shelf in old:
            self._describe(shelf, -1)
            self.products.remove(shelf)
            for placement in shelf.placements:
                del self.shelf_at[placement]
        new: dict[tuple[int, str | None, str], list[int]] = defaultdict(list)
        for rows in store.vectors_since(self.counter, embedder):
            self.vectors.add([row[0] for row in rows], [row[4] for row in rows])
            for placement, document, product, audience, _ in rows:
                new[document, product, audience].append(placement)
        for (document, product, audience), placements in new.items():
            held = changed[document]
            shelf = Shelf(held, product, audience, placements)
            self._shelves.setdefault(document, []).append(shelf)
            self.products.add(shelf, own_names(held.title, product), alias_names(held.aliases))
            self._describe(shelf, +1)
            self.shelf_at |= dict.fromkeys(placements, shelf)
            self._end = max(self._end, max(placements) + 1)
        self.counter = store.counter

    def _describe(self, shelf: Shelf, step: int) -> None:
        for name in names_in(shelf.held.title or "")[:1]:
            self.descriptions.count(
                name,
                self.products.names_of(shelf),
                f"{shelf.held.purpose} {shelf.held.title} {shelf.product}",
                step,
            )

    def mask(self, shelves: Iterable[Shelf]) -> NDArray[np.bool_]:
        allowed = np.zeros(self._end, np.bool_)
        for shelf in shelves:
            allowed[shelf.placements] = True
        return allowed
