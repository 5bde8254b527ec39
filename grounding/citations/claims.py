"""What a statement claims, once its courtesies are set aside and its context is put back."""

from dataclasses import dataclass

import regex

from grounding.citations.answer import Statement
from grounding.citations.polar import Polarity, opening_polarity
from grounding.citations.rows import spoken_row, uncapitalised
from grounding.citations.silence import SOURCE
from grounding.citations.small_talk import Classifier, is_signpost, learned_kinds
from grounding.citations.speech import clauses, is_label, kind_of
from grounding.text.cues import has_cue
from grounding.text.quantities import quantities
from grounding.text.tokens import content_words

_ATTRIBUTION = regex.compile(
    rf"(?i)^(?:(?:according to|based on|as per) {SOURCE},? "
    rf"|{SOURCE} (?:also )?(?:says|states|notes|warns|explains|adds|mentions|advises(?= that)|say"
    r"|lists(?= these| the following))(?: that)?,? (?!to |nothing)"
    r"|(?:please )?(?:note|remember|keep in mind|bear in mind|be aware) that |the good news is"
    r"(?: that)?,? "
    r"|(?:please|just|from there,?|instead,|because of (?:this|that),?|for th(?:is|at) reason,?"
    r"|as a result,?|that['’]s (?:why|because)|in (?:the )?future,|from now on,|going forward,) "
    r"|always (?=leave|keep|store|swallow|shake|check|read|follow|wash|carry|tell|wait)"
    r"|it(?:['’]s| is) (?:also |always |still )?(?:a good idea|best|wise|(?:very )?important) to "
    r"|(?:also,? )?(?:be sure|make sure|remember) to )"
    rf"|,? according to {SOURCE}|,? (?:though|too|as well)(?=[.!]?$)| actually\b"
)
_PRONOUN = regex.compile(
    r"(?i)^(?:(?:if|when|after|in) )?(?:it|this|that|these|they|both|the same)\b|\bif (?:it|this"
    r"|that) (?:happens|does)|^if so\b"
)
ON_CONDITION = regex.compile(r"(?i)\b(?:if|when|before)\b")
_ANNOUNCED_COUNT = regex.compile(
    r"(?i)\b(?:two|three|four|five|six) (?=(?:\w+ )?(?:things|points|steps|tips|rules|ways|options"
    r"|uses|warnings|groups)$)"
)
_JOINT = regex.compile(
    r"; (?:however, )?|, (?:and|but|so(?! that| long)|(?:al)?though|while) |,? whereas "
)
_GOVERNING = regex.compile(r"(?i)\b(?:if|when|unless|once|after|before|until|who)\b|^(?:for|in) ")
# The large model does not read "Hip replacement: 35 days" as a statement.
_LABELLED_AMOUNT = regex.compile(r"(?i)(?!for |if |when |after |before |in )([^:]{3,50}): (\d.*)")
_ONLY_POINTS = regex.compile(
    r"(?i)(?:\b(?:these|those|they|it|here|is|are|the|main|key|ones|some|several|a few|do|does|can"
    r"|following|include|examples?|for)\b ?)+"
)
_FEW_WORDS, _MOST_PARTS = 4, 3


@dataclass(frozen=True)
class Claim:
    text: str  # empty if the statement claims nothing
    hypothesis: str = ""
    referent: str = ""  # what its "it" points to
    context: str = ""
    polarity: Polarity | None = None
    lead_in: str = ""  # which `text` includes
    referred_if: str | None = None  # it is a referral, on this condition
    cells: tuple[str, ...] = ()  # of a row


def claim_of(statement: Statement, familiar: set[str], classify: Classifier | None = None) -> Claim:
    polarity, text = None, statement.text
    if statement.kind in ("prose", "heading"):
        polarity, text = opening_polarity(text)
    # An item or a cell is too bare to be told from small talk. Its lead-in is not.
    is_listed = statement.kind in ("item", "row")
    if statement.kind == "row":
        own, condition = spoken_row(statement.cells) if statement.cells else "", None
    else:
        own, condition = _core(text, familiar, classify if statement.kind == "prose" else None)
    if own and not polarity and statement.kind == "prose" and not opening_polarity(own)[1]:
        polarity, own = opening_polarity(own)  # "It can, so it's good that you asked"
    if statement.leads and _ONLY_POINTS.fullmatch(own.rstrip(": ")):
        own = ""
    if statement.kind == "item" and (labelled := _LABELLED_AMOUNT.fullmatch(own)):
        own = f"For {uncapitalised(labelled[1])}, {labelled[2]}"
    lead_in = _lead_in(statement, familiar)
    if is_listed and classify and is_signpost(lead_in, familiar, classify):
        lead_in = ""
    if statement.kind == "columns" or (statement.kind == "heading" and is_label(own)):
        own = (
            own if statement.kind == "columns" and not is_label(own) and not statement.leads else ""
        )
    if not own and not (lead_in and statement.kind == "item" and condition is None and text):
        return Claim("", polarity=polarity, referred_if=condition, context=_context(statement))
    whole = _under(lead_in, own or text, statement.kind == "row") if lead_in else own
    referent = (
        statement.previous.text
        if statement.previous and (_PRONOUN.search(own) or statement.kind == "item")
        else ""
    )
    vague = referent and _PRONOUN.search(own) and len(content_words(own)) < _FEW_WORDS
    hypothesis = _sentence(f"{referent} {whole}" if vague else whole)
    cells = tuple(text for _, text in statement.cells)
    return Claim(whole, hypothesis, referent, _context(statement), polarity, lead_in, cells=cells)


def parts_of(claim: Claim) -> list[Claim]:
    """The statements that it joins, unless a condition or a lead-in reaches over them."""
    parts = _JOINT.split(claim.text.rstrip(". "))
    if claim.lead_in or claim.cells or _GOVERNING.search(parts[0]) or len(parts) > _MOST_PARTS:
        return []
    if len(parts) < 2 or any(len(part.split()) < _FEW_WORDS for part in parts):
        return []
    return [
        Claim(part, _sentence(part), referent, f"{claim.context} {claim.text}")
        for part, referent in zip(parts, [claim.referent, *parts], strict=False)
    ]


def _context(statement: Statement) -> str:
    before = statement.group[: statement.group.index(statement)]
    near = [other for other in before if other.kind == "prose"][-2:]
    return " ".join(s.text for s in (statement.lead_in, *near, statement.previous) if s)


def _core(
    text: str, familiar: set[str], classify: Classifier | None = None
) -> tuple[str, str | None]:
    """The text without the clauses at either end that claim nothing, and a referral's condition."""
    if not (spans := clauses(text)):
        return text, None  # a thumb or a tick says yes
    kinds = [kind_of(text[a:b], asks=text.endswith("?"), familiar=familiar) for a, b in spans]
    if classify:
        kinds = learned_kinds([text[a:b] for a, b in spans], kinds, familiar, classify)
    if "referral" in kinds and None not in kinds:
        return "", " ".join(
            text[a:b]
            for (a, b), k in zip(spans, kinds, strict=True)
            if k in ("condition", "referral")
        )
    offers = "pleasantry" in kinds and None not in kinds and text.lower().startswith("if you")
    claimed = [span for span, kind in zip(spans, kinds, strict=True) if kind in (None, "condition")]
    if not claimed or offers:
        return "", None
    # A referral after a condition is that condition's advice, and stays.
    tail = [span for span, kind in zip(spans, kinds, strict=True) if kind == "referral"]
    conditional = regex.search(r"(?i)\b(?:if|when|unless)\b", text) and not regex.search(
        r", so ", text
    )
    kept = sorted(claimed + (tail if conditional or (tail and tail[0] < claimed[0]) else []))
    return _ATTRIBUTION.sub("", text[kept[0][0] : kept[-1][1]]).strip(), None


def _lead_in(statement: Statement, familiar: set[str]) -> str:
    """All that an item or a row stands under, unless it only announces what follows."""
    above = statement.lead_in
    if not above or not (above.leads or above.kind == "heading"):
        return ""
    whole = opening_polarity(above.text)[1]
    text, referred_if = _core(whole, familiar)
    if referred_if is not None and above.leads and ON_CONDITION.search(whole):
        text = _ATTRIBUTION.sub("", whole)  # "See a doctor if:" is what its items claim
    telling = has_cue(above.text) or quantities(above.text)
    if statement.kind == "prose" or (
        above.kind == "heading" and not telling and statement.kind == "row"
    ):
        text = text if telling and above.kind == "heading" else ""
    elif not text and telling:
        text = regex.sub(r"(?i)^here(?:['’]s| is| are) ", "", above.text)
    text = _ANNOUNCED_COUNT.sub("these ", text.rstrip(": "))
    if _ONLY_POINTS.fullmatch(text):
        text = "" if statement.kind == "row" else _pointed_to(above, text, familiar)
    outer = _lead_in(above, familiar) if above.kind == "item" else ""
    return _under(outer, text) if outer and text else text or outer


def _pointed_to(lead_in: Statement, text: str, familiar: set[str]) -> str:
    """ "These include:" says of its items what the sentence before said."""
    if text.lower() == "do":
        return ""
    before = lead_in.previous and _core(opening_polarity(lead_in.previous.text)[1], familiar)[0]
    return f"{before.rstrip('.! ')}, including" if before else text


def _under(lead_in: str, item: str, is_row: bool = False) -> str:
    lead_in = lead_in.rstrip(":. ")
    item = uncapitalised(item)
    runs_on = regex.search(
        r"(?i)\b(?:if|you|if you(?:['’]re)?|includes?|including|are|is|as|with|for|to|have|of|when"
        r"|should|cause)$",
        lead_in,
    )
    return f"{lead_in} {item}" if runs_on and not is_row else f"{lead_in}: {item}"


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:].rstrip(".!:, ") + "."
