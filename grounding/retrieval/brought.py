"""The gate on passages that come from another store."""

from collections.abc import Sequence

from grounding.models.embedding import embedder_of, unit_vectors
from grounding.records import Passage, Retrieval
from grounding.retrieval.gate import Candidate, apply_gate, empty
from grounding.retrieval.products import Products, own_names
from grounding.retrieval.question import understand
from grounding.settings import Settings
from grounding.text.context import in_context
from grounding.text.lexicon import commonness
from grounding.text.tokens import stem, terms, words


def gate_passages(query: str, passages: Sequence[Passage], settings: Settings) -> Retrieval:
    if not passages:
        return empty(query, "empty_corpus")
    texts = list(map(in_context, passages))
    known = {term for text in texts for term in terms(text)}
    products: Products[str] = Products()
    for passage in passages:
        own = own_names(passage.title, passage.product)
        products.add(
            passage.id,
            own,
            set() if own else {w for w in words(passage.text) if w.isalpha() and not commonness(w)},
        )

    def in_corpus(word: str) -> bool:
        return stem(word) in known

    question = understand(query, products.mentions(words(query), in_corpus), in_corpus)
    vector, *vectors = unit_vectors(embedder_of(settings), [query, *texts])
    candidates = [
        Candidate(passage, float(own @ vector), products.names_of(passage.id))
        for passage, own in zip(passages, vectors, strict=True)
    ]
    return apply_gate(question, candidates, len(candidates), settings)
