import os

import pytest
from hypothesis import settings
from samples import APPROVAL, NORVEX, TAVOLIN, Clock, WordEmbedder

from grounding import Corpus, Settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [
        name for name in os.environ if name.startswith("GROUNDING_") and name != "GROUNDING_CACHE"
    ]:
        monkeypatch.delenv(name)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return written


@pytest.fixture
def plain(tmp_path, clock):
    """An empty corpus with no real embedder, for tests in which the model is not the point."""
    with Corpus(
        tmp_path / "plain.db", today=clock, settings=Settings(embedder=WordEmbedder())
    ) as corpus:
        yield corpus


@pytest.fixture
def corpus(tmp_path, clock, write):
    """Two leaflets, with the real models."""
    with Corpus(tmp_path / "corpus.db", today=clock) as corpus:
        corpus.ingest(write("norvex.md", NORVEX), **APPROVAL)
        corpus.ingest(write("tavolin.md", TAVOLIN), **APPROVAL)
        yield corpus
