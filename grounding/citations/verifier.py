"""A verdict on an answer: every claim cited, every citation retrieved, served and supporting."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grounding.citations.answer import Statement, statements_of
from grounding.citations.markers import MarkerReader, renumbered
from grounding.citations.speech import claims_nothing
from grounding.citations.support import support
from grounding.errors import InvalidInput, LimitExceeded, ModelUnavailable
from grounding.records import Evidence, Passage, Sentence, SentenceStatus, Verdict
from grounding.settings import Settings

LONGEST_ANSWER = 10_000
_HARMLESS = ("no_claim", "not_covered")
_REASONS: dict[SentenceStatus, str] = {
    "contradicted": "The cited passage says otherwise. Say what it says, or leave this out.",
    "unsupported": "The cited passage does not say this. Keep to its words, or leave this out.",
    "uncited": "It cites nothing that says this. Cite a passage that does, or leave it out.",
    "unchecked": "It could not be checked in time, or is too long to check. Write it shorter.",
}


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
    deadline = float("inf") if timeout is None else time.monotonic() + timeout
    answer = answer.encode(errors="replace").decode()
    quoted = "\n".join(passage.text for passage in sources.served.values())
    markers = list(MarkerReader(sources.retrieved, sources.positions, quoted).markers(answer))
    sentences = tuple(
        _sentence(answer, statement, sources, settings, deadline)
        for statement in statements_of(answer, markers)
    )
    faults = [s for s in sentences if s.status not in ("supported", *_HARMLESS)]
    if not faults and any(sentence.status == "supported" for sentence in sentences):
        return Verdict(ok=True, sentences=sentences, display=renumbered(answer, markers))
    feedback = "\n".join(f"“{sentence.text}” {sentence.reason}" for sentence in faults)
    return Verdict(
        ok=False,
        sentences=sentences,
        abstained=bool(sentences) and not faults,
        feedback=feedback or "No sentence states what a passage says and cites it.",
    )


def _sentence(
    answer: str, statement: Statement, sources: Sources, settings: Settings, deadline: float
) -> Sentence:
    own = [id for marker in statement.markers for id in marker.ids]
    nearby = [id for other in statement.group for marker in other.markers for id in marker.ids]
    cited = tuple(dict.fromkeys(own or [id for id in nearby if id in sources.served]))

    def result(status: SentenceStatus, reason: str | None = None, *evidence: Evidence) -> Sentence:
        return Sentence(
            text=answer[statement.start : statement.end],
            start=statement.start,
            end=statement.end,
            status=status,
            citations=cited if own or status == "supported" else (),
            evidence=evidence,
            reason=reason or _REASONS.get(status),
        )

    if unknown := [name for marker in statement.markers for name in marker.unknown]:
        return result(
            "not_retrieved", f"It cites [{unknown[0]}], which is none of the passages given."
        )
    if stale := [id for id in own if id not in sources.served]:
        return result("stale", f"It cites [{stale[0]}], which is no longer served. Retrieve again.")
    if not statement.text or claims_nothing(statement.text):
        return result("no_claim")
    if not cited:
        return result("uncited")
    if time.monotonic() >= deadline:
        return result("unchecked")
    lead_in = statement.lead_in.text + " " if statement.lead_in and statement.lead_in.leads else ""
    try:
        found = support(lead_in + statement.text, [sources.served[id] for id in cited], settings)
    except ModelUnavailable as error:
        return result("unchecked", str(error))
    status = "uncited" if not own and found.status == "unsupported" else found.status
    return result(status, None, *found.evidence)
