"""Options and error handling that every command shares."""

import functools
import getpass
import io
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from grounding.cli.output import problem
from grounding.errors import GroundingError, StoreError

if TYPE_CHECKING:
    from grounding.corpus import Corpus

DEFAULT_DB, DEFAULT_COLLECTION = "grounding.db", "default"
Db = Annotated[str, typer.Option("--db", envvar="GROUNDING_DB", help="The corpus, a SQLite file.")]
Collection = Annotated[
    str, typer.Option(envvar="GROUNDING_COLLECTION", help="The practice or tenant in the corpus.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


def opened(db: str, collection: str, *, may_be_new: bool = False) -> "Corpus":
    from grounding.corpus import Corpus

    if not may_be_new and "://" not in db and not Path(db).expanduser().exists():
        raise StoreError(
            f"There is no corpus at {db}. Name one with --db, or run `grounding ingest`."
        )
    try:
        actor = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        actor = None
    return Corpus(db, collection=collection, actor=actor)


def finish(*, ok: bool) -> None:
    raise typer.Exit(0 if ok else 1)


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**options: Any) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal with no µ must not stop a command
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            command(**options)
        except GroundingError as error:
            if options.get("as_json"):
                print(json.dumps({"error": type(error).__name__, "message": str(error)}))
            problem(f"Error: {error}")
            raise typer.Exit(2) from None

    return run
