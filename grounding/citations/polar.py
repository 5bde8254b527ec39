"""“Yes” and “No” are judged with the question."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import Literal

import regex

from grounding.citations.evidence import Finder
from grounding.citations.judge import Chances, Judge
from grounding.citations.units import Unit
from grounding.text.sentences import sentence_spans

Polarity = Literal["yes", "no", "maybe", "sure"]  # "Sure!" is a yes, or only a readiness to help

_SUBJECT = r"(?:you|it|that|they|both|there|he|she)"
_SOFTLY = r"(?: (?:certainly|really|sometimes|usually|normally|generally|often))?"
_OPENING = regex.compile(
    r"(?i)(?:(?:unfortunately|sadly|in short|in a word|(?:the )?short answer(?: is)?)[,:]? )?"
    r"(?:(?P<yes>yes|yeah|yep|definitely|(?P<sure>absolutely|certainly|of course|sure))"
    r"|(?:no|nope|not at all|not really|(?:absolutely|definitely|certainly|unfortunately|sadly"
    r"|(?:I['’]m )?afraid|best|better) not|not (?:necessarily|always|usually|quite|exactly)))"
    r"(?:\s*[,.!:;–—-]+\s*|$)"
)
_CLOSING = regex.compile(r"(?i)(?:,| [-–—]|—) ?(?:(?:and|but|so) )?(?:(?P<yes>yes)|no)[.!]?$")
# "It can." and "You don't." say no more than a yes or a no.
_ECHO = regex.compile(
    rf"(?i)(?:{_SUBJECT}(?:['’]s(?: better| best)?|['’]d better|{_SOFTLY} (?:(?P<maybe>may|might"
    r"|(?<!you )could)|ca|can|could|should|is|are|does|do|will|wo|must|would))|please do)"
    r"(?P<no> ?not(?: to)?|n?['’]t)?"
    r"(?: well)?(?: (?:be|(?P<maybe>possible)|happen|likely))?(?:,? (?:unfortunately|yes))?[.!]?"
)
_AUXILIARY = r"can|could|should|may|must|will|would|is|are|am|was|do|does|did|has|have"
_YES_OR_NO = regex.compile(
    rf"(?i)(?:^|[,;:–—-] |\b(?:so|and|but) )(?P<verb>{_AUXILIARY}) "
    r"(?P<subject>I|you|we|he|she|it|they|there|that|this|(?:(?:my|the|a|an|our|his"
    r"|her) )?(?:\w+[ -](?:year|month|week)[ -]old|\d[\d,.]* ?\w+|[\w®'’-]+))"
    r" (?P<rest>.+?)(?=, (?:and|or) (?:can|should|is|do|how|what)\b|[?.!]*$)"
)
_CLIPPED = regex.compile(r"(?i)^any(?:thing)? (?=.*\?$)")
_REQUEST = regex.compile(
    r"(?i)(?:can|could|would|will) you (?:please )?(?:give|tell|explain|help|list|summari|show"
    r"|remind|go)"
)
_OPEN_QUESTION = regex.compile(
    r"(?i)(?:(?:what|how)(?! about| if)|when|where|which|who|(?:please )?(?:give|tell|show|remind"
    r"|walk|talk) me|(?:please )?(?:list|explain|summari[sz]e))\b"
)
_PERSON = {
    "i": "you",
    "me": "you",
    "my": "your",
    "am": "are",
    "i'm": "you are",
    "i've": "you have",
    "myself": "yourself",
    "mine": "yours",
    "anything": "something",
    "anyone": "someone",
    "anybody": "somebody",
}
# An answer seldom restates its question, so it need only lean clearly the right way.
_LEANS, _SETTLED, _RULED_OUT = 1.5, 5.0, -3.5  # log odds
_NOISE = 0.01
_ROOM = 70  # words of evidence


def opening_polarity(text: str) -> tuple[Polarity | None, str]:
    """The yes or no that a sentence opens or closes with, and the rest of it."""
    polarity: Polarity | None = None
    if found := _OPENING.match(text):
        polarity = "sure" if found["sure"] else "yes" if found["yes"] else "no"
        text = text[found.end() :]
    elif found := _CLOSING.search(text):
        polarity = "yes" if found["yes"] else "no"
        text = text[: found.start()]
    if echo := _ECHO.fullmatch(text):
        echoed: Polarity = "maybe" if echo["maybe"] else "no" if echo["no"] else "yes"
        opened = "yes" if polarity == "sure" else polarity
        if {opened, echoed} != {"yes", "no"}:
            return opened or echoed, ""
    return polarity, text


def _addressed(text: str) -> str:
    return regex.sub(r"[\w'’]+", lambda w: _PERSON.get(w[0].lower().replace("’", "'"), w[0]), text)


def proposition(question: str) -> tuple[str, str] | None:
    """The patient's facts, and what "yes" would say; both empty for a mere request."""
    sentences = [question[start:end] for start, end in sentence_spans(question)]
    for index, sentence in reversed(list(enumerate(sentences))):
        if _REQUEST.match(sentence):
            return "", ""
        sentence = _CLIPPED.sub(r"Is there \g<0>", sentence)
        if asked := _YES_OR_NO.search(sentence):
            verb = "" if asked["verb"].lower() in ("do", "does") else asked["verb"].lower()
            stated = _addressed(" ".join(filter(None, [asked["subject"], verb, asked["rest"]])))
            facts = [*sentences[:index], sentence[: asked.start()], *sentences[index + 1 :]]
            return _addressed(" ".join(facts).strip()), f"{stated[0].upper()}{stated[1:]}."
    return None


def polar_fault(
    polarity: Polarity, question: str, grounds: Sequence[str], units: Sequence[Unit], judge: Judge
) -> str | None:
    """`grounds` is what the rest of the answer was supported in saying: all, then its start."""
    word = polarity.capitalize()
    if (found := proposition(question)) is None:
        if polarity == "sure" and _is_open(question):
            return None
        return (
            f"“{word}” cannot be checked without a yes-or-no question. Say it as a full sentence."
        )
    facts, stated = found
    if not stated:
        return None
    if not grounds:
        return f"“{word}” needs a cited sentence that gives its grounds."

    def leaning(premise: str) -> float:
        """Log odds for this answer. The model misreads the two forms in different cases."""
        restated = judge.surely(f"{facts} {premise}".strip(), stated)
        quoted = judge.surely(f"Question: {question} Answer: {premise}", "The answer is yes.")
        for_yes = sum(map(_log_odds, filter(None, (restated, quoted))))
        return -for_yes if polarity == "no" else for_yes

    leanings = accumulate(map(leaning, dict.fromkeys(grounds)))
    if polarity == "maybe":
        is_grounded = next(leanings) > _RULED_OUT
    else:
        first = next(leanings)
        is_grounded = (first if abs(first) >= _SETTLED else next(leanings, first)) >= _LEANS
    # True grounds may be beside the point, while the passages say the opposite.
    on_it = Finder(f"{facts} {stated}", units).window(_ROOM, fill=True)
    if is_grounded and leaning(on_it.premise) > _RULED_OUT:
        return None
    return f"The passages do not make the answer “{word}”. Say what they say, without it."


def _log_odds(chances: Chances) -> float:
    return math.log((chances.entailed + _NOISE) / (chances.contradicted + _NOISE))


def _is_open(question: str) -> bool:
    spans = list(sentence_spans(question))
    asks = [question[start:end] for start, end in spans if "?" in question[start:end]]
    last = [question[start:end] for start, end in spans[-1:]]
    return bool(spans) and all(map(_OPEN_QUESTION.match, asks or last))
