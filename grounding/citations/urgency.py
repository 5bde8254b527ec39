"""Where a passage says to get help at once, an answer may not say less."""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.evidence import share_met, title_terms
from grounding.citations.units import Unit
from grounding.text.concepts import Concept, concepts_of
from grounding.text.cues import LATER, URGENT
from grounding.text.tokens import terms, words

_REFERRAL_WORDS = regex.compile(
    r"(?i)\b(?:doctor|pharmacist|nurse|gp|talk|speak|ask|tell|check|contact|see|call|provider"
    r"|healthcare|please|happens?|notice|experience|side effects?|symptoms?|any)\b"
)
_CARE = r"(?:doctor|gp|provider|nurse|pharmacist|hospital|casualty|emergency|a&e|medical \w+)\b"
_LATER = regex.compile(rf"(?i)\b{_CARE}[^,.;]*?\b(?P<when>{LATER})")
_IF = regex.compile(r"(?i)(?<!\beven )\b(?:if|should (?=you|he|she|they))([^,.;:]*)")
_CHANGES_NOTHING = regex.compile(
    r"(?i)\b(?:feels?|starts?|begins?|gets?|becomes?|develops?|occurs?|appl(?:y|ies)|signs?"
    r"|spot|ever|possible|following|sounds?|familiar|accident(?:ally)?|mistake|think|suspect)\b"
)
_TELLING, _SAME = 1.2, 0.6


def is_urgent(unit: Unit) -> bool:
    return any(URGENT.search(other.text) for other in (unit, *unit.above, *unit.beside))


def urgent_unit(condition: str, units: Sequence[Unit]) -> Unit | None:
    """A unit that wants urgent action on what a referral's condition names."""
    wanted = _named(condition, units)

    def share(unit: Unit) -> float:
        return share_met(wanted, unit.terms.union(*(other.terms for other in unit.beside)))

    best = max(filter(is_urgent, units), key=share, default=None)
    return best if best and share(best) >= _SAME else None


def care_put_off(
    claim: str, about: Sequence[Unit], units: Sequence[Unit], question: str
) -> Iterator[str]:
    """ "At once" entails "on Monday" and "if it gets worse", as far as a model is concerned."""
    if not regex.search(rf"(?i)\b{_CARE}", claim) or not all(map(is_urgent, about)):
        return
    if later := _LATER.search(claim):
        yield f"The passage says to get help at once, not “{later['when']}”."
    known = set(terms(question)).union(*(unit.context_terms for unit in units))
    for condition in _IF.finditer(claim):
        named = _named(_CHANGES_NOTHING.sub(" ", condition[1]), units)
        if named and not share_met(named, known):
            yield f"The passage says to get help at once, not only “{condition[0].strip()}”."


def _named(condition: str, units: Sequence[Unit]) -> list[Concept]:
    titled = title_terms(units)
    concepts = concepts_of(words(_REFERRAL_WORDS.sub(" ", condition)))
    return [c for c in concepts if c.weight > _TELLING and not (c.own and titled.issuperset(c.own))]
