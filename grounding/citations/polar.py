"""“Yes” and “No” are judged with the question."""

from collections.abc import Sequence
from typing import Literal

import regex

from grounding.citations.evidence import Finder, Window
from grounding.citations.judge import Judge
from grounding.citations.units import Unit
from grounding.text.sentences import sentence_spans

Polarity = Literal["yes", "no", "maybe", "sure"]  # "Sure!" is a yes, or only a readiness to help

_SUBJECT = r"(?:you|it|that|they|both|there|he|she)"
_SOFTLY = r"(?: (?:certainly|really|sometimes|usually|normally|generally|often))?"
_OPENING = regex.compile(
    r"(?i)(?:(?:unfortunately|sadly|in short|in a word|(?:the )?short answer(?: is)?)[,:]? )?"
    r"(?:(?P<yes>yes|yeah|yep|definitely|(?P<sure>absolutely|certainly|of course|sure))"
    r"|(?:no|nope|not at all|not really|(?:absolutely|definitely|certainly|unfortunately|sadly"
    r"|(?:I['’]m )?afraid|best|better) not|not (?:necessarily|always|usually|quite|exactly|yet)))"
    r"(?:\s*[,.!:;–—-]+\s*|$)"
)
_LATER = regex.compile(
    r"(?i)(?:(?:,| [-–—]|—) ?(?:(?:and|but|so) )?|^(?:and|but|so) )(?:(?P<yes>yes)|no)"
    r"(?:[.!]?$|(?=[,:] ))"
)
# "It can." and "You don't." say no more than a yes or a no.
_ECHO = regex.compile(
    rf"(?i)(?:{_SUBJECT}(?:['’]s(?: better| best)?|['’]d better|{_SOFTLY} (?:(?P<maybe>may|might"
    r"|(?<!you )could)|ca|can|could|should|is|are|does|do|will|wo|must|would))|please do)"
    r"(?P<no> ?not(?: to)?|n?['’]t)?"
    r"(?: well)?(?: (?:be|(?P<maybe>possible)|happen|likely))?(?:,? (?:unfortunately|yes))?[.!]?"
)
_YES_OR_NO = regex.compile(
    r"(?i)(?:[,;:–—-]|\b(?:so|and|but)) (?:can|could|should|may|must|will|would|is|are|am|was|do"
    r"|does|did|has|have) "
)
_REQUEST = regex.compile(
    r"(?i)(?:can|could|would|will) you (?:please )?(?:give|tell|explain|help|list|summari|show"
    r"|remind|go)"
)
_OPEN_QUESTION = regex.compile(
    r"(?i)(?:(?:what|how)(?! about| if)|when|where|which|who|(?:please )?(?:give|tell|show|remind"
    r"|walk|talk) me|(?:please )?(?:list|explain|summari[sz]e)|any (?:tips|advice|ideas)"
    r"|(?:an? )?(?:quick |brief |short )?(?:summary|overview|rundown))\b"
)
# An answer seldom restates its question, so it need only lean clearly the right way.
_LEANS, _SETTLED, _RULED_OUT = 1.5, 3.5, -2.5  # log odds
_GROUNDS = 3  # sentences
_ROOM = 70  # words of evidence


def opening_polarity(text: str) -> tuple[Polarity | None, str]:
    """The yes or no that stands in a sentence, and the rest of it."""
    polarity: Polarity | None = None
    if found := _OPENING.match(text):
        polarity = "sure" if found["sure"] else "yes" if found["yes"] else "no"
        text = text[found.end() :]
    elif found := _LATER.search(text):
        polarity = "yes" if found["yes"] else "no"
        before, after = text[: found.start()], text[found.end() :]
        echo = _ECHO.fullmatch(after.lstrip(",: "))
        repeats = before and echo and bool(echo["no"]) == (polarity == "no")
        text = before if repeats else (before + after).lstrip(",: ")
    if echo := _ECHO.fullmatch(text):
        echoed: Polarity = "maybe" if echo["maybe"] else "no" if echo["no"] else "yes"
        opened = "yes" if polarity == "sure" else polarity
        if {opened, echoed} != {"yes", "no"}:
            return opened or echoed, ""
    return polarity, text


def polar_fault(
    polarity: Polarity,
    question: str,
    grounds: Sequence[str],
    evidence: Sequence[Unit],
    units: Sequence[Unit],
    judge: Judge,
) -> str | None:
    """`grounds` are the answer's supported sentences, and `evidence` what the first rests on."""
    word, asks = polarity.capitalize(), _asks(question)
    if asks and all(map(_REQUEST.match, asks)):
        return None
    if all(_OPEN_QUESTION.match(ask) and not _YES_OR_NO.search(ask) for ask in asks):
        if polarity == "sure" and asks:
            return None
        return (
            f"“{word}” cannot be checked without a yes-or-no question. Say it as a full sentence."
        )
    if not grounds:
        return f"“{word}” needs a cited sentence that gives its grounds."

    def leaning(premise: str) -> float:
        return judge.leaning(question, premise) * (-1 if polarity == "no" else 1)

    first = leaning(grounds[0])
    if polarity == "maybe":
        is_grounded = first > _RULED_OUT
    else:
        whole = first if abs(first) >= _SETTLED else leaning(" ".join(grounds[:_GROUNDS]))
        is_grounded = (first + whole) / 2 >= _LEANS
    # True grounds may be beside the point, while the passages say the opposite.
    on_it = {*Finder(question, units).window(_ROOM).units, *evidence}
    passages = Window([unit for unit in units if unit in on_it], ())
    if is_grounded and leaning(passages.premise) > _RULED_OUT:
        return None
    return f"The passages do not make the answer “{word}”. Say what they say, without it."


def _asks(question: str) -> list[str]:
    """Its sentences that have a question mark, or else the last."""
    sentences = [question[start:end] for start, end in sentence_spans(question)]
    return [sentence for sentence in sentences if "?" in sentence] or sentences[-1:]
