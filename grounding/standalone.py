"""The stages on their own, for people who have their own store."""

import os
from pathlib import Path

from grounding.reading.files import as_document, load, read_bytes
from grounding.records import Document


def read(path: str | os.PathLike[str]) -> Document:
    return as_document(read_bytes(load(path), str(path), Path(path).suffix))
