"""The first pass over a PDF: all that is learnt from a page while it is open."""

from dataclasses import dataclass

import numpy as np

from grounding.reading.pdf.artwork import Artwork, find_artwork
from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.glyphs import Glyphs, glyphs_of
from grounding.reading.pdf.pdfium import Integers, Page, Pixels
from grounding.reading.pdf.specimens import Specimens
from grounding.reading.pdf.visibility import look

_MOST_MARKS = 2000


@dataclass
class Survey:
    number: int
    size: Rect
    trim: Rect
    glyphs: Glyphs  # those that a reader can see
    specimen: Integers  # of each of them
    hidden: Glyphs
    strays: list[Rect]
    artwork: Artwork
    pictures: list[Rect]


def survey(page: Page, specimens: Specimens) -> Survey:
    glyphs = glyphs_of(page.characters())
    sight = look(page, glyphs)
    visible = glyphs.only(sight.visible)
    size = Rect(0, 0, page.width, page.height)
    artwork = find_artwork(sight.backdrop, page.pictures)
    artwork.marks = [mark for mark in artwork.marks[:_MOST_MARKS] if not _touches(mark, visible)]
    return Survey(
        number=page.number,
        size=size,
        trim=page.trim,
        glyphs=visible,
        specimen=specimens.identify(page, visible),
        hidden=glyphs[~sight.visible],
        strays=sight.strays,
        artwork=artwork,
        pictures=[seen for picture in page.pictures if (seen := _seen(picture, sight.backdrop))],
    )


def _touches(mark: Rect, glyphs: Glyphs) -> bool:
    """A mark on a letter frames or shades it, and is no character of its own."""
    inner, (left, top, right, bottom) = mark.grown(-1, -1), glyphs.ink.T
    return bool(
        (
            (left < inner.right)
            & (inner.left < right)
            & (top < inner.bottom)
            & (inner.top < bottom)
        ).any()
    )


def _seen(picture: Rect, backdrop: Pixels | None) -> Rect | None:
    """The part of a picture that is on the page, unless it is a plain tint."""
    if backdrop is None:
        return None
    height, width = backdrop.shape
    left, top, right, bottom = np.clip(picture, 0, (width, height) * 2).astype(int).tolist()
    shades = backdrop[top + 1 : bottom - 1, left + 1 : right - 1].astype(np.int16)
    if min(shades.shape) < 2 or not (abs(np.diff(shades, axis=1)) > 30).any():
        return None
    return Rect(left, top, right, bottom)
