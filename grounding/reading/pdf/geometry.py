"""Rectangles on a page, in points from its top left corner."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from grounding.records import Box


class Placed(Protocol):
    @property
    def left(self) -> float: ...
    @property
    def top(self) -> float: ...
    @property
    def right(self) -> float: ...
    @property
    def bottom(self) -> float: ...


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def grown(self, across: float, down: float) -> "Rect":
        return Rect(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def holds_centre(self, other: Placed) -> bool:
        x, y = (other.left + other.right) / 2, (other.top + other.bottom) / 2
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def turned(self, quarters: int) -> "Rect":
        """In the frame where text that runs that many quarter turns clockwise is upright."""
        rect = self
        for _ in range(quarters % 4):
            rect = Rect(rect.top, -rect.right, rect.bottom, -rect.left)
        return rect

    def box(self, page: int) -> Box:
        left, top, right, bottom = (round(float(side), 1) for side in self)
        return Box(page=page, left=left, top=top, right=right, bottom=bottom)


def around(things: Iterable[Placed]) -> Rect:
    lefts, tops, rights, bottoms = zip(
        *((thing.left, thing.top, thing.right, thing.bottom) for thing in things), strict=True
    )
    return Rect(min(lefts), min(tops), max(rights), max(bottoms))
