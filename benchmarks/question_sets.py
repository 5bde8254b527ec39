"""Question sets for the gate's benchmarks: a folder of sets, each a corpus.jsonl and its splits."""

import json
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

import grounding
from grounding.retrieval.calibration import Labelled


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def built(folder: Path, work: Path) -> Path:
    """The set's corpus, ingested once into the work folder."""
    database = work / folder.name / "corpus.db"
    if not database.exists():
        database.parent.mkdir(parents=True)
        corpus = grounding.Corpus(database)
        for row in rows(folder / "corpus.jsonl"):
            path = database.with_name(f"{row.get('id')}.txt")
            if "file" in row:
                path = folder.parent.parent / "documents" / row["file"]
            else:
                path.write_text(row["text"], "utf-8")
            names = {"title": row["title"] or None, "aliases": row.get("aliases", ())}
            corpus.ingest(path, owner="benchmarks", expires=date.max, **names)
    return database


def sets(
    data: Path, work: Path, split: str
) -> Iterator[tuple[str, Path, list[tuple[str, Labelled]]]]:
    """Each set's name, database, and questions with their kind."""
    for path in sorted(data.glob(f"*/{split}.jsonl")):
        questions = [(row["kind"], _labelled(row)) for row in rows(path)]
        yield path.parent.name, built(path.parent, work), questions


def _labelled(row: dict[str, Any]) -> Labelled:
    if row["kind"] != "answerable":
        return Labelled(row["query"])
    if "relevant" in row:
        return Labelled(row["query"], keys=tuple(f"{id}.txt" for id in row["relevant"]))
    return Labelled(row["query"], (Path(row["file"]).name,), tuple(row["answers"]))
