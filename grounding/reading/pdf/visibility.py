"""Which glyphs can a reader see? Those that change the page's picture when they are drawn."""

from dataclasses import dataclass

import cv2
import numpy as np

from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.glyphs import Glyphs
from grounding.reading.pdf.pdfium import Flags, Floats, Integers, Page, Pixels

_LEAST_CONTRAST = 24  # of 255, at one pixel a point
_SMALLEST_POINTS = 2.0
_FAINT_AREA = 6.0  # square points: the dot of smaller print may not darken any pixel enough


@dataclass
class Sight:
    visible: Flags
    backdrop: Pixels | None  # the page without its text, if anything else is drawn
    strays: list[Rect]  # text that is drawn but is missing from the text layer


def look(page: Page, glyphs: Glyphs) -> Sight:
    whole = page.picture()
    backdrop = None
    if page.has_artwork:
        with page.without_text():
            backdrop = page.picture()
    inked = _differs(whole, np.full_like(whole, 255) if backdrop is None else backdrop)
    boxes = _pixel_boxes(glyphs.ink, inked.shape)
    painted = ~glyphs.unpainted & (glyphs.size >= _SMALLEST_POINTS)
    areas = (glyphs.ink[:, 2:] - glyphs.ink[:, :2]).prod(axis=1)
    faint = glyphs.undrawn | (areas < _FAINT_AREA)
    seen = _sums(inked, boxes) > 0
    if backdrop is not None and (painted & ~seen & ~faint).any():
        whole = page.picture(colour=True)  # red on green can be one grey
        with page.without_text():
            inked |= _differs(whole, page.picture(colour=True))
        seen = _sums(inked, boxes) > 0
    layers = _layers(boxes[painted], inked.shape)

    word = _words(glyphs)
    alone = _sums(inked & (layers == 1), boxes) > 0
    word_seen = np.bincount(word, seen | glyphs.undrawn) > 0
    in_doubt = np.bincount(word, alone | glyphs.undrawn) <= 0.3 * np.bincount(word)
    # Their ink may be that of other text, drawn over them.
    if doubted := np.unique(word[painted & (word_seen & in_doubt)[word]]).tolist():
        with page.without_text():
            for number in doubted:
                word_seen[number] = _shows_alone(page, glyphs[word == number])
    visible = painted & word_seen[word] & (seen | faint)
    return Sight(visible, backdrop, _strays(inked, layers, boxes[glyphs.undrawn]))


def _differs(one: Pixels, other: Pixels) -> Flags:
    change = np.maximum(one, other) - np.minimum(one, other)
    differs: Flags = (change.max(axis=2) if change.ndim == 3 else change) >= _LEAST_CONTRAST
    return differs


def _words(glyphs: Glyphs) -> Integers:
    jump = np.abs(np.diff(glyphs.origin, axis=0, prepend=[[0, 0]])).sum(axis=1) > 1.5 * glyphs.size
    return np.cumsum(glyphs.spaced | jump | np.diff(glyphs.unpainted, prepend=False))


def _pixel_boxes(ink: Floats, shape: tuple[int, ...]) -> Integers:
    # pdfium moves small glyphs to the nearest row of pixels.
    corners = np.hstack([np.floor(ink[:, :2] - (0, 0.5)), np.ceil(ink[:, 2:] + (0, 0.5))])
    boxes: Integers = np.nan_to_num(corners).clip(0, (shape[1], shape[0]) * 2).astype(np.int64)
    return boxes


def _sums(mask: Flags, boxes: Integers) -> Integers:
    table = cv2.integral(mask.view(np.uint8))
    left, top, right, bottom = boxes.T
    return np.asarray(table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left])


def _layers(boxes: Integers, shape: tuple[int, ...]) -> Floats:
    """How many of the boxes cover each pixel."""
    corners = np.zeros((shape[0] + 1, shape[1] + 1), np.float32)
    left, top, right, bottom = boxes.T
    for rows, columns, step in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
        np.add.at(corners, (rows, columns), np.float32(step))
    return np.asarray(cv2.integral(corners, sdepth=cv2.CV_32F)[1:-1, 1:-1])


def _shows_alone(page: Page, word: Glyphs) -> bool:
    part = Rect(*word.ink[:, :2].min(axis=0), *word.ink[:, 2:].max(axis=0))
    scale = min(2.0, 200 / max(part.width, part.height, 1))
    without = page.picture(scale, part, colour=True)
    with page.with_only(np.unique(word.owner).tolist()):
        return bool(_differs(page.picture(scale, part, colour=True), without).any())


def _strays(inked: Flags, layers: Floats, undrawn: Integers) -> list[Rect]:
    covered = cv2.dilate((layers > 0).view(np.uint8), np.ones((3, 3), np.uint8))
    stray = (inked & (covered == 0)).view(np.uint8)
    if len(undrawn) or np.count_nonzero(stray) < 5:  # the boxes of a missing font mean nothing
        return []
    merged = cv2.morphologyEx(stray, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
    found = cv2.connectedComponentsWithStats(merged)[2][1:].tolist()
    return [Rect(x, y, x + w, y + h) for x, y, w, h, area in found if min(w, h) >= 3 and area >= 7]
