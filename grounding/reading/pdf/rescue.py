"""The safety net: OCR for what a page shows and its text layer cannot give."""

from collections import Counter, defaultdict
from contextlib import closing
from statistics import median
from typing import Any

import numpy as np
import regex

from grounding.reading.blocks import Block
from grounding.reading.pdf import ocr, pdfium
from grounding.reading.pdf.artwork import Artwork, find_artwork
from grounding.reading.pdf.geometry import Rect, around
from grounding.reading.pdf.pieces import Piece
from grounding.reading.pdf.survey import Survey
from grounding.reading.pdf.typesetting import stroke_width
from grounding.records import Repair
from grounding.repair.garbage import UNKNOWN, shown
from grounding.repair.proofreading import proofread
from grounding.text.lexicon import commonness, language_of

_SCALE = 3.0  # pixels a point
_TRUSTED = 0.9
_ICON_POINTS = 40
_SCANS = ((0.5, 100), (0.85, 400))  # more of the page in pictures, and fewer glyphs, than this
_LEAST_LETTERING = 60  # points of line
_MOST_LINES = 150  # for one page
_LATIN_WORD = regex.compile(r"\p{Latin}{2,}")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | {ord(" "): None}


class Rescue:
    def __init__(self, document: Any, surveys: list[Survey]) -> None:
        self._document = document
        self._pictures = Counter(picture for survey in surveys for picture in set(survey.pictures))
        self.repairs: list[Repair] = []
        self.asides: dict[int, list[Block]] = defaultdict(list)

    def complete(self, survey: Survey, turns: dict[int, list[Piece]]) -> None:
        """Mend the page's doubtful pieces and add the text that it only draws, in place."""
        for stray in survey.strays:
            _mark_stray(stray, turns.setdefault(0, []))
        doubtful = [(t, p) for t, pieces in turns.items() for p in pieces if UNKNOWN in p.text]
        scanned = _is_scan(survey)
        lettering = survey.artwork.lettering
        outlined = sum(rect.width for rect in lettering) >= _LEAST_LETTERING
        if not scanned:
            for picture in survey.pictures:
                body = survey.size.grown(0, -0.12 * survey.size.height)
                is_logo = self._pictures[picture] > 1 and not body.holds_centre(picture)
                is_icon = (
                    min(picture.width, picture.height) <= _ICON_POINTS and picture.width <= 150
                )
                if not (is_logo or is_icon):
                    self._aside(survey.number, picture).withhold("it is a picture", "image")
        if not (doubtful or scanned or outlined):
            return
        with closing(pdfium.Page(self._document, survey.number)) as page:
            for turn, piece in doubtful[:_MOST_LINES]:
                self._reread(page, piece, max(turn, 0))
            if scanned or outlined:
                self._read_artwork(page, survey, turns, scanned=scanned)

    def _aside(self, page: int, rect: Rect) -> Block:
        self.asides[page].append(Block("aside", "", page, boxes=(rect.box(page),)))
        return self.asides[page][-1]

    def _reread(self, page: pdfium.Page, piece: Piece, turn: int) -> None:
        part = piece.rect.grown(0.2 * piece.size, 0.15 * piece.size).turned(-turn)
        scale = min(40 / piece.size, ocr.LONGEST_SIDE / max(part.width, part.height))
        picture = np.ascontiguousarray(np.rot90(page.picture(scale, part), turn))
        line = ocr.read_line(picture)
        if line.confidence < _TRUSTED:
            return
        proof = proofread(line.text, picture)
        if not proof.doubt and (text := _filled(piece.text, proof.text)):
            self.repairs.append(
                Repair(
                    page=page.number,
                    box=part.box(page.number),
                    found=shown(piece.text),
                    replacement=text,
                    method="ocr",
                    confidence=round(line.confidence, 3),
                )
            )
            piece.text, piece.origin = text, "ocr"

    def _read_artwork(
        self, page: pdfium.Page, survey: Survey, turns: dict[int, list[Piece]], *, scanned: bool
    ) -> None:
        part = around(survey.pictures if scanned else survey.artwork.lettering).grown(12, 12)
        if scanned or len(survey.artwork.lettering) > 30:
            part = survey.size  # white and large letters are not found as lettering
        scale = min(_SCALE, ocr.LONGEST_SIDE / max(part.width, part.height))
        with page.without_text():
            picture = page.picture(scale, part)
            artwork = find_artwork(page.picture(), []) if scanned else survey.artwork
        turn, picture, lines = _upright_lines(picture)
        pieces = _as_pieces(lines, picture, part.turned(turn), scale)
        own = turns.setdefault(turn, [])
        incidental = sum(len(piece.text) for piece in pieces) < len(survey.glyphs) / 4
        for piece in pieces:
            beside = piece.rect.grown(piece.size, 0)
            if piece.doubt and incidental and not any(_overlap(beside, p.rect) for p in own):
                rect = piece.rect.turned(-turn)  # a logo, or the label of a figure
                self._aside(page.number, rect).withhold("it is a drawing", "image")
            else:
                own.append(piece)
        read = [piece.rect.grown(3, 3).turned(-turn) for piece in pieces]
        for rect in artwork.lettering:
            if rect.width > 30 and not any(_overlap(rect, other) for other in read):
                self._aside(page.number, rect).withhold("it is a drawing", "image")
        if scanned and not pieces:
            self._aside(page.number, part).withhold("it is a picture with no legible text", "image")
        # The strokes of letters are no rules, and their dots no bullets.
        rules = [r for r in artwork.rules if not any(_inside(r, other) for other in read)]
        survey.artwork = Artwork([r for r in rules if max(r.width, r.height) > 20])


def _overlap(one: Rect, other: Rect) -> bool:
    across = min(one.right, other.right) - max(one.left, other.left)
    return across > 0 and min(one.bottom, other.bottom) > max(one.top, other.top)


def _inside(rule: Rect, line: Rect) -> bool:
    return around([rule, line]) == line


def _is_scan(survey: Survey) -> bool:
    """Mostly pictures, with hardly any text of its own. A stamp or a page number may be text."""
    covered = sum(picture.width * picture.height for picture in survey.pictures)
    share = covered / (survey.size.width * survey.size.height)
    if not len(survey.glyphs):
        return share > 0.02
    return any(share > least and len(survey.glyphs) < most for least, most in _SCANS)


def _mark_stray(stray: Rect, pieces: list[Piece]) -> None:
    for piece in pieces:
        if piece.left < stray.left < piece.right and piece.rect.holds_centre(stray):
            piece.doubt = "a character in it is drawn, but missing from the text"
            return
    size = max(stray.height, 6)
    pieces.append(Piece(UNKNOWN, stray.left, stray.right, stray.bottom - 0.1 * size, size))


def _filled(known: str, read: str) -> str | None:
    """The text layer with its unknown glyphs filled in, where OCR agrees on what is around them."""
    if known.count(UNKNOWN) > len(known.replace(" ", "")) / 3:
        return read if len(read) > 1 else None
    squeezed = read.translate(_NARROW)
    text = known
    for gap in reversed(list(regex.finditer(f"{UNKNOWN}(?: ?{UNKNOWN})*", known))):
        before = known[: gap.start()].translate(_NARROW).rpartition(UNKNOWN)[2][-4:]
        after = known[gap.end() :].translate(_NARROW).partition(UNKNOWN)[0][:4]
        count = gap[0].count(UNKNOWN)
        pattern = (
            f"{regex.escape(before) or '^'}(.{{{count},{3 * count}}}?){regex.escape(after) or '$'}"
        )
        fills = set(regex.findall(pattern, squeezed))
        beside_number = before[-1:].isdigit() or after[:1].isdigit()
        if len(fills) != 1 or (beside_number and not all(map(str.isdigit, fills))):
            return None
        text = text[: gap.start()] + fills.pop() + text[gap.end() :]
    # A plain letter would have been known by its shape, so OCR may have guessed at a rare one.
    new = set(_LATIN_WORD.findall(text)) - set(_LATIN_WORD.findall(known))
    language = language_of(_LATIN_WORD.findall(known.lower()))
    return text if all(commonness(word) or commonness(word, language) for word in new) else None


def _upright_lines(picture: pdfium.Pixels) -> tuple[int, pdfium.Pixels, list[ocr.Line]]:
    """The lines of a picture, turned the way in which most of them can be read."""

    def legible(lines: list[ocr.Line]) -> int:
        level = [line for line in lines if line.rect.width > line.rect.height]
        return sum(len(line.text) for line in level if line.confidence >= _TRUSTED)

    best = 0, picture, ocr.find_lines(picture)
    if len(best[2]) > 2 and legible(best[2]) < sum(len(line.text) for line in best[2]) / 2:
        for turn in (1, 3, 2):
            turned = np.ascontiguousarray(np.rot90(picture, turn))
            if legible(lines := ocr.find_lines(turned)) > 2 * legible(best[2]):
                return turn, turned, lines
    return best


def _as_pieces(
    lines: list[ocr.Line], picture: pdfium.Pixels, part: Rect, scale: float
) -> list[Piece]:
    pieces, weights = [], []
    for line in lines:
        left, top, right, bottom = (max(0, round(side)) for side in line.rect)
        sideways = bottom - top > 2 * (right - left) and len(line.text) > 2
        if not line.text or sideways or min(right - left, bottom - top) < 3:
            continue
        proof = proofread(line.text, picture[top:bottom, left:right])
        piece = Piece(
            proof.text,
            part.left + left / scale + 1,
            part.left + right / scale - 1,
            part.top + (top + proof.baseline) / scale,
            proof.em / scale,
            origin="ocr",
            doubt=proof.doubt or ("OCR is not sure of it" if line.confidence < _TRUSTED else None),
        )
        pieces.append(piece)
        weights.append(stroke_width(proof.ink))
    if not pieces:
        return []
    usual_size, usual_weight = median(piece.size for piece in pieces), median(weights)
    for piece, weight in zip(pieces, weights, strict=True):
        piece.bold = weight > 1.3 * usual_weight
        if piece.size < 1.2 * usual_size:  # a size measured from pixels is rough
            piece.size = usual_size
            piece.__post_init__()
    return pieces
