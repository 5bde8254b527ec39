"""The gate: of some candidates, those that are about the question, or none."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass

from grounding.records import EmptyReason, Passage, Rejection, Retrieval, Signals
from grounding.retrieval.question import Question
from grounding.settings import Settings
from grounding.text.context import in_context
from grounding.text.tokens import terms, words


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    similarity: float
    names: set[str]  # that its product goes by


def empty(query: str, reason: EmptyReason, *warnings: str) -> Retrieval:
    return Retrieval(id=uuid.uuid4().hex, query=query, reason=reason, warnings=warnings)


def apply_gate(
    question: Question, candidates: Sequence[Candidate], k: int, settings: Settings
) -> Retrieval:
    kept, rejected = [], []
    for candidate in candidates:
        text = " ".join([*candidate.names, in_context(candidate.passage)])
        signals = Signals(similarity=candidate.similarity, overlap=question.overlap(terms(text)))
        score = min(1.0, max(0.0, (signals.similarity + signals.overlap) / 2))
        passage = candidate.passage.model_copy(update={"score": score})
        if settings.gate and (rule := _broken_rule(question, text, signals, settings)):
            rejected.append(Rejection(passage=passage, signals=signals, rule=rule))
        else:
            kept.append(passage)
    kept.sort(key=lambda passage: -passage.score)
    reason: EmptyReason = "unknown_subject" if _is_unknown(question) else "not_relevant"
    return Retrieval(
        id=uuid.uuid4().hex,
        query=question.text,
        passages=tuple(kept[:k]),
        rejected=tuple(rejected),
        warnings=()
        if settings.gate
        else ("The gate is off: these passages may be beside the point.",),
        reason=None if kept else reason,
    )


def _is_unknown(question: Question) -> bool:
    return bool(question.unknown) and not question.mentions


def _broken_rule(question: Question, text: str, signals: Signals, settings: Settings) -> str | None:
    if _is_unknown(question):
        return "unknown_subject"
    spoken = f" {' '.join(words(text))} "
    if question.mentions and not any(f" {m.name} " in spoken for m in question.mentions):
        return "other_product"
    if signals.overlap < settings.veto_floor:
        return "veto"
    if signals.similarity < settings.min_similarity and signals.overlap < settings.min_overlap:
        return "thresholds"
    return None
