"""Opening a database, and its transactions."""

import os
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from grounding.errors import InvalidInput, StoreError

FORMAT = "0001"  # the newest migration
_WAIT_SECONDS = 60
_MIGRATING = threading.Lock()  # Alembic keeps its context in a global


class Database:
    def __init__(self, target: str | os.PathLike[str]) -> None:
        self.name = _file_of(target)
        url = sa.URL.create("sqlite", database=self.name)
        options = {"timeout": _WAIT_SECONDS, "isolation_level": None}
        self._engine = sa.create_engine(url, connect_args=options, max_overflow=-1)
        sa.event.listen(self._engine, "connect", _configure)
        with self.reading() as connection:
            found = self._format(connection)
        if found != FORMAT:
            self._migrate()

    def close(self) -> None:
        self._engine.dispose()

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """One consistent view."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sa.Connection]:
        """All or nothing. It takes the write lock first, so what it reads stays true."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.DBAPIError as error:
            raise StoreError(f"The corpus {self.name} cannot be used: {error.orig}.") from error

    def _format(self, connection: sa.Connection) -> str | None:
        if not (tables := set(sa.inspect(connection).get_table_names())):
            return None
        if not {"alembic_version", "placements"} <= tables:
            raise StoreError(f"{self.name} is another program's database. Name a new file.")
        found: str = connection.scalar(sa.text("SELECT version_num FROM alembic_version"))
        if found > FORMAT:
            raise StoreError(f"{self.name} was written by a newer release. Upgrade grounding.")
        return found

    def _migrate(self) -> None:
        from alembic import command
        from alembic.config import Config

        config = Config()
        location = str(files("grounding.migrations")).replace("%", "%%")
        config.set_main_option("script_location", location)
        with _MIGRATING, self.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        # Readers then never wait for a writer. The mode is kept in the file.
        with self._transaction("PRAGMA journal_mode=WAL"):
            pass


def _file_of(target: str | os.PathLike[str]) -> str:
    name = os.fspath(target) if isinstance(target, str | os.PathLike) else ""
    name = name.removeprefix("sqlite:///")
    if "://" in name:
        raise InvalidInput(f"A corpus is a SQLite file, not a {name.partition(':')[0]} URL.")
    if name.strip() in ("", ":memory:"):
        raise InvalidInput("Name the file that holds the corpus, such as 'leaflets.db'.")
    path = Path(name).expanduser().absolute()
    if not path.parent.is_dir():
        raise StoreError(f"The corpus {path} cannot be made: its folder does not exist.")
    return str(path)


def _configure(connection: Any, _: Any) -> None:
    connection.execute("PRAGMA foreign_keys=ON")
    connection.execute("PRAGMA synchronous=FULL")
