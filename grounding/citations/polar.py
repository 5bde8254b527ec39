"""“Yes” and “No” are judged with the question."""

import regex

from grounding.citations.judge import Judge
from grounding.text.sentences import sentence_spans

_AUXILIARY = r"can|could|should|may|must|will|would|is|are|am|was|do|does|did|has|have"
_YES_OR_NO = regex.compile(
    rf"(?i)(?:^|[,;:–—-] |\b(?:so|and|but) )(?P<verb>{_AUXILIARY}) "
    r"(?P<subject>I|you|we|he|she|it|they|there|that|this|(?:(?:my|the|a|an|our|his"
    r"|her) )?[\w®'’-]+)"
    r" (?P<rest>.+?)(?=, (?:and|or) (?:can|should|is|do|how|what)\b|[?.!]*$)"
)
_REQUEST = regex.compile(
    r"(?i)(?:can|could|would|will) you (?:please )?(?:give|tell|explain|help|list|summari|show"
    r"|remind|go)"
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
}
# An answer seldom restates its question, so it need only lean clearly the right way.
_LEAST, _ODDS = 0.02, 3


def _addressed(text: str) -> str:
    return regex.sub(r"[\w'’]+", lambda w: _PERSON.get(w[0].lower().replace("’", "'"), w[0]), text)


def proposition(question: str) -> tuple[str, str] | None:
    """The patient's facts, and what "yes" would say; both empty for a mere request."""
    sentences = [question[start:end] for start, end in sentence_spans(question)]
    for index, sentence in reversed(list(enumerate(sentences))):
        if _REQUEST.match(sentence):
            return "", ""
        if asked := _YES_OR_NO.search(sentence):
            verb = "" if asked["verb"].lower() in ("do", "does") else asked["verb"].lower()
            stated = _addressed(" ".join(filter(None, [asked["subject"], verb, asked["rest"]])))
            facts = [*sentences[:index], sentence[: asked.start()], *sentences[index + 1 :]]
            return _addressed(" ".join(facts).strip()), f"{stated[0].upper()}{stated[1:]}."
    return None


def polar_fault(polarity: str, question: str, grounds: str, judge: Judge) -> str | None:
    """`grounds` is what the rest of the answer was found to be supported in saying."""
    word = polarity.capitalize()
    if (found := proposition(question)) is None:
        return (
            f"“{word}” cannot be checked without a yes-or-no question. Say it as a full sentence."
        )
    facts, stated = found
    if not stated:
        return None
    if not grounds:
        return f"“{word}” needs a cited sentence that gives its grounds."
    chances = judge.surely(f"{facts} {grounds}".strip(), stated)
    own, other = (chances if polarity == "yes" else chances[::-1]) if chances else (0.0, 1.0)
    if own > max(_LEAST, _ODDS * other):
        return None
    return f"The passages do not make the answer “{word}”. Say what they say, without it."
