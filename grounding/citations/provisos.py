"""Leave to take a medicine, given without the proviso that the passage puts on it.

A proviso is often in light words ("unless it is almost time"), which `conditions` cannot weigh.
"""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.evidence import Finder, apart_from, known_terms, share_met
from grounding.citations.units import Unit
from grounding.text.concepts import concepts_of
from grounding.text.cues import TOLD_OTHERWISE, is_negated, populations
from grounding.text.quantities import quantities
from grounding.text.tokens import terms, words

_PERMITS = regex.compile(
    r"(?i)(?:^|[,:] |\b(?:when|how) to |\b(?:can|may|should|just|simply|also)(?: \w+ly| also)? )"
    r"(?:take|give|use|have|inject|be (?:taken|given|used))\b"
    r"|\b(?:is|are|['’]s) (?:\w+ )?(?:used|suitable|meant) (?:for|in|with|alongside|together)\b"
    r"|\b(?:can|may) (?:stop|continue|carry on|keep (?:taking|using)|skip"
    r"|(?:change|increase) \w+ dose)\b"
)
_REST = r"((?:[^,.;:]|[.,]\d)*)"
_EXCEPTION = regex.compile(
    rf"(?i)(?:\b(?:unless|except (?:if|when)|provided|as long as|only(?: \S+){{0,4}} (?:if|when)"
    r"|but not (?:later than|within|if|when)"
    r"|without (?:first )?(?=talking|speaking|consulting|asking|checking))|^(?:but|however,) if)"
    rf"\b{_REST}"
)
_SAYS_SO = regex.compile(r"(?i)\b(?:on|under|with) (?:\w+(?:['’]s)? ){1,2}(?:advice|supervision)\b")
_CARER = regex.compile(r"(?i)\b(?:doctor|prescri|medical|advi[cs]e|specialist|gp\b|provider)")
_ONCE = regex.compile(r"(?i)\b(?:once|after)\b((?:(?! and | then )[^,.;:])*)")
_WITH_FOOD = regex.compile(r"(?i)(?<!or without )\bwith (?:food|a meal)\b(?! or)")
_FOOD = regex.compile(r"(?i)food|meal|\beat|breakfast|lunch|dinner|snack")
_TOGETHER = regex.compile(r"(?i)\b(?:together|same time|after(?:wards)?)\b")
_AGED = regex.compile(
    r"(?i)(?:\b(?:aged?|ages|from|between|is|turned|(?:child(?:ren)?|kids?)(?: of)?)"
    r"|['’]s)[ -]$"
)
_EXCEEDS = regex.compile(r"(?i)\b(?:exceed|(?:more|longer) than|over) $")
_WEIGHS = regex.compile(r"(?i)\bweigh(?:s|ing|t)?\b")
_RESTRICTS = regex.compile(
    r"(?i)\b(?:unless|except|provided|providing|(?:as|so) long as|only|but|otherwise|within"
    r"|if|when(?! you remember))\b"
)
_RESTS_ON, _TIED, _TOUCHED = 0.35, 0.85, 0.2


def dropped_proviso(claim: str, finder: Finder, question: str, answer: str) -> str | None:
    if not _permits(claim):
        return None
    about = finder.best(_TIED)[:4]
    if finder.coverage(about[:1]) < _RESTS_ON:
        return None
    faults = {unit: next(_left_out(unit, finder, claim, question, answer), None) for unit in about}
    if any(_gives_leave(unit, finder) and not fault for unit, fault in faults.items()):
        return None
    fault = next(filter(None, faults.values()), None)
    return fault and f"The passage allows this only with a proviso: “{fault}”."


def _gives_leave(unit: Unit, finder: Finder) -> bool:
    """It permits, or plainly states all of the claim: "The dose is one tablet"."""
    is_plain = not is_negated(unit.in_context) and not _RESTRICTS.search(unit.in_context)
    return _permits(unit.spoken) or (is_plain and finder.coverage([unit]) >= _TIED)


def _permits(text: str) -> bool:
    found = _PERMITS.search(text)
    return found is not None and not is_negated(text[: found.end()])


def _left_out(unit: Unit, finder: Finder, claim: str, question: str, answer: str) -> Iterator[str]:
    for stated in (unit, *(other for other in unit.beside if other.start > unit.start)):
        for exception in _EXCEPTION.finditer(stated.spoken):
            if TOLD_OTHERWISE.search(exception[1]) or _keeps_to_limit(claim, stated):
                continue
            if not _is_kept(exception[1], unit, claim, answer):
                yield exception[0].strip()
    if (advice := _SAYS_SO.search(unit.text)) and not _CARER.search(answer):
        yield advice[0]
    for clause in regex.split(r"(?i)\bor\b", unit.text):
        timed = _TOGETHER.search(clause) and _TOGETHER.search(claim)
        if timed and _WITH_FOOD.search(clause) and not _FOOD.search(f"{question} {claim}"):
            yield clause.strip(" ,.")
    weighed = [u for u in (unit, *_needed_with(unit, finder)) if _WEIGHS.search(u.text)]
    limits = [q for u in weighed for q in u.quantities if q.measure == "weight" and q.bound]
    given = quantities(f"{question} {answer}")
    if limits and not any(q.measure in ("weight", "pounds") for q in given):
        yield weighed[0].spoken[:200]


def _keeps_to_limit(claim: str, unit: Unit) -> bool:
    """ "Not for more than 3 days without advice" asks nothing of "for 3 days"."""
    within = [q for q in quantities(claim) if q.bound != "lower"]
    banned = [
        q
        for q in unit.quantities
        if _EXCEEDS.search(before := unit.spoken[: q.start]) and is_negated(before)
    ]
    return any(given.has(excess, 0) for given in within for excess in banned)


def _is_kept(proviso: str, unit: Unit, claim: str, answer: str) -> bool:
    """Any restriction of the claim's own will do. One elsewhere must share its words."""
    if _CARER.search(proviso) and any(map(_CARER.search, _ONCE.findall(claim))):
        return True
    rest = unit.context_terms - set(terms(proviso))
    for found in _RESTRICTS.finditer(claim):
        clause = regex.split(r"[,.;:]", claim[found.end() :])[0]
        if share_met(concepts_of(words(clause)), rest) < 0.5:
            return True
    if limits := [q for q in quantities(proviso) if q.measure]:
        return any(given.has(limits[0], 0) for given in quantities(answer))
    wanted = apart_from(concepts_of(words(proviso)), rest)
    known = known_terms(answer)
    return not wanted or (bool(_RESTRICTS.search(answer)) and share_met(wanted, known) > _TOUCHED)


def _needed_with(unit: Unit, finder: Finder) -> list[Unit]:
    """The items of its list, where they are joined by "and"."""
    lead_in = unit if unit.leads else unit.above[-1] if unit.is_item and unit.above else None
    items = [other for other in finder.units if other.is_item and lead_in in other.above[-1:]]
    return items if any(item.text.endswith(" and") for item in items) else []


def unaged_dose(claim: str, units: Sequence[Unit], question: str, answer: str) -> Iterator[str]:
    """A dose for children of one age or weight, given as a dose for children."""
    doses = [q for q in quantities(claim) if q.is_dose_size]
    if not doses or populations(claim) != {"children"} or _gives_size(f"{question} {answer}"):
        return
    giving = [unit for unit in units if any(q.has(doses[0], 0) for q in unit.quantities)]
    if giving and all(_gives_size(unit.in_context) for unit in giving):
        yield "The passage gives this dose only for children of some ages or weights. Say which."


def _gives_size(text: str) -> bool:
    """An age or a weight. A bare number after "aged" or "under" is an age."""
    return any(
        q.is_age_or_weight
        or (not q.measure and (q.bound or _AGED.search(text, 0, q.start)))
        or (q.measure == "time" and regex.match(r"[ -]old", text[q.end :]))
        for q in quantities(text)
    )
