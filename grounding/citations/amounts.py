"""Rules on quantities. They can only reject: a pass always needs the model."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from grounding.citations.claims import Claim
from grounding.citations.evidence import title_terms
from grounding.citations.units import Unit
from grounding.text.concepts import rarity
from grounding.text.cues import is_negated, populations
from grounding.text.quantities import Quantity, quantities
from grounding.text.tokens import content_words, stem

_BREAK = regex.compile(r";|,? (?:and|or|but|while|whereas|then) |, (?=\p{L})")
_BY_WEIGHT = regex.compile(r"(?i)kg\b|kilo|weigh|m²|m2")
_PERIODS = {
    "daily": r"daily|\bdays?\b|24[ -]h|morning|night|evening|\b[qbt]i?d\b",
    "weekly": r"week|7 days",
    "monthly": r"month|4 weeks",
}
# An answer's count of what it lists is no figure of the leaflet's.
_COUNTED = regex.compile(
    r" (?:\w+,? ){0,3}(?:things|groups|points|ways|options|cases|situations|reasons|kinds|steps"
    r"|rules|types|parts|ingredients|substances|conditions|signs|symptoms|effects|strengths|forms|uses"
    r"|purposes|tips|factors|problems|categories|stages|sizes|causes|risks|precautions|warnings)\b"
)
_NEGATED_BOUND = regex.compile(r"(?i)\bno (?:\w+er|more|less) than")
_REASON = regex.compile(r"(?i)(?:, (?:so|as|even)|\b(?:so that|because|unless)) .*")
_TWO_DOSES = regex.compile(
    r"(?i)\btwo (?:doses|(?:\w+ ){0,2}(?:at once|together|at the same time|to ))"
)
_DOUBLE = regex.compile(r"(?i)\bdoubl|\bmore than (?:one|1) dose")
_EVERY: dict[float, str] = {
    1440: r"once (?:a day|daily)",
    7 * 1440: r"\bweekly|\b(?:a|each|per) week",
}
_OCCASIONS = {
    2: r"morning and (?:\w+ ){0,3}(?:evening|night)",
    3: r"\b(?:three|3) (?:main )?meals",
}
_AT_EACH_TIME = regex.compile(
    r"(?i)(?: (?!in\b|divided|split|spread|as\b|over\b|per\b|an?\b|daily)\p{L}+){0,3},?"
    r" (?:twice|thrice|(?:[2-6]|two|three|four) times) (?:a day|daily|per day|each day)"
)
_IN_A_DAY = regex.compile(r"(?i)(?: of \p{L}+)?(?:/| per | a | each | in (?:a|one) )day\b")
_BEFORE_AGE = regex.compile(
    r"(?i)\b(?:aged?|ages|(?:child(?:ren)?|kids?|adults?|people|anyone|those|patients|teen\w*"
    r"|adolescents?)(?: aged)? (?:under|over|below|above|(?:young|old)er than))[ -]$"
)
_MARGIN = 2.0  # by which another number's words must fit better
_RATE_WORDS = ("daily", "day", "weekly", "dose", "dosage", "doses")  # they go with any dose
_TELLING = 0.7  # a commoner word says nothing of what a number belongs to
# The part that a dose plays, by stem. These words are common, and decide everything.
_ROLES = {
    **dict.fromkeys(("max", "maximum", "highest", "limit", "exceed"), "maximum"),
    **dict.fromkeys(("start", "initi", "begin"), "start"),
    **dict.fromkeys(("child", "children", "pediatr", "kid"), "child"),
    **{role: role for role in ("adult", "adolesc", "minimum", "mainten", "befor", "after")},
}


@dataclass(frozen=True)
class _Stated:
    quantity: Quantity
    text: str  # the sentence that it stands in
    context: str  # with its lead-in and headings

    @property
    def words(self) -> str:
        return self.text[self.quantity.start : self.quantity.end]


def quantity_fault(claim: Claim, units: Sequence[Unit], question: str) -> str | None:
    """Why a quantity in the claim is not the passages', as a sentence; None if none is amiss."""
    stated = [_Stated(q, unit.spoken, unit.in_context) for unit in units for q in unit.quantities]
    # A figure in a heading or a lead-in is said of each thing under it.
    stated += [
        _Stated(q, above.spoken, unit.in_context)
        for unit in units
        for above in unit.above
        for q in above.quantities
    ]
    heads = {
        f"{u.passage.product or u.passage.title or ''}. {u.passage.section or ''}" for u in units
    }
    named = [_Stated(q, text, text) for text in sorted(heads) for q in quantities(text)]
    asked = quantities(question)
    # An item's own numbers go by its own words. Its lead-in's go by both.
    item = claim.text[len(claim.lead_in.rstrip(":. ")) :] if claim.lead_in else claim.text
    claimed = [_Stated(q, item, claim.text) for q in quantities(item)]
    claimed += [_Stated(q, claim.text, claim.text) for q in quantities(claim.lead_in)]
    referent = claim.referent or _scope(claim, units)
    for own in claimed:
        if _is_double(own, units) or _is_loose(own, stated, units):
            continue
        if _is_patients(own.quantity, asked) and _meets_a_bound(own.quantity, stated):
            continue
        for place in range(len(own.quantity.values)):
            same = [other for other in stated + named if _gives(other, own, place)]
            if fault := _altered(own, same) if same else _absent(own, stated):
                return fault
        if fault := _misplaced(own, stated, referent, title_terms(units)):
            return fault
    return _other_period(claim.text, " ".join([*heads, *(unit.text for unit in units)]))


def _scope(claim: Claim, units: Sequence[Unit]) -> str:
    """Whom the sentences before spoke of, in the words of the passages' headings."""
    if populations(claim.text):
        return ""
    headings = {term for unit in units for above in unit.above for term in above.terms}
    return " ".join(w for w in content_words(claim.context) if w.isalpha() and stem(w) in headings)


def _is_double(own: _Stated, units: Sequence[Unit]) -> bool:
    """ "Don't take two" restates "do not take a double dose"."""
    is_two = own.words.lower().partition(" ")[0] == "two" and _TWO_DOSES.search(own.text)
    return bool(is_two) and is_negated(own.text) and any(_DOUBLE.search(u.text) for u in units)


def _is_loose(own: _Stated, stated: Sequence[_Stated], units: Sequence[Unit]) -> bool:
    """ "Once a year" or "two ingredients", with no count of the passage's to set against it."""
    mine = own.quantity
    if mine.measure == "time":
        period = _EVERY.get(mine.values[0], "") if _recurs(own) else ""
        return bool(period) and any(regex.search(period, unit.text, regex.I) for unit in units)
    if mine.measure:
        counts_none = all(other.quantity.measure != "times" for other in stated)
        return mine.measure == "times" and counts_none and mine.values[0] in _occasions(units)
    return own.words.isalpha() and bool(_COUNTED.match(own.text, mine.end))


def _occasions(units: Sequence[Unit]) -> set[int]:
    """How many times a day the passages may mean, without counting them."""
    text = " ".join(unit.text for unit in units)
    return {1, *(n for n, pattern in _OCCASIONS.items() if regex.search(pattern, text, regex.I))}


def _recurs(stated: _Stated) -> bool:
    return stated.text[: stated.quantity.start].lower().endswith("every ")


def in_passages_units(hypothesis: str, units: Sequence[Unit]) -> str:
    """With 0.5 g written as the passage's 500 mg, which a model may not know to be equal."""
    stated = [_Stated(q, unit.spoken, "") for unit in units for q in unit.quantities]
    for mine in reversed(quantities(hypothesis)):
        equal = [
            other
            for other in stated
            if mine.measure
            and (other.quantity.measure, len(other.quantity.values))
            == (mine.measure, len(mine.values))
            and all(other.quantity.has(mine, place) for place in range(len(mine.values)))
        ]
        if equal and all(other.quantity.written != mine.written for other in equal):
            hypothesis = hypothesis[: mine.start] + equal[0].words + hypothesis[mine.end :]
    return hypothesis


def _gives(other: _Stated, own: _Stated, place: int) -> bool:
    """A bare number gives a dose or a time only where a heading or its sentence has the unit."""
    if not other.quantity.has(own.quantity, place):
        return False
    mine = own.quantity
    if not mine.measure and _BEFORE_AGE.search(own.text, 0, mine.start):
        return other.quantity.measure in ("", "age")
    mere_count = mine.measure == "times" and not mine.rate
    if other.quantity.measure or mere_count or not (mine.is_dose or mine.measure == "time"):
        return True
    unit = regex.findall(r"\p{L}+", own.words)[-1].removesuffix("s")
    return bool(regex.search(rf"(?i)(?<!\p{{L}}){regex.escape(unit)}", other.context))


def _other_period(claim: str, stated: str) -> str | None:
    for period, pattern in _PERIODS.items():
        if regex.search(rf"(?i)\b{period}\b", claim) and not regex.search(pattern, stated, regex.I):
            return f"The passage does not say “{period}”."
    return None


def _is_patients(quantity: Quantity, asked: Sequence[Quantity]) -> bool:
    """A 16-year-old's age may be repeated, but not made into the limit: "not under 16"."""
    return any(q.has(quantity, 0) and quantity.bound in (None, q.bound) for q in asked)


def _meets_a_bound(quantity: Quantity, stated: Sequence[_Stated]) -> bool:
    """The patient's own age, weight or delay may be set against a limit. A dose must lie within."""
    limits = [s.quantity for s in stated if s.quantity.bound or len(s.quantity.values) > 1]
    if quantity.is_dose:
        return any(limit.measure == quantity.measure and limit.admits(quantity) for limit in limits)
    return any(limit.measure in (quantity.measure, "") or not quantity.measure for limit in limits)


def _absent(own: _Stated, stated: Sequence[_Stated]) -> str:
    near = [
        s
        for s in stated
        if s.quantity.measure == own.quantity.measure or s.quantity.written == own.quantity.written
    ]
    given = ", ".join(list(dict.fromkeys(s.words for s in near))[:4])
    return f"The passage does not give “{own.words}”" + (f"; it gives {given}." if given else ".")


def _altered(own: _Stated, same: Sequence[_Stated]) -> str | None:
    mine = own.quantity
    opposite = {"upper": "lower", "lower": "upper", None: ""}[mine.bound]
    fits = [_fit(_neighbours(own), other) for other in same]
    meant = [other for other, fit in zip(same, fits, strict=True) if fit > max(fits) - 1]
    if all(s.quantity.bound == opposite and _is_denied(s) == _is_denied(own) for s in meant):
        return f"The passage gives “{own.words}” as the {opposite} limit."
    if mine.bound == "upper" and not _is_denied(own) and all(_starts_at(s, mine) for s in same):
        return f"The passage gives “{same[0].words}”, which starts at “{own.words}”."
    rates = {s.quantity.rate for s in same if s.quantity.measure == mine.measure}
    if mine.rate and rates - {None} and mine.rate not in rates:
        unrated = [
            s for s in same if s.quantity.rate is None and s.quantity.measure == mine.measure
        ]
        if not any(
            regex.search(rf"(?i)\b{mine.rate[:2]}(?:y|ily|ek|nth|se|ur)", s.context)
            for s in unrated
        ):
            given = min(filter(None, rates))
            return f"The passage gives “{own.words}” per {given}, not per {mine.rate}."
    if mine.measure in ("mass", "volume") and (fault := _total_or_each(own, same)):
        return fault
    if all(s.quantity.per_weight for s in same) and not _BY_WEIGHT.search(own.text[mine.end :]):
        return f"The passage gives “{own.words}” by body size, not as a whole dose."
    if mine.per_weight and not any(_BY_WEIGHT.search(s.context) for s in same):
        return f"The passage does not give “{own.words}” by body size."
    return None


def _total_or_each(own: _Stated, same: Sequence[_Stated]) -> str | None:
    """ "2 g a day" is not "2 g twice a day"."""

    def reads(pattern: regex.Pattern[str], some: Sequence[_Stated]) -> bool:
        return all(pattern.match(s.text, s.quantity.end) for s in some)

    if reads(_AT_EACH_TIME, [own]) and reads(_IN_A_DAY, same):
        return f"The passage gives “{own.words}” for the whole day."
    if reads(_IN_A_DAY, [own]) and reads(_AT_EACH_TIME, same):
        return f"The passage gives “{own.words}” for each of several doses in a day."
    return None


def _starts_at(stated: _Stated, mine: Quantity) -> bool:
    given = stated.quantity
    is_range = len(given.values) > len(mine.values) and given.measure == mine.measure
    return (
        is_range
        and (mine.is_dose or mine.measure == "share")
        and mine.values[0] < max(given.values)
    )


def _misplaced(
    own: _Stated, stated: Sequence[_Stated], referent: str, titled: frozenset[str]
) -> str | None:
    """Both numbers may occur, and be swapped. Then another number's words fit much better."""
    mine = own.quantity
    kind = (mine.measure, mine.ordinal)
    rivals = [
        s for s in stated if mine.measure and (s.quantity.measure, s.quantity.ordinal) == kind
    ]
    right = [s for s in rivals if all(s.quantity.has(mine, p) for p in range(len(mine.values)))]
    if right and regex.search(r"(?i)\b(?:in|per)(?: any| a)? 24$", own.text[: mine.start + 2]):
        return None  # the day of a daily limit
    if len(mine.values) > 1 and not right:
        ranges = [s for s in rivals if len(s.quantity.values) > 1]
        if mixed := [s for s in ranges if s.quantity.has(mine, 0) != s.quantity.has(mine, 1)]:
            return f"The passage gives “{mixed[0].words}”, not “{own.words}”."
    wrong = [s for s in rivals if not any(s.quantity.has(mine, p) for p in range(len(mine.values)))]
    if len(mine.values) > 1:  # another range may share one end with it
        wrong += [s for s in rivals if len(s.quantity.values) > 1 and s not in right + wrong]
    if _recurs(own) and any(map(_recurs, right)):
        wrong = list(filter(_recurs, wrong))
    if not right or not wrong:
        return None
    wanted = {term: weight / 2 for term, weight in _weighted(referent).items()} | _neighbours(own)
    wanted = {term: weight for term, weight in wanted.items() if term not in titled}
    best = max(wrong, key=lambda other: _fit(wanted, other))
    rival = max(right, key=lambda other: _fit(wanted, other))
    leads = [_fit({t: w}, best) - _fit({t: w}, rival) for t, w in wanted.items() if w >= _TELLING]
    unopposed = bool(leads) and min(leads) > -_TELLING / 2 and max(leads) > _TELLING
    if sum(leads) > (0.7 * _MARGIN if unopposed else 1.5 * _MARGIN):
        return (
            f"For that, the passage gives “{best.words}”; “{own.words}” belongs to something else."
        )
    return None


def _is_denied(stated: _Stated) -> bool:
    """A "not" in the reason or exception that follows denies nothing of the quantity."""
    reason = _REASON.search(stated.text, stated.quantity.end)
    context = stated.context.replace(reason[0], "") if reason else stated.context
    return is_negated(_NEGATED_BOUND.sub("", context))


def _fit(wanted: dict[str, float], other: _Stated) -> float:
    near, around = _neighbours(other), _weighted(other.context)
    return sum(w * (1.0 if t in near else 0.8 * (t in around)) for t, w in wanted.items())


def _neighbours(stated: _Stated) -> dict[str, float]:
    """The words of its clause, up to where another quantity of its kind takes over."""
    mine, text = stated.quantity, stated.text
    start, end = 0, len(text)
    for other in quantities(text):
        if other.measure == mine.measure and other.end <= mine.start:
            cuts = list(_BREAK.finditer(text, other.end, mine.start))
            start = cuts[-1].end() if cuts else other.end
        elif other.measure == mine.measure and mine.end <= other.start < end:
            cuts = list(_BREAK.finditer(text, mine.end, other.start))
            end = cuts[-1].start() if cuts else other.start
    ceiling = mine.bound == ("lower" if _is_denied(stated) else "upper") and mine.is_dose
    return _weighted(f"{text[start : mine.start]} {text[mine.end : end]} {'maximum' * ceiling}")


def _weighted(text: str) -> dict[str, float]:
    weights = {}
    for word in content_words(regex.sub(r"(?i)\bthe most\b", "maximum", text)):
        if word in _RATE_WORDS:
            continue
        marked = word[0].isdigit() or stem(word) in _ROLES
        weights[_ROLES.get(stem(word), stem(word))] = _MARGIN if marked else rarity(word)
    return weights
