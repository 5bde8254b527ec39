"""What a page draws beside its text: rules, bullets, and letters that are no text."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.pdfium import Pixels

_EDGE, _INK = 16, 70  # differences of grey, of 255
_SHORTEST_ACROSS, _SHORTEST_DOWN = 12, 9  # points
_LARGEST_MARK = 14


@dataclass
class Artwork:
    """All in points. A rule is a line, or the edge of a shaded area."""

    rules: list[Rect] = field(default_factory=list)
    marks: list[Rect] = field(default_factory=list)  # the size of a letter or a bullet
    dashes: list[Rect] = field(default_factory=list)  # too short for a rule
    lettering: list[Rect] = field(default_factory=list)  # looks like lines of text

    def turned(self, quarters: int) -> "Artwork":
        groups = (self.rules, self.marks, self.dashes, self.lettering)
        return Artwork(*([rect.turned(quarters) for rect in group] for group in groups))

    @property
    def across(self) -> list[Rect]:
        return [rule for rule in self.rules if rule.width > rule.height]

    @property
    def down(self) -> list[Rect]:
        return [rule for rule in self.rules if rule.width <= rule.height]


def find_artwork(backdrop: Pixels | None, pictures: list[Rect]) -> Artwork:
    """From the page drawn without its text, at one pixel a point. Pictures are left out."""
    if backdrop is None:
        return Artwork()
    backdrop = backdrop.copy()
    for picture in pictures:
        if min(picture.width, picture.height) > 2 * _LARGEST_MARK:
            left, top, right, bottom = (max(0, round(side)) for side in picture.grown(1, 1))
            backdrop[top:bottom, left:right] = 255
    x, y, width, height = cv2.boundingRect(255 - backdrop)
    if not width:
        return Artwork()
    x, y = max(0, x - 8), max(0, y - 8)
    part = backdrop[y : y + height + 16, x : x + width + 16]
    across, down = _rules(part, _SHORTEST_ACROSS), _rules(part.T, _SHORTEST_DOWN).T
    square = np.ones((_LARGEST_MARK // 2,) * 2, np.uint8)
    ink = (cv2.morphologyEx(part, cv2.MORPH_BLACKHAT, square) > _INK).view(np.uint8)
    long = _runs(across, (1, 2 * _LARGEST_MARK)) | _runs(down, (_LARGEST_MARK, 1))
    ink &= 1 - cv2.dilate(long, np.ones((3, 3), np.uint8))

    def placed(mask: Pixels) -> list[Rect]:
        return [Rect(r.left + x, r.top + y, r.right + x, r.bottom + y) for r in _blobs(mask)]

    blobs = placed(ink)
    return Artwork(
        rules=[rule for rule in placed(across) + placed(down) if min(rule.width, rule.height) < 9],
        marks=[b for b in blobs if min(b.width, b.height) >= 3 and b.height <= _LARGEST_MARK],
        dashes=[b for b in blobs if b.height < 3 <= b.width],
        lettering=[
            Rect(r.left + x, r.top + y, r.right + x, r.bottom + y) for r in _lettering(ink, part)
        ],
    )


def _runs(mask: Pixels, shape: tuple[int, int]) -> Pixels:
    kernel = np.ones(shape, np.uint8)
    return np.asarray(cv2.morphologyEx(np.ascontiguousarray(mask), cv2.MORPH_OPEN, kernel))


def _rules(grey: Pixels, shortest: int) -> Pixels:
    grey = np.ascontiguousarray(grey)
    edges = np.zeros_like(grey)
    edges[1:] = cv2.absdiff(grey[1:], grey[:-1]) > _EDGE
    # A rule breaks where another crosses it.
    runs = _runs(edges, (1, shortest | 1))
    return np.asarray(cv2.morphologyEx(runs, cv2.MORPH_CLOSE, np.ones((3, 5), np.uint8)))


def _blobs(mask: Pixels) -> list[Rect]:
    if not mask.any():
        return []
    outlines = cv2.findContours(
        np.ascontiguousarray(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    boxes = map(cv2.boundingRect, outlines[0])
    return [Rect(x, y, x + width, y + height) for x, y, width, height in boxes]


def _lettering(ink: Pixels, grey: Pixels) -> list[Rect]:
    """Long, low blots that are crossed by many upright strokes, unlike a curve or a hatching."""
    found = []
    for blot in _blobs(
        np.asarray(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8)))
    ):
        if blot.height >= 4 and blot.width >= max(20, 3 * min(blot.height, 14)):
            left, top, right, bottom = map(int, blot)
            shades = grey[top:bottom, left:right].astype(np.int16)
            strokes = (abs(np.diff(shades, axis=1)) > _INK / 2).mean()
            bars = (abs(np.diff(shades, axis=0)) > _INK / 2).mean()
            if strokes > 0.2 and bars > 0.1:
                found.append(blot)
    return found
