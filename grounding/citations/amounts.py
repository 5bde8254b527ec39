"""Rules on quantities. They can only reject: a pass always needs the model."""

from collections.abc import Sequence

import regex

from grounding.citations.claims import Claim
from grounding.citations.stated import Stated, claimed_in, spoken_in
from grounding.citations.units import Unit
from grounding.text.cues import is_negated
from grounding.text.quantities import Quantity, quantities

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
_FRACTIONS = {
    r"(?<!and a )\bhalf\b(?!-)": 1 / 2,
    r"\b(?:one|a)[ -]third\b": 1 / 3,
    r"\btwo[ -]thirds": 2 / 3,
    r"\b(?:one|a)[ -]quarter\b": 1 / 4,
    r"\bthree[ -]quarters": 3 / 4,
}
_SINGLE = regex.compile(r"(?i)\bsingle\b[^.;:]{0,30}\bdose")


def to_compare(
    claim: Claim, stated: Sequence[Stated], units: Sequence[Unit], question: str
) -> list[Stated]:
    """The claim's quantities that the passages must give."""
    asked = quantities(question)
    return [
        own
        for own in claimed_in(claim)
        if not (_is_double(own, units) or _is_loose(own, stated, units))
        and not (_is_patients(own.quantity, asked) and _meets_a_bound(own.quantity, stated))
    ]


def quantity_fault(
    claim: Claim, claimed: Sequence[Stated], stated: Sequence[Stated], units: Sequence[Unit]
) -> str | None:
    """Why a quantity in the claim is not the passages', as a sentence; None if none is amiss."""
    heads = {
        f"{u.passage.product or u.passage.title or ''}. {u.passage.section or ''}" for u in units
    }
    named = [Stated(q, text, text) for text in sorted(heads) for q in quantities(text)]
    for own in claimed:
        for place in range(len(own.quantity.values)):
            same = [other for other in (*stated, *named) if _gives(other, own, place)]
            if fault := _altered(own, same) if same else _absent(own, stated):
                return fault
        if fault := _mixed_range(own, stated):
            return fault
    return _other_period(claim.text, " ".join([*heads, *(unit.text for unit in units)]))


def _is_double(own: Stated, units: Sequence[Unit]) -> bool:
    """ "Don't take two" restates "do not take a double dose"."""
    is_two = own.words.lower().partition(" ")[0] == "two" and _TWO_DOSES.search(own.text)
    return bool(is_two) and is_negated(own.text) and any(_DOUBLE.search(u.text) for u in units)


def _is_loose(own: Stated, stated: Sequence[Stated], units: Sequence[Unit]) -> bool:
    """ "Once a year" or "two ingredients", with no count of the passage's to set against it."""
    mine = own.quantity
    if mine.ordinal and own.words[0].isalpha() and not own.words[-1].isdigit():
        return not any(other.quantity.ordinal for other in stated)  # "on the first day"
    if mine.measure == "time":
        period = _EVERY.get(mine.values[0], "") if own.recurs else ""
        return bool(period) and any(regex.search(period, unit.text, regex.I) for unit in units)
    if mine.measure == "share" and len(mine.values) == 1:
        near = [form for form, share in _FRACTIONS.items() if abs(share - mine.values[0]) < 0.01]
        return any(regex.search(f"(?i){form} of", unit.text) for form in near for unit in units)
    if mine.measure == "times" and mine.values == (1,) and _is_single(own, units):
        return True
    if mine.measure:
        counts_none = all(other.quantity.measure != "times" for other in stated)
        return mine.measure == "times" and counts_none and mine.values[0] in _occasions(units)
    counted = _counted(own)
    return bool(counted) and all(_counted(other) != counted for other in stated)


def _counted(stated: Stated) -> str:
    found = _COUNTED.match(stated.text, stated.quantity.end)
    return found[0].rpartition(" ")[2] if found and not stated.quantity.measure else ""


def _is_single(own: Stated, units: Sequence[Unit]) -> bool:
    """The passage calls the claim's dose a single one."""
    doses = [q for q in quantities(own.text) if q.is_dose_size]
    giving = (u for u in units if any(q.has(dose, 0) for dose in doses for q in u.quantities))
    return any(_SINGLE.search(unit.text) for unit in giving)


def _occasions(units: Sequence[Unit]) -> set[int]:
    """How many times a day the passages may mean, without counting them."""
    text = " ".join(unit.text for unit in units)
    return {1, *(n for n, pattern in _OCCASIONS.items() if regex.search(pattern, text, regex.I))}


def in_passages_units(hypothesis: str, units: Sequence[Unit]) -> str:
    """With 0.5 g written as the passage's 500 mg, which a model may not know to be equal."""
    stated = spoken_in(units)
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


def _gives(other: Stated, own: Stated, place: int) -> bool:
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


def _meets_a_bound(quantity: Quantity, stated: Sequence[Stated]) -> bool:
    """The patient's own age, weight or delay may be set against a limit. A dose must lie within."""
    limits = [s.quantity for s in stated if s.quantity.bound or len(s.quantity.values) > 1]
    if quantity.is_dose:
        return any(limit.measure == quantity.measure and limit.admits(quantity) for limit in limits)
    return any(limit.measure in (quantity.measure, "") or not quantity.measure for limit in limits)


def _absent(own: Stated, stated: Sequence[Stated]) -> str:
    near = [
        s
        for s in stated
        if s.quantity.measure == own.quantity.measure or s.quantity.written == own.quantity.written
    ]
    given = ", ".join(list(dict.fromkeys(s.words for s in near))[:4])
    return f"The passage does not give “{own.words}”" + (f"; it gives {given}." if given else ".")


def _altered(own: Stated, same: Sequence[Stated]) -> str | None:
    mine = own.quantity
    opposite = {"upper": "lower", "lower": "upper", None: ""}[mine.bound]
    fits = [other.fit(own.neighbours) for other in same]
    meant = [other for other, fit in zip(same, fits, strict=True) if fit > max(fits) - 1]
    if all(s.quantity.bound == opposite and s.is_denied == own.is_denied for s in meant):
        return f"The passage gives “{own.words}” as the {opposite} limit."
    if mine.bound == "upper" and not own.is_denied and all(_starts_at(s, mine) for s in same):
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


def _total_or_each(own: Stated, same: Sequence[Stated]) -> str | None:
    """ "2 g a day" is not "2 g twice a day"."""

    def reads(pattern: regex.Pattern[str], some: Sequence[Stated]) -> bool:
        return all(pattern.match(s.text, s.quantity.end) for s in some)

    if reads(_AT_EACH_TIME, [own]) and reads(_IN_A_DAY, same):
        return f"The passage gives “{own.words}” for the whole day."
    if reads(_IN_A_DAY, [own]) and reads(_AT_EACH_TIME, same):
        return f"The passage gives “{own.words}” for each of several doses in a day."
    return None


def _starts_at(stated: Stated, mine: Quantity) -> bool:
    given = stated.quantity
    is_range = len(given.values) > len(mine.values) and given.measure == mine.measure
    return (
        is_range
        and (mine.is_dose or mine.measure == "share")
        and mine.values[0] < max(given.values)
    )


def _mixed_range(own: Stated, stated: Sequence[Stated]) -> str | None:
    """Each end may occur, in two different ranges."""
    mine = own.quantity
    if len(mine.values) < 2 or not mine.measure:
        return None
    kind = (mine.measure, mine.ordinal)
    ranges = [
        s
        for s in stated
        if (s.quantity.measure, s.quantity.ordinal) == kind and len(s.quantity.values) > 1
    ]
    ends = {s: s.quantity.has(mine, 0) + s.quantity.has(mine, 1) for s in ranges}
    mixed = [s for s in ranges if ends[s] == 1]
    if not mixed or 2 in ends.values():
        return None
    return f"The passage gives “{mixed[0].words}”, not “{own.words}”."
