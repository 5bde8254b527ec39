"""A claim that keeps a passage's advice and drops its condition. NLI models seldom notice."""

from collections.abc import Iterator

import regex

from grounding.citations.evidence import Finder, apart_from, known_terms, share_met, title_terms
from grounding.citations.units import Unit
from grounding.text.concepts import EVERYWHERE, concepts_of, rarity
from grounding.text.cues import TOLD_OTHERWISE, is_negated
from grounding.text.quantities import quantities
from grounding.text.tokens import terms, words

_PEOPLE = r"(?:patients|people|those|adults|children)"
_WHO = rf"who (?:have|are|weigh|require|need)|{_PEOPLE} (?:requiring|needing)"
_OPENER = rf"if|unless|provided|as long as|{_WHO}|(?:for|in) {_PEOPLE} (?:with|suffering from)"
# A condition on a sentence's subject ends at its verb.
_CONDITION = regex.compile(
    rf"(?i)\b(?|(?:{_WHO})\b((?:(?! (?:may|should|can|must|need) )[^,.;:]|[.,]\d)*)"
    rf"|(?:{_OPENER})\b((?:(?! (?:may|should) be )[^,.;:]|[.,]\d)*))"
)
_ASIDE = regex.compile(r"\s*\([^()]*\)")
_ALSO = regex.compile(
    r"(?i) and (?!over|above|older|under|less|more|\d|tell|call|see|talk|seek|stop)"
)
_OR_IF = regex.compile(r"(?i) or if ")
_POINTS_TO_LIST = regex.compile(r"(?i)\b(?:the following|these|such|below)\b")
_SUCH_AS = regex.compile(r"(?i)\b(?:such as|like|including)\b")
_UP_TO_OR = regex.compile(r"(?:(?:[,;][^,.;:]*)*?[,;]|(?:, \w+)+) (?:and/)?or [^,.;:]*")
# "Even if you feel well" and "before you start and if you get symptoms" restrict nothing.
_ONLY_ADDS = regex.compile(
    r"(?i)\b(?:even|especially|particularly|(?:before|after|when|during)\b[^,.;:]*,? (?:and|or)) $"
)
# A reason or a remark that names its own subject holds without the condition.
_REMARK = regex.compile(
    r"(?i), (?:as|because|since) (?!this|that|they|you)[^,.;]*|(?:\S+ ){0,3}\S+, which [^,.;]*"
)
_MAY_HARM = regex.compile(r"(?i)^(?:(?!you\b)[^,;]){1,40} (?:may|might|can|could) (?!be\b)[^,;]*$")
_FOR_THOSE_WHO = regex.compile(r"(?i)\bwho (?:have|are|weigh):$")
_TWICE = regex.compile(r"(?i)\b(?:twice|second)\b")
_SEVERE = regex.compile(r"(?i)\bsevere")
_SEVERE_OR_SO = regex.compile(
    r"(?i)\b(?:severe|serious|bad|major|intense|strong|very|extreme|significant|lot|advanced)"
)
_QUALIFIED = regex.compile(
    rf"(?i)\b(?:{_OPENER}|when(?:ever)?|who|after|once|since|while|with|for|in (?:that )?case)\b|:"
)
_HINTED, _TELLING, _MOST_TIED, _NEAREST = 0.35, 1.2, 4, 20
_TIED, _GOVERNED, _TOUCHED, _STATED, _WEIGHTY = 0.93, 0.45, 0.1, 0.7, 2.0


def dropped_condition(claim: str, finder: Finder, context: str, answer: str) -> str | None:
    """`context` may state the condition for the claim: the question, or the sentences before."""
    about = finder.best(_TIED)[:_MOST_TIED]
    if finder.coverage(about[:1]) < _GOVERNED:
        return None  # the claim does not rest on one unit
    faults = [next(_dropped(unit, finder, claim, context, answer), None) for unit in about]
    return f"The passage says this only on a condition: “{faults[0]}”." if all(faults) else None


def other_grounds(finder: Finder) -> list[Unit]:
    """The passages without the units in doubt, if another has as much of the claim."""
    doubted = finder.best(_TIED)[:_MOST_TIED]
    rest = [u for u in finder.units if set(doubted).isdisjoint([u, *u.above, *u.beside])]
    had = finder.coverage(doubted[:1])
    near = set(finder.ranked()[:_NEAREST]).intersection(rest)
    return rest if any(finder.coverage([unit]) >= had for unit in near) else []


def _restrictions(text: str) -> Iterator[regex.Match[str]]:
    plain = _ASIDE.sub("", text)
    return (f for f in _CONDITION.finditer(plain) if not _ONLY_ADDS.search(plain, 0, f.start()))


def _conditions(unit: Unit) -> Iterator[tuple[str, bool]]:
    """Each condition on the unit, and whether the unit's own words hold the advice too."""
    for found in _restrictions(unit.spoken):
        # Without its exception, a prohibition is only stricter.
        if not (
            found[0].lower().startswith("unless")
            and (
                is_negated(unit.in_context.replace(found[0], "")) or TOLD_OTHERWISE.search(found[1])
            )
        ):
            yield found[1], True
    for lead_in in unit.above:
        for found in _restrictions(lead_in.text if lead_in.leads else ""):
            runs_on = unit.is_item and len(found[1].split()) < 3
            yield _ASIDE.sub("", unit.spoken) if runs_on else found[1], False


def _dropped(unit: Unit, finder: Finder, claim: str, context: str, answer: str) -> Iterator[str]:
    said, has_own = f"{claim} {context}", bool(_CONDITION.search(claim))
    known, elsewhere = known_terms(said), known_terms(answer)
    named = title_terms(finder.units)  # the medicine's name tells no advice from another
    claimed = apart_from(finder.concepts, named) or finder.concepts
    remarks = _REMARK.findall(unit.spoken) if _MAY_HARM.match(claim) else []
    if any(share_met(claimed, terms(remark)) >= _STATED for remark in remarks):
        return
    if not has_own:
        yield from _unnamed_group(unit, finder, known, elsewhere)
    for condition, in_unit in _conditions(unit):
        advice = unit.terms - set(terms(condition))
        # "• if you have gout" has no advice.
        inline = in_unit and (not unit.is_item or sum(map(rarity, advice)) >= 1)
        restates = has_own and finder.coverage([unit]) >= _TIED
        governed = 1.0 if _takes_dose(claim, unit, condition) else share_met(claimed, advice)
        if inline and not restates and governed < _GOVERNED / 2:
            continue  # the claim is not the advice that the condition governs
        if not condition or _names_an_alternative(condition, unit, known):
            continue
        if _is_stated(condition, unit, finder, elsewhere - known, known):
            continue
        nearest = max(
            _OR_IF.split(condition), key=lambda c: share_met(concepts_of(words(c)), known)
        )
        parts = _ALSO.split(nearest)
        whole = inline and governed >= _GOVERNED
        # A claim with no condition of its own needs more than a word of this one around it.
        least = _HINTED if whole and not _QUALIFIED.search(claim) else _TOUCHED
        met = [_is_met(part, unit, finder, known, least) for part in parts]
        # Against a condition in wholly other words, the model is the better judge.
        if (False in met and (True in met or (whole and not has_own))) or any(
            is_met and _is_widened(part, said, known)
            for part, is_met in zip(parts, met, strict=True)
        ):
            yield condition.strip()


def _takes_dose(claim: str, unit: Unit, condition: str) -> bool:
    """It gives a dose that the unit gives on this condition."""
    if len(regex.findall(rf"(?i)\b(?:{_OPENER})\b", unit.spoken)) > 1:
        return False  # each dose may have its own
    given = [q for q in quantities(unit.spoken.replace(condition, " ")) if q.is_dose]
    doses = [q for q in quantities(claim) if q.is_dose_size]
    return any(other.has(dose, 0) for dose in doses for other in given)


def _unnamed_group(
    unit: Unit, finder: Finder, known: set[str], elsewhere: set[str]
) -> Iterator[str]:
    """It is "for adults who have:" what the list gives, and the answer names none of that."""
    for lead_in in filter(lambda above: _FOR_THOSE_WHO.search(above.text), unit.above):
        items = _items_of(lead_in, finder)
        wanted = [c for c in concepts_of(words(" ".join(i.text for i in items))) if c.own]
        wanted = [concept for concept in wanted if concept.own[0] not in lead_in.terms]
        governed = share_met(finder.concepts, lead_in.terms) >= _GOVERNED
        is_named = share_met(wanted, known) > _TOUCHED or share_met(wanted, elsewhere) >= _STATED
        if governed and not is_negated(lead_in.text) and not is_named:
            yield " ".join(item.spoken for item in items)[:200]


def _names_an_alternative(condition: str, unit: Unit, known: set[str]) -> bool:
    """In "if you get a, b or c", b will do."""
    rest = _ASIDE.sub("", unit.spoken).partition(condition)[2]
    listed = rest if _SUCH_AS.search(condition) else (_UP_TO_OR.match(rest) or [""])[0]
    return any(
        share_met(concepts_of(words(choice)), known) >= _STATED
        for choice in regex.split(r"[,;]| or ", listed)
    )


def _is_stated(
    condition: str, unit: Unit, finder: Finder, elsewhere: set[str], known: set[str]
) -> bool:
    """Whether another sentence of the answer gives the condition, nearly whole."""
    listed = _items_of(unit, finder) if _POINTS_TO_LIST.search(condition) else []
    for text in [item.text for item in listed] or [condition]:
        needed = concepts_of(words(text))
        if share_met(needed, known) <= _TOUCHED and share_met(needed, elsewhere) >= _STATED:
            return True
    return False


def _items_of(unit: Unit, finder: Finder) -> list[Unit]:
    return [u for u in finder.units if u.is_item and set(u.above) & {unit, *unit.above}]


def _is_met(part: str, unit: Unit, finder: Finder, known: set[str], least: float) -> bool | None:
    """None where the part is too slight to matter."""
    if _POINTS_TO_LIST.search(part):
        inline = unit.spoken.partition(part)[2].partition(": ")[2].split(", ")[:-1]
        items = inline or [item.text for item in _items_of(unit, finder)]
        named = any(share_met(concepts_of(words(item)), known) > _TOUCHED for item in items)
        return named or bool(known & {"sign", "symptom"}) or (False if items else None)
    every, everywhere = concepts_of(words(part)), title_terms(finder.units) | EVERYWHERE
    needed = apart_from(every, everywhere) or every
    # The medicine's name is a sign of the condition only beside words that could restate the rest.
    if share_met(every if _has_new_words(finder) else needed, known) > least:
        return True
    return False if sum(concept.weight for concept in every) >= _WEIGHTY else None


def _has_new_words(finder: Finder) -> bool:
    stated = title_terms(finder.units).union(finder.ranked()[0].context_terms)
    return any(c.weight >= _TELLING and not share_met([c], stated) for c in finder.concepts)


def _is_widened(part: str, said: str, known: set[str]) -> bool:
    """Severe disease is not any disease, nor two episodes one. Only a first choice counts."""
    first = regex.split(r" or |, ", part)[0]
    if share_met(concepts_of(words(first)), known) <= _TOUCHED:
        return False
    if _SEVERE.search(first) and not _SEVERE_OR_SO.search(said):
        return True
    needed, given = [q for q in quantities(first) if not q.ordinal], quantities(said)
    if _TWICE.search(said) and any(n.written == (2,) for n in needed):
        return False
    return bool(needed) and not any(
        n.has(g, 0) or n.measure == g.measure for n in needed for g in given
    )
