"""One drawing of each distinct glyph in a file."""

import io
import logging
import math
from collections.abc import Hashable, Iterator
from typing import Any

import cv2
import numpy as np
import pypdf
import regex

from grounding.reading.pdf.glyphs import Glyphs, upright
from grounding.reading.pdf.pdfium import Floats, Font, Integers, Page, Pixels
from grounding.repair.alphabet import Specimen
from grounding.repair.garbage import is_garbage
from grounding.repair.shapes import PIXELS_PER_EM, Drawing, cropped

_LARGEST_EMS = 4
_MARGIN = 20  # pixels either side of a box
_IN_QUANTITIES = frozenset("0123456789<>≤≥+±×")
_HEX = r"\s*<([0-9A-Fa-f\s]*)>"
_SECTION = regex.compile(r"beginbf(char|range)(.*?)endbf", regex.S)
_ENTRY = {
    "char": regex.compile(rf"(?:{_HEX}){{2}}"),
    "range": regex.compile(rf"(?:{_HEX}){{2}}(?:{_HEX}|\s*\[[^\]]*\])"),
}
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class Specimens:
    """pdfium gives no character codes, so a glyph is known by its font, claim and exact box.

    6 and 9, or ≤ and ≥, can have one box. Where a font gives two codes the same claim, such
    glyphs are told apart by drawing every occurrence.
    """

    def __init__(self, data: bytes) -> None:
        self.all: list[Specimen] = []
        self._numbers: dict[Hashable, int] = {}
        self._shared_claims = _shared_claims(data)

    def identify(self, page: Page, glyphs: Glyphs) -> Integers:
        """For each glyph, the index of its specimen."""
        if not len(glyphs):
            return np.zeros(0, np.int64)
        origins = upright(np.tile(glyphs.origin, 2), glyphs.turn)
        boxes = (upright(glyphs.ink, glyphs.turn) - origins) / glyphs.size[:, None]
        shapes = np.rint(boxes.clip(-16, 16) * 1000).astype(np.int16).view(np.int64).ravel()
        keys = list(zip(glyphs.font, glyphs.claim, shapes.tolist(), strict=True))
        if wanted := {key for key in set(keys) if key not in self._numbers}:
            with page.without_text(nor_artwork=True):
                self._draw(page, glyphs, boxes, keys, wanted)
        return np.array([self._numbers[key] for key in keys])

    def _draw(
        self, page: Page, glyphs: Glyphs, boxes: Floats, keys: list[Any], wanted: set[Any]
    ) -> None:
        for index in np.argsort(-_clearance(glyphs, boxes), kind="stable").tolist():
            if (key := keys[index]) not in wanted:
                continue
            font, claim, _ = key
            trusted = glyphs.undrawn[index] or glyphs.turn[index] < 0
            drawing = None if trusted else _drawn(page, glyphs, index, boxes[index])
            if drawing and self._may_be_shared(claim):
                keys[index] = key = (key, drawing.ink.tobytes())
            else:
                wanted.remove(key)
            if key not in self._numbers:
                self._numbers[key] = len(self.all)
                self.all.append(
                    Specimen(_family(font), claim, drawing, font.embedded, not (trusted or drawing))
                )

    def _may_be_shared(self, claim: str) -> bool:
        shared = self._shared_claims is None or claim in self._shared_claims
        return shared and (claim in _IN_QUANTITIES or is_garbage(claim))


def _family(font: Font) -> str:
    return f"{font.name}#{font.size_in_bytes}"


def _clearance(glyphs: Glyphs, boxes: Floats) -> Floats:
    """How far each glyph's ink is from its neighbours', which would show in its drawing."""
    left, right = (glyphs.start + boxes[:, side] * glyphs.size for side in (0, 2))
    gaps = np.where(glyphs.owner[1:] == glyphs.owner[:-1], left[1:] - right[:-1], 1)
    return np.asarray(np.minimum(np.append(gaps, 1), np.append(1, gaps)))


def _drawn(page: Page, glyphs: Glyphs, index: int, box: Floats) -> Drawing | None:
    # Whole pixels from the origin, so that one glyph always gives the same picture.
    left, top, right, bottom = box.round(3).clip(-_LARGEST_EMS, _LARGEST_EMS) * PIXELS_PER_EM
    x, y = _MARGIN - math.floor(left), 1 - math.floor(top)
    a, b = glyphs.direction[index] * PIXELS_PER_EM / glyphs.size[index]
    origin_x, origin_y = glyphs.origin[index]
    matrix = (
        a,
        -b,
        b,
        a,
        x + 0.1 - a * origin_x - b * origin_y,
        y + 0.1 + b * origin_x - a * origin_y,
    )
    with page.with_only([int(glyphs.owner[index])]):
        ink = page.coverage(matrix, y + math.ceil(bottom) + 1, x + math.ceil(right) + _MARGIN)
    if 0 < (darkest := int(ink.max())) < 255:
        ink = (ink * (255 / darkest)).astype(np.uint8)
    return cropped(_without_neighbours(ink), y)


def _without_neighbours(ink: Pixels) -> Pixels:
    """The strokes that lie mostly in the box, which a stand-in font gives only roughly."""
    if not (ink[:, : _MARGIN - 1].any() or ink[:, 1 - _MARGIN :].any()):
        return ink
    count, strokes = cv2.connectedComponents((ink > 90).view(np.uint8))
    inside = np.bincount(strokes[:, _MARGIN:-_MARGIN].ravel(), minlength=count)
    share = inside / np.maximum(1, np.bincount(strokes.ravel(), minlength=count))
    own = (share > 0.7) & (np.arange(count) > 0)
    if not own.any() or own[strokes[:, (0, -1)]].any() or ((share > 0.4) & ~own)[1:].any():
        return ink[:, _MARGIN:-_MARGIN]  # it touches a neighbour, so only the box can part them
    return np.asarray(ink * cv2.dilate(own[strokes].view(np.uint8), np.ones((3, 3), np.uint8)))


def _shared_claims(data: bytes) -> set[str] | None:
    """The texts that some font gives to more than one code; None if that cannot be told."""
    shared: set[str] = set()
    try:
        for table in _unicode_maps(pypdf.PdfReader(io.BytesIO(data))):
            seen: set[str] = set()
            for text in _targets(table):
                (shared if text in seen else seen).add(text)
    except Exception:  # pypdf fails in many ways on files that pdfium can draw
        return None
    return shared


def _unicode_maps(reader: Any) -> Iterator[str]:
    pending, visited = list(reader.pages), set()
    while pending:
        owner = pending.pop().get_object()
        if id(owner) in visited:
            continue
        visited.add(id(owner))
        if isinstance(table := owner.get("/ToUnicode"), pypdf.generic.IndirectObject):
            if isinstance(stream := table.get_object(), pypdf.generic.StreamObject):
                yield stream.get_data().decode("latin-1")
        elif "/Resources" in owner:
            for kind in ("/Font", "/XObject"):
                if kind in owner["/Resources"]:
                    pending += owner["/Resources"][kind].values()


def _targets(table: str) -> Iterator[str]:
    def text(digits: str) -> str:
        return bytes.fromhex(digits).rjust(2, b"\0").decode("utf-16-be", "replace")

    for kind, body in _SECTION.findall(table):
        for entry in _ENTRY[kind].finditer(body):
            values = regex.findall(_HEX, entry[0])
            if kind == "char" or "[" in entry[0]:
                yield from map(text, values[1 if kind == "char" else 2 :])
            elif len(first := text(values[2])) == 1:
                count = min(int(values[1], 16) - int(values[0], 16), 255) + 1
                yield from (chr(min(ord(first) + step, 0x10FFFF)) for step in range(count))
