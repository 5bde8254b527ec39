"""A verdict on an answer: every claim cited, every citation retrieved, served and supporting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from grounding.citations.answer import Statement, statements_of
from grounding.citations.cautions import cautions
from grounding.citations.claims import ON_CONDITION, Claim, claim_of
from grounding.citations.judge import Judge, Unchecked
from grounding.citations.markers import MarkerReader, renumbered
from grounding.citations.polar import Polarity, polar_fault
from grounding.citations.silence import silent_on, speaking_of
from grounding.citations.support import Support, Weigher, dissent
from grounding.citations.units import Unit, units_of
from grounding.citations.urgency import urgent_unit
from grounding.errors import InvalidInput, LimitExceeded
from grounding.records import Passage, Sentence, Verdict
from grounding.settings import Settings
from grounding.text.cues import URGENT
from grounding.text.tokens import words

LONGEST_ANSWER = 10_000
LONGEST_PASSAGES = 1_000_000
_SOUND = ("supported", "no_claim", "not_covered")
_NO_CLAIM = Support("no_claim")


@dataclass(frozen=True)
class Sources:
    """What an answer may cite."""

    retrieved: frozenset[str]
    positions: Sequence[str]  # empty where [2] could mean more than one passage
    served: Mapping[str, Passage]  # those of the retrieved that may still be shown
    question: str | None


def verify_answer(
    answer: str, sources: Sources, settings: Settings, timeout: float | None
) -> Verdict:
    if not isinstance(answer, str):
        raise InvalidInput(f"The answer must be text, and is {type(answer).__name__}.")
    if len(answer) > LONGEST_ANSWER:
        raise LimitExceeded(
            f"The answer has {len(answer):,} characters, and the limit is {LONGEST_ANSWER:,}."
        )
    quoted = "\n".join(passage.text for passage in sources.served.values())
    if len(quoted) > LONGEST_PASSAGES:
        raise LimitExceeded(f"The passages have more than {LONGEST_PASSAGES:,} characters in all.")
    answer = answer.encode(errors="replace").decode()
    markers = list(MarkerReader(sources.retrieved, sources.positions, quoted).markers(answer))
    checker = _Checker(answer, sources, Judge(settings, timeout))
    sentences = checker.sentences(statements_of(answer, markers))
    faults = [sentence for sentence in sentences if sentence.status not in _SOUND]
    if not faults and any(sentence.status == "supported" for sentence in sentences):
        return Verdict(ok=True, sentences=sentences, display=renumbered(answer, markers))
    feedback = "\n".join(f"“{sentence.text}” {sentence.reason}" for sentence in faults)
    return Verdict(
        ok=False,
        sentences=sentences,
        abstained=bool(sentences) and not faults,
        feedback=feedback or "No sentence states what a passage says and cites it.",
    )


@dataclass
class _Finding:
    claim: Claim
    support: Support
    citations: tuple[str, ...]
    warnings: list[str] = field(default_factory=list)


class _Checker:
    def __init__(self, answer: str, sources: Sources, judge: Judge) -> None:
        self._answer, self._sources, self._judge = answer, sources, judge
        self._question = sources.question or ""
        self._weigher = Weigher(self._question, answer, judge)
        self._units = {id: units_of(passage) for id, passage in sources.served.items()}
        texts = [f"{p.title} {p.product} {p.text}" for p in sources.served.values()]
        self._familiar = set(words(" ".join([self._question, *texts])))
        self._approved = [words(sentence) for sentence in judge.settings.approved_sentences]

    def sentences(self, statements: Sequence[Statement]) -> tuple[Sentence, ...]:
        findings = {statement: self._finding(statement) for statement in statements}
        for statement in reversed(statements):
            under = [findings[other] for other in statements if other.lead_in is statement]
            if statement.opens_list and findings[statement].support is _NO_CLAIM:
                self._settle_lead_in(statement, findings[statement], under)
        supported = [
            finding
            for statement, finding in findings.items()
            if finding.support.status == "supported" and not statement.opens_list
        ]
        for finding in findings.values():
            if (polarity := finding.claim.polarity) and finding.support.status in _SOUND:
                self._settle_polarity(finding, polarity, supported)
        return tuple(
            Sentence(
                text=self._answer[statement.start : statement.end],
                start=statement.start,
                end=statement.end,
                status=finding.support.status,
                citations=finding.citations,
                evidence=tuple(unit.evidence for unit in finding.support.units),
                reason=finding.support.reason,
                warnings=tuple(finding.warnings),
            )
            for statement, finding in findings.items()
        )

    def _of(self, ids: Sequence[str]) -> list[Unit]:
        return [unit for id in ids for unit in self._units[id]]

    def _finding(self, statement: Statement, *, alone: bool = False) -> _Finding:
        own = tuple(dict.fromkeys(id for marker in statement.markers for id in marker.ids))
        approved = words(statement.text) in self._approved
        finding = _Finding(
            Claim("") if approved else claim_of(statement, self._familiar), _NO_CLAIM, own
        )
        if unknown := [name for marker in statement.markers for name in marker.unknown]:
            reason = f"It cites [{unknown[0]}], which is none of the passages given."
            finding.support = Support("not_retrieved", reason)
        elif stale := [id for id in own if id not in self._units]:
            reason = f"It cites [{stale[0]}], which is no longer served. Retrieve again."
            finding.support = Support("stale", reason)
        elif alone or not statement.opens_list:  # a lead-in is judged with each of its items
            try:
                return finding if approved else self._weighed(statement, finding)
            except Unchecked as cause:
                finding.support = Support("unchecked", str(cause))
        return finding

    def _weighed(self, statement: Statement, finding: _Finding) -> _Finding:
        """Whole, or without what the classifier takes for small talk: the likelier comes first."""
        own = finding.citations
        if whole_first := bool(own) or statement.kind != "prose":
            self._weigh(statement, finding)
            if finding.support.status in _SOUND:
                return finding
        claim = claim_of(statement, self._familiar, self._judge.speech_acts)
        # "Tell your doctor if you have gout [1]" says what the passage lists.
        only_refers = claim.referred_if is not None and not ON_CONDITION.search(statement.text)
        if whole_first and claim.text in ("", finding.claim.text) and not only_refers:
            return finding
        self._weigh(statement, rest := _Finding(claim, _NO_CLAIM, own))
        if whole_first or rest.support.status in _SOUND or claim == finding.claim:
            return rest
        self._weigh(statement, finding)
        return finding if finding.support.status in _SOUND else rest

    def _weigh(self, statement: Statement, finding: _Finding) -> None:
        claim, own, every = finding.claim, finding.citations, self._of(list(self._units))
        if claim.referred_if is not None:
            self._weigh_referral(statement, finding, every)
        elif not claim.text:
            return
        elif (subject := silent_on(claim.text)) is not None:
            finding.support = Support("not_covered")
            said = self._answer[: statement.start] + self._answer[statement.end :]
            if unit := speaking_of(subject, self._question, said, every):
                reason = f"[{unit.passage.id}] does speak of it: “{unit.text[:200]}” Say that."
                finding.support = Support("contradicted", reason, [unit])
        else:
            nearby = (id for other in statement.group for m in other.markers for id in m.ids)
            self._weigh_claim(
                claim, finding, own or [id for id in dict.fromkeys(nearby) if id in self._units]
            )

    def _weigh_claim(self, claim: Claim, finding: _Finding, ids: Sequence[str]) -> None:
        own, units = finding.citations, self._of(ids)
        found = self._weigher.support(claim, units) if ids else None
        if not own and (not found or found.status == "unsupported"):
            detail = found and found.reason
            reason = "No passage cited near it says this. Cite one that does, or leave it out."
            found = Support("uncited", f"{reason} {detail}" if detail else reason)
        assert found
        if found.status == "supported":
            against, idle = dissent(claim, units, self._judge) if len(own) > 1 else (None, [])
            used = tuple(dict.fromkeys(unit.passage.id for unit in found.units))
            finding.citations = own or used
            finding.warnings += [
                f"idle_citation: [{id}] adds nothing." for id in idle if id not in used
            ]
            cited = self._of(finding.citations)
            finding.warnings += cautions(
                claim.text, found.units, cited, self._answer, self._question
            )
            found = against or found
        finding.support = found

    def _weigh_referral(
        self, statement: Statement, finding: _Finding, every: Sequence[Unit]
    ) -> None:
        """A referral claims nothing, unless it plays down what a passage calls urgent."""
        if finding.citations:
            cited = _Finding(finding.claim, _NO_CLAIM, finding.citations)
            self._weigh_claim(Claim(statement.text, statement.text), cited, finding.citations)
            if cited.support.status == "supported":
                finding.support, finding.warnings = cited.support, cited.warnings
                return
        if not URGENT.search(statement.text) and (
            unit := urgent_unit(finding.claim.referred_if or "", every)
        ):
            reason = f"For this, [{unit.passage.id}] says to get help at once. Say so."
            finding.support = Support("contradicted", reason, [unit])

    def _settle_lead_in(
        self, statement: Statement, finding: _Finding, under: list[_Finding]
    ) -> None:
        judged = [item.support for item in under if item.claim.lead_in]
        if supported := [found for found in judged if found.status == "supported"]:
            finding.support = supported[0] if finding.claim.text else _NO_CLAIM
        elif finding.claim.text:
            finding.support = judged[0] if judged else self._finding(statement, alone=True).support

    def _settle_polarity(
        self, finding: _Finding, polarity: Polarity, supported: Sequence[_Finding]
    ) -> None:
        grounds = [other.claim.hypothesis for other in supported if other.claim.hypothesis]
        units = [unit for other in supported[:1] for unit in other.support.units]
        evidence = [other for unit in units for other in (*unit.above, unit)]
        try:
            every = self._of(list(self._units))
            fault = polar_fault(polarity, self._question, grounds, evidence, every, self._judge)
        except Unchecked as cause:
            finding.support = Support("unchecked", str(cause))
            return
        if fault:
            finding.support = Support("unsupported", fault)
        elif finding.support is _NO_CLAIM and grounds:
            finding.support = Support("supported")
