"""Rows of a table that has no rules between them: find each column's cells, then line them up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from grounding.reading.pdf.geometry import around
from grounding.reading.pdf.pieces import Piece, lines_of
from grounding.text.sentences import is_hanging

Lines = list[Piece]


@dataclass
class Place:
    """One place of a table's grid. A merged cell shares its `pieces` with all that it covers."""

    pieces: list[Piece]
    repeated: bool = False


def opens_with_figure(text: str) -> bool:
    return text.lstrip("<>≤≥-−–( ")[:1].isdigit() or not text.strip("-−–‒ ")


def unruled_rows(columns: Sequence[Sequence[Piece]]) -> list[list[Place]]:
    found = [_cells(lines_of(column)) for column in columns]
    cells = [
        (part, index)
        for index, column in enumerate(found)
        for cell in column
        for part in _parted(cell, [other for other in found if other is not column])
    ]
    bands: list[list[tuple[Lines, int]]] = []
    reach = float("-inf")
    for cell, index in sorted(cells, key=lambda placed: placed[0][0].base):
        if cell[0].base > reach:
            bands.append([])
        bands[-1].append((cell, index))
        reach = max(reach, cell[-1].base + 0.7 * cell[-1].size)
    rows: list[list[Place]] = []
    for band in bands:
        if not rows or not _runs_on(rows[-1], band):
            rows.append([Place([]) for _ in columns])
        for cell, index in band:
            rows[-1][index].pieces += cell
    return rows


def _cells(lines: Lines) -> list[Lines]:
    cells = [lines[:1]] if lines else []
    width = around(lines).width if lines else 0
    for above, line in pairwise(lines):
        word = len(line.text.partition(" ")[0]) + 1
        full = above.right - above.left + word * (line.right - line.left) / len(line.text) > width
        lower = line.text[0].islower() or line.text[0] == "(" or is_hanging(above.text)
        wrapped = lower and (full or line.text[0] == "(")
        if not wrapped or line.base - above.base > 1.5 * line.size:
            cells.append([])
        cells[-1].append(line)
    return cells


def _parted(cell: Lines, others: list[list[Lines]]) -> list[Lines]:
    """A line that looks wrapped opens a row if another column opens its second cell beside it."""
    parts = [cell[:1]]
    for line in cell[1:]:
        first = parts[-1][0]
        alike = first.text.split()[0] == line.text.split()[0] or all(
            any(map(str.isdigit, piece.text)) for piece in (first, line)
        )
        starts = [
            [other[0] for other in column if first.top < other[0].base < line.bottom]
            for column in others
        ]
        beside = [
            some[-1] for some in starts if len(some) > 1 and abs(some[-1].base - line.base) < 2
        ]
        if line.text[0] != "(" and any(alike or opens_with_figure(p.text) for p in beside):
            parts.append([])
        parts[-1].append(line)
    return parts


def _runs_on(row: list[Place], band: list[tuple[Lines, int]]) -> bool:
    """Whether cells with no label before them are more of the row above."""
    first = band[0][0][0]
    lowest = max(piece.base for place in row for piece in place.pieces)
    if any(index == 0 for _, index in band) or first.base - lowest > 1.6 * first.size:
        return False
    return not any(
        row[index].pieces
        and opens_with_figure(row[index].pieces[0].text)
        and opens_with_figure(cell[0].text)
        for cell, index in band
    )
