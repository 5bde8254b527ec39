"""Quantities in a sentence: value, unit, rate, range and bound."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from grounding.text.numbers import NUMBER, value_of

Bound = Literal["upper", "lower"]

_DAY = 1440
# Spellings, what they measure, and their size. Months are no fixed number of days.
_UNITS: tuple[tuple[str, str, float], ...] = (
    (r"kg ?/ ?m(?:²|2)", "", 1),
    (r"mg|milligram(?:me)?s?", "mass", 1),
    (r"[µμu]g|mcg|microgram(?:me)?s?", "mass", 1e-3),
    (r"ng|nanogram(?:me)?s?", "mass", 1e-6),
    (r"g|gram(?:me)?s?", "mass", 1e3),
    (r"kgs?|kilo(?:gram(?:me)?)?s?", "weight", 1),
    (r"lbs?|pounds?", "pounds", 1),
    (r"mls?|millilit(?:re|er)s?", "volume", 1),
    (r"[µμ]l|microlit(?:re|er)s?", "volume", 1e-3),
    (r"l|lit(?:re|er)s?", "volume", 1e3),
    (r"teaspoon(?:ful)?s?|tsp", "teaspoons", 1),
    (r"tablespoon(?:ful)?s?|tbsp", "tablespoons", 1),
    (r"mmol|millimoles?", "moles", 1),
    (r"[µμu]mol|micromoles?", "moles", 1e-3),
    (r"iu|(?:international )?units?", "units", 1),
    (r"seconds?|secs?", "time", 1 / 60),
    (r"minutes?|mins?", "time", 1),
    (r"hours?|hrs?|h|hourly", "time", 60),
    (r"days?", "time", _DAY),
    (r"weeks?|wks?", "time", 7 * _DAY),
    (r"months?", "age", 1),
    (r"years?|yrs?|annual", "age", 12),
    (r"%|per ?cent", "share", 0.01),
    (r"[°º]? ?c(?:elsius)?|degrees?(?: c(?:elsius|entigrade)?)?", "celsius", 1),
    (r"[°º] ?f|degrees? f(?:ahrenheit)?", "fahrenheit", 1),
    (
        r"tablets?|capsules?|caplets?|pills?|puffs?|drops?|sachets?|sprays?|patch(?:es)?",
        "pieces",
        1,
    ),
    (r"doses?|times|injections?", "times", 1),
)
_UNIT = "|".join(f"(?:{spelling})" for spelling, *_ in reversed(_UNITS))
_UNIT_END = r"(?![\p{L}\d]|(?<=kg) ?/ ?m[²2])"
_PERIOD = r"(?:hour|day|week|month|year)"
_OFTEN_WORD = (
    r"(?P<often>once|twice|thrice|(?:1|one) time)"
    r"(?=[ -](?:(?:an?|per|each|every|in) |daily|weekly|monthly))"
    r"|(?P<latin>[btq]\.i\.d\b\.?|(?:(?-i:[BTQ]ID|QD)|(?<=mg )[btq]id)\b)"
)
_NTH = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth"
_POINT_IN_TIME = (
    rf"(?:(?P<nth>{_NTH})|(?P<low>\d\d?)(?:st|nd|rd|th)) (?P<before>week|day|month)\b"
    rf"|(?<=\b(?:on|in|from|by|during) )(?P<before>week|day|month) (?=\p{{L}})(?P<low>{NUMBER})\b"
)
_UP_TO = rf"(?: ?[-–—] ?| to | or |(?<=between .{{1,14}}) and )(?P<high>{NUMBER})"
_SHARE = (
    rf"(?P<low>{NUMBER})(?:{_UP_TO})?(?: (?:users?|people|persons?|patients?))?"
    rf" ?(?:in every|out of every|in|out of|/(?=10)) ?(?P<among>(?>{NUMBER}|hundred|thousand))"
    rf"(?![ -]?(?:{_UNIT}){_UNIT_END})"
)
_AMOUNT = (
    rf"(?:(?P<before>weeks?|days?|months?) (?=\d))?(?P<low>{NUMBER})(?:st|nd|rd|th)?"
    rf"(?:(?: ?(?P<low_unit>{_UNIT}|°))?{_UP_TO})?"
    r"(?(before)|(?:(?P<late> or (?:more|fewer|less))?[ -]?(?:(?:more|extra|divided|whole) )?"
    rf"(?P<unit>{_UNIT}){_UNIT_END})?)"
)
_PERIODS = (
    r"every other (?P<other>day|week)"
    rf"|(?<=\b(?:for|within|after|about|least|than|to|wait) )an? (?P<single>{_PERIOD})\b"
    rf"|an? (?P<single>{_PERIOD})(?<!(?:once|twice|times|\d\w*|doses?|tablets?|mg|ml) an? \w+)"
    r"(?= (?:after|before|later|apart|or (?:more|longer|less))\b)"
    r"|(?P<single>annual)(?:ly)?\b|(?P<other>fortnight)"
)
# Digits in B12, COVID-19 or a footnote's mark are no quantity.
_QUANTITY = regex.compile(
    rf"(?i)(?<![\p{{L}}\d.,^])(?<!\^\(|(?-i:\p{{Lu}}{{2}})-)(?:{_OFTEN_WORD}|{_POINT_IN_TIME}"
    rf"|{_SHARE}|{_AMOUNT}|{_PERIODS})"
)
_ABOUT = r"(?: (?:about|around|roughly|approximately|the age of|age|aged|a|an|the))*[ -]?$"
_NOT = r"(?:no|not|never)"
_MORE = (
    r"(?:more|greater|higher|longer|older|later|heavier) than|above|over|beyond"
    r"|exceed(?:s|ing)?|in excess of"
)
_LESS = r"(?:less|fewer|lower|shorter|younger|sooner|lighter) than|below|under"
_BEFORE: tuple[tuple[Bound, regex.Pattern[str]], ...] = (
    ("upper", regex.compile(rf"(?i)\b(?:{_NOT} (?:{_MORE})|(?:{_LESS}) or equal to){_ABOUT}")),
    ("lower", regex.compile(rf"(?i)\b(?:{_NOT} (?:{_LESS})|(?:{_MORE}) or equal to){_ABOUT}")),
    (
        "upper",
        regex.compile(
            rf"(?i)(?:\b(?:{_LESS}|up to|at most|max(?:imum)?(?: of)?|within)|[<≤]=?){_ABOUT}"
        ),
    ),
    ("lower", regex.compile(rf"(?i)(?:\b(?:{_MORE}|at least|minimum(?: of)?)|[>≥]=?){_ABOUT}")),
)
_AFTER = regex.compile(
    r"(?i)(?: of age| old)?(?: (?:or|and) (?:(?P<lower>more|over|above|older|greater|higher|longer"
    r"|up)"
    r"|(?P<upper>less|under|below|younger|fewer|lower))\b(?! than| \d)|(?P<lower>\+| onwards?))"
)
_RATE = regex.compile(
    rf"(?i)(?:/ ?|\b(?:per|an?|each|every|in one|in a|in any) )(?P<per>{_PERIOD}|dose)\b"
    r"|\b(?P<per>daily|weekly|monthly|hourly)\b|\b(?:in|per|every)(?: any)? (?P<per>24)[ -]hour"
)
_PER_WEIGHT = regex.compile(
    r"(?i)(?: of \p{L}+)? ?(?:/ ?|per |for (?:each|every) )(?:kg|kilo|m²|m2)"
)
_RATES = {"daily": "day", "24": "day", "weekly": "week", "monthly": "month", "hourly": "hour"}
_REFERENCE = regex.compile(
    r"(?i)\b(?:sections?|steps?|tables?|figures?|pages?|type|phase|grade|stage) $"
)
_CLAUSE_END = regex.compile(
    r"[.;,:(|\n]\s|\b(?:and|or|but|for|if|until|then|with)\b(?! each| every)"
)
_DOSE_MEASURES = ("mass", "volume", "pieces", "times", "units", "teaspoons", "tablespoons")
_OFTEN = {"once": 1, "1 time": 1, "one time": 1, "twice": 2, "thrice": 3}
_TIMES_A_DAY = {"qd": 1, "bid": 2, "tid": 3, "qid": 4}


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    values: tuple[float, ...]  # in the smallest common unit; two for a range
    written: tuple[float, ...]
    measure: str  # empty for a bare number
    bound: Bound | None = None
    rate: str | None = None
    per_weight: bool = False
    ordinal: bool = False  # "week 5" is a point in time, and "5 weeks" a length

    @property
    def is_dose(self) -> bool:
        return self.measure in _DOSE_MEASURES

    @property
    def is_dose_size(self) -> bool:
        """How much, and not how often."""
        return self.is_dose and self.measure != "times"

    @property
    def is_age_or_weight(self) -> bool:
        return self.measure in ("age", "weight", "pounds")

    def has(self, other: "Quantity", place: int) -> bool:
        """Whether one of the other's values is one of ours. A bare number fits any unit."""
        if self.measure and other.measure:
            mine, theirs = self.values if self.measure == other.measure else (), other.values[place]
        else:
            mine, theirs = self.written, other.written[place]
        return any(math.isclose(value, theirs, rel_tol=1e-6) for value in mine)

    def admits(self, other: "Quantity") -> bool:
        """Whether the other lies within our bound or range."""
        value = other.values[0] if self.measure and other.measure else other.written[0]
        mine = self.values if self.measure and other.measure else self.written
        if self.measure and other.measure and self.measure != other.measure:
            return False
        if self.bound:
            return value <= max(mine) if self.bound == "upper" else value >= min(mine)
        return min(mine) <= value <= max(mine)


def quantities(text: str) -> list[Quantity]:
    return [quantity for match in _QUANTITY.finditer(text) for quantity in _read(text, match)]


def _unit(spelling: str | None) -> tuple[str, float]:
    known = (
        (m, size)
        for pattern, m, size in _UNITS
        if regex.fullmatch(pattern, spelling or "", regex.I)
    )
    return next(known, ("", 1.0))


def _read(text: str, match: regex.Match[str]) -> Iterator[Quantity]:
    before, after = (
        text[max(0, match.start() - 45) : match.start()],
        text[match.end() : match.end() + 60],
    )
    period = (match["other"] or match["single"] or "").lower().replace("fortnight", "week")
    measure, size = _unit(match["unit"] or match["before"] or period)
    written = [value_of(part) for part in (match["low"], match["high"]) if part]
    if match["often"]:
        written, measure = [_OFTEN[match["often"].lower()]], "times"
    elif match["latin"]:
        written, measure = [_TIMES_A_DAY[match["latin"].lower().replace(".", "")]], "times"
        after = f" daily{after}"
    elif match["nth"]:
        written = [_NTH.split("|").index(match["nth"].lower()) + 1]
    elif match["other"] or match["single"]:
        written = [2 if match["other"] else 1]
    numbers = [value for value in written if value is not None]
    if len(numbers) < len(written) or _REFERENCE.search(before):
        return
    values = [number * size for number in numbers]
    if among := match["among"] and value_of(match["among"]):
        measure, values, numbers = "share", [n / among for n in numbers], [among] * len(numbers)
    elif match["low_unit"] and (first := _unit(match["low_unit"]))[0]:
        if first[0] != measure:  # "6 months to 2 tablets" is no range
            yield Quantity(
                match.start(),
                match.end("low_unit"),
                (numbers[0] * first[1],),
                (numbers[0],),
                first[0],
            )
            values, numbers = values[1:], numbers[1:]
        else:
            values[0] = numbers[0] * first[1]
    if not measure and match[0].lower().split()[-1] in ("one", "half", "quarter", "a", "of", "an"):
        return  # "the next one", "in half"
    if (
        not measure
        and match[0][0].isalpha()
        and before.lower().endswith(("the ", "these ", "both "))
    ):
        return  # "the two halves" counts what was named before
    clause = _CLAUSE_END.split(after, 1)[0]
    rate = _RATE.search(clause) if measure in _DOSE_MEASURES else None
    yield Quantity(
        *match.span(),
        values=tuple(values),
        written=tuple(numbers),
        measure=measure,
        bound=_bound(before, (match["late"] or "") + after),
        rate=_RATES.get(rate["per"].lower(), rate["per"].lower()) if rate else None,
        ordinal=bool(match["before"]),
        per_weight=bool(_PER_WEIGHT.match(after)),
    )


def _bound(before: str, after: str) -> Bound | None:
    if "least up to" in before:
        return None
    if found := _AFTER.match(after):
        return "lower" if found["lower"] else "upper"
    return next((bound for bound, pattern in _BEFORE if pattern.search(before)), None)
