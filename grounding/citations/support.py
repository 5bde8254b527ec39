"""Do some passages support a claim? Rules first, then the quick model, then the large one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from grounding.citations.amounts import in_passages_units, quantity_fault, to_compare
from grounding.citations.claims import Claim, parts_of
from grounding.citations.conditions import dropped_condition, other_grounds
from grounding.citations.evidence import Finder, Window
from grounding.citations.judge import Chances, Judge, Unchecked
from grounding.citations.listings import entries_of, if_all_named, strays
from grounding.citations.rivals import by_models, by_words, rivals_of
from grounding.citations.rows import on_subject
from grounding.citations.rules import wording_fault
from grounding.citations.speech import clauses
from grounding.citations.stated import stated_in
from grounding.citations.units import Unit
from grounding.records import SentenceStatus

# Words of evidence. Past about a hundred, the large model starts to agree with invented claims.
_SHORT, _FULL, _WIDE = 70, 85, 230
_CLEAR, _QUICK_ALONE, _CLEAR_COVERAGE = 0.97, 0.985, 0.7
_CONTRADICTS, _TORN = 0.9, 0.3
_HESITANT, _UNEASY = 0.8, 0.2  # a hesitant pass fails if the two models together see this against
_RELEVANT, _UNLIKE = 0.5, 0.3


@dataclass(frozen=True)
class Support:
    status: SentenceStatus
    reason: str | None = None
    units: Sequence[Unit] = ()


def support(
    claim: Claim, units: Sequence[Unit], question: str, answer: str, judge: Judge
) -> Support:
    if not units:
        return Support("unsupported", "The cited passage is empty.")
    if len(claim.cells) > 1:
        units = on_subject(claim.cells[0], " ".join(claim.cells[1:]), units)
    finder = Finder(claim.text, units, claim.referent)
    short = finder.window(_SHORT)
    claimed, pair = to_compare(claim, units, question), partial(_pair, units)
    rivals = rivals_of(claim, claimed, stated_in(units), units)
    if fault := quantity_fault(claim, claimed, units) or by_words(claim, rivals, pair, judge):
        return Support("contradicted", fault, short.core[:1])
    if fault := wording_fault(claim, finder, question, answer):
        return Support("unsupported", fault, short.core[:1])
    if fault := dropped_condition(claim.text, finder, f"{claim.context} {question}", answer):
        return _apart_from_condition(claim, finder, question, answer, judge) or Support(
            "unsupported", fault, short.core[:1]
        )
    entries, written = entries_of(claim), claim
    claim = replace(claim, hypothesis=in_passages_units(claim.hypothesis, short.units))
    has_rivals = any(rival.own.quantity.is_dose for rival in rivals)
    window, chances = _entailment(claim, finder, short, judge, has_rivals=has_rivals)
    # With hardly a word in common, a model that is less than sure is guessing.
    unlike = finder.coverage(window.units) < _UNLIKE
    least = max(judge.settings.min_entailment, _CLEAR * unlike)
    if chances.entailed >= least and chances.contradicted < _TORN:
        if fault := by_models(written, rivals, pair, judge):
            return Support("contradicted", fault, window.core[:1])
        apart = (support(c, units, question, answer, judge) for c in strays(entries, units))
        failed = (found for found in apart if found.status != "supported")
        return next(failed, Support("supported", None, window.core))
    parts = parts_of(claim) or if_all_named(entries, units)
    if chances.contradicted < _TORN and (found := _by_parts(parts, units, question, answer, judge)):
        return found
    quoted = window.core[0].text[:200]
    if chances.contradicted >= 0.5:
        reason = f"The passage says otherwise: “{quoted}” Say that, or leave this out."
        return Support("contradicted", reason, window.core[:1])
    reason = f"The passage does not say all of this. The nearest is: “{quoted}” Keep to its words."
    return Support("unsupported", reason)


def _apart_from_condition(
    claim: Claim, finder: Finder, question: str, answer: str, judge: Judge
) -> Support | None:
    """The sentence with the condition may only share the claim's words, and another support it."""
    if not (rest := other_grounds(finder)):
        return None
    others = Finder(claim.text, rest, claim.referent)
    if dropped_condition(claim.text, others, f"{claim.context} {question}", answer):
        return None
    sure = judge.surely(*_pair(rest, claim))
    if not sure or sure.entailed < _CLEAR:
        return None
    found = support(claim, rest, question, answer, judge)
    return found if found.status == "supported" else None


def _pair(units: Sequence[Unit], claim: Claim) -> tuple[str, str]:
    window = Finder(claim.text, units, claim.referent).window(_SHORT)
    return window.premise, in_passages_units(claim.hypothesis, window.units)


def _by_parts(
    parts: Sequence[Claim], units: Sequence[Unit], question: str, answer: str, judge: Judge
) -> Support | None:
    """Two statements in one sentence may need more evidence than one window holds."""
    evidence: list[Unit] = []
    for part in parts:
        if (found := support(part, units, question, answer, judge)).status != "supported":
            return None
        evidence += found.units
    return Support("supported", None, list(dict.fromkeys(evidence))) if evidence else None


def _entailment(
    claim: Claim, finder: Finder, short: Window, judge: Judge, *, has_rivals: bool
) -> tuple[Window, Chances]:
    pair, least = (short.premise, claim.hypothesis), judge.settings.min_entailment
    if _keeps_to_one_unit(claim, finder):
        quick = judge.quickly(*pair)
        if quick and quick.entailed >= max(_QUICK_ALONE, least):
            return short, quick
    if not (chances := judge.surely(*pair)):
        raise Unchecked("It is too long to check. Write it as shorter sentences.")
    if least <= chances.entailed < _CLEAR:
        quick = judge.quickly(*pair)
        against = quick.contradicted if quick else 0.0
        if chances.entailed < _HESITANT and against + chances.contradicted >= _UNEASY:
            is_torn = max(against, chances.contradicted) >= _TORN
            wider = None if is_torn else _second_look(claim, finder, short, judge)
            return wider or (short, Chances(0.0, max(_TORN, against)))
        return short, quick if quick and against >= _CONTRADICTS else chances
    # A window that lacks half of the claim can seem to contradict it. A wider one mixes up numbers.
    is_final = has_rivals or finder.coverage(short.units) >= _CLEAR
    if chances.entailed >= least or (chances.contradicted >= _CONTRADICTS and is_final):
        return short, chances
    return _second_look(claim, finder, short, judge) or (short, chances)


def _keeps_to_one_unit(claim: Claim, finder: Finder) -> bool:
    """The quick model mixes up what two sentences say, and overlooks a clause that neither has."""
    best = finder.window(0).units
    each = (Finder(claim.text[a:b], best) for a, b in clauses(claim.text))
    return finder.coverage(best) >= _CLEAR_COVERAGE and all(
        clause.coverage(best) >= _RELEVANT for clause in each if clause.concepts
    )


def _second_look(
    claim: Claim, finder: Finder, short: Window, judge: Judge
) -> tuple[Window, Chances] | None:
    """The claim may put in other words what the short window missed. Both models must agree."""
    for room, quick_floor in ((_FULL, 0.5), (_WIDE, _CLEAR)):
        window = finder.window(room, fill=True)
        quick = judge.quickly(window.premise, claim.hypothesis)
        if quick.entailed < quick_floor if quick else room == _WIDE:
            continue
        chances = judge.surely(window.premise, claim.hypothesis)
        if chances and chances.entailed >= _CLEAR:
            return Window(window.units, window.core[: len(short.core) + 1]), chances
    return None


def dissent(claim: Claim, units: Sequence[Unit], judge: Judge) -> tuple[Support | None, list[str]]:
    """Among several citations: one that contradicts the claim, and those that add nothing."""
    idle = []
    for id, own in groupby(units, key=lambda unit: unit.passage.id):
        finder = Finder(claim.text, list(own), claim.referent)
        window = finder.window(_SHORT)
        coverage = finder.coverage(window.units)
        if coverage < _RELEVANT:
            idle += [id] * (coverage < _RELEVANT / 2)
            continue
        quick = judge.quickly(window.premise, claim.hypothesis)
        if quick and quick.contradicted < _TORN:
            continue
        chances = judge.surely(window.premise, claim.hypothesis)
        if chances and chances.contradicted >= _CONTRADICTS:
            reason = (
                f"[{id}] says otherwise: “{window.core[0].text[:200]}” Say which product is meant."
            )
            return Support("contradicted", reason, window.core[:1]), idle
    return None, idle
