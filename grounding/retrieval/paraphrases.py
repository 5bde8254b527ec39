"""Patients' words that the table of lay terms lacks, by their nearness to one that it has."""

from collections.abc import Sequence
from itertools import pairwise

from grounding.models.embedding import Vectors, unit_vectors
from grounding.protocols import Embedder
from grounding.text.concepts import rarity
from grounding.text.lay import entries

_NEAR = 0.62  # a cosine
_TELLING, _MOST_PHRASES = 1.2, 16
_tables: dict[str, tuple[Vectors, list[str]]] = {}


def _table(embedder: Embedder) -> tuple[Vectors, list[str]]:
    if embedder.name not in _tables:
        table = entries()
        phrases = [phrase.replace("* ", "") for phrase in table]
        _tables[embedder.name] = unit_vectors(embedder, phrases), list(table.values())
    return _tables[embedder.name]


def paraphrases(embedder: Embedder, loose: dict[int, str]) -> dict[int, str]:
    """For the words at these places, the leaflet words of a lay phrase that is near."""
    telling = [
        place for place, word in loose.items() if word.isalpha() and rarity(word) >= _TELLING
    ]
    spans: list[Sequence[int]] = [[place] for place in telling]
    spans += [
        pair
        for pair in pairwise(sorted(loose))
        if pair[1] - pair[0] < 3 and set(pair) & set(telling)
    ]
    if not (spans := spans[:_MOST_PHRASES]):
        return {}
    vectors, written = _table(embedder)
    nearness = (
        unit_vectors(embedder, [" ".join(loose[p] for p in span) for span in spans]) @ vectors.T
    )
    found = {}
    for row in nearness.max(axis=1).argsort().tolist():  # the nearest last, so that it wins
        if nearness[row].max() >= _NEAR:
            found[max(spans[row], key=lambda p: rarity(loose[p]))] = written[nearness[row].argmax()]
    return found
