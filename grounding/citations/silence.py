"""“The leaflet doesn't say …” is a claim too: no passage may speak of it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from grounding.citations.evidence import share_met
from grounding.citations.units import Unit
from grounding.text.concepts import Concept, concepts_of
from grounding.text.cues import is_negated
from grounding.text.quantities import quantities
from grounding.text.tokens import terms, words

SOURCE = (
    r"(?:(?:the|your|this|these|its|my|our) )?(?:[\w®]+ ){0,2}?"
    r"(?:leaflets?|labels?|guides?|information|passages?|sources?|sections?|extracts?|excerpts?"
    r"|text)"
    r"(?: (?:I have|I can see|provided|given|here|available|itself))*"
)
_TELLS = (
    r"say|mention|explain|cover|specify|list|give|include|state|address|discuss|describe|provide"
    r"|tell (?:you|us)|go into|suggest|name|spell out|set out|talk about|comment on"
    r"|(?:recommend|offer)(?= (?:an?|any) (?:alternative|other|specific|particular))|advise on"
)
_SILENT = regex.compile(
    rf"(?i)(?:(?:as for|regarding|on|about|for) (?P<topic>[^,]{{1,60}}), )?"
    rf"(?:(?:{SOURCE}|it) (?:(?:does|do)(?: not|n['’]t) (?:\w+ly )?(?:{_TELLS})"
    r"|(?:says?|has|have) nothing|(?:gives?|has|have|makes?|offers?|contains?|lists?|mentions?) no"
    r"|(?:is|are) silent)"
    rf"|I (?:could|can|do|did)(?: ?not|n?['’]t) (?:find|see|have)(?= (?:any|information|details))"
    r"|(?:there['’]s|there is) (?:nothing|no (?:\w+ )?(?:information|mention|advice"
    rf"|guidance))(?=.* in {SOURCE})"
    rf"|nothing in {SOURCE} (?:{_TELLS})e?s)(?P<subject>[^;]*)"
    rf"|(?P<subject>[^,;]{{1,80}}) (?:is|are)(?: not|n['’]t) (?:mentioned|covered|listed"
    rf"|addressed) (?:in|by) {SOURCE}"
)
# "It doesn't say you can't take ten" is a permission, and ", which means…" a conclusion.
_SMUGGLED = regex.compile(
    r"(?i)^\s*(?:that|you|it|it['’]s|to|not)\b(?!\s*$)|\b(?:so|therefore|meaning|which means|but"
    r"|because|as it)\b|, (?:and|which|though)\b"
)
_ABOUT_SAYING = regex.compile(
    rf"(?i)\b(?:in {SOURCE}|anything|any|about|whether|warnings?|information|advice|guidance"
    r"|details?|mention"
    r"|specific(?:ally)?|by name|in particular|as such|exactly|still|safe|ok(?:ay)?)\b"
)
_BY_NAME = regex.compile(r"(?i)\b(?:specifically|by name|in particular|as such)$")
_SPOKEN_OF = 0.62
_EXAMPLES = regex.compile(r"(?i)such as|includ|for example|e\.g\.|instead|alternative")
_ANSWERED_BY: tuple[tuple[str, Callable[[Unit], bool]], ...] = (
    (
        r"^(?:any |an? )?(?:particular|specific|another|alternative)",
        lambda unit: bool(_EXAMPLES.search(unit.text)) and not is_negated(unit.text),
    ),
    (
        r"how (?:long|soon|quickly)|\bwhen\b",
        lambda unit: any(q.measure in ("time", "age") for q in unit.quantities),
    ),
    (
        r"how (?:much|many|often|common|likely)|\bdos(?:e|age)\b",
        lambda unit: bool(unit.quantities) or any(q.measure for q in quantities(unit.in_context)),
    ),
    (
        r"\bwhy\b",
        lambda unit: bool(regex.search(r"(?i)because|due to|\bas\b|since|reason", unit.text)),
    ),
)


def silent_on(claim: str) -> str | None:
    """The subject, if all that the claim says is that the leaflet is silent on it."""
    found = _SILENT.fullmatch(claim.rstrip(". "))
    if not found or _SMUGGLED.search(found["subject"]):
        return None
    return f"{found['topic'] or ''} {found['subject']}".strip()


def speaking_of(subject: str, question: str, said: str, units: Sequence[Unit]) -> Unit | None:
    """A unit that does speak of the subject. A subject of "that" alone is the question's.

    An answer that `said` what the passage has on alcohol may add that it does not name wine.
    """
    titles = {term for u in units for term in terms(f"{u.passage.title} {u.passage.product}")}
    titles |= {
        term
        for unit in units
        if unit.start == 0 and len(unit.text) < 80 and unit.text[-1] != "."
        for term in unit.terms
    }

    def concepts(text: str, least: float = 0.4) -> list[Concept]:
        every = concepts_of(words(_ABOUT_SAYING.sub(" ", text)))
        return [c for c in every if c.weight > least and not (c.own and titles.issuperset(c.own))]

    wanted = concepts(subject) or concepts(question) or concepts(subject, least=0)
    if not wanted:
        return None
    by_name, told = _BY_NAME.search(subject), set(terms(said))
    wanted = [replace(c, alike=()) if by_name or told >= set(c.alike) else c for c in wanted]
    rarest = max(wanted, key=lambda concept: concept.weight)
    tests = [test for pattern, test in _ANSWERED_BY if regex.search(pattern, subject, regex.I)]
    floor = 0.95 if regex.match(r"(?i)\s*(?:which|what)\b", subject) else _SPOKEN_OF

    everywhere: dict[str, set[str]] = defaultdict(set)
    for unit in units:
        everywhere[unit.passage.id] |= unit.terms

    def share(unit: Unit) -> float:
        fits = rarest.match(unit.context_terms) > 0.5 and all(test(unit) for test in tests[:1])
        in_passage = share_met(wanted, everywhere[unit.passage.id])
        return fits * (0.6 * share_met(wanted, unit.context_terms) + 0.4 * in_passage)

    best = max(units, key=share, default=None)
    return best if best and share(best) >= floor else None
