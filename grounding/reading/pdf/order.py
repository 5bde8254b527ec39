"""Reading order: cut a page along its gutters into columns of lines, and tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

import numpy as np

from grounding.reading.pdf.geometry import Rect, around
from grounding.reading.pdf.pieces import Piece, lines_of
from grounding.reading.pdf.tables import Table, aligned_table, strips
from grounding.text.lists import BULLET

Thing = Piece | Table
Column = list[Piece]  # its lines

_GUTTER = 0.6  # ems
_MOST_GUTTERS, _DEEPEST = 30, 40


def in_reading_order(things: Sequence[Thing], rules: Sequence[Rect]) -> Iterator[Column | Table]:
    pending: list[tuple[Sequence[Thing] | Table, int]] = [(things, 0)]
    while pending:
        region, depth = pending.pop()
        if isinstance(region, Table):
            yield region
        elif depth < _DEEPEST and (parts := _cut(region, rules)):
            pending += [(part, depth + 1) for part in reversed(parts) if part]
        else:
            yield from _downwards(region)


def _pieces(things: Sequence[Thing]) -> list[Piece]:
    return [thing for thing in things if isinstance(thing, Piece)]


def _centre(thing: Thing | Rect) -> float:
    return (thing.top + thing.bottom) / 2


def _downwards(things: Sequence[Thing]) -> Iterator[Column | Table]:
    waiting: list[Piece] = []
    for thing in sorted(things, key=_centre):
        if isinstance(thing, Piece):
            waiting.append(thing)
            continue
        if waiting:
            yield lines_of(waiting)
        waiting = []
        yield thing
    if waiting:
        yield lines_of(waiting)


def _cut(things: Sequence[Thing], rules: Sequence[Rect]) -> list[Sequence[Thing] | Table]:
    """What lies above the best gutter, beside it, and below it."""
    if len(things) < 4 or not (pieces := _pieces(things)):
        return []
    em = median(piece.size for piece in pieces)
    if not (found := _best_gutter(things, em)):
        return []
    x, band = found
    middle: list[Sequence[Thing] | Table]
    if _are_columns(band, x, em):
        band = _down_to_rule(band, x, rules)
        middle = [[t for t in band if t.left < x], [t for t in band if t.left >= x]]
    else:
        band = _rows_alone(band, x, em)
        middle = [aligned_table(_pieces(band), _GUTTER * em / 2)]
    taken, top = set(map(id, band)), min(map(_centre, band))
    rest = [thing for thing in things if id(thing) not in taken]
    return [[t for t in rest if _centre(t) < top], *middle, [t for t in rest if _centre(t) >= top]]


def _best_gutter(things: Sequence[Thing], em: float) -> tuple[float, list[Thing]] | None:
    left, top, right, bottom = np.array([(t.left, t.top, t.right, t.bottom) for t in things]).T
    weight = np.array([len(t.text) if isinstance(t, Piece) else 100 for t in things])
    centre = (top + bottom) / 2
    edges = Counter(np.floor(left[left > right.min() + _GUTTER * em]).tolist())
    best, most = None, 0.0
    for edge, _ in edges.most_common(_MOST_GUTTERS):
        crossing = (left < edge - 0.5) & (right > edge - _GUTTER * em)
        # Things on the line of something that crosses the gutter belong with it.
        walls = np.sort(np.concatenate([centre[crossing] - em / 2, centre[crossing] + em / 2]))
        starts = np.sort(centre[crossing] - em / 2)
        zone = np.searchsorted(walls, centre)
        free = zone == 2 * np.searchsorted(starts, centre)
        after = left >= edge - 0.5
        for number in np.unique(zone[free & after]).tolist():
            band = free & (zone == number)
            sides = band & ~after, band & after
            if min(side.sum() for side in sides) < 1 or band.sum() < 4:
                continue
            shared = min(bottom[s].max() for s in sides) - max(top[s].min() for s in sides)
            gap = left[sides[1]].min() - right[sides[0]].max()
            # Wide spaces in justified text line up by chance, but only for a line or two.
            if shared < (1.6 if gap > 1.5 * em else 4.5) * em:
                continue
            if (score := min(weight[s].sum() for s in sides) * shared) > most:
                best, most = (edge - 0.5, [things[i] for i in np.flatnonzero(band).tolist()]), score
    return best


def _are_columns(band: list[Thing], x: float, em: float) -> bool:
    if any(isinstance(thing, Table) for thing in band):
        return True
    before = strips([t for t in band if t.left < x], _GUTTER * em)
    after = strips([t for t in band if t.left >= x], _GUTTER * em)
    sides = [lines_of(_pieces(max(side, key=len))) for side in (before, after)]
    if all(_is_prose(side, em) or _is_list(side) for side in sides):
        return True
    running_on = sum(line.text[:1].islower() for line in sides[0]) / len(sides[0])
    if len(sides[0]) >= 8 and _is_prose(sides[0], em) and running_on > 0.3:
        return True
    fewer, more = sorted(sides, key=len)
    level = sum(any(abs(a.base - b.base) < 0.15 * em for b in more) for a in fewer) / len(fewer)
    return len(more) >= 20 and level < 0.4 and _is_prose(more, em)


def _is_prose(lines: list[Piece], em: float) -> bool:
    width = around(lines).width
    full = sum(line.right - line.left > 0.7 * width for line in lines)
    return len(lines) >= 3 and width >= 11 * em and full >= max(3, 0.3 * len(lines))


def _is_list(lines: list[Piece]) -> bool:
    return sum(line.text.startswith(BULLET) for line in lines) >= max(2, 0.4 * len(lines))


def _down_to_rule(band: list[Thing], x: float, rules: Sequence[Rect]) -> list[Thing]:
    """Columns end at a rule across them, and before a heading under the last line of both."""
    right = [thing for thing in band if thing.left >= x]
    whole, first, last = around(band), min(map(_centre, right)), max(t.bottom for t in right)
    ends = [
        rule.top
        for rule in rules
        if first < rule.top < last and rule.left < whole.left + 20 and rule.right > whole.right - 20
    ]
    below = sorted((p for p in _pieces(band) if p.top > last - 2), key=_centre)
    if len(below) <= 3:
        ends += [p.top for p in below if p.bold or _is_list(lines_of(_pieces(right)) or [p])][:1]
    kept = [thing for thing in band if not ends or _centre(thing) < min(ends)]
    return kept if any(thing.left < x for thing in kept) else band


def _rows_alone(band: list[Thing], x: float, em: float) -> list[Thing]:
    """Short lines above and below a table do not cross its gutter, and are no part of it."""
    right = around([thing for thing in band if thing.left >= x])
    return [t for t in band if t.bottom > right.top + 0.2 * em and t.top < right.bottom - 0.2 * em]
