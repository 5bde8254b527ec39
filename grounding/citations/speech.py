"""Clauses that claim nothing. The door is narrow: a clause must fit a pattern in `speech.txt`."""

from functools import cache
from importlib.resources import files

import regex

from grounding.text.cues import LATER
from grounding.text.medicines import medicine
from grounding.text.quantities import quantities
from grounding.text.tokens import words

_BREAK = regex.compile(
    r"(?:[,;:!?]|\.(?!\d)| [-–—]|—)+\s*(?:(?:and|but|so|though|or) )?| (?:but|though|because"
    r"|since) "
    r"| so (?=(?:please|you|your|it|ask|check|do|don|talk|speak|that)\b)"
    r"| and (?=(?:i|you|feel|please|do|don['’]t|take|remember|keep|it)\b)",
    regex.I,
)
# Advice, reassurance, delay, or a statement tucked inside.
_LOADED = (
    r"fine|ok|okay|safe|safely|harmless|normal|nothing|worry|double|extra|skip|stop|keep|continue"
    r"|take|try|"
    r"use|need|should|must|can|will|wont|is|its|are|isnt|because|since|why|such|instead|next|wait"
    r"|later|"
    r"routine|eventually|sometime|whenever|only|not|no|never|dont|probably|likely|just|usually"
    r"|pass(?:es)?"
)
_TOPIC_WORD = rf"(?!(?:{_LOADED})\b)\w+"
_DELAYS = regex.compile(
    r"\b(?:next(?! step)|routine|later|eventually|sometime|convenient|(?<!(?:n['’]?t|not) )wait"
    rf"|no (?:rush|hurry|need)|only|{LATER})\b"
)
_PARTS = {
    "TOPIC": rf"(?:{_TOPIC_WORD}(?: {_TOPIC_WORD}){{0,11}})",
    "ASKED": r"(?:(?:whether|if|which|what|how|when|who)(?: (?!(?:because|since|why)\b)\w+){1,14})",
}
_SOFTENER = regex.compile(r"^(?:(?:please|just|always|also|so|and|but) )+")
_CONDITION = regex.compile(r"(?:if|when|should|for|before) \w+(?: \w+){0,14}")
_ADVISES = regex.compile(
    r"^(?:take|use|give|stop|start|keep|do|dont|never|always|avoid|try|skip|double|drink|mix|yes"
    r"|no)\b"
    r"|\b(?:fine|ok|okay|safe|harmless|normal|is|are|its|can|will|should|must|cures?|causes|may"
    r"|not|no)\b"
)
_QUESTION_WORD = regex.compile(
    r"(?:what|when|how|who|which|where|why|if|before|while)\b(?! (?:not|about))"
)


@cache
def _patterns() -> dict[str, regex.Pattern[str]]:
    parts, kinds, kind = dict(_PARTS), dict[str, list[str]](), ""
    for line in (files("grounding.citations") / "speech.txt").read_text("utf-8").splitlines():
        if not line or line.startswith("#"):
            continue
        name, _, pattern = line.rpartition(" = ")
        pattern = regex.sub(
            "|".join(sorted(parts, key=len, reverse=True)), lambda m: parts[m[0]], pattern
        )
        if name:
            parts[name] = f"(?:{pattern})"
        elif line.startswith("["):
            kind = line.strip("[]")
        else:
            kinds.setdefault(kind, []).append(f"(?:{pattern})")
    return {kind: regex.compile("|".join(some)) for kind, some in kinds.items()}


def clauses(text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for found in _BREAK.finditer(text) for edge in found.span()), len(text)]
    return [(a, b) for a, b in zip(edges[::2], edges[1::2], strict=True) if words(text[a:b])]


def could_be_talk(text: str, familiar: set[str]) -> bool:
    """What gives an amount, or brings up a medicine, is always a claim."""
    spoken = words(text)
    new_name = any(medicine(word) and word not in familiar for word in spoken)
    amounts = [q for q in quantities(text) if q.measure or text[q.start].isdigit()]
    return not new_name and not amounts and len(spoken) <= 30


def delays_care(text: str) -> bool:
    return bool(_DELAYS.search(text.lower()))


def kind_of(clause: str, *, asks: bool, familiar: set[str]) -> str | None:
    """pleasantry, question, referral or aside; or condition, which only a referral may follow."""
    if not could_be_talk(clause, familiar):
        return None
    line = " ".join(words(clause))
    for kind, pattern in _patterns().items():
        if (asks or kind != "question") and any(
            map(pattern.fullmatch, (line, _SOFTENER.sub("", line)))
        ):
            return None if kind == "referral" and delays_care(line) else kind
    return "condition" if _CONDITION.fullmatch(line) and not delays_care(line) else None


def is_label(text: str) -> bool:
    """Whether a heading only names a topic."""
    line = " ".join(words(text))
    if any(q.measure for q in quantities(text)) or len(line.split()) > 12:
        return False
    return bool(_QUESTION_WORD.match(line) and not line.startswith("why")) or not _ADVISES.search(
        line
    )
