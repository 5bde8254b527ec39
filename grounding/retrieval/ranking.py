"""Of the passages that passed the gate, which fill the list, and in what order."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

from grounding.records import Passage, Rejection
from grounding.retrieval.question import Question
from grounding.retrieval.signals import Candidate
from grounding.text.medicines import medicine
from grounding.text.tokens import words

_STANDING_ODDS = 8.0  # for each step by which the question prefers a product
_COPIES = 2  # of one text, each from another product


def ranked(
    question: Question, candidates: Sequence[Candidate], k: int
) -> tuple[tuple[Passage, ...], list[Rejection]]:
    def odds(candidate: Candidate) -> float:
        score = candidate.passage.score
        standing = candidate.standing - 0.5 * _has_more_than_asked(question, candidate)
        return float(score / (1 - score + 1e-9) * _STANDING_ODDS**standing)

    ordered = sorted(candidates, key=odds, reverse=True)
    rules: dict[Candidate, str] = {}
    copies: dict[str, Counter[str | None]] = {}
    for candidate in ordered:
        products = copies.setdefault(_wording(candidate), Counter())
        if candidate.passage.product in products or len(products) >= _COPIES:
            rules[candidate] = "duplicate"
        else:
            products[candidate.passage.product] += 1
    distinct = [candidate for candidate in ordered if candidate not in rules]
    # Each medicine that the question names keeps its share of the list.
    names = dict.fromkeys(mention.name for mention in question.mentions)
    own = [[c for c in distinct if name in c.names][: k // len(names) or 1] for name in names]
    served = list(dict.fromkeys([*chain(*own), *distinct]))[:k]
    passed_over = [
        Rejection(passage=c.passage, signals=c.passage.signals, rule=rules.get(c, "beyond_k"))
        for c in ordered
        if c not in served and c.passage.signals
    ]
    return tuple(c.passage for c in distinct if c in served), passed_over


def _has_more_than_asked(question: Question, candidate: Candidate) -> bool:
    """Paracetamol with codeine comes after plain paracetamol, unless codeine is asked about too."""
    asked = _generics([*(mention.name for mention in question.mentions), *question.medicines])
    held = _generics(candidate.names)
    return bool(asked & held) and bool(held - asked)


def _generics(names: Iterable[str]) -> set[str]:
    return {known.generic for name in names if (known := medicine(name))}


def _wording(candidate: Candidate) -> str:
    """Only the product's name may differ. Any other word could be a quantity, a "not" or an age."""
    passage = candidate.passage
    names = {word for name in candidate.names for word in name.split() if word.isalpha()}
    heading = (passage.section or "").rpartition(" > ")[2]
    signs = [sign for sign in passage.text if sign in "<>≤≥%/↑↓"]
    return " ".join([*(w for w in words(f"{heading} {passage.text}") if w not in names), *signs])
