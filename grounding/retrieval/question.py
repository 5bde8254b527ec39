"""A question, as the gate reads it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from grounding.errors import InvalidInput, LimitExceeded
from grounding.retrieval.products import Mention
from grounding.text.lexicon import commonness
from grounding.text.tokens import STOP_WORDS, stem, words

LONGEST_QUESTION = 4_000
_COMMONEST, _RARE = 6.5, 3.0
_FUZZY_FLOOR = 85


@dataclass(frozen=True)
class Question:
    text: str
    mentions: Sequence[Mention]
    weights: Mapping[str, float]  # of its terms, by rarity
    unknown: Sequence[str]  # its rare words that the corpus lacks

    def overlap(self, terms: Iterable[str]) -> float:
        """The share of the question's weight that these terms match, misspellings included."""
        terms = set(terms)
        matched = sum(weight * _match(term, terms) for term, weight in self.weights.items())
        return matched / sum(self.weights.values()) if self.weights else 0.0


def _match(term: str, terms: set[str]) -> float:
    if term in terms:
        return 1.0
    if len(term) < 5 or not term.isalpha():
        return 0.0
    best = process.extractOne(term, terms, scorer=fuzz.ratio, score_cutoff=_FUZZY_FLOOR)
    return best[1] / 100 if best else 0.0


def checked_query(query: object) -> str:
    if not isinstance(query, str) or not query.strip():
        raise InvalidInput("The question is empty. Give it as text.")
    if len(query) > LONGEST_QUESTION:
        raise LimitExceeded(
            f"The question has {len(query):,} characters, and the limit is {LONGEST_QUESTION:,}."
        )
    return query.encode(errors="replace").decode()


def understand(
    text: str, mentions: Sequence[Mention], in_corpus: Callable[[str], bool]
) -> Question:
    asked = words(text)
    for mention in reversed(mentions):
        asked[mention.start : mention.end] = mention.name.split()
    content = [word for word in asked if word not in STOP_WORDS]
    # Rarity in the language, since in a small corpus a product's name is commoner than "store".
    weights = {stem(word): max(0.5, _COMMONEST - max(commonness(word), 1.5)) for word in content}
    rare = [word for word in content if word.isalpha() and commonness(word) < _RARE]
    return Question(text, mentions, weights, [word for word in rare if not in_corpus(word)])
