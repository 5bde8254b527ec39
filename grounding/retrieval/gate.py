"""The gate: of some candidates, those that are about the question, or none."""

import math
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict

import regex

from grounding.errors import ModelUnavailable
from grounding.models import hub
from grounding.models.reranking import reranker_of
from grounding.records import EmptyReason, Rejection, Retrieval, Signals
from grounding.retrieval.other_names import is_also_called
from grounding.retrieval.question import Question
from grounding.retrieval.ranking import ranked
from grounding.retrieval.scoring import Calibration, chance
from grounding.retrieval.signals import Candidate, Wording, extract, wordings
from grounding.settings import Settings
from grounding.text.lexicon import is_english
from grounding.text.medicines import medicine
from grounding.text.tokens import terms, words

_RERANKED = 20
_TOPIC_WEIGHT = 0.4  # beside similarity, in the order before reranking
_TITLED = 0.1  # the score that shows a plain title to be the subject
_SUBJECT_RULES = ("unknown_subject", "other_product")


def empty(query: str, reason: EmptyReason, *warnings: str) -> Retrieval:
    return Retrieval(id=uuid.uuid4().hex, query=query, reason=reason, warnings=warnings)


def apply_gate(
    question: Question,
    candidates: Sequence[Candidate],
    k: int,
    settings: Settings,
    calibration: Calibration,
) -> Retrieval:
    wording = dict(zip(candidates, wordings(question, candidates), strict=True))
    rules = {
        c: _broken_rule(question, c, wording[c], settings) if settings.gate else None
        for c in candidates
    }
    shortlist = _shortlist(wording, rules, max(_RERANKED, k))
    named = bool(question.mentions)
    texts = [
        extract(question, candidate, with_title=not _is_named(question, candidate))
        for candidate in shortlist
    ]
    for candidate, logit in zip(shortlist, _reranked(question, texts, settings), strict=True):
        signals = Signals(
            named=named,
            similarity=candidate.similarity,
            reranker=logit,
            background=candidate.is_background,
            unasked=bool(candidate.names)
            and not (_is_named(question, candidate) or is_also_called(question, candidate)),
            **asdict(wording[candidate]),
        )
        score = chance(signals, calibration)
        candidate.passage = candidate.passage.model_copy(
            update={"score": score, "signals": signals}
        )
        floor = _floor(named and not signals.unasked, settings, calibration)
        rules[candidate] = rules[candidate] or ("score" if score < floor else None)
    kept = [c for c in shortlist if not rules[c] or not settings.gate]
    if settings.gate and not named and not _any_convinces(question, kept, settings, calibration):
        kept = []
    if settings.gate and not named:
        doubtful = [c for c in shortlist if rules[c] == "score"]
        kept += _also_titled(question, kept, doubtful, settings, calibration)
    rejected = [
        Rejection(passage=c.passage, signals=c.passage.signals, rule=rules[c] or "score")
        for c in shortlist
        if c not in kept and c.passage.signals
    ]
    passages, passed_over = ranked(question, kept, k)
    unknown = not named and bool(rejected) and all(r.rule in _SUBJECT_RULES for r in rejected)
    return Retrieval(
        id=uuid.uuid4().hex,
        query=question.text,
        passages=passages,
        rejected=(*passed_over, *rejected),
        warnings=tuple(_warnings(question, settings)),
        reason=None if passages else "unknown_subject" if unknown else "not_relevant",
    )


def _floor(named: bool, settings: Settings, calibration: Calibration) -> float:
    name = "min_score_named" if named else "min_score"
    if calibration.min_score is None or name in settings.model_fields_set:
        return float(getattr(settings, name))
    return calibration.min_score


def _any_convinces(
    question: Question, kept: Sequence[Candidate], settings: Settings, calibration: Calibration
) -> bool:
    """With no product named, one passage must show that the corpus has the subject at all."""
    given = settings.model_fields_set
    if "min_best_score" not in given and (
        "min_score" in given or calibration.min_score is not None
    ):
        return True  # a team's own floor stands alone
    return any(
        c.passage.score >= settings.min_best_score or _spells_out_title(question, c) for c in kept
    )


def _also_titled(
    question: Question,
    kept: Sequence[Candidate],
    doubtful: Sequence[Candidate],
    settings: Settings,
    calibration: Calibration,
) -> list[Candidate]:
    """Once a subject is known to be here, its documents meet the floor of a named product."""
    if "min_score" in settings.model_fields_set:
        return []
    titled = [c for c in (*kept, *doubtful) if _spells_out_title(question, c)]
    # A plain title may be only a word in a question about something else.
    least = settings.min_score if question.absent else _TITLED
    if not any(c in kept or c.passage.score >= least for c in titled):
        return []
    floor = _floor(True, settings, calibration)
    return [c for c in titled if c not in kept and c.passage.score >= floor]


def _shortlist(
    wording: dict[Candidate, Wording], rules: dict[Candidate, str | None], count: int
) -> list[Candidate]:
    """The likeliest, with every product's best among them. A few that fell show why they did."""

    def promise(candidate: Candidate) -> float:
        return (
            candidate.similarity
            + _TOPIC_WEIGHT * wording[candidate].topic
            + 0.1 * (candidate.standing - candidate.is_background)
        )

    ordered = sorted(wording, key=promise, reverse=True)
    standing = [candidate for candidate in ordered if not rules[candidate]]
    best_of = {frozenset(candidate.names): candidate for candidate in reversed(standing)}
    firsts = [candidate for candidate in standing if candidate in best_of.values()][:3]
    fallen = [candidate for candidate in ordered if rules[candidate]]
    chosen = list(dict.fromkeys(firsts + standing))[:count]
    return chosen + fallen[: max(1, min(3, count - len(chosen)))]


def _reranked(question: Question, texts: list[str], settings: Settings) -> list[float]:
    query = question.wordings[-1] if question.mentions else question.spelt
    with hub.running("that reranks"):
        logits = list(map(float, reranker_of(settings).score(query, texts))) if texts else []
    if len(logits) != len(texts) or not all(map(math.isfinite, logits)):
        raise ModelUnavailable("The reranker gave no usable score for each passage.")
    return logits


def _is_named(question: Question, candidate: Candidate) -> bool:
    return any(mention.name in candidate.names for mention in question.mentions)


def _spells_out_title(question: Question, candidate: Candidate) -> bool:
    """ "Vitamin D" and "Fish oil" are too plain to be names, yet say which document is meant."""
    subject = _pieces((candidate.passage.title or "").partition(":")[0])
    return bool(subject) and not question.medicines and subject <= _pieces(question.spelt)


def _pieces(text: str) -> set[str]:
    """The same for B12, B-12 and B 12."""
    return set(terms(regex.sub(r"(?<=\p{L})(?=\d)", " ", text)))


def _speaks_of(candidate: Candidate, name: str) -> bool:
    known = medicine(name)
    return any(
        candidate.terms.issuperset(terms(n)) for n in (name, known.generic if known else name)
    )


def _broken_rule(
    question: Question, candidate: Candidate, wording: Wording, settings: Settings
) -> str | None:
    if question.mentions:
        if not any(_speaks_of(candidate, mention.name) for mention in question.mentions):
            return "other_product"
    elif candidate.names:
        # Its leaflet is about something else, and at most mentions the subject in passing.
        subjects = {*question.medicines, *question.strangers}
        is_other = subjects.isdisjoint(words(candidate.passage.title or ""))
        if subjects and is_other and not is_also_called(question, candidate):
            return "unknown_subject"
    elif question.medicines and not any(_speaks_of(candidate, name) for name in question.medicines):
        return "unknown_subject"
    if wording.overlap < settings.veto_floor:
        return "veto"
    if candidate.similarity < settings.min_similarity and wording.overlap < settings.min_overlap:
        return "thresholds"
    return None


def _warnings(question: Question, settings: Settings) -> Iterator[str]:
    if not settings.gate:
        yield "The gate is off: these passages may be beside the point."
    for mention in question.mentions:
        if mention.typed != mention.name:
            yield f"“{mention.typed}” was taken to mean {mention.name}."
    unlisted = [word for word in question.strangers if word in question.absent]
    for name in dict.fromkeys([*question.medicines, *unlisted]):
        yield f"No leaflet here is about “{name}”."
    if not is_english(words(question.topic)):
        yield "The question does not seem to be in English, and the default models are."
