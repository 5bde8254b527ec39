"""A claim that lists things. A model passes it when most are right, and doubts it when many."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from grounding.citations.claims import Claim
from grounding.citations.evidence import apart_from, known_terms, share_met, title_terms
from grounding.citations.rows import uncapitalised
from grounding.citations.units import Unit
from grounding.text.concepts import Concept, concepts_of
from grounding.text.quantities import quantities
from grounding.text.tokens import words

_OPENER = regex.compile(r"(?ir)(?:\b(?:such as|includes?|including|like|are|get|causes?)|:) ")
_BETWEEN = regex.compile(r"(?:[,;] (?:and |or )?| and | or )(?![^()]*\))")
_GOVERNS = regex.compile(r"(?i)\b(?:if|when|unless|but|only|without|not|until)\b|n['’]t\b")
_MOST_ENTRIES, _LONGEST_ENTRY, _NAMED = 12, 7, 0.7
_TOUCHED, _TELLING = 0.3, 2.0


def entries_of(claim: Claim) -> dict[str, Claim]:
    """Each thing that it lists at its end, with the claim that it makes of that thing alone."""
    listing = _listing(claim)
    entries = _BETWEEN.split(listing)
    if not 1 < len(entries) <= _MOST_ENTRIES or quantities(listing) or _GOVERNS.search(listing):
        return {}
    if any(not 0 < len(entry.split()) <= _LONGEST_ENTRY for entry in entries):
        return {}
    before = claim.text.rpartition(listing)[0]
    return {
        entry: replace(
            claim,
            text=before + entry,
            hypothesis=claim.hypothesis.rpartition(listing)[0] + f"{entry}.",
            cells=(*claim.cells[:-1], entry) if claim.cells else (),
        )
        for entry in entries
        if before and listing in claim.hypothesis
    }


def _listing(claim: Claim) -> str:
    text = claim.text.rstrip(".! ")
    if len(claim.cells) > 1:
        return uncapitalised(claim.cells[-1]).rstrip(".! ")
    if claim.lead_in:
        return text[len(claim.lead_in.rstrip(":. ")) :].lstrip(": ")
    opener = _OPENER.search(text)
    return text[opener.end() :] if opener else ""


def if_all_named(entries: dict[str, Claim], units: Sequence[Unit]) -> list[Claim]:
    """Alone, a fragment that the passages lack is too easily passed."""
    found = frozenset().union(*(unit.terms for unit in units))
    named = all(share_met(concepts_of(words(entry)), found) >= _NAMED for entry in entries)
    return list(entries.values()) if named else []


def from_another_list(claim: str, units: Sequence[Unit]) -> Iterator[str]:
    """It has the lead-in of one list, and an item that only another has."""
    if quantities(claim):
        return  # its numbers tell better where it belongs
    known, titled = known_terms(claim), title_terms(units)
    items = [unit for unit in units if unit.is_item and unit.above and " | " not in unit.text]
    lists = dict.fromkeys(item.above[-1] for item in items if item.above[-1].leads)

    def own(text: str) -> list[Concept]:
        return apart_from(concepts_of(words(text)), titled)

    def is_named(item: Unit, lead_in: Unit) -> bool:
        return any(concept.match(item.terms - lead_in.terms) >= _NAMED for concept in telling)

    telling = [concept for concept in own(claim) if concept.weight >= _TELLING]
    echoed = {lead_in: share_met(own(lead_in.text), known) for lead_in in lists}
    for lead_in in [lead_in for lead_in in lists if echoed[lead_in] >= _NAMED][:_MOST_ENTRIES]:
        if sum(concept.weight for concept in own(lead_in.text)) < _TELLING:
            continue
        named = [u for u in units if u is not lead_in and is_named(u, lead_in)]
        homes = [u.above[-1] if u.above and lead_in not in u.above else None for u in named]
        if homes and all(home and echoed.get(home, 1.0) <= _TOUCHED for home in homes):
            yield f"The passage lists “{named[0].spoken[:100]}” under “{named[0].above[-1].text}”."


def strays(entries: dict[str, Claim], units: Sequence[Unit]) -> list[Claim]:
    """Those that the passages list apart from the others, such as under another frequency."""
    items = [unit for unit in units if unit.is_item and unit.above]
    homes = {}
    for entry in entries:
        named = concepts_of(words(entry))
        homes[entry] = {
            next(u for u in reversed(item.above) if u.line != item.line or u is item.above[0])
            for item in items
            if share_met(named, item.terms) >= _NAMED
        }
    counts = Counter(home for some in homes.values() for home in some).most_common(2)
    if len(counts) < 2 or counts[0][1] == sum(map(bool, homes.values())):
        return []
    usual = counts[0][0] if counts[0][1] > counts[1][1] else None
    return [entries[entry] for entry, some in homes.items() if some and usual not in some]
