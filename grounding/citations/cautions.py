"""What a supported sentence leaves out. These warn, and fail nothing."""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.evidence import share_met
from grounding.citations.units import Unit
from grounding.text.concepts import concepts_of
from grounding.text.cues import URGENT, are_apart, is_negated, populations
from grounding.text.quantities import Quantity, quantities
from grounding.text.tokens import words

_LIMIT = regex.compile(r"(?i)\bmax(?:imum)?\b|\bexceed")
_REFERRAL_WORDS = regex.compile(
    r"(?i)\b(?:doctor|pharmacist|nurse|gp|talk|speak|ask|tell|check|contact|see|call|provider|healthcare|please"
    r"|happens?|notice|experience|side effects?|symptoms?|any)\b"
)
_AGE = regex.compile(
    r"(?i)\b(\d{1,3})[ -](?:years?|yrs?)[ -]old|\bI(?:['’]m| am) (\d{2})\b(?! ?(?:kg|weeks|months))"
)


def is_urgent(unit: Unit) -> bool:
    return any(URGENT.search(other.text) for other in (unit, *unit.above, *unit.beside))


def urgent_unit(condition: str, units: Sequence[Unit]) -> Unit | None:
    """A unit that wants urgent action on what a referral's condition names."""
    wanted = [c for c in concepts_of(words(_REFERRAL_WORDS.sub(" ", condition))) if c.weight > 1.2]
    urgent = [unit for unit in units if is_urgent(unit)]

    def share(unit: Unit) -> float:
        return share_met(wanted, unit.terms.union(*(other.terms for other in unit.beside)))

    best = max(urgent, key=share, default=None)
    return best if best and share(best) >= 0.6 else None


def cautions(
    claim: str, evidence: Sequence[Unit], units: Sequence[Unit], answer: str, question: str
) -> Iterator[str]:
    """Each begins with a code and a colon."""
    for id in dict.fromkeys(unit.passage.id for unit in units if unit.passage.incomplete):
        yield f"incomplete: part of the section of [{id}] could not be read."
    if any(quantity.is_dose for quantity in quantities(claim)):
        given = quantities(answer)
        limits = [(u, q) for u in units for q in u.quantities if _is_limit(q, u)]
        if limits and not any(other.has(limit, 0) for _, limit in limits for other in given):
            yield f"limit_left_out: the passage also says “{limits[0][0].text[:200]}”"
    if not URGENT.search(answer):
        acting = [u for u in units if u in evidence[:1] or any(e in u.beside for e in evidence[:1])]
        if any(map(is_urgent, acting)):
            yield "urgent_action_left_out: the passage says to get help at once for this."
    stated = populations(claim) or populations(" ".join(unit.in_context for unit in evidence[:1]))
    if are_apart(asked := _asked_about(question), stated):
        yield f"other_population: this is about {min(stated)}, and the question about {min(asked)}."


def _is_limit(quantity: Quantity, unit: Unit) -> bool:
    forbidden = quantity.bound == "lower" and is_negated(unit.text)
    return quantity.is_dose and (forbidden or bool(_LIMIT.search(unit.spoken[: quantity.start])))


def _asked_about(question: str) -> set[str]:
    ages = [int(found[1] or found[2]) for found in _AGE.finditer(question)]
    return {
        "children" if age < 18 else "adults" if age < 65 else "older people" for age in ages
    } or populations(question)
