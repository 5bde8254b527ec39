import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from samples import APPROVAL, NORVEX, TAVOLIN, Clock, WordEmbedder
from sqlalchemy.dialects import postgresql

from grounding import Corpus, Settings, StoreError
from grounding.store import schema
from grounding.store.database import Database
from grounding.store.writes import Writes

STORAGE = "How do I keep Norvex?"


def opened(folder, embedder=None, **options):
    settings = Settings(embedder=embedder or WordEmbedder())
    return Corpus(folder / "plain.db", today=Clock(), settings=settings, **options)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_make_the_schema(tmp_path):
    with Database(tmp_path / "new.db").reading() as connection:
        ours = {"include_name": lambda name, *_: not (name or "").startswith("search_terms")}
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=ours), schema.metadata)
            == []
        )


def test_postgresql_has_every_type():
    dialect = postgresql.dialect()
    made = [
        str(sa.schema.CreateTable(t).compile(dialect=dialect))
        for t in schema.metadata.sorted_tables
    ]
    assert all("CREATE TABLE" in statement for statement in made) and "BYTEA" in "".join(made)


def test_a_document_is_one_transaction(plain, monkeypatch):
    plain.ingest_text(NORVEX, key="a", **APPROVAL)
    monkeypatch.setattr(Writes, "_approve", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        plain.ingest_text(NORVEX.replace("30 °C", "99 °C"), key="a", **APPROVAL)
    assert plain.documents()[0].version == 1 and "30 °C" in plain.retrieve(STORAGE).prompt()


def test_history_and_the_actor_are_kept(tmp_path):
    with opened(tmp_path, actor="night shift") as corpus:
        for text in (NORVEX, TAVOLIN):
            corpus.ingest_text(text, key="a", **APPROVAL)
        corpus.withdraw("a", reason="recall")
    path = tmp_path / "plain.db"
    assert {row[0].decode() for row in sql(path, "SELECT content FROM files")} == {NORVEX, TAVOLIN}
    assert sql(path, "SELECT kind, actor FROM audit_events") == [
        (kind, "night shift") for kind in ("added", "replaced", "withdrawn")
    ]


def test_an_open_reader_catches_up(plain, tmp_path):
    reader = opened(tmp_path)
    assert reader.retrieve(STORAGE).reason == "empty_corpus"
    plain.ingest_text(NORVEX, key="a", **APPROVAL)
    assert "30 °C" in reader.retrieve(STORAGE).prompt()
    plain.ingest_text(NORVEX.replace("30 °C", "25 °C"), key="a", **APPROVAL)
    assert "30 °C" not in reader.retrieve(STORAGE).prompt()
    plain.withdraw("a", reason="recall")
    assert reader.retrieve(STORAGE).reason == "withdrawn"


def test_collections_are_apart(plain, tmp_path):
    plain.ingest_text(NORVEX, key="a", **APPROVAL)
    found, other = plain.retrieve(STORAGE), opened(tmp_path, collection="other")
    assert other.documents() == () and not other.retrieve(STORAGE)
    assert other.verify("Keep it dry [1].", found).sentences[0].status == "stale"


def test_many_threads_open_a_new_corpus_and_write_one_key(tmp_path):
    def write(number):
        return (
            opened(tmp_path).ingest_text(f"{NORVEX}Edition {number}.", key="a", **APPROVAL).status
        )

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(write, range(6))) == ["added", *["replaced"] * 5]


def test_what_is_not_our_database_is_left_alone(tmp_path, write):
    sql(tmp_path / "theirs.db", "CREATE TABLE orders (id)")
    for name, cause in (
        ("theirs.db", "another program"),
        (write("notes.db", "text " * 99), "not a database"),
    ):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(StoreError, match=cause):
            Corpus(tmp_path / name)
        assert (tmp_path / name).read_bytes() == before


def test_a_newer_format_is_refused(plain, tmp_path):
    sql(tmp_path / "plain.db", "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StoreError, match="newer release"):
        opened(tmp_path)


def test_another_embedder_is_refused(plain, tmp_path):
    plain.ingest_text(NORVEX, key="a", **APPROVAL)
    other = WordEmbedder()
    other.name = "other"
    with pytest.raises(StoreError, match="embedded with words"):
        opened(tmp_path, other).retrieve(STORAGE)
