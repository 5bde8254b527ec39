"""A quantity where it stands, and the words that tell what it is said of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from grounding.citations.claims import Claim
from grounding.citations.units import Unit
from grounding.text.concepts import rarity
from grounding.text.cues import is_negated
from grounding.text.quantities import Quantity, quantities
from grounding.text.tokens import content_words, stem

ROLE_WEIGHT = 2.0
_BREAK = regex.compile(r";|,? (?:and|or|but|while|whereas|then) |, (?=\p{L})")
_NEGATED_BOUND = regex.compile(r"(?i)\bno (?:\w+er|more|less) than")
_REASON = regex.compile(r"(?i)(?:, (?:so|as|even)|\b(?:so that|because|unless)) .*")
_LABEL = regex.compile(r"[^:;\d]+:(?!.*:)")  # "Gout: …" is said of each number after it
_RATE_WORDS = ("daily", "day", "weekly", "dose", "dosage", "doses")  # they go with any dose
# The part that a dose plays, by stem. These words are common, and decide everything.
_ROLES = {
    **dict.fromkeys(("max", "maxim", "maximum", "highest", "limit", "exceed"), "maximum"),
    **dict.fromkeys(("start", "initi", "begin"), "start"),
    **dict.fromkeys(("child", "children", "pediatr", "kid"), "child"),
    **dict.fromkeys(("usual", "normal", "typic"), "usual"),
    **{role: role for role in ("adult", "adolesc", "minimum", "mainten", "befor", "after")},
}
_STAGES = {"start", "usual", "mainten", "maximum"}


@dataclass(frozen=True)
class Stated:
    quantity: Quantity
    text: str  # the sentence that it stands in
    context: str  # with its lead-in and headings

    @property
    def words(self) -> str:
        return self.text[self.quantity.start : self.quantity.end]

    @property
    def recurs(self) -> bool:
        return self.text[: self.quantity.start].lower().endswith("every ")

    @property
    def is_denied(self) -> bool:
        """A "not" in the reason or exception that follows denies nothing of the quantity."""
        reason = _REASON.search(self.text, self.quantity.end)
        context = self.context.replace(reason[0], "") if reason else self.context
        return is_negated(_NEGATED_BOUND.sub("", context))

    @cached_property
    def neighbours(self) -> dict[str, float]:
        """The words of its clause, up to where another quantity of its kind takes over."""
        mine, text = self.quantity, self.text
        start, end = 0, len(text)
        for other in quantities(text):
            if other.measure == mine.measure and other.end <= mine.start:
                cuts = list(_BREAK.finditer(text, other.end, mine.start))
                start = cuts[-1].end() if cuts else other.end
            elif other.measure == mine.measure and mine.end <= other.start < end:
                cuts = list(_BREAK.finditer(text, mine.end, other.start))
                end = cuts[-1].start() if cuts else other.start
        ceiling = mine.bound == ("lower" if self.is_denied else "upper") and mine.is_dose
        label = _LABEL.match(text, 0, mine.start)
        clause = f"{label[0] if label else ''} {text[start : mine.start]} {text[mine.end : end]}"
        return weighted(f"{clause} {'maximum' * ceiling}")

    @cached_property
    def _around(self) -> set[str]:
        """A starting dose is not the usual one beside it."""
        terms = set(weighted(self.context))
        return terms if _STAGES.isdisjoint(self.neighbours) else terms - _STAGES

    def fit(self, wanted: dict[str, float]) -> float:
        near, around = self.neighbours, self._around
        return sum(w * (1.0 if t in near else 0.8 * (t in around)) for t, w in wanted.items())


def spoken_in(units: Sequence[Unit]) -> list[Stated]:
    return [Stated(q, unit.spoken, unit.in_context) for unit in units for q in unit.quantities]


def stated_in(units: Sequence[Unit]) -> list[Stated]:
    """A figure in a heading or a lead-in is said of each thing under it."""
    return spoken_in(units) + [
        Stated(q, above.spoken, unit.in_context)
        for unit in units
        for above in unit.above
        for q in above.quantities
    ]


def claimed_in(claim: Claim) -> list[Stated]:
    """An item's own numbers go by its own words. Its lead-in's go by both."""
    item = claim.text[len(claim.lead_in.rstrip(":. ")) :] if claim.lead_in else claim.text
    own = [Stated(q, item, claim.text) for q in quantities(item)]
    return own + [Stated(q, claim.text, claim.text) for q in quantities(claim.lead_in)]


def weighted(text: str) -> dict[str, float]:
    weights = {}
    for word in content_words(regex.sub(r"(?i)\bthe most\b", "maximum", text)):
        if word in _RATE_WORDS:
            continue
        marked = word[0].isdigit() or stem(word) in _ROLES
        weights[_ROLES.get(stem(word), stem(word))] = ROLE_WEIGHT if marked else rarity(word)
    return weights
