"""The second pass over a PDF: settle what every glyph is, and set each page's text with that."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

import cv2
import numpy as np
import regex

from grounding.reading.pdf.geometry import Rect
from grounding.reading.pdf.glyphs import Glyphs
from grounding.reading.pdf.pdfium import Flags, Pixels
from grounding.reading.pdf.pieces import Lettering, Piece, pieces_of
from grounding.reading.pdf.survey import Survey
from grounding.records import Repair
from grounding.repair.alphabet import Decision, Specimen, Word, decide
from grounding.repair.garbage import UNKNOWN, shown
from grounding.text import scripts
from grounding.text.lists import BULLET

_BOLD_NAME = regex.compile(r"(?i)bold|black|heavy|demi|-B[dl]?(?:It|Cn|CnO)?#|BX\d|-Medi(?:Ital)?#")
_ITALIC_NAME = regex.compile(r"(?i)ital|oblique|-It#")
_MOST_DIVIDERS = 1500
_BOLDER = 1.3  # than the body's strokes


def stroke_width(ink: Pixels) -> float:
    """In pixels: twice the area over the outline."""
    edge = cv2.morphologyEx(np.pad(ink, 1), cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    return 2 * float(ink.sum()) / max(1.0, float(edge.sum()))


def _plain(text: str) -> str:
    """Ligatures and presentation forms as their letters. NFKC would ruin other characters."""
    return (
        unicodedata.normalize("NFKC", text)
        if "\ufb00" <= text < "\ufdfe" or "\ufe70" <= text < "\ufeff"
        else text
    )


class Typesetter:
    def __init__(self, specimens: Sequence[Specimen], surveys: Sequence[Survey]) -> None:
        self._specimens = specimens
        self._decisions = decide(specimens, lambda: _words(surveys))
        self._texts = np.array([_plain(decision.text) for decision in self._decisions], object)
        self._repaired = np.array([d.method is not None for d in self._decisions], np.bool_)
        self._italic = np.array([bool(_ITALIC_NAME.search(s.font)) for s in specimens], np.bool_)
        used = np.concatenate([survey.specimen for survey in surveys])
        self._bold = self._bold_faces(np.bincount(used, minlength=len(specimens)).tolist())
        self.repairs: list[Repair] = []

    def _bold_faces(self, uses: list[int]) -> Flags:
        """By name, and by the width of their strokes where a producer has dropped the names."""
        widths: dict[str, list[float]] = defaultdict(list)
        letters: Counter[str] = Counter()
        for specimen, text, count in zip(self._specimens, self._texts, uses, strict=True):
            if specimen.drawing and text.isalpha() and len(widths[specimen.font]) < 12:
                widths[specimen.font].append(stroke_width(specimen.drawing.ink))
            letters[specimen.font] += count * text.isalpha()
        weight = {font: float(np.median(found)) for font, found in widths.items() if found}
        plain = [font for font, _ in letters.most_common() if not _BOLD_NAME.search(font)]
        body = weight.get(plain[0], np.inf) if plain else np.inf
        bold = {f for f in letters if _BOLD_NAME.search(f) or weight.get(f, 0) > _BOLDER * body}
        return np.array([specimen.font in bold for specimen in self._specimens], np.bool_)

    def pieces(self, survey: Survey, turn: int) -> list[Piece]:
        """The page's text that runs this way."""
        blank = self._texts[survey.specimen] == " "
        chosen = (survey.glyphs.turn == turn) & ~blank
        glyphs, specimen = survey.glyphs.only(chosen, blank), survey.specimen[chosen]
        artwork = survey.artwork.turned(max(turn, 0))
        text, repaired = self._texts[specimen], self._repaired[specimen]
        changed = {i: self._decisions[specimen[i]] for i in np.flatnonzero(repaired).tolist()}
        for index in np.flatnonzero(text == UNKNOWN).tolist():
            if self._decisions[specimen[index]].may_be_bullet and _opens_item(glyphs, text, index):
                changed[index] = Decision(BULLET, "position", 0.9)
        for index in np.flatnonzero(np.isin(text, np.array(["<", ">", "+"], object))).tolist():
            if any(_underlines(dash, glyphs, index) for dash in artwork.dashes):
                changed[index] = Decision(scripts.underlined(text[index]), "underline", 0.95)
        for index, decision in changed.items():
            text[index], repaired[index] = _plain(decision.text), True
        self._record(survey.number, glyphs, changed)
        bold = self._bold[specimen] | glyphs.stroked
        lettering = Lettering(text.tolist(), bold, self._italic[specimen], repaired)
        return pieces_of(glyphs, lettering, artwork.down[:_MOST_DIVIDERS])

    def _record(self, page: int, glyphs: Glyphs, changed: dict[int, Decision]) -> None:
        """One repair for each run of neighbours on a line."""
        runs: list[list[int]] = []
        for index in sorted(changed):
            if index - 1 not in changed or abs(glyphs.base[index] - glyphs.base[index - 1]) >= 1:
                runs.append([])
            runs[-1].append(index)
        for run in runs:
            spaces = [" " * bool(glyphs.spaced[index] and index != run[0]) for index in run]
            ink = glyphs.ink[run]
            self.repairs.append(
                Repair(
                    page=page,
                    box=Rect(*ink[:, :2].min(axis=0), *ink[:, 2:].max(axis=0)).box(page),
                    found=shown("".join(map(str.__add__, spaces, glyphs.claim[run]))),
                    replacement="".join(map(str.__add__, spaces, (changed[i].text for i in run))),
                    method="+".join(sorted({str(changed[index].method) for index in run})),
                    confidence=round(min(changed[index].confidence for index in run), 3),
                )
            )


def _words(surveys: Sequence[Survey]) -> Counter[Word]:
    words: Counter[Word] = Counter()
    for survey in surveys:
        glyphs, specimen = survey.glyphs, survey.specimen.tolist()
        jumps = abs(glyphs.start - np.roll(glyphs.end, 1)) > 0.3 * glyphs.size
        starts = np.flatnonzero(glyphs.spaced | jumps).tolist()
        ends = [*starts, len(specimen)]
        words.update(tuple(specimen[a:b]) for a, b in zip([0, *starts], ends, strict=True))
    return words


def _opens_item(glyphs: Glyphs, text: Sequence[str], index: int) -> bool:
    """Whether a glyph stands alone, before words. Before a number it could be a sign."""
    size = glyphs.size[index]
    on_line = abs(glyphs.base - glyphs.base[index]) < 0.6 * size
    on_line[index] = False
    gaps = glyphs.start - glyphs.end[index]
    if (on_line & (gaps < 0) & (glyphs.start[index] - glyphs.end < 0.9 * size)).any():
        return False
    after = np.flatnonzero(on_line & (gaps >= 0) & (gaps < 4 * size))
    if not after.size:
        return False
    following = int(after[gaps[after].argmin()])
    return bool(text[following].isalpha() and gaps[following] > 0.1 * size)


def _underlines(dash: Rect, glyphs: Glyphs, index: int) -> bool:
    size = glyphs.size[index]
    return bool(
        -1.5 < dash.top - glyphs.base[index] < 0.3 * size
        and abs(dash.left - glyphs.start[index]) < 0.45 * size
        and abs(dash.right - glyphs.end[index]) < 0.45 * size
    )


def hidden_pieces(glyphs: Glyphs) -> list[Piece]:
    """Hidden text as the file spells it, in the page's own frame, for the report."""
    glyphs.start, glyphs.end = glyphs.ink[:, 0], glyphs.ink[:, 2]
    glyphs.base, glyphs.size = glyphs.origin[:, 1], np.maximum(glyphs.size, 2)
    none = np.zeros(len(glyphs), np.bool_)
    return pieces_of(glyphs, Lettering(glyphs.claim.tolist(), none, none, none))
