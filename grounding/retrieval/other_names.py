"""A product that a question calls by a name that is not in its title."""

import regex
from rapidfuzz.distance import OSA

from grounding.retrieval.question import Question
from grounding.retrieval.signals import Candidate
from grounding.text.lexicon import commonness
from grounding.text.medicines import medicine
from grounding.text.tokens import stem

_SHORTEST_SLIP, _UNHEARD_OF = 8, 1.3


def is_also_called(question: Question, candidate: Candidate) -> bool:
    """The passage must show it. A brand's generic alone would take a syrup for adults' tablets."""
    return not question.mentions and any(
        _is_same(asked, name, candidate)
        for asked in (*question.medicines, *question.strangers)
        for name in candidate.names
    )


def _is_same(asked: str, name: str, candidate: Candidate) -> bool:
    known, own = medicine(asked), medicine(name)
    if known and len(name) >= _SHORTEST_SLIP and commonness(name) < _UNHEARD_OF:
        is_listed = own and own.generic not in (name, known.generic)
        if not is_listed and OSA.distance(asked, name) == 1:
            return True  # the slip is in the title
    if stem(asked) not in candidate.terms:
        return False
    if known and own:
        return known.generic == own.generic
    beside = rf"(?i)\b{regex.escape(asked)}\W{{0,3}}\({regex.escape(name)}\b"
    return bool(regex.search(beside, candidate.passage.text))
