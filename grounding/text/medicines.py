"""What a word says about being a medicine, from `medicines.txt` and the stems of generic names."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from grounding.text.lexicon import commonness

_RAREST_PLAIN_WORD = 2.7
# Endings of conditions, procedures and ordinary long words.
_NOT_A_NAME = regex.compile(
    r"(?:itis|[oai]sis|ia[cs]?|omas?|pathy|ism|r+ho?ea|ema|tomy|scopy|plasty|graphy|logy|lepsy|gram"
    r"|ions?|ings?|ed|ly|ous|ness|ity|ments?|i[cv]e?s?|al|[ae]n(?:ts?|ce|cy)|ers?|ists?|ble|ful|y)$"
)


@dataclass(frozen=True)
class Medicine:
    generic: str
    kind: str  # the words for its class


@cache
def _listed() -> tuple[dict[str, Medicine], dict[str, str]]:
    names: dict[str, Medicine] = {}
    stems: dict[str, str] = {}
    for line in (files("grounding.text") / "medicines.txt").read_text("utf-8").splitlines():
        kind, _, members = line.partition(" = ")
        for member in members.split(", ") if members and not line.startswith("#") else ():
            if member.startswith("-"):
                stems[member[1:]] = kind
            else:
                spellings = member.split("/")
                names |= dict.fromkeys(spellings, Medicine(spellings[0], kind))
    return names, stems


def listed() -> Mapping[str, Medicine]:
    return _listed()[0]


@cache
def _class_words() -> set[str]:
    names, stems = _listed()
    kinds = " ".join([*(known.kind for known in names.values()), *stems.values()])
    return set(kinds.lower().split()) - names.keys()


@lru_cache(maxsize=50_000)
def medicine(word: str) -> Medicine | None:
    """For a listed name, a slip of one, or a word that ends as generic names do."""
    names, stems = _listed()
    if word in names:
        return names[word]
    if len(word) < 6 or not word.isalpha() or commonness(word) > 3.0:
        return None
    for start in range(2, len(word) - 2):
        if kind := stems.get(word[start:]) or stems.get(word[start:].removesuffix("e")):
            return Medicine(word, kind)
    near = process.extractOne(word, names.keys(), scorer=OSA.distance, score_cutoff=1)
    return names[near[0]] if near and commonness(word) < 2 else None


def could_be_name(word: str) -> bool:
    """Whether a word is a medicine, or is rare enough to be one that no list has."""
    if word.removesuffix("s") in _class_words():
        return False
    rare = len(word) > 4 and word.isalpha() and commonness(word) < _RAREST_PLAIN_WORD
    return bool(medicine(word)) or (rare and word.isascii() and not _NOT_A_NAME.search(word))
