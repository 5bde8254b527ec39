"""Courtesies and referrals that no pattern fits, told from claims by a fitted classifier."""

from collections.abc import Callable, Sequence

import regex

from grounding.citations.silence import silent_on
from grounding.citations.speech import could_be_talk, delays_care
from grounding.text.cues import has_cue
from grounding.text.tokens import words

Classifier = Callable[[str], dict[str, float]]  # the chances of claim, courtesy and referral

_LIKELY, _SURE = 0.7, 0.9
_FEWEST_WORDS = 3  # a shorter clause may be one item of a list
_CARER = regex.compile(
    r"(?i)\b(?:doctor|gp|pharmac(?:y|ist)|nurse|midwife|prescriber|clinic|dentist|provider|team"
    r"|professional|surgery|hospital|consultant|they|them)|\w(?:ist|ician)s?\b"
)
_REASSURES = regex.compile(
    r"(?i)\b(?:harmless|nothing (?:to|serious)|no need|(?:don['’]t|not to) (?:worry|need)"
    r"|(?:is|are|be|['’]s|['’]re) (?:\w+ly )?(?:fine|ok|okay|normal))\b"
)


def is_signpost(lead_in: str, familiar: set[str], classify: Classifier) -> bool:
    """Whether it only announces its list: "Here's how, step by step"."""
    telling = has_cue(lead_in) or _REASSURES.search(lead_in)
    if not lead_in or telling or not could_be_talk(lead_in, familiar):
        return False
    return classify(lead_in).get("courtesy", 0.0) >= _SURE


def learned_kinds(
    parts: Sequence[str], kinds: Sequence[str | None], familiar: set[str], classify: Classifier
) -> list[str | None]:
    """The kinds of a sentence's clauses, with those that no pattern knew filled in."""

    def kind(text: str, fewest: int = _FEWEST_WORDS) -> str | None:
        if len(words(text)) < fewest or not could_be_talk(text, familiar):
            return None
        if _REASSURES.search(text) or (chances := classify(text))["claim"] > 1 - _LIKELY:
            return None
        if chances["courtesy"] >= chances["referral"]:
            return "pleasantry"
        is_plain = _CARER.search(text) or chances["referral"] >= _SURE
        return "referral" if is_plain and not delays_care(text) else None

    unknown = [part for part, known in zip(parts, kinds, strict=True) if known is None]
    silences = [part for part in unknown if silent_on(part) is not None]
    # A clause is often no sentence, so the whole may be clear where its parts are not.
    if unknown and not silences and (whole := kind(", ".join(parts), fewest=1)):
        long = (part for part in unknown if len(words(part)) >= _FEWEST_WORDS)
        if len(parts) == 1 or all(classify(part)["claim"] < _SURE for part in long):
            return [known or whole for known in kinds]
    found = list(kinds)
    for places in (range(len(parts)), reversed(range(len(parts)))):
        for place in places:
            if not found[place] and parts[place] not in silences:
                found[place] = kind(parts[place])
            if not found[place]:
                break
    return found
