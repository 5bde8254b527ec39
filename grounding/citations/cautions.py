"""What a supported sentence leaves out. These warn, and fail nothing."""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.units import Unit
from grounding.citations.urgency import is_urgent
from grounding.text.cues import URGENT, are_apart, is_negated, populations
from grounding.text.quantities import Quantity, quantities

_LIMIT = regex.compile(r"(?i)\bmax(?:imum)?\b|\bexceed")
_AGE = regex.compile(
    r"(?i)\b(\d{1,3})[ -](?:years?|yrs?)[ -]old|\bI(?:['’]m| am) (\d{2})\b(?! ?(?:kg|weeks|months))"
)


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
