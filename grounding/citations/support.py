"""Do some passages support a claim? Rules first, then the models."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

from grounding.citations.amounts import in_passages_units, quantity_fault, to_compare
from grounding.citations.cascade import CLEAR, CONTRADICTS, RELEVANT, SHORT, TORN, entailment
from grounding.citations.claims import Claim, parts_of
from grounding.citations.conditions import dropped_condition, other_grounds
from grounding.citations.evidence import Finder
from grounding.citations.judge import Judge
from grounding.citations.listings import entries_of, if_all_named, strays
from grounding.citations.rivals import Rival, by_models, by_words, rivals_of
from grounding.citations.rows import on_subject
from grounding.citations.rules import wording_fault
from grounding.citations.stated import stated_in
from grounding.citations.units import Unit
from grounding.records import SentenceStatus

_UNLIKE = 0.3


@dataclass(frozen=True)
class Support:
    status: SentenceStatus
    reason: str | None = None
    units: Sequence[Unit] = ()


@dataclass(frozen=True)
class Weigher:
    """Of the claims in one answer."""

    question: str
    answer: str
    judge: Judge

    def support(self, claim: Claim, units: Sequence[Unit]) -> Support:
        if not units:
            return Support("unsupported", "The cited passage is empty.")
        if len(claim.cells) > 1:
            units = on_subject(claim.cells[0], " ".join(claim.cells[1:]), units)
        finder = Finder(claim.text, units, claim.referent)
        nearest = finder.ranked()[:1]
        stated = stated_in(units)
        claimed = to_compare(claim, stated, units, self.question)
        if fault := quantity_fault(claim, claimed, stated, units):
            return Support("contradicted", fault, nearest)
        rivals = rivals_of(claim, claimed, stated, units)
        if fault := by_words(claim, rivals, partial(_pair, units), self.judge):
            return Support("contradicted", fault, nearest)
        if fault := wording_fault(claim, finder, self.question, self.answer):
            return Support("unsupported", fault, nearest)
        if fault := self._dropped_condition(claim, finder):
            return self._on_other_grounds(claim, finder) or Support("unsupported", fault, nearest)
        return self._by_models(claim, finder, rivals)

    def _dropped_condition(self, claim: Claim, finder: Finder) -> str | None:
        said = f"{claim.context} {self.question}"
        return dropped_condition(claim.text, finder, said, self.answer)

    def _drops_condition(self, units: Sequence[Unit], claim: Claim) -> bool:
        return bool(self._dropped_condition(claim, Finder(claim.text, units, claim.referent)))

    def _on_other_grounds(self, claim: Claim, finder: Finder) -> Support | None:
        """The sentence with the condition may only share its words, and another support it."""
        rest = other_grounds(finder)
        if not rest or self._drops_condition(rest, claim):
            return None
        sure = self.judge.surely(*_pair(rest, claim))
        return self._by_parts([claim], rest) if sure and sure.entailed >= CLEAR else None

    def _by_models(self, claim: Claim, finder: Finder, rivals: Sequence[Rival]) -> Support:
        units, judge, entries = finder.units, self.judge, entries_of(claim)
        short = finder.window(SHORT)
        converted = replace(claim, hypothesis=in_passages_units(claim.hypothesis, short.units))
        has_rivals = any(rival.own.quantity.is_dose for rival in rivals)
        window, chances = entailment(converted, finder, short, judge, has_rivals=has_rivals)
        # With hardly a word in common, a model that is less than sure is guessing.
        unlike = finder.coverage(window.units) < _UNLIKE
        least = max(judge.settings.min_entailment, CLEAR * unlike)
        if chances.entailed >= least and chances.contradicted < TORN:
            pair, is_faulty = partial(_pair, units), partial(self._drops_condition, units)
            if fault := by_models(claim, rivals, pair, judge, is_faulty):
                return Support("contradicted", fault, window.core[:1])
            apart = (self.support(entry, units) for entry in strays(entries, units))
            failed = (found for found in apart if found.status != "supported")
            return next(failed, Support("supported", None, window.core))
        parts = parts_of(claim) or if_all_named(entries, units)
        if chances.contradicted < TORN and (found := self._by_parts(parts, units)):
            return found
        quoted = window.core[0].text[:200]
        if chances.contradicted >= 0.5:
            reason = f"The passage says otherwise: “{quoted}” Say that, or leave this out."
            return Support("contradicted", reason, window.core[:1])
        return Support(
            "unsupported",
            f"The passage does not say all of this. The nearest is: “{quoted}” Keep to its words.",
        )

    def _by_parts(self, parts: Sequence[Claim], units: Sequence[Unit]) -> Support | None:
        """Two statements in one sentence may need more evidence than one window holds."""
        evidence: list[Unit] = []
        for part in parts:
            if (found := self.support(part, units)).status != "supported":
                return None
            evidence += found.units
        return Support("supported", None, list(dict.fromkeys(evidence))) if evidence else None


def _pair(units: Sequence[Unit], claim: Claim) -> tuple[str, str]:
    window = Finder(claim.text, units, claim.referent).window(SHORT)
    return window.premise, in_passages_units(claim.hypothesis, window.units)


def dissent(claim: Claim, units: Sequence[Unit], judge: Judge) -> tuple[Support | None, list[str]]:
    """Among several citations: one that contradicts the claim, and those that add nothing."""
    idle = []
    for id, own in groupby(units, key=lambda unit: unit.passage.id):
        finder = Finder(claim.text, list(own), claim.referent)
        window = finder.window(SHORT)
        coverage = finder.coverage(window.units)
        if coverage < RELEVANT:
            idle += [id] * (coverage < RELEVANT / 2)
            continue
        quick = judge.quickly(window.premise, claim.hypothesis)
        if quick and quick.contradicted < TORN:
            continue
        chances = judge.surely(window.premise, claim.hypothesis)
        if chances and chances.contradicted >= CONTRADICTS:
            reason = (
                f"[{id}] says otherwise: “{window.core[0].text[:200]}” Say which product is meant."
            )
            return Support("contradicted", reason, window.core[:1]), idle
    return None, idle
