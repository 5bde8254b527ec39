"""A page's glyphs: the characters of its text layer, gathered into what is drawn."""

import unicodedata
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from grounding.reading.pdf.pdfium import Characters, Flags, Floats, Font, Integers
from grounding.repair.garbage import UNKNOWN, is_garbage

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
SKEWED = -1  # the turn of text that runs at no right angle


@dataclass
class Glyphs:
    """One row a glyph. `start`, `end` and `base` are in the frame where it is upright."""

    claim: NDArray[np.object_]  # what the text layer says that it is
    font: NDArray[np.object_]
    owner: Integers
    origin: Floats
    ink: Floats
    direction: Floats
    turn: Integers
    start: Floats
    end: Floats
    base: Floats
    size: Floats
    spaced: Flags  # a space comes before it
    undrawn: Flags  # its font is not in the file, and this machine has no glyph for it
    unpainted: Flags
    stroked: Flags

    def __len__(self) -> int:
        return len(self.owner)

    def __getitem__(self, chosen: NDArray[Any]) -> "Glyphs":
        return Glyphs(*(getattr(self, column.name)[chosen] for column in fields(self)))

    def only(self, chosen: Flags, spaces: Flags | bool = False) -> "Glyphs":
        """These glyphs, with the spaces before and among those that are left out."""
        kept = self[chosen]
        kept.spaced = np.diff(np.cumsum(self.spaced | spaces)[chosen], prepend=0) > 0
        return kept


def upright(boxes: Floats, turn: Integers) -> Floats:
    """`Rect.turned`, for many."""
    boxes = boxes.copy()
    for quarter in range(1, 4):
        rows = turn >= quarter
        boxes[rows] = boxes[rows][:, (1, 2, 3, 0)] * (1, -1, 1, -1)
    return boxes


def glyphs_of(layer: Characters) -> Glyphs:
    # A ligature, or a character beyond U+FFFF, is several characters in one place.
    opens = np.ones(len(layer.code), np.bool_)
    opens[1:] = (layer.owner[1:] != layer.owner[:-1]) | (layer.ink[1:] != layer.ink[:-1]).any(
        axis=1
    )
    first = np.flatnonzero(opens)
    codes = np.where(layer.unmapped | (layer.code > 0x10FFFF), ord(UNKNOWN), layer.code)
    characters = list(map(chr, codes.tolist()))
    claim = np.array(characters, object)[first]
    lengths = np.diff(first, append=len(opens))
    for index in np.flatnonzero(lengths > 1).tolist():
        claim[index] = _joined(characters[first[index] : first[index] + lengths[index]])

    quarters = np.arctan2(layer.direction[first, 1], layer.direction[first, 0]) / (np.pi / 2)
    turn = np.where(abs(quarters - quarters.round()) < 0.04, quarters.round() % 4, SKEWED).astype(
        int
    )
    ink = upright(layer.ink[first], turn)
    origin = upright(np.tile(layer.origin[first], 2), turn)
    flat = ink[:, 3] - ink[:, 1] < 0.02 * np.minimum(layer.size[first], 2)
    fonts = np.empty(len(layer.fonts), object)
    for index, font in enumerate(layer.fonts):
        fonts[index] = font
    made_up = layer.owner[first] == 0
    undrawn = np.zeros(len(first), np.bool_)
    for index in np.flatnonzero(flat & ~made_up & (claim != " ")).tolist():
        undrawn[index] = _is_drawn_elsewhere(claim[index], fonts[layer.font[first[index]]])
    blank = made_up | (flat & ~undrawn)
    advance = upright(layer.advance[first], turn)
    # A made-up line break may stand before a superscript, and a joiner takes no room.
    is_space = blank & np.where(made_up, claim == " ", advance[:, 2] - advance[:, 0] > 0.1)
    glyphs = Glyphs(
        claim=claim,
        font=fonts[layer.font[first]],
        owner=layer.owner[first],
        origin=layer.origin[first],
        ink=layer.ink[first],
        direction=layer.direction[first],
        turn=turn,
        start=origin[:, 0],
        end=advance[:, 2],
        base=origin[:, 1],
        size=_true_sizes(layer.size[first], origin[:, 1] - ink[:, 1], layer.font[first], blank),
        spaced=is_space,
        undrawn=undrawn,
        unpainted=layer.unpainted[first],
        stroked=layer.stroked[first],
    ).only(~blank)
    foreign = "".join(map(chr, np.unique(codes[codes > 0x58F]).tolist()))
    return _left_to_right(glyphs) if RIGHT_TO_LEFT.search(foreign) else glyphs


def _joined(characters: list[str]) -> str:
    text = "".join(characters).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # pdfium reverses right-to-left runs letter by letter, also inside a ligature.
    return text[::-1] if RIGHT_TO_LEFT.match(text) else text


def _is_drawn_elsewhere(claim: str, font: Font) -> bool:
    blank = claim.isspace() or unicodedata.category(claim[0]) == "Cf"
    return not (font.embedded or blank or is_garbage(claim))


def _true_sizes(size: Floats, rise: Floats, font: Integers, blank: Flags) -> Floats:
    """A Type 3 font has a scale of its own, so its size is taken from its tall letters."""
    for number in np.unique(font[~blank]).tolist():
        rows = (font == number) & ~blank
        ratio = np.quantile(rise[rows] / np.maximum(size[rows], 1e-6), 0.85, method="higher")
        if ratio > 1.6 or (0 < ratio < 0.2 and len(np.unique(rise[rows].round(1))) > 3):
            size[rows] *= ratio / 0.7
    return size


def _left_to_right(glyphs: Glyphs) -> Glyphs:
    """Each line in the order in which it is drawn on the page. Lines are read back later."""
    line = np.cumsum(abs(np.diff(glyphs.base, prepend=0)) > 0.5 * glyphs.size)
    glyphs = glyphs[np.lexsort((glyphs.start, line))]
    gaps = glyphs.start[1:] - np.maximum.accumulate(glyphs.end + 1e4 * line)[:-1] + 1e4 * line[1:]
    glyphs.spaced = np.append(False, gaps > 0.12 * glyphs.size[1:])
    return glyphs
