"""Find the products that a question names, however it spells them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounding.text.lexicon import commonness
from grounding.text.medicines import listed, medicine
from grounding.text.names import STRENGTH, form_of, names_in
from grounding.text.tokens import stem, words

Holder = TypeVar("Holder", bound=Hashable)

_LONGEST_NAME = 6  # words
_SHORTEST_MISSPELT = 5
_SHORTEST_CLIPPED, _UNHEARD_OF = 6, 1.3
_SAME_FORM = dict.fromkeys(("syrup", "suspension", "solution", "elixir"), "liquid")
_FOR_CHILDREN = frozenset(
    ("infant", "infants", "baby", "junior", "childrens", "paediatric", "pediatric")
)
_SOUNDS = [
    (regex.compile(spelling), sound)
    for spelling, sound in (
        (r"^[xz]", "s"),
        (r"ph", "f"),
        (r"c(?=[eiy])|z", "s"),
        (r"ck|c|q", "k"),
        (r"(?<=[^aeiouy])le$", "el"),
        (r"(?<=.)[he]$|(?<=[^ks])h", ""),
        (r"[aeiouy]+", "a"),
        (r"(.)\1", r"\1"),
    )
]


@dataclass(frozen=True)
class Mention:
    name: str
    start: int  # among the question's words
    end: int
    typed: str


def sound_of(word: str) -> str:
    """People misspell a medicine's vowels and doubled letters, and keep its consonants."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


def own_names(*titles: str | None) -> set[str]:
    return {name for title in titles if title for name in names_in(title)}


def alias_names(aliases: Iterable[str]) -> set[str]:
    return {
        name for alias in aliases for name in [" ".join(words(alias)), *names_in(alias)] if name
    }


class Products(Generic[Holder]):
    """Who goes by each name. A holder is whatever the caller serves passages from."""

    def __init__(self) -> None:
        self._holders: dict[str, dict[Holder, bool]] = defaultdict(dict)  # True for its own name
        self._names: dict[Holder, set[str]] = {}

    def add(self, holder: Holder, own: set[str], aliases: set[str]) -> None:
        self._names[holder] = own | aliases
        for name in own | aliases:
            self._holders[name][holder] = name in own

    def remove(self, holder: Holder) -> None:
        for name in self._names.pop(holder):
            del self._holders[name][holder]
            if not self._holders[name]:
                del self._holders[name]

    def names_of(self, holder: Holder) -> set[str]:
        return self._names[holder]

    def holders(self, name: str) -> dict[Holder, bool]:
        return self._holders.get(name, {})

    def mentions(self, asked: Sequence[str], in_corpus: Callable[[str], bool]) -> list[Mention]:
        found, start = [], 0
        while start < len(asked):
            ends = range(min(len(asked), start + _LONGEST_NAME), start, -1)
            end = next((e for e in ends if " ".join(asked[start:e]) in self._holders), None)
            halves = asked[start : start + 2]  # "lisin opril"
            whole = "".join(halves)
            if not end and halves[1:] and (whole in self._holders or whole in listed()):
                if whole in self._holders:
                    found.append(Mention(whole, start, start + 2, " ".join(halves)))
                start += 2
                continue
            typed = " ".join(asked[start : end or start + 1])
            if name := typed if end else self._meant(typed, in_corpus):
                found.append(Mention(name, start, end or start + 1, typed))
            start = end or start + 1
        return found

    def _meant(self, word: str, in_corpus: Callable[[str], bool]) -> str | None:
        """The one name that a word misspells. A word in its own right misspells nothing."""
        if name := next(
            (n for n in (word.removesuffix("s"), f"{word}s") if n in self._holders), ""
        ):
            return name
        if len(word) < _SHORTEST_MISSPELT or commonness(word) > 3:
            return None
        if (known := medicine(word)) and known.generic == word and commonness(word) > 1.3:
            return None
        near = process.extract(
            word, self._holders.keys(), scorer=OSA.distance, score_cutoff=3, limit=20
        )
        likely = [
            (edits, name)
            for name, edits, _ in near
            if commonness(word) < max(1.3, commonness(name) - 0.6) and _is_slip(word, name, edits)
        ]
        if in_corpus(word):  # by its stem, which a misspelt name can share with the name
            likely = [(edits, name) for edits, name in likely if stem(name) == stem(word)]
        elif not likely and len(word) >= _SHORTEST_CLIPPED and commonness(word) < _UNHEARD_OF:
            likely = [(0, name) for name in self._holders if _is_clipped(word, name)]
        best = [name for edits, name in likely if edits == likely[0][0]]
        return best[0] if len(best) == 1 and not _has_rival(word, best[0]) else None


def _is_clipped(word: str, name: str) -> bool:
    return name.startswith(word) and name.isalpha()


def _has_rival(word: str, name: str) -> bool:
    """Whether a medicine with no leaflet here could as well be meant."""
    own, edits = medicine(name), OSA.distance(word, name)
    for other, known in listed().items():
        is_same = (own and own.generic == known.generic) or OSA.distance(name, other) <= 1
        if name.startswith(word) and edits > 1:
            is_near = _is_clipped(word, other)
        else:
            is_near = OSA.distance(word, other) <= edits
        if is_near and not is_same:
            return True
    return False


def _is_slip(word: str, name: str, edits: int) -> bool:
    if sound_of(word) == sound_of(name):
        return edits <= 1 + len(name) // 5
    # Two slips are allowed only in a word that nothing says is a name of its own.
    unheard_of = not commonness(word) and not medicine(word) and word[:2] == name[:2]
    is_long = len(name) > 7 or len(word) >= len(name) == 7
    return len(name) >= 6 and edits <= (2 + (len(name) > 10) if unheard_of and is_long else 1)


def traits(text: str) -> set[str]:
    """What tells the products of one name apart: strengths, forms, and whom they are for."""
    spoken = words(text)
    return {
        *(found[1].replace(",", "") for found in STRENGTH.finditer(text)),
        *(_SAME_FORM.get(form, form) for word in spoken if (form := form_of(word))),
        *("child" for word in spoken if word in _FOR_CHILDREN),
    }


def standings(asked: set[str], products: dict[Holder, tuple[bool, str]]) -> dict[Holder, int]:
    """For the holders of one name, given whether it is their own and their product's full name."""
    shared = {holder: len(asked & traits(product)) for holder, (_, product) in products.items()}
    fits = {holder: (own, shared[holder]) for holder, (own, _) in products.items()}
    best = max(fits.values(), default=None)
    return {holder: int(fit == best) for holder, fit in fits.items()}
