from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from grounding.cli import output
from grounding.cli.common import (
    DEFAULT_COLLECTION,
    DEFAULT_DB,
    Collection,
    Db,
    Json,
    finish,
    opened,
)

if TYPE_CHECKING:
    from grounding.records import ManifestReport, ManifestRow


def ingest(
    files: Annotated[list[Path], typer.Argument(help="Leaflets, or one CSV manifest.")],
    owner: Annotated[str | None, typer.Option(help="Who answers for these leaflets.")] = None,
    expires: Annotated[
        str | None, typer.Option(help="The last day of service: 2031-06-30.")
    ] = None,
    reviewed: Annotated[str | None, typer.Option(help="The day of the last review.")] = None,
    title: Annotated[str | None, typer.Option(help="In place of the leaflet's own.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="Another name. May be repeated.")] = None,
    key: Annotated[str | None, typer.Option(help="Its name across versions.")] = None,
    pages: Annotated[str | None, typer.Option(help="Only these pages: 3-7,9.")] = None,
    audience: Annotated[str | None, typer.Option(help="patient, professional or any.")] = None,
    db: Db = DEFAULT_DB,
    collection: Collection = DEFAULT_COLLECTION,
    as_json: Json = False,
) -> None:
    """Store leaflets with their owner and expiry. Exits 1 if one of them failed."""
    from grounding.ingestion.manifest import manifest_of, run_manifest

    options = {"owner": owner, "expires": expires, "reviewed": reviewed, "title": title}
    options |= {"key": key, "pages": pages, "audience": audience}
    manifest = manifest_of(files, {**options, "aliases": alias})
    with opened(db, collection, may_be_new=True) as corpus, output.progress() as bar:
        task = bar.add_task("Ingesting", total=len(manifest.entries))
        report = run_manifest(manifest, corpus.ingest, lambda _: bar.advance(task))
    if as_json:
        output.print_json(report)
    else:
        _show(report, by_line=files[0].suffix.lower() == ".csv")
    finish(ok=report.ok)


def _show(report: "ManifestReport", *, by_line: bool) -> None:
    output.table(("Key", "Status", "Passages", "Repairs", "Withheld"), map(_cells, report.rows))
    for warning in report.warnings:
        output.say(warning, "yellow")
    for row in report.rows:
        for warning in row.report.warnings if row.report else ():
            output.say(f"{row.key}: {warning}", "yellow")
        if row.error:
            output.problem(f"Line {row.line}: {row.error}" if by_line else row.error)
    if any(row.report and (row.report.repairs or row.report.withheld) for row in report.rows):
        output.say("`grounding check FILE` shows what was repaired and withheld.", "dim")


def _cells(row: "ManifestRow") -> tuple[object, ...]:
    if not row.report:
        return row.key, row.status
    kinds = Counter(block.kind for block in row.report.withheld)
    withheld = ", ".join(f"{count} {kind}" for kind, count in kinds.items())
    return row.key, row.status, len(row.report.passages), len(row.report.repairs), withheld or 0
