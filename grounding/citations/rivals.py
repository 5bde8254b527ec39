"""A number that the passage gives, but for something else. A model that sees both passes either.

So the claim's words are matched with each number's, and the models compare the claim with its twin,
which has the other number.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import regex

from grounding.citations.claims import Claim
from grounding.citations.evidence import title_terms
from grounding.citations.judge import Chances, Judge
from grounding.citations.stated import ROLE_WEIGHT, Stated, weighted
from grounding.citations.units import Unit
from grounding.text.cues import populations
from grounding.text.tokens import content_words, stem

Pairing = Callable[[Claim], tuple[str, str]]  # a claim's premise and hypothesis
Test = Callable[[Claim], bool]

_LEVEL = regex.compile(r"(?i) ?(?:/ ?|per )(?:d?l|(?:deci)?lit(?:re|er))\b")  # in blood: no dose
_DAY_OF_LIMIT = regex.compile(r"(?i)\b(?:in|per)(?: any| a)? 24$")
_TELLING = 0.7  # a commoner word says nothing of what a number belongs to
_CLOSE, _MOST_TWINS = 0.45, 3
# In log odds: the twin's gain over the claim, summed over the models.
_PREFERRED, _REFUTED = 2.0, -8.0
_NOISE = 1e-4


@dataclass(frozen=True)
class Rival:
    own: Stated
    other: Stated
    lead: float  # by which its words fit the claim better than those of the claim's own number
    is_clear: bool  # the words alone are reason to reject

    @property
    def reason(self) -> str:
        other, own = self.other.words, self.own.words
        return f"For that, the passage gives “{other}”; “{own}” belongs to something else."


def rivals_of(
    claim: Claim, claimed: Sequence[Stated], stated: Sequence[Stated], units: Sequence[Unit]
) -> list[Rival]:
    """The passages' other numbers that fit the claim about as well as its own, the best first."""
    referent, titled = claim.referent or _scope(claim, units), title_terms(units)
    found = [rival for own in claimed for rival in _rivals(own, stated, referent, titled)]
    return sorted(found, key=lambda rival: (not rival.is_clear, -rival.lead))


def by_words(claim: Claim, rivals: Sequence[Rival], pair: Pairing, judge: Judge) -> str | None:
    """Words mislead too. The fault stands unless each model takes the claim and not its twin."""
    for rival in filter(lambda rival: rival.is_clear, rivals):
        own, twin = pair(claim), pair(_twin(claim, rival))
        gain = 0.0
        for ask in (judge.quickly, judge.surely):
            if (mine := ask(*own)) and (other := ask(*twin)):
                if not other.entailed < 0.5 <= mine.entailed:
                    return rival.reason
                gain += _odds(other) - _odds(mine)
        if gain > _REFUTED:
            return rival.reason
    return None


def by_models(
    claim: Claim, rivals: Sequence[Rival], pair: Pairing, judge: Judge, is_faulty: Test
) -> str | None:
    """The models have passed the claim. It fails if each likes a sound twin better."""
    close = [r for r in rivals if not r.is_clear and not r.own.quantity.is_age_or_weight]
    for rival in close[:_MOST_TWINS]:
        own, twin = pair(claim), pair(_twin(claim, rival))
        gains: list[float] = []
        for ask in (judge.quickly, judge.surely):
            if min(gains, default=1) > 0 and (mine := ask(*own)) and (other := ask(*twin)):
                gains.append(_odds(other) - _odds(mine))
        if sum(gains) >= _PREFERRED and min(gains) > 0 and not is_faulty(_twin(claim, rival)):
            return rival.reason
    return None


def _odds(chances: Chances) -> float:
    return math.log((chances.entailed + _NOISE) / (1 - chances.entailed + _NOISE))


def _twin(claim: Claim, rival: Rival) -> Claim:
    """The number's own sentence ends both the claim's text and its hypothesis."""
    own = rival.own

    def changed(text: str) -> str:
        shift = len(text.rstrip(".!:, ")) - len(own.text.rstrip(".!:, "))
        start, end = shift + own.quantity.start, shift + own.quantity.end
        return text[:start] + rival.other.words + text[end:]

    return replace(claim, text=changed(claim.text), hypothesis=changed(claim.hypothesis))


def _scope(claim: Claim, units: Sequence[Unit]) -> str:
    """Whom the sentences before spoke of, in the words of the passages' headings."""
    if populations(claim.text):
        return ""
    headings = {term for unit in units for above in unit.above for term in above.terms}
    return " ".join(w for w in content_words(claim.context) if w.isalpha() and stem(w) in headings)


def _kind(stated: Stated) -> tuple[str, bool, bool]:
    quantity = stated.quantity
    return quantity.measure, quantity.ordinal, bool(_LEVEL.match(stated.text, quantity.end))


def _is_addend(stated: Stated) -> bool:
    """ "7.5 ml (5 ml + 2.5 ml)" gives no dose of 5 ml."""
    before, after = stated.text[: stated.quantity.start], stated.text[stated.quantity.end :]
    return before.rstrip().endswith("+") or after.lstrip().startswith("+")


def _sides(own: Stated, stated: Sequence[Stated]) -> tuple[list[Stated], list[Stated]]:
    """Among the quantities of its kind: those that give it, and those that do not."""
    mine, right, wrong = own.quantity, [], []
    for other in stated:
        if mine.measure and _kind(other) == _kind(own):
            shared = [other.quantity.has(mine, place) for place in range(len(mine.values))]
            if all(shared):
                right.append(other)
            elif not any(shared) or len(other.quantity.values) > 1:
                wrong.append(other)
    if not regex.search(r"\+|\b(?:plus|and|then|spoon\w*)\b", own.text):
        right = [other for other in right if not _is_addend(other)] or right
    if own.recurs and any(other.recurs for other in right):
        wrong = [other for other in wrong if other.recurs]
    return right, wrong


def _rivals(
    own: Stated, stated: Sequence[Stated], referent: str, titled: frozenset[str]
) -> Iterator[Rival]:
    right, wrong = _sides(own, stated)
    if not right or not wrong or _DAY_OF_LIMIT.search(own.text[: own.quantity.start + 2]):
        return
    wanted = {term: weight / 2 for term, weight in weighted(referent).items()} | own.neighbours
    wanted = {term: weight for term, weight in wanted.items() if term not in titled}
    fits = {other: other.fit(wanted) for other in right + wrong}
    meant, seen = max(right, key=fits.__getitem__), set[tuple[float, ...]]()
    for other in sorted(wrong, key=lambda other: -fits[other]):
        lead = fits[other] - fits[meant]
        is_clear = not seen and _is_clear(other, meant, wanted)
        if (is_clear or lead > -_CLOSE) and other.quantity.values not in seen:
            yield Rival(own, other, lead, is_clear)
        seen.add(other.quantity.values)


def _is_clear(other: Stated, meant: Stated, wanted: dict[str, float]) -> bool:
    leads = [other.fit({t: w}) - meant.fit({t: w}) for t, w in wanted.items() if w >= _TELLING]
    unopposed = bool(leads) and min(leads) > -_TELLING / 2 and max(leads) > _TELLING
    return sum(leads) > ROLE_WEIGHT * (0.7 if unopposed else 1.5)
