"""“6 hours before it or 2 hours after it”, with the two sides swapped. Models pass that."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from grounding.citations.evidence import title_terms
from grounding.citations.units import Unit
from grounding.text.concepts import EVERYWHERE
from grounding.text.quantities import Quantity, quantities
from grounding.text.tokens import terms

_SIDE = regex.compile(
    r"(?i)(?: or (?:more|longer))? (?:(?P<before>before|prior to)|after(?:wards)?)\b"
    r"(?P<event>(?:(?! before | after | or | and )[^,.;:()])*)"
)
_DOSE = frozenset(terms("dose doses dosing taking using administration intake")) | EVERYWHERE


class _Gap(NamedTuple):
    length: Quantity
    is_earlier: bool  # the other thing comes before the dose


def sides_swapped(claim: str, units: Sequence[Unit]) -> Iterator[str]:
    own = title_terms(units)
    if not (claimed := _gaps(claim, own)):
        return
    stated = {unit: _gaps(unit.spoken, own) for unit in units}
    for gap in claimed:
        sides = {g.is_earlier for gaps in stated.values() for g in gaps if _is_as_long(g, gap)}
        if sides != {not gap.is_earlier}:
            continue
        for unit, gaps in stated.items():
            if any(_is_as_long(g, gap) for g in gaps) and len({g.is_earlier for g in gaps}) > 1:
                yield f"The passage has before and after the other way round: “{unit.text[:200]}”"


def _is_as_long(one: _Gap, other: _Gap) -> bool:
    return one.length.has(other.length, 0)


def _gaps(text: str, own: frozenset[str]) -> list[_Gap]:
    """ "2 hours after the dose" and "2 hours before the antacid" say the same."""
    sides = [
        (quantity, side)
        for quantity in quantities(text)
        if quantity.measure == "time" and (side := _SIDE.match(text, quantity.end))
    ]
    events = [_is_the_dose(side["event"], own) for _, side in sides]
    shared = {event for event in events if event is not None}
    gaps = []
    for (quantity, side), event in zip(sides, events, strict=True):
        if event is not None or len(shared) == 1:
            from_dose = min(shared) if event is None else event
            gaps.append(_Gap(quantity, bool(side["before"]) == from_dose))
    return gaps


def _is_the_dose(event: str, own: frozenset[str]) -> bool | None:
    """None where no word says what the time is counted from."""
    named = set(terms(event))
    if named - own - _DOSE:
        return None if named & (own - _DOSE) else False
    return True if named - set(terms("take taking use using")) else None
