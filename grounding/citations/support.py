"""Does a passage support a sentence? Ask the NLI model, window by window."""

from collections.abc import Sequence
from dataclasses import dataclass

from grounding.models import hub
from grounding.models.entailment import entailment_of
from grounding.records import Evidence, Passage, SentenceStatus
from grounding.settings import Settings
from grounding.text.context import heading
from grounding.text.sentences import Span, sentence_spans


@dataclass(frozen=True)
class Support:
    status: SentenceStatus
    evidence: tuple[Evidence, ...] = ()


def support(claim: str, passages: Sequence[Passage], settings: Settings) -> Support:
    model = entailment_of(settings)
    with hub.running("for entailment"):
        room = model.window - model.count_tokens([claim])[0]
        windows = []
        for passage in passages:
            above = heading(passage.product or passage.title, passage.section)
            spans = sentence_spans(passage.text)
            if not spans:
                continue
            above_size, *sizes = model.count_tokens([above, *(passage.text[a:b] for a, b in spans)])
            if max(sizes) > room - above_size:
                return Support("unchecked")
            for start, end in _windows(spans, sizes, room - above_size):
                text = passage.text[start:end]
                windows.append(
                    (above, Evidence(passage_id=passage.id, text=text, start=start, end=end))
                )
        judged = model.judge([(above + evidence.text, claim) for above, evidence in windows])
    pairs = list(zip((evidence for _, evidence in windows), judged, strict=True))
    if against := tuple(evidence for evidence, (_, no) in pairs if no >= 0.5):
        return Support("contradicted", against)
    found = tuple(evidence for evidence, (yes, _) in pairs if yes >= settings.min_entailment)
    return Support("supported" if found else "unsupported", found)


def _windows(spans: list[Span], sizes: Sequence[int], room: int) -> list[Span]:
    """Runs of sentences that fit. They overlap by one, so that none is read without a neighbour."""
    windows, first = [], 0
    while True:
        last = first
        while last + 1 < len(spans) and sum(sizes[first : last + 2]) <= room:
            last += 1
        windows.append((spans[first][0], spans[last][1]))
        if last == len(spans) - 1:
            return windows
        first = max(last, first + 1)
