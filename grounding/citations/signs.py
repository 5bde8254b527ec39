"""A sign of one illness, given as a sign of another. Both occur, so the models agree to it."""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.evidence import apart_from, share_met, title_terms
from grounding.citations.units import Unit
from grounding.text.concepts import Concept, concepts_of
from grounding.text.tokens import words

_OF = r"\b(?:signs?|symptoms?) of (?P<illness>(?:(?! (?:can|may|include|is|are|and)\b)[^,.;:(])+)"
_SHAPES = (
    regex.compile(rf"(?i){_OF}(?: (?:can|may))?(?::| includes?| is| are)(?P<signs>[^.;]+)"),
    regex.compile(rf"(?i)(?P<signs>[^.;:]+) (?:is|are|be) (?:\w+ ){{0,2}}{_OF}"),
)
_SIGNS = frozenset(("sign", "symptom"))
_WEIGHTY, _NAMED, _UNNAMED = 1.2, 0.7, 0.3


def sign_of_another(claim: str, units: Sequence[Unit]) -> Iterator[str]:
    if not (found := next(filter(None, (shape.search(claim) for shape in _SHAPES)), None)):
        return
    titled = title_terms(units)
    illness, signs = (_telling(found[part], titled) for part in ("illness", "signs"))
    lines: dict[tuple[str, int], set[str]] = {}
    for unit in units:
        lines.setdefault((unit.passage.id, unit.line), set()).update(unit.context_terms)
    scopes = {
        unit: set[str]().union(*(lines[u.passage.id, u.line] for u in (unit, *unit.above)))
        for unit in units
    }
    fits = {unit: share_met(illness, scope) for unit, scope in scopes.items()}
    if max(fits.values()) < _NAMED:
        return  # the passage has other words for it
    for sign in signs:
        naming = [unit for unit in units if sign.match(unit.terms) > _UNNAMED]
        if naming and all(fits[unit] < _UNNAMED and scopes[unit] & _SIGNS for unit in naming):
            yield f"The passage gives that as a sign of something else: “{naming[0].text[:200]}”"


def _telling(text: str, titled: frozenset[str]) -> list[Concept]:
    return [c for c in apart_from(concepts_of(words(text)), titled) if c.weight >= _WEIGHTY]
