"""Which units of the cited passages speak of a claim, and the premise that they make."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import regex

from grounding.citations.units import Unit
from grounding.text.concepts import Concept, concepts_of
from grounding.text.context import section_path
from grounding.text.quantities import Quantity, quantities
from grounding.text.sentences import is_closed
from grounding.text.tokens import terms, words

_UNDER_HEADING = 0.6  # of a match in the unit itself
_QUANTITY_WEIGHT, _NEXT_DOOR, _WHOLE = 2.5, 1.0, 0.25
# Every European leaflet bars patients under this heading, and the model reads it as leave to take.
_MISLEADS = regex.compile(r"(?i)[\d. ]*what you need to know before you (?:take|use) [^.,:]+")


@dataclass(frozen=True)
class Window:
    units: Sequence[Unit]  # in the passages' order
    core: Sequence[Unit]  # those that were chosen for themselves

    @property
    def premise(self) -> str:
        parts = []
        for passage, own in groupby(self.units, key=lambda unit: unit.passage):
            path = [part for part in section_path(passage.section) if not _MISLEADS.fullmatch(part)]
            section = " - ".join(path[-2:])[-160:]
            lines = [(passage.product or passage.title or "")[:70], section]
            parts += [f"{line}." for line in lines if line]
            parts += [_ended(u) for u in own if not _MISLEADS.fullmatch(u.spoken)]
        return " ".join(parts)


def _ended(unit: Unit) -> str:
    text = unit.spoken
    return text if is_closed(text) or text[-1:] in ":,;" else text + (";" if unit.is_item else ":")


class Finder:
    """Lexical, so that it costs next to nothing beside the model."""

    def __init__(self, claim: str, units: Sequence[Unit], referent: str = "") -> None:
        self.units = units
        own = [c for c in concepts_of(words(claim)) if not c.own or not c.own[0][0].isdigit()]
        borrowed = [c for c in concepts_of(words(referent)) if c not in own]
        self.concepts = own
        named = title_terms(units)
        wanted = [(c, c.weight) for c in own] + [(c, c.weight / 2) for c in borrowed]
        wanted = [(c, weight / (5 if named.issuperset(c.own) else 1)) for c, weight in wanted]
        amounts = quantities(claim)
        self._gains = {
            unit: [w * _met(c, unit) for c, w in wanted]
            + [_QUANTITY_WEIGHT * _given(amount, unit) for amount in amounts]
            for unit in units
        }

    def worth(self, unit: Unit) -> float:
        return sum(self._gains[unit])

    def ranked(self) -> list[Unit]:
        """A heading or a lead-in comes in with what stands under it, if anything does."""
        heads = {above for unit in self.units if not unit.leads for above in unit.above}
        whole = [unit for unit in self.units if not unit.leads or unit not in heads]
        return sorted(whole, key=lambda unit: (-self.worth(unit), len(unit.text)))

    def best(self, share: float) -> list[Unit]:
        """The first of `ranked`, and those worth at least that share of it."""
        ranked = self.ranked()
        return [unit for unit in ranked if self.worth(unit) >= share * self.worth(ranked[0])]

    def coverage(self, units: Iterable[Unit]) -> float:
        """The share of the claim's own words, by weight, that these units have."""
        found = frozenset().union(*(u.context_terms for u in units), title_terms(self.units))
        return share_met(self.concepts, found)

    def window(self, room: int, *, fill: bool = False) -> Window:
        """Within that many words: each unit that adds most, with all that it is read under."""
        chosen: dict[Unit, None] = {}
        core: list[Unit] = []
        had = [0.0] * len(next(iter(self._gains.values()), ()))

        def added(unit: Unit) -> float:
            gains = self._gains[unit]
            new = sum(max(0.0, g - h) for g, h in zip(gains, had, strict=True))
            return new + 0.1 * sum(gains) + (nearness.get(unit, 0.0) if fill else 0.0)

        def merit(unit: Unit) -> float:
            """A sentence that has much of the claim is better than one that has a stray word."""
            return added(unit) + _WHOLE * self.worth(unit)

        nearness: dict[Unit, float] = {}
        waiting = self.ranked()[:60]
        while waiting:
            least = 0.0 if fill or not core else 0.4 if len(core) < 2 else 1.2
            if not (waiting := [unit for unit in waiting if added(unit) >= least]):
                break
            unit = max(waiting, key=merit)
            waiting.remove(unit)
            if core and unit.closes and not any(unit in other.beside for other in chosen):
                continue  # "if any of the above apply" would seem to close another list
            # A row is spoken with its headings, so they need not come twice.
            above = [u for u in unit.above if " | " not in u.text or " | " in unit.spoken]
            group = dict.fromkeys([*openings(unit, self.units), *above, unit, *unit.beside])
            if core and sum(len(u.text.split()) for u in chosen | group) > room:
                continue
            chosen |= group
            core.append(unit)
            had = list(map(max, had, self._gains[unit]))
            nearness = nearness or self._around(unit)
        return Window([unit for unit in self.units if unit in chosen], core)

    def _around(self, best: Unit) -> dict[Unit, float]:
        """What a claim adds in other words most often comes from the sentences next door."""
        place = self.units.index(best)
        return {
            unit: _NEXT_DOOR / (other - place if other > place else place - other + 0.5)
            for other, unit in enumerate(self.units)
            if unit is not best and unit.passage is best.passage
        }


def known_terms(text: str) -> set[str]:
    """Its own terms, and those that mean the same."""
    return {term for concept in concepts_of(words(text)) for term in concept.own + concept.alike}


def apart_from(concepts: Iterable[Concept], known: frozenset[str]) -> list[Concept]:
    """Those with a term of their own that is none of these."""
    return [concept for concept in concepts if not known.issuperset(concept.own)]


def share_met(concepts: Sequence[Concept], found: Collection[str]) -> float:
    total = sum(concept.weight for concept in concepts)
    return (
        sum(concept.weight * concept.match(found) for concept in concepts) / total if total else 0.0
    )


def _met(concept: Concept, unit: Unit) -> float:
    own = concept.match(unit.terms)
    return (
        own
        if own >= _UNDER_HEADING
        else max(own, _UNDER_HEADING * concept.match(unit.context_terms))
    )


def _given(amount: Quantity, unit: Unit) -> float:
    """In full where the unit has each of its values, and its bound."""

    def likeness(other: Quantity) -> float:
        shared = sum(other.has(amount, place) for place in range(len(amount.values)))
        whole = shared / max(len(amount.values), len(other.values))
        return (0.6 + 0.2 * whole + 0.2 * (other.bound == amount.bound)) * bool(shared)

    above = (_UNDER_HEADING * likeness(q) for other in unit.above for q in other.quantities)
    return max([*map(likeness, unit.quantities), *above], default=0.0)


def openings(unit: Unit, units: Sequence[Unit]) -> list[Unit]:
    """A passage with no title of its own may open with one."""
    first = next(other for other in units if other.passage is unit.passage)
    untitled = not (first.passage.title or first.passage.product)
    return [first] if untitled and not is_closed(first.text) and len(first.text) < 120 else []


def title_terms(units: Sequence[Unit]) -> frozenset[str]:
    firsts = [next(own) for _, own in groupby(units, key=lambda unit: unit.passage.id)]
    titles = [f"{unit.passage.title or ''} {unit.passage.product or ''}" for unit in firsts]
    titles += [opening.text for unit in firsts for opening in openings(unit, [unit])]
    return frozenset(terms(" ".join(titles)))
