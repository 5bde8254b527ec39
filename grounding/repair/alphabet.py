"""Decide what each distinct glyph of a file is, from its drawing and what the file claims.

The drawing is the truth. A claim, an offset or the Symbol encoding only says which of the
characters that the drawing allows is meant, and words only choose between letters.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from grounding.repair import shapes
from grounding.repair.garbage import UNKNOWN, is_garbage
from grounding.repair.shapes import OTHER, Drawing, shape_class
from grounding.repair.symbol import from_symbol_font
from grounding.text.lexicon import commonness, language_of

Chances = dict[str, float]
Word = tuple[int, ...]  # its specimens, by index

_ALLOWED = 0.002  # a sound font's claim stands unless the drawing all but rules it out
_ALLOWED_IN_QUANTITY = 0.02
_POSSIBLE, _SURE, _CERTAIN = 0.02, 0.97, 0.999
_LYING_SHARE = 0.3
# Which of these is drawn depends on the typeface, and no dose does.
_INTERCHANGEABLE = (
    *("-–−—_¯", "'’‘`´′,", '"”“„″', "•·.*", "Il|1!ıſ", "Oo0", "aα", "vνυ", "~˜¯", "^ˆ", "x×χ"),
    *("βß", "γy", "nηп", "uиυ", "kκ", "wω", "pρ", "Øø∅Φφ", "°º", "®©•", "/Il"),
)
_SAME_MEANING = {c: group for group in ("-–−—", "'’‘", '"”“') for c in group} | {"3": "З"}
# Signs that some typeface draws like a letter. Such a glyph is the sign unless it spells words.
_LETTER_TWINS = {"0": "O", "/": "lI|"}
_MINUS_EMS = 0.75  # a longer dash is an em dash
_STEMS = ("I", "l")  # one shape in most sans-serif faces


@dataclass(frozen=True)
class Specimen:
    font: str
    claim: str
    drawing: Drawing | None
    embedded: bool = True  # if not, a stand-in font drew it
    blank: bool = False  # it was drawn, and left no ink


@dataclass(frozen=True)
class Decision:
    text: str
    method: str | None = None  # None where the claim stands
    confidence: float = 1.0
    may_be_bullet: bool = False  # of an unknown glyph: it is no letter, digit or sign


def decide(specimens: Sequence[Specimen], words: Callable[[], Counter[Word]]) -> list[Decision]:
    """A decision for each specimen. `words` counts the file's words, and is seldom needed."""
    return _Alphabet(specimens, words).decisions()


def _support(chances: Chances, text: str) -> float:
    """The chance that the drawing is this text, allowing for small capitals and ligatures."""
    plain = unicodedata.normalize("NFKC", text) if text >= "\ufb00" else text
    forms = {text, plain, *([text.upper(), text.lower()] if text.isalpha() and text != "µ" else [])}
    forms |= {c for group in _INTERCHANGEABLE if not forms.isdisjoint(group) for c in group}
    return sum(chances.get(name, 0.0) for name in {shape_class(form) for form in forms})


def _exactly(chances: Chances, text: str) -> float:
    names = _STEMS if text in _STEMS else (text, *_SAME_MEANING.get(text, ""))
    return sum(chances.get(name, 0.0) for name in {shape_class(name) for name in names})


def _is_nameable(claim: str) -> bool:
    return shape_class(claim) in shapes.known_classes()


class _Alphabet:
    def __init__(self, specimens: Sequence[Specimen], words: Callable[[], Counter[Word]]) -> None:
        self._specimens, self._count_words = specimens, words
        found = iter(shapes.recognise([s.drawing for s in specimens if s.drawing]))
        self._chances = [next(found) if s.drawing else {} for s in specimens]
        self._decided: dict[int, Decision] = {}
        self._open: dict[int, list[str]] = {}  # the letters that each may still be

    def decisions(self) -> list[Decision]:
        fonts: dict[str, list[int]] = defaultdict(list)
        for index, specimen in enumerate(self._specimens):
            fonts[specimen.font].append(index)
        for members in fonts.values():
            self._decide_font(members)
        for _ in range(2):  # a letter settled in the first round completes others' words
            for index in list(self._open):
                self._choose_letter(index)
        return [self._decided[index] for index in range(len(self._specimens))]

    def _claim_stands(self, index: int) -> bool:
        specimen, chances = self._specimens[index], self._chances[index]
        claim = specimen.claim
        if is_garbage(claim) or claim.isspace():
            return False
        if not chances or not _is_nameable(claim):
            return True
        # A stand-in font is squeezed to fit and its letters collide, so only a clear sign counts.
        best = next(iter(chances))
        clear_sign = chances[best] >= _SURE and (best == "µ" or not best.isalpha())
        if (
            not specimen.embedded
            and claim.isalpha()
            and chances[best] < _CERTAIN
            and not clear_sign
        ):
            return True
        floor = _ALLOWED_IN_QUANTITY if claim.isdigit() or claim in "<>≤≥m" else _ALLOWED
        return _support(chances, claim) >= floor

    def _decide_font(self, members: list[int]) -> None:
        wrong = {index for index in members if not self._claim_stands(index)}
        claims = [{self._specimens[i].claim for i in group} for group in (wrong, members)]
        lying = len(claims[0]) > max(2, _LYING_SHARE * len(claims[1]))
        offset = self._offset(wrong)
        for index in members:
            claim = self._specimens[index].claim
            if index in wrong and self._specimens[index].blank:
                self._decided[index] = Decision(" ")
            elif index in wrong or (lying and self._chances[index]):
                self._decide_by_drawing(index, offset, lying=lying)
            else:
                self._decided[index] = Decision(claim)

    def _offset(self, wrong: Iterable[int]) -> int | None:
        """The one distance between claims and clear drawings, if the alphabet was only moved."""
        pairs = {
            (claim, name)
            for index in wrong
            for name, chance in list(self._chances[index].items())[:1]
            if len(claim := self._specimens[index].claim) == len(name) == 1
            and name.isascii()
            and chance >= _SURE
        }
        distances = Counter(ord(claim) - ord(name) for claim, name in pairs)
        for distance, count in distances.most_common(1):
            if count >= max(4, 0.7 * len(pairs)):
                return distance
        return None

    def _readings(self, specimen: Specimen, offset: int | None) -> Iterable[tuple[str, str]]:
        if len(specimen.claim) != 1:
            return
        code = ord(specimen.claim)
        if offset is not None and 0x20 < code - offset < 0xD800:
            yield chr(code - offset), "offset"
        symbolic = 0xF020 <= code <= 0xF0FF or "symbol" in specimen.font.lower()
        if symbolic and (sign := from_symbol_font(specimen.claim)):
            yield sign, "symbol"

    def _decide_by_drawing(self, index: int, offset: int | None, *, lying: bool) -> None:
        specimen, chances = self._specimens[index], self._chances[index]
        best = next(iter(chances), OTHER)
        for text, method in self._readings(specimen, offset):
            chance = _exactly(chances, text) if _is_nameable(text) else chances.get(OTHER, 0.0)
            if chance >= _POSSIBLE and (method == "symbol" or _is_nameable(text)):
                self._decided[index] = Decision(text, method, max(chance, 0.9))
                return
        chance = _exactly(chances, best)
        if best == "—" and specimen.drawing:
            best = (
                "−" if specimen.drawing.ink.shape[1] < _MINUS_EMS * shapes.PIXELS_PER_EM else best
            )
        self._decided[index] = Decision(
            UNKNOWN, may_be_bullet=best in (OTHER, "•") or chance < _SURE
        )
        if best != OTHER and chance >= _SURE:
            self._settle(index, best, "shape", chance)
            if best == "µ" or not best.isalpha():
                return
        letters = [n for n, c in chances.items() if c >= _ALLOWED and n.isalpha() and n != OTHER]
        letters += [name[0] for name in letters if len(name) > 1]  # a wide f looks like "ft"
        if set(letters) & set(_STEMS):
            letters += _STEMS
        own = [specimen.claim] if specimen.claim.isalpha() and not lying else []
        if letters or own:
            self._open[index] = list(dict.fromkeys([*own, *letters]))

    def _settle(self, index: int, text: str, method: str, chance: float) -> None:
        kept = text == self._specimens[index].claim
        self._decided[index] = Decision(text) if kept else Decision(text, method, min(chance, 1.0))

    @cached_property
    def _words_with(self) -> dict[int, list[Word]]:
        found: dict[int, list[Word]] = defaultdict(list)
        for word, _ in self._count_words().most_common():
            for index in set(word):
                if len(found[index]) < 40:
                    found[index].append(word)
        return found

    @cached_property
    def _language(self) -> str:
        words = {word for some in self._words_with.values() for word in some}
        spelt = ("".join(self._decided[index].text for index in word) for word in sorted(words))
        return language_of([w for text in spelt for w in regex.findall(r"\p{L}{3,}", text)])

    def _score(self, index: int, letter: str) -> tuple[float, int, int]:
        """How well the glyph's words read with this letter; how many are known, and of how many."""
        total, known, count = 0.0, 0, 0
        for word in self._words_with[index]:
            parts = [letter if i == index else self._guess(i) for i in word]
            place = len("".join(parts[: word.index(index)]))
            found = regex.finditer(r"[\p{L}\p{M}]+", "".join(parts))
            text = next((m[0] for m in found if m.start() <= place < m.end()), "")
            text = "" if set(text) == {letter} else text  # 500 is no word, though "OO" is one
            count += len(text) > 1
            if len(text) > 1 and (text.islower() or text.isupper() or text.istitle()):
                common = max(commonness(text, self._language), commonness(text))
                total += 1 + common
                known += common >= (2.5 if len(text) > 2 else 3.5)
        return total, known, count

    def _guess(self, index: int) -> str:
        text = self._decided[index].text
        return self._open[index][0] if text == UNKNOWN and index in self._open else text

    def _choose_letter(self, index: int) -> None:
        claim, chances = self._specimens[index].claim, self._chances[index]
        candidates = list(self._open[index])
        if self._language in ("el", "ru", "uk", "bg"):
            groups = [g for g in shapes.LOOK_ALIKES if g[0] in candidates]
            candidates += [twin for group in groups for twin in group[1:]]
        scores = {letter: self._score(index, letter) for letter in candidates}
        letter = max(candidates, key=lambda c: scores[c][0] + 2 * _exactly(chances, c))
        _, known, count = scores[letter]
        as_letter = sum(c for name, c in chances.items() if name.isalpha() and name != OTHER)
        shape = _exactly(chances, letter)
        best = next(iter(chances), OTHER)
        if shape >= _SURE:
            self._settle(index, letter, "shape", shape)
        elif known >= max(0.4 * count, 1 if letter == claim or as_letter >= 0.5 else 3):
            self._settle(index, letter, "words", max(0.95 * as_letter, 0.8))
        elif best in _LETTER_TWINS and chances[best] > 0.55 and self._is_narrow(index):
            twins = _LETTER_TWINS[best]
            spells = self._score(index, twins[0])[1]
            if not spells and sum(chances.get(c, 0.0) for c in best + twins) >= _SURE:
                self._settle(index, best, "shape", chances[best])

    def _is_narrow(self, index: int) -> bool:
        """No wider than a zero can be. The letter O is nearly as wide as it is tall."""
        drawing = self._specimens[index].drawing
        return bool(drawing and drawing.ink.shape[1] < 0.83 * drawing.ink.shape[0])
