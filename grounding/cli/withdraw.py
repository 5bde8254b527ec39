from typing import Annotated

import typer

from grounding.cli import output
from grounding.cli.common import DEFAULT_COLLECTION, DEFAULT_DB, Collection, Db, Json, opened

Key = Annotated[str, typer.Argument(help="As `grounding status` lists it.")]
Reason = Annotated[str, typer.Option(help="Why, for the record.")]


def withdraw(
    key: Key,
    reason: Reason,
    db: Db = DEFAULT_DB,
    collection: Collection = DEFAULT_COLLECTION,
    as_json: Json = False,
) -> None:
    """Stop serving a document at once."""
    with opened(db, collection) as corpus:
        corpus.withdraw(key, reason=reason)
    _confirm(key, "withdrawn", as_json)


def reinstate(
    key: Key,
    reason: Reason,
    db: Db = DEFAULT_DB,
    collection: Collection = DEFAULT_COLLECTION,
    as_json: Json = False,
) -> None:
    """Undo a withdrawal."""
    with opened(db, collection) as corpus:
        corpus.reinstate(key, reason=reason)
    _confirm(key, "reinstated", as_json)


def _confirm(key: str, status: str, as_json: bool) -> None:
    if as_json:
        output.print_json({"key": key, "status": status})
    else:
        output.say(f"{key} is {status}.")
