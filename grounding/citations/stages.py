"""A dose for the first days only, given as the dose. Taken for good, it is an overdose."""

from collections.abc import Iterator, Sequence

import regex

from grounding.citations.stated import Stated, spoken_in
from grounding.citations.units import Unit
from grounding.text.cues import is_negated
from grounding.text.quantities import quantities

_NAMED = regex.compile(r"(?i)\b(?:induction|loading)\b")
_ENDS = regex.compile(
    r"(?i)\b(?:(?:for|on|in|during) the first|on day (?:1|one)\b|for \w+ doses|followed by"
    r"|initially)"
)
_THEN = regex.compile(r"(?i)\bthen\b")
_SAYS_WHEN = regex.compile(
    r"(?i)\b(?:induction|load|first|initial|start|begin|then\b|followed|at most|max|highest|up to)"
)


def passing_dose(claim: str, units: Sequence[Unit], question: str, answer: str) -> Iterator[str]:
    if is_negated(claim) or _says_when(f"{question} {answer}"):
        return
    for dose in quantities(claim):
        if dose.measure not in ("mass", "volume", "pieces", "units"):
            continue
        giving = [s for s in spoken_in(units) if s.quantity.measure and s.quantity.has(dose, 0)]
        if giving and all(map(_is_passing, giving)):
            yield f"The passage gives this dose only for a time: “{giving[0].text[:200]}” Say so."


def _says_when(text: str) -> bool:
    return bool(_SAYS_WHEN.search(text)) or any(
        q.ordinal
        or (q.measure == "times" and text[: q.end].endswith("doses"))
        or (q.measure in ("time", "age") and text[: q.start].lower().endswith(("for ", "a ")))
        for q in quantities(text)
    )


def _is_passing(stated: Stated) -> bool:
    mine, text = stated.quantity, stated.text
    doses = [q for q in quantities(text) if q.measure == mine.measure]
    earlier = [q for q in doses if q.end <= mine.start]
    later = next((q for q in doses if q.start >= mine.end), None)
    after = text[mine.end : later.start if later else None]
    falls = later and later.values[0] < mine.values[0] and _THEN.search(after)
    return bool(falls or _ENDS.search(after) or (not earlier and _NAMED.search(text, 0, mine.end)))
