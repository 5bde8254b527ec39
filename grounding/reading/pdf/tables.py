"""Tables: from their rules where they have them, and from their alignment where they do not."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from grounding.reading.pdf.artwork import Artwork
from grounding.reading.pdf.geometry import Placed, Rect, around
from grounding.reading.pdf.pieces import Piece, by_line, lines_of
from grounding.reading.pdf.rows import Place, opens_with_figure, unruled_rows

Thing = TypeVar("Thing", bound=Placed)

_TOUCH, _HEADING_ROW = 3.5, 45  # points
_COLUMN_CHARACTERS = 1200  # two cells this long, side by side, are columns in a frame
_CELL_LINES = 60
_MOST_RULES = 1500  # more is a drawing


@dataclass
class Table:
    rows: list[list[Place]]
    left: float
    top: float
    right: float
    bottom: float


def _middle(rule: Rect) -> tuple[float, float]:
    return (rule.left + rule.right) / 2, (rule.top + rule.bottom) / 2


def _crosses(across: Rect, down: Rect) -> bool:
    x, y = _middle(down)[0], _middle(across)[1]
    return across.left + 6 < x < across.right - 6 and down.top - _TOUCH < y < down.bottom + _TOUCH


def _clustered(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return ordered[:1] + [later for earlier, later in pairwise(ordered) if later - earlier > _TOUCH]


def ruled_tables(pieces: list[Piece], artwork: Artwork) -> tuple[list[Table], list[Piece]]:
    """The tables that have rules between their columns, and the pieces outside them."""
    across, down = artwork.across, artwork.down
    tables = []
    if len(across) + len(down) < _MOST_RULES:
        for frame, dividers in _frames(across, down):
            inside = [piece for piece in pieces if frame.holds_centre(piece)]
            if table := _grid(frame, dividers, across, inside):
                tables.append(table)
                pieces = [piece for piece in pieces if not frame.holds_centre(piece)]
    return tables, pieces


def _frames(across: list[Rect], down: list[Rect]) -> list[tuple[Rect, list[Rect]]]:
    """Each table's outline, with the upright rules inside it."""
    frames: list[tuple[Rect, list[Rect]]] = []
    for divider in sorted(down, key=lambda rule: rule.top):
        crossing = [rule for rule in across if _crosses(rule, divider)]
        inner = any(divider.top + 6 < rule.top < divider.bottom - 6 for rule in crossing)
        if len(crossing) < 2 and not inner:
            continue
        span = around(crossing)
        frame = Rect(span.left, divider.top, span.right, divider.bottom)
        for index, (other, dividers) in enumerate(frames):
            if _belong_together(other, frame, down):
                frames[index] = around([other, frame]), [*dividers, divider]
                break
        else:
            frames.append((frame, [divider]))
    frames = [(_to_border(frame, down), dividers) for frame, dividers in frames]
    return sorted(frames, key=lambda found: found[0].width * found[0].height)


def _to_border(frame: Rect, down: list[Rect]) -> Rect:
    """With the heading across its top, which only the outer rules enclose."""
    tops = [
        rule.top
        for rule in down
        if abs(rule.left - frame.left) < _TOUCH
        and frame.top - _HEADING_ROW < rule.top < frame.top < rule.bottom
    ]
    return frame._replace(top=min(tops, default=frame.top))


def _belong_together(upper: Rect, lower: Rect, down: list[Rect]) -> bool:
    if min(upper.right, lower.right) - max(upper.left, lower.left) < 12:
        return False
    gap = lower.top - upper.bottom
    # A heading across the whole table breaks every upright rule but the outer ones.
    return gap < _TOUCH or (
        gap < _HEADING_ROW
        and any(
            abs(rule.left - upper.left) < _TOUCH
            and rule.top < upper.bottom < lower.top < rule.bottom
            for rule in down
        )
    )


def _grid(
    frame: Rect, dividers: list[Rect], across: list[Rect], pieces: list[Piece]
) -> Table | None:
    xs = [frame.left, *_clustered([_middle(rule)[0] for rule in dividers]), frame.right]

    def spans_a_column(rule: Rect) -> bool:
        return any(rule.left < a + _TOUCH and rule.right > b - _TOUCH for a, b in pairwise(xs))

    across = [r for r in across if frame.top < r.top < frame.bottom and spans_a_column(r)]
    ys = _clustered([frame.top, frame.bottom, *(_middle(rule)[1] for rule in across)])
    if len(ys) < 2 or len(xs) * len(ys) > 20_000:
        return None
    rows: list[list[Place]] = []
    for top, bottom in pairwise(ys):
        uprights = [_middle(r)[0] for r in dividers if r.top < (top + bottom) / 2 < r.bottom]
        above = [rule for rule in across if abs(_middle(rule)[1] - top) <= _TOUCH + 1]
        row: list[Place] = []
        for column, (left, right) in enumerate(pairwise(xs)):
            if column and not any(abs(x - left) <= _TOUCH + 1 for x in uprights):
                row.append(Place(row[-1].pieces, repeated=True))
            elif rows and not any(rule.left < (left + right) / 2 < rule.right for rule in above):
                row.append(Place(rows[-1][column].pieces, repeated=True))
            else:
                row.append(Place([]))
        rows.append(row)
    for piece in pieces:
        x, y = _middle(piece.rect)
        line = min(max(bisect(ys, y) - 1, 0), len(rows) - 1)
        rows[line][min(max(bisect(xs, x) - 1, 0), len(xs) - 2)].pieces.append(piece)
    filled = [[p.pieces for p in row if p.pieces and not p.repeated] for row in rows]
    long = [[c for c in row if sum(len(p.text) for p in c) > _COLUMN_CHARACTERS] for row in filled]
    framed = any(len(row) > 1 or (row and len(by_line(row[0])) > _CELL_LINES) for row in long)
    if framed or not any(len(row) > 1 for row in filled):
        return None
    used = [c for c in range(len(xs) - 1) if any(r[c].pieces and not r[c].repeated for r in rows)]
    kept = [[row[c] for c in used] for row, cells in zip(rows, filled, strict=True) if cells]
    return Table([line for row in kept for line in _split_row(row)], *frame)


def _split_row(row: list[Place]) -> list[list[Place]]:
    """Many tables rule their columns and not their rows. Then figures stand line by line."""
    if any(place.repeated for place in row):
        return [row]
    cells = [lines_of(place.pieces) for place in row]
    figures = [c for c in cells[1:] if len(c) > 1 and all(opens_with_figure(f.text) for f in c)]
    if not figures or any(line.text.startswith("(") for line in figures[0]):
        return [row]
    aligned = sum(any(abs(f.base - label.base) < 2 for label in cells[0]) for f in figures[0])
    if aligned < max(2, 0.7 * len(figures[0])):
        return [row]
    return unruled_rows([place.pieces for place in row])


def strips(things: Sequence[Thing], gap: float) -> list[list[Thing]]:
    """From the left, the groups that an upright band of white space sets apart."""
    groups: list[list[Thing]] = []
    reach = float("-inf")
    for thing in sorted(things, key=lambda thing: thing.left):
        if thing.left - reach > gap:
            groups.append([])
        groups[-1].append(thing)
        reach = max(reach, thing.right)
    return groups


def aligned_table(pieces: list[Piece], gap: float) -> Table:
    return Table(unruled_rows(strips(pieces, gap)), *around(pieces))
