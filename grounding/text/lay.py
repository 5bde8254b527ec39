"""From patients' words to leaflets', by the table in `lay_terms.txt`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from grounding.text.tokens import stem, words

_LONGEST_GAP = 2
Phrase = tuple[str, ...]


def _form(word: str) -> str:
    """A stem, but "nursing" is not "nurse", nor "bloods" "blood"."""
    return word if word.endswith(("ing", "ed", "s")) else stem(word)


@cache
def _table() -> dict[str, list[tuple[Phrase, str]]]:
    """Each phrase with its leaflet words, under the phrase's first stem."""
    table = defaultdict(list)
    for text, written in entries().items():
        phrase = tuple(_form(word) for part in text.split() for word in words(part) or ["*"])
        table[phrase[0]].append((phrase, written))
    return dict(table)


def entries() -> dict[str, str]:
    """Each lay phrase as it is written in the table, with its leaflet words."""
    lines = (files("grounding.text") / "lay_terms.txt").read_text("utf-8").splitlines()
    pairs = (line.split(" = ") for line in lines if line and not line.startswith("#"))
    return {text: written for said, written in pairs for text in said.split(", ")}


def translations(asked: Sequence[str]) -> Iterator[tuple[list[int], str]]:
    """The places of each lay phrase among the words, and what a leaflet would write for it."""
    forms = [{word, stem(word)} for word in asked]
    taken: set[int] = set()
    found = [
        (places, written)
        for start, some in enumerate(forms)
        for first in sorted(some)
        for phrase, written in _table().get(first, ())
        if (places := _places(phrase, forms, start))
    ]
    for places, written in sorted(found, key=lambda match: -len(match[0])):
        if not taken.issuperset(places):  # "period pain" is not also "pain"
            taken.update(places)
            yield places, written


def _places(phrase: Phrase, forms: Sequence[set[str]], start: int) -> list[int] | None:
    if not phrase:
        return []
    if phrase[0] == "*":
        gaps = (_places(phrase[1:], forms, start + gap) for gap in range(_LONGEST_GAP + 1))
        return next(filter(None, gaps), None)
    if start >= len(forms) or phrase[0] not in forms[start]:
        return None
    rest = _places(phrase[1:], forms, start + 1)
    return None if rest is None else [start, *rest]
