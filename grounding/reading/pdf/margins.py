"""Page furniture: running headers and footers, page numbers, and printers' marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

import regex

from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.pieces import Piece, by_line

_NUMBER = regex.compile(r"\d{1,9}")
_BARE_NUMBER = regex.compile(r"(?i)[-–\s]*(?:page )?\d{1,4}(?: ?(?:/|of) ?\d{1,4})?[-–\s]*")
_PRINTERS_MARK = regex.compile(
    r"(?i).{0,20}\b(?:pharma ?code|pantone|cmyk|die ?(?:line|cut)|keyline|\w+\.indd)\b.{0,40}"
    r"|(?:front|back|face|reverse)(?: side)?"
)
_EDGE_SHARE, _EDGE_LINES = 0.14, 3


@dataclass
class Sheet:
    """A page's upright pieces, outside its tables."""

    number: int
    pieces: list[Piece]
    page: Rect
    trim: Rect


def furniture(sheets: Sequence[Sheet]) -> set[int]:
    """The `id` of every piece that is no part of the text."""
    found: set[int] = set()
    alike: dict[str, list[tuple[int, Piece]]] = defaultdict(list)
    for sheet in sheets:
        for piece in sheet.pieces:
            if not sheet.trim.holds_centre(piece) or _is_printers_mark(piece, sheet):
                found.add(id(piece))
        for piece in _at_edges(sheet):
            alike[_NUMBER.sub("0", piece.text)].append((sheet.number, piece))
            if _BARE_NUMBER.fullmatch(piece.text):
                found.add(id(piece))
    sizes = [piece.size for sheet in sheets[:5] for piece in sheet.pieces]
    for group in alike.values():
        for index, (page, piece) in enumerate(group):
            neighbours = group[max(0, index - 4) : index + 5]
            is_title = index == 0 and piece.size > 1.15 * median(sizes or [piece.size])
            if not is_title and any(_repeats(page, piece, *other) for other in neighbours):
                found.add(id(piece))
    return found


def _is_printers_mark(piece: Piece, sheet: Sheet) -> bool:
    if len(piece.text) > 70 or not _PRINTERS_MARK.fullmatch(piece.text):
        return False
    inner = sheet.page.grown(-0.08 * sheet.page.width, -0.08 * sheet.page.height)
    return not inner.holds_centre(piece)


def _at_edges(sheet: Sheet) -> Iterator[Piece]:
    """The outermost lines, where a gap sets them apart from the rest."""
    lines = by_line(sheet.pieces)
    inner = sheet.trim.grown(0, -_EDGE_SHARE * sheet.trim.height)
    for ordered in (lines, lines[::-1]):
        apart = 0
        for count, line in enumerate(ordered[:_EDGE_LINES], 1):
            if inner.top < line[0].base < inner.bottom:
                break
            following = ordered[count][0] if count < len(ordered) else None
            if not following or abs(following.base - line[0].base) > 1.7 * line[0].size:
                apart = count
        yield from (piece for line in ordered[:apart] for piece in line)


def _repeats(page: int, piece: Piece, other_page: int, other: Piece) -> bool:
    """The same words in the same place nearby, with no number changed but the page's."""
    if not 0 < abs(page - other_page) <= 2 or abs(piece.base - other.base) > 3:
        return False
    numbers = zip(_NUMBER.findall(piece.text), _NUMBER.findall(other.text), strict=True)
    return all(int(a) - int(b) in (0, page - other_page) for a, b in numbers)
