"""The gate on passages that come from another store."""

from collections.abc import Sequence
from itertools import islice

import regex

from grounding.models.embedding import embedder_of, mean_direction, unit_vectors
from grounding.records import Passage, Retrieval
from grounding.retrieval.gate import apply_gate, empty
from grounding.retrieval.products import Products, own_names, standings, traits
from grounding.retrieval.question import understand
from grounding.retrieval.scoring import Calibration
from grounding.retrieval.signals import Candidate
from grounding.settings import Settings
from grounding.text.context import in_context
from grounding.text.lexicon import commonness
from grounding.text.medicines import could_be_name, medicine
from grounding.text.sentences import is_closed
from grounding.text.tokens import stem, terms, words


def gate_passages(query: str, passages: Sequence[Passage], settings: Settings) -> Retrieval:
    if not passages:
        return empty(query, "empty_corpus")
    texts = list(map(in_context, passages))
    known = {term for text in texts for term in terms(text)}
    products: Products[Passage] = Products()
    for passage in passages:
        products.add(
            passage, own_names(passage.title, passage.product) or _subjects(passage.text), set()
        )

    def in_corpus(word: str) -> bool:
        return stem(word) in known

    embedder = embedder_of(settings)
    question = understand(query, products.mentions(words(query), in_corpus), in_corpus, embedder)
    preferred = set()
    for mention in question.mentions:
        named = {p: (True, p.product or p.title or "") for p in products.holders(mention.name)}
        preferred |= {p for p, standing in standings(traits(query), named).items() if standing}
    vector, vectors = (
        mean_direction(unit_vectors(embedder, question.wordings)),
        unit_vectors(embedder, texts),
    )
    candidates = [
        Candidate(
            passage, float(own @ vector), products.names_of(passage), int(passage in preferred)
        )
        for passage, own in zip(passages, vectors, strict=True)
    ]
    return apply_gate(question, candidates, len(candidates), settings, Calibration())


def _subjects(text: str) -> set[str]:
    """With no title, it is about the names in its heading line, or else the first in its text."""
    heading, _, body = text.strip().partition("\n")
    if body and len(heading) < 150 and not is_closed(heading) and (names := own_names(heading)):
        return names
    spoken = set(regex.findall(r"\b\p{Lu}\p{L}+", text))
    named = (
        w
        for w in words(text)
        if medicine(w) or (could_be_name(w) and not commonness(w) and w.title() in spoken)
    )
    return set(islice(named, 1))
