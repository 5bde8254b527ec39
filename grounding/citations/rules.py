"""Rules on names, populations, frequencies and certainty. They can only reject."""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.claims import Claim
from grounding.citations.evidence import Finder
from grounding.citations.intervals import sides_swapped
from grounding.citations.listings import from_another_list
from grounding.citations.provisos import dropped_proviso, unaged_dose
from grounding.citations.signs import sign_of_another
from grounding.citations.stages import passing_dose
from grounding.citations.units import Unit
from grounding.citations.urgency import care_put_off
from grounding.text.cues import (
    are_apart,
    frequency_classes,
    is_negated,
    organs,
    populations,
    without_cues,
)
from grounding.text.medicines import could_be_name, medicine
from grounding.text.quantities import quantities
from grounding.text.tokens import stem, terms, words

_CAPITALISED = regex.compile(r"\b\p{Lu}\p{L}+")
_HEDGED = regex.compile(
    r"(?i)\b(?:may|might|could|can(?!['’]t|not)|sometimes|possibl[ey]|usually|generally)\b"
)
_CERTAIN = regex.compile(
    r"(?i)\b(?:(?:will|always) (?:\w+ly |always )?(?:cause|lead|make|get|develop|have|harm|worsen"
    r"|damage|raise"
    r"|increase|happen|occur|experience)s?|everyone|everybody|definitely|certainly|guarantee[sd]?"
    r"|permanently)\b"
)
_PRESCRIBER = r"(?:doctor|provider|prescriber|physician|specialist|nurse)"
_CHANGES = (
    r"(?:increas|reduc|lower|rais|chang|adjust|switch|stop|doubl|halv|go(?:ing)? (?:back|up|down))"
)
_LEFT_TO_THEM = regex.compile(
    rf"(?i)\b{_PRESCRIBER} (?:may|might|can|could|will) [^.;]*?\b{_CHANGES}"
)
_LEFT_TO_YOU = regex.compile(
    rf"(?i)(?:^|, |\byou (?:should|can|could|must|need to) )(?:\w+ly |just )?{_CHANGES}e?\b"
)
_FORBIDS = regex.compile(
    r"(?i)\b(?:(?:do|must|should|can) ?n[o'’]?t|never) (?:ever )?(?:take|use|be taken|be used)\b"
    r"(?!.*\b(?:without|before|until|unless|more|extra)\b)"
)
_TAKES_LATE = regex.compile(
    r"(?i)\b(?:take|give|use|inject)\b[^,.;]* (?:as soon as|when|once) you (?:remember|reali[sz]e)"
)
_ALLOWS_LATE = regex.compile(r"(?i)remember|reali[sz]e|notice|as soon as (?:possible|you can)")
_SKIPS = regex.compile(r"(?i)\b(?:miss|forg[eo]t).*\b(?:skip|wait|leave|omit|next)\b")
_BETWEEN_CLAUSES = regex.compile(r"; |,? (?:while|whereas|but) |, and ")
_NAMED = 0.7
_CONSULTS = regex.compile(
    rf"(?i)\b(?:talk|speak|tell|ask|check)\b.{{1,30}}{_PRESCRIBER}.*\bbefore\b"
)


def wording_fault(claim: Claim, finder: Finder, question: str, answer: str) -> str | None:
    text, units = claim.text, finder.units
    about = _best_units(text, claim.context, units)
    if claim.context and not claim.referent:  # it may have left the subject of the sentence before
        about = list(dict.fromkeys(about + _best_units(text, "", units)))
    faults = (
        *_other_medicine(text, units, question),
        *_other_population(text, about),
        *_other_frequency(text, about, units),
        *_frequencies_swapped(text, units),
        *_other_organ(text, about, units, question),
        *_overclaim(text, about),
        *_doctors_decision(text, about),
        *_forbidden(text, about),
        *_missed_dose_taken(text, units),
        *sign_of_another(text, units),
        *from_another_list(text, units),
        *unaged_dose(text, units, question, answer),
        *passing_dose(text, units, question, answer),
        *sides_swapped(text, units),
        *care_put_off(text, about, units, question),
    )
    return next(iter(faults), None) or dropped_proviso(text, finder, question, answer)


def _best_units(claim: str, context: str, units: Sequence[Unit]) -> list[Unit]:
    """What the claim is about, leaving aside the very words that are in doubt."""
    text = without_cues(claim)
    for quantity in reversed(quantities(text)):
        if quantity.measure == "share":
            text = text[: quantity.start] + text[quantity.end :]
    text = regex.sub(r"(?i)side.effects?|may affect|people", "", text)
    best = Finder(text, units, without_cues(context)).best(0.75)
    # An item that is nothing but the claim's subject outweighs one that only mentions it.
    said = set(terms(claim))
    return [unit for unit in best if unit.terms and unit.terms <= said] or best


def _other_medicine(claim: str, units: Sequence[Unit], question: str) -> Iterator[str]:
    passages = {unit.passage for unit in units}
    stated = set(words(" ".join(f"{p.title} {p.product} {p.section} {p.text}" for p in passages)))
    stems, capitalised = (
        set(map(stem, stated)),
        set(words(" ".join(_CAPITALISED.findall(claim[1:])))),
    )
    for word in words(claim):
        known = medicine(word)
        if stem(word) in stems or not (known or (word in capitalised and could_be_name(word))):
            continue
        if known:
            same = {
                other for other in stated if (m := medicine(other)) and m.generic == known.generic
            }
            # A brand stands for its generic, but not for another brand, whose doses may differ.
            if same and (word == known.generic or same == {known.generic}):
                continue
            if (
                word in words(question)
                and len(stems & set(terms(known.kind))) > len(terms(known.kind)) // 2
            ):
                continue
        yield f"The passage does not mention {word}."


def _other_population(claim: str, about: Sequence[Unit]) -> Iterator[str]:
    claimed = populations(claim)
    stated = [populations(" ".join([u.in_context, *(b.text for b in u.beside)])) for u in about]
    if all(are_apart(claimed, some) for some in stated):
        yield f"The passage says this of {' and '.join(sorted(stated[0]))}, not of {min(claimed)}."


def _other_frequency(claim: str, about: Sequence[Unit], units: Sequence[Unit]) -> Iterator[str]:
    claimed = frequency_classes(claim)
    nearest_first = (map(frequency_classes, reversed(u.in_context.split("\n"))) for u in about)
    stated = [next(filter(None, classes), set[str]()) for classes in nearest_first]
    if not any(claimed & frequency_classes(unit.in_context) for unit in units):
        stated = list(filter(None, stated)) or stated  # then no unit without a class can mean it
    if len(claimed) == 1 and all(some and not some & claimed for some in stated):
        yield f"The passage calls this {min(stated[0])}, not {min(claimed)}."


def _frequencies_swapped(claim: str, units: Sequence[Unit]) -> Iterator[str]:
    clauses = _BETWEEN_CLAUSES.split(claim) if len(frequency_classes(claim)) > 1 else []
    for clause in clauses:
        if Finder(without_cues(clause), units).coverage(units) >= _NAMED:
            yield from _other_frequency(clause, _best_units(clause, "", units), units)


def _other_organ(
    claim: str, about: Sequence[Unit], units: Sequence[Unit], question: str
) -> Iterator[str]:
    claimed = organs(claim)
    known = organs(" ".join([question, *(unit.in_context for unit in units)]))
    stated = organs(" ".join(unit.in_context for unit in units if unit in about or unit.is_item))
    if claimed - known and stated - claimed:
        yield f"The passage speaks of the {min(stated - claimed)}, not the {min(claimed - known)}."


def _overclaim(claim: str, about: Sequence[Unit]) -> Iterator[str]:
    certain = _CERTAIN.search(claim)
    if not certain or _HEDGED.search(claim[: certain.start()]) or is_negated(claim):
        return
    if all(_HEDGED.search(u.in_context) and not _CERTAIN.search(u.in_context) for u in about):
        yield f"The passage says only that this may happen: “{certain[0]}” says more."


def _doctors_decision(claim: str, about: Sequence[Unit]) -> Iterator[str]:
    is_yours = _LEFT_TO_YOU.search(claim) and not regex.search(_PRESCRIBER, claim, regex.I)
    if is_yours and all(_LEFT_TO_THEM.search(unit.text) for unit in about):
        yield "The passage leaves this change to the doctor."


def _forbidden(claim: str, about: Sequence[Unit]) -> Iterator[str]:
    advice = [" ".join([u.in_context, *(other.text for other in u.beside)]) for u in about]
    if _FORBIDS.search(claim) and all(
        _CONSULTS.search(a) and not _FORBIDS.search(a) for a in advice
    ):
        yield "The passage says to ask first, and does not forbid it."


def _missed_dose_taken(claim: str, units: Sequence[Unit]) -> Iterator[str]:
    """So many leaflets say to take it that the models expect it of all."""
    late = _TAKES_LATE.search(claim)
    if not late or is_negated(claim[: late.start()]):
        return
    on_it = [u for u in units if regex.search(r"(?i)\bmiss|\bforg[eo]t", u.in_context)]
    skipping = [unit for unit in on_it if _SKIPS.search(unit.text)]
    if skipping and not any(_ALLOWS_LATE.search(unit.text) for unit in on_it):
        yield f"The passage does not say to take a missed dose: “{skipping[0].text[:200]}”"
