"""The one way into a database: through a collection, which sees only its own documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from grounding.store.database import Database
from grounding.store.reads import Reads
from grounding.store.writes import Writes


@dataclass(frozen=True)
class Collection:
    database: Database
    name: str
    actor: str | None

    @contextmanager
    def reading(self) -> Iterator[Reads]:
        with self.database.reading() as connection:
            yield Reads(connection, self.name)

    @contextmanager
    def writing(self) -> Iterator[Writes]:
        with self.database.writing() as connection:
            yield Writes(connection, self.name, self.actor)
