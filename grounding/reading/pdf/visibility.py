"""Which glyphs can a reader see? Those that change the page's picture when they are drawn."""

from dataclasses import dataclass

import cv2
import numpy as np

from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.glyphs import Glyphs
from grounding.reading.pdf.pdfium import Flags, Floats, Integers, Page, Pixels

_PLAIN, _TRACE = 24, 6  # differences of grey, of 255, at one pixel a point
_SMALLEST_POINTS = 2.0
_FAINT_AREA = 6.0  # square points: the dot of smaller print may not darken any pixel
_SHORT_WORD = 3
_SEEN_SHARE, _OVERLAPPED_SHARE = 0.3, 0.12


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
    change = 255 - whole if backdrop is None else _change(whole, backdrop)
    word = _words(glyphs)
    painted = ~glyphs.unpainted & (glyphs.size >= _SMALLEST_POINTS)
    boxes = _pixel_boxes(glyphs.ink, change.shape)
    seen = _seen_words(change, glyphs, word)
    if backdrop is not None and (painted & ~seen[word]).any():
        whole = page.picture(colour=True)  # red on green can be one grey
        with page.without_text():
            change = _change(whole, page.picture(colour=True))
        seen = _seen_words(change, glyphs, word)

    # The ink in a word's place may be that of other text, drawn over it.
    tight = glyphs.ink.round().clip(0, change.shape[::-1] * 2).astype(np.int64)
    layers = _layers(tight[painted], change.shape)
    shared = np.bincount(word, _sums(layers > 1, tight))
    area = np.bincount(word, (tight[:, 2:] - tight[:, :2]).prod(axis=1))
    sparse = np.bincount(word, _sums(change >= _PLAIN, tight)) < _OVERLAPPED_SHARE * area
    in_doubt = seen & (sparse | (shared > _OVERLAPPED_SHARE * area))
    # At this scale a thin stroke can fall beside its box, so a short word gets a second look.
    in_doubt |= ~seen & (np.bincount(word) <= _SHORT_WORD)

    # The boxes of a font that is not in the file are those of a stand-in, and are rough.
    rough = np.array([not font.embedded for font in glyphs.font], np.bool_)
    slack = np.where(rough, 0.25 * glyphs.size, 0).astype(np.int64)
    boxes[:, 2] = np.minimum(boxes[:, 2] + slack, change.shape[1])
    faint = glyphs.undrawn | ((glyphs.ink[:, 2:] - glyphs.ink[:, :2]).prod(axis=1) < _FAINT_AREA)
    inked = faint | (_sums(change >= _TRACE, boxes) > 0)
    doubted = np.unique(word[painted & in_doubt[word] & ~glyphs.undrawn]).tolist()
    if doubted or (painted & seen[word] & ~inked).any():
        with page.without_text():
            for number in doubted:
                seen[number] = _shows_alone(page, glyphs[word == number])
            for index in np.flatnonzero(painted & seen[word] & ~inked).tolist():
                inked[index] = _shows_alone(page, glyphs[np.array([index])])
    visible = painted & seen[word] & inked
    strays = [] if glyphs.undrawn.any() else _strays(change >= _PLAIN, boxes[painted])
    return Sight(visible, backdrop, strays)


def _change(one: Pixels, other: Pixels) -> Pixels:
    change = np.asarray(cv2.absdiff(np.ascontiguousarray(one), np.ascontiguousarray(other)))
    return np.maximum.reduce(cv2.split(change)) if change.ndim == 3 else change


def _seen_words(change: Pixels, glyphs: Glyphs, word: Integers) -> Flags:
    """Ink must show at half height: a page break can leave the tips of a line on the wrong page."""
    ink = glyphs.ink.copy()
    trim = np.where(glyphs.turn == 0, 0.35, 0) * (ink[:, 3] - ink[:, 1])
    ink[:, 1], ink[:, 3] = ink[:, 1] + trim, ink[:, 3] - trim
    at_middle = _sums(change >= _PLAIN, _pixel_boxes(ink, change.shape)) > 0
    lettered = np.array([claim.isalnum() for claim in glyphs.claim], np.bool_)
    anywhere = _sums(change >= _PLAIN / 2, _pixel_boxes(glyphs.ink, change.shape)) > 0
    shows = np.where(lettered, at_middle, anywhere) | glyphs.undrawn
    seen: Flags = np.bincount(word, shows) >= _SEEN_SHARE * np.bincount(word)
    return seen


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
    return np.asarray(
        table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]
    )


def _layers(boxes: Integers, shape: tuple[int, ...]) -> Floats:
    """How many of the boxes cover each pixel."""
    corners = np.zeros((shape[0] + 1, shape[1] + 1), np.float32)
    left, top, right, bottom = boxes.T
    for rows, columns, step in (
        (top, left, 1),
        (top, right, -1),
        (bottom, left, -1),
        (bottom, right, 1),
    ):
        np.add.at(corners, (rows, columns), np.float32(step))
    return np.asarray(cv2.integral(corners, sdepth=cv2.CV_32F)[1:-1, 1:-1])


def _shows_alone(page: Page, word: Glyphs) -> bool:
    part = Rect(*word.ink[:, :2].min(axis=0), *word.ink[:, 2:].max(axis=0))
    if not Rect(0, 0, page.width, page.height).holds_centre(part):
        return False
    if word.turn[0] == 0 and word.claim[0].isalnum():
        part = part.grown(0, -0.3 * part.height)
    part = part.grown(0.4, 0)
    scale = min(4.0, 400 / max(part.width, part.height))
    without = page.picture(scale, part, colour=True)
    with page.with_only(np.unique(word.owner).tolist()):
        return bool(_change(page.picture(scale, part, colour=True), without).max() >= _PLAIN)


def _strays(inked: Flags, boxes: Integers) -> list[Rect]:
    covered = cv2.dilate(
        (_layers(boxes, inked.shape) > 0).view(np.uint8), np.ones((3, 3), np.uint8)
    )
    stray = (inked & (covered == 0)).view(np.uint8)
    if np.count_nonzero(stray) < 5:
        return []
    merged = cv2.morphologyEx(stray, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
    found = cv2.connectedComponentsWithStats(merged)[2][1:].tolist()
    return [Rect(x, y, x + w, y + h) for x, y, w, h, area in found if min(w, h) >= 3 and area >= 7]
