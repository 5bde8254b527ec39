"""A CSV manifest: one row for each file, with the arguments of its ingest."""

import csv
import io
import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path, PureWindowsPath
from typing import Any

import regex
from dateutil import parser as dates

from grounding.errors import InvalidInput, LimitExceeded, UnreadableFile
from grounding.reading.files import load
from grounding.reading.plain import decode, tidy
from grounding.records import IngestReport, ManifestReport, ManifestRow

_REQUIRED = ("path", "owner", "expires")
_COLUMNS = (*_REQUIRED, "reviewed", "title", "aliases", "key", "pages", "audience")
_HEADER_WITHIN, _MOST_BYTES = 20, 50_000_000
_FAR_APART = (datetime(2001, 1, 1, tzinfo=UTC), datetime(2002, 3, 3, tzinfo=UTC))


@dataclass
class Entry:
    line: int
    key: str | None
    arguments: dict[str, Any] = field(default_factory=dict)
    error: str | None = None


@dataclass
class Manifest:
    entries: list[Entry]
    warnings: list[str]


def read_manifest(name: str | os.PathLike[str]) -> Manifest:
    data, path = load(name), Path(name)
    if len(data) > _MOST_BYTES:
        raise LimitExceeded(f"{path}: a manifest may have {_MOST_BYTES:,} bytes at most.")
    if data.startswith((b"PK", b"\xd0\xcf")):
        raise InvalidInput(f"{path}: it is a workbook. Save its sheet as CSV.")
    rows = _table(decode(data), path)
    header = [name.lower() for name in next(rows)[1]]
    if twice := [name for name in _COLUMNS if header.count(name) > 1]:
        raise InvalidInput(f"{path}: the column {twice[0]!r} occurs twice.")
    entries = [_entry(line, header, cells, path.parent) for line, cells in rows if any(cells)]
    if not entries:
        raise InvalidInput(f"{path}: it has no row under its header.")
    ignored = [name for name in header if name and name not in _COLUMNS]
    return Manifest(
        _with_keys_checked(entries), [f"The column {name!r} is ignored." for name in ignored]
    )


def manifest_of(files: list[Path], options: dict[str, Any]) -> Manifest:
    """What the command was given: one manifest, or files that share their arguments."""
    given = {name: value for name, value in options.items() if value is not None}
    if any(file.suffix.lower() == ".csv" for file in files):
        if len(files) > 1 or given:
            raise InvalidInput("Give a manifest on its own: its rows hold the owners and dates.")
        return read_manifest(files[0])
    if not given.keys() >= {"owner", "expires"}:
        raise InvalidInput("Give --owner and --expires, or a CSV manifest that has those columns.")
    if len(files) > 1 and (single := sorted(given.keys() & {"key", "title", "pages"})):
        raise InvalidInput(f"--{single[0]} fits one file. For several, write a manifest.")
    entries = [
        Entry(place, given.get("key", file.name), given | {"path": file})
        for place, file in enumerate(files, 1)
    ]
    return Manifest(_with_keys_checked(entries), [])


def _with_keys_checked(entries: list[Entry]) -> list[Entry]:
    keys = Counter(entry.key for entry in entries)
    for entry in entries:
        if entry.key and keys[entry.key] > 1:
            entry.error = f"the key {entry.key!r} occurs more than once. Give each file its own."
    return entries


def run_manifest(
    manifest: Manifest,
    ingest: Callable[..., IngestReport],
    on_row: Callable[[ManifestRow], object] = lambda row: None,
) -> ManifestReport:
    """One bad row does not stop the others. A failure of the store or a model stops all."""
    rows = []
    for entry in manifest.entries:
        report, error = None, entry.error
        if not error:
            try:
                report = ingest(**entry.arguments)
            except (InvalidInput, UnreadableFile, LimitExceeded) as raised:
                error = str(raised)
        status = report.status if report else "failed"
        rows.append(
            ManifestRow(line=entry.line, key=entry.key, status=status, error=error, report=report)
        )
        on_row(rows[-1])
    ok = not any(row.error for row in rows)
    return ManifestReport(ok=ok, rows=tuple(rows), warnings=tuple(manifest.warnings))


def _table(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The header and the rows under it. The right delimiter is the one that shows the header."""
    for delimiter in ",;\t|":
        source = io.StringIO(text, newline="")
        reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
        found, line = False, 1
        try:
            for row in reader:
                cells = [tidy(cell) for cell in row]
                found = found or {cell.lower() for cell in cells} >= set(_REQUIRED)
                if found:
                    yield line, cells
                elif line > _HEADER_WITHIN:
                    break
                line = reader.line_num + 1
        except csv.Error as error:
            raise InvalidInput(f"{path}, line {line}: {error}.") from error
        if found:
            return
    raise InvalidInput(f"{path}: no header names the columns {', '.join(_REQUIRED)}.")


def _entry(line: int, header: list[str], cells: list[str], folder: Path) -> Entry:
    given: dict[str, Any] = {
        n: c for n, c in zip(header, cells, strict=False) if c and n in _COLUMNS
    }
    file = PureWindowsPath(given.get("path", ""))  # which knows both kinds of slash
    entry = Entry(line, given.get("key") or file.name or None)
    problems = [f"{name} is empty" for name in _REQUIRED if name not in given]
    if any(cells[len(header) :]):
        problems.append("it has more cells than the header: put quotes around a cell with a comma")
    for name in ("expires", "reviewed"):
        try:
            given |= {name: _date(given[name])} if name in given else {}
        except ValueError as error:
            problems.append(f"{name} {error}")
    if "aliases" in given:
        given["aliases"] = list(
            filter(None, map(str.strip, regex.split("[;,|]", given["aliases"])))
        )
    if "audience" in given:
        given["audience"] = given["audience"].lower()
    entry.arguments = given | {"path": folder / file.as_posix()}
    entry.error = "; ".join(problems) + "." if problems else None
    return entry


def _date(text: str) -> date:
    """Read both ways round, and with two sets of defaults, a clear date comes out the same."""
    year_first = bool(regex.match(r"\d{4}", text))
    try:
        readings = {
            dates.parse(text, default=default, dayfirst=first, ignoretz=True).date()
            for default in _FAR_APART
            for first in ((False,) if year_first else (False, True))
        }
    except (ValueError, OverflowError):
        readings = set()
    if len(readings) == 1 and regex.search(r"\d{4}", text):
        return readings.pop()
    kind = "could mean more than one day" if readings else "is no date"
    raise ValueError(f"{text!r} {kind}: write it as year-month-day, such as 2031-06-30")
