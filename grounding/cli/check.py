from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from grounding.cli import output
from grounding.cli.common import Json, finish
from grounding.errors import LimitExceeded, UnreadableFile

if TYPE_CHECKING:
    from grounding.records import Document


def check(
    files: Annotated[list[Path], typer.Argument(help="Leaflets to read.")], as_json: Json = False
) -> None:
    """Read files without storing them, and list what was repaired and withheld.

    Exits 1 if a file cannot be read, or has visible text that cannot.
    """
    from grounding.standalone import read

    results: list[dict[str, Any]] = []
    with output.progress() as bar:
        for file in bar.track(files, description="Reading"):
            try:
                results.append({"file": str(file), "document": read(file), "error": None})
            except (UnreadableFile, LimitExceeded) as error:
                results.append({"file": str(file), "document": None, "error": str(error)})
    if as_json:
        output.print_json(results)
    else:
        for result in results:
            if result["error"]:
                output.problem(result["error"])
            else:
                _show(result["file"], result["document"])
    pages = [page for result in results if result["document"] for page in result["document"].pages]
    finish(ok=not any(r["error"] for r in results) and all(p.status != "withheld" for p in pages))


def _show(name: str, document: "Document") -> None:
    statuses = Counter(page.status for page in document.pages)
    output.say(
        f"{name}: pages " + ", ".join(f"{n} {status}" for status, n in statuses.items()), "bold"
    )
    pages: dict[tuple[str, str, str], list[int]] = {}
    for repair in document.repairs:
        pages.setdefault((repair.found, repair.replacement, repair.method), []).append(repair.page)
    if pages:
        output.table(
            ("Pages", "Times", "Found", "Read as", "By"),
            (
                (
                    output.shortened(", ".join(map(str, dict.fromkeys(on))), 20),
                    len(on),
                    output.shortened(found, 26),
                    output.shortened(text),
                    method,
                )
                for (found, text, method), on in pages.items()
            ),
        )
    if withheld := [block for page in document.pages for block in page.withheld]:
        output.table(
            ("Page", "Withheld", "Because", "Found"),
            (
                (block.page, block.kind, block.reason, output.shortened(block.text))
                for block in withheld
            ),
        )
    output.say()
