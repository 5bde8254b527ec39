"""What is measured between a question and a passage."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import regex

from grounding.records import Passage
from grounding.retrieval.question import Question
from grounding.text.context import section_path
from grounding.text.sentences import sentence_spans
from grounding.text.tokens import terms

_BACKGROUND = regex.compile(
    r"(?i)clinical studies$|clinical studies >|pharmaco(?:kinetic|dynamic|logical)"
    r"|clinical pharmacology"
    r"|(?:non|pre)-?clinical|toxicology|: contents|in this leaflet"
)
_EXTRACT_WORDS = 60
_ASIDE = 0.4  # what a concept counts for when no candidate speaks of it


@dataclass(eq=False)
class Candidate:
    passage: Passage
    similarity: float
    names: set[str]  # that its product goes by
    standing: int = 0  # higher where the question gives its product's own name, strength or form
    terms: set[str] = field(init=False)
    heading_terms: set[str] = field(init=False)

    def __post_init__(self) -> None:
        passage = self.passage
        self.heading_terms = set(terms((passage.section or "").rpartition(" > ")[2]))
        about = [passage.title, passage.product, *self.names, passage.section, passage.text]
        self.terms = set(terms("\n".join(filter(None, about))))

    @property
    def document(self) -> str | None:
        return self.passage.key or self.passage.source or self.passage.title

    @property
    def is_background(self) -> bool:
        """Trial data or a list of contents: rich in a question's words, and seldom its answer."""
        return bool(_BACKGROUND.search(self.passage.section or ""))


@dataclass(frozen=True)
class Wording:
    """Shares of the question's weight, from 0 to 1."""

    overlap: float  # with all of it, or with its best sentence
    topic: float  # without the name of the passage's own product
    rarest: float  # with its weightiest concept
    heading: float
    uncovered: float  # that no candidate speaks of
    document: float  # that the candidates from its own document speak of


def wordings(question: Question, candidates: Sequence[Candidate]) -> list[Wording]:
    concepts = question.concepts
    matches = [[concept.match(candidate.terms) for concept in concepts] for candidate in candidates]
    covered = [max(column) for column in zip(*matches, strict=True)]
    by_document: dict[str | None, list[float]] = {}
    for candidate, row in zip(candidates, matches, strict=True):
        so_far = by_document.get(candidate.document, row)
        by_document[candidate.document] = list(map(max, so_far, row))
    return [
        _wording(question, candidate, row, covered, by_document[candidate.document])
        for candidate, row in zip(candidates, matches, strict=True)
    ]


def _wording(
    question: Question,
    candidate: Candidate,
    matches: list[float],
    covered: list[float],
    in_document: list[float],
) -> Wording:
    concepts = question.concepts

    def share(chosen: Collection[int], values: Sequence[float], aside: float = 1.0) -> float:
        weights = {i: concepts[i].weight * (1.0 if covered[i] else aside) for i in chosen}
        return (
            sum(w * values[i] for i, w in weights.items()) / sum(weights.values())
            if weights
            else 0.0
        )

    every = range(len(concepts))
    asked = [i for i in every if concepts[i].name not in candidate.names] or list(every)
    sentences = [
        [i for i in every if question.sentences[i] == number or concepts[i].name]
        for number in set(question.sentences)
    ]
    # A sentence of a word or two would match too much.
    telling = [some for some in sentences if sum(concepts[i].weight for i in some) >= 4]
    in_heading = [concept.match(candidate.heading_terms) for concept in concepts]
    return Wording(
        overlap=max(share(some, matches) for some in [list(every), *telling]),
        topic=share(asked, matches, _ASIDE),
        rarest=matches[max(asked, key=lambda i: concepts[i].weight)] if asked else 0.0,
        heading=share(asked, in_heading, _ASIDE),
        uncovered=1 - share(asked, covered),
        document=max(share(some, in_document) for some in [asked, *telling]),
    )


def extract(question: Question, candidate: Candidate, *, with_title: bool) -> str:
    """What the cross-encoder reads: the opening, and the sentences nearest the question."""
    passage = candidate.passage
    parts = [
        line[start:end] for line in passage.text.splitlines() for start, end in sentence_spans(line)
    ]
    concepts = [concept for concept in question.concepts if concept.name not in candidate.names]

    def worth(index: int) -> tuple[float, int]:
        found = set(terms(parts[index]))
        return -sum(concept.weight * concept.match(found) for concept in concepts), index

    chosen, length = set(), 0
    room = _EXTRACT_WORDS * (2 if with_title else 1)
    short = len(passage.text.split()) <= room
    for index in range(len(parts)) if short else sorted(range(len(parts)), key=worth):
        chosen.add(index)
        if (length := length + len(parts[index].split())) >= room:
            break
    if parts and len(parts[0].split()) <= 25:
        chosen.add(0)
    title = [(passage.title or passage.product or "")[:80]] * with_title
    heading = " ".join(section_path(passage.section)[-2:])[-120:]
    return ". ".join(filter(None, [*title, heading, " ".join(parts[i] for i in sorted(chosen))]))
