"""A passage as units: sentences, items and rows, each with what it must be read under."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

import regex

from grounding.records import Evidence, Passage
from grounding.text.lists import as_item, without_mark
from grounding.text.names import STRENGTH
from grounding.text.quantities import Quantity, quantities
from grounding.text.sentences import Span, is_closed, sentence_spans, trimmed
from grounding.text.tokens import terms

_LINE = regex.compile(r"[^\r\n]+")
_INDENT = regex.compile(r"(?r)[ \t]*")
_LONGEST_UNIT = 700  # characters
_REFERS_BACK = regex.compile(
    r"(?i)(?:(?:if|when|in|after|for) )?(?:this|these|that|they|it|such|so|signs|symptoms"
    r"|otherwise|then)\b"
)
_QUALIFIES = regex.compile(r"(?i)(?:however|but|unless|except|only|this (?:does not|only)|never)\b")
_OPENS_LIST = regex.compile(
    r"^\p{Lu}.*\b(?:if|if you|if you (?:are|have)|includes?|including|such as)$"
    r"|^\((?:may )?affects? [^.]*\)$"
)
_HOW_OFTEN = regex.compile(
    r"(?i)(?:the following are )?(?:(?:very )?(?:common|uncommon|rare)|(?:frequency )?not known)"
    r"(?: side effects)?(?: ?[(:–-][^.]*)?"
)
_NEW_TOPIC = regex.compile(r"(?i)^\d+\. |side effects")
_SECTION = regex.compile(r"\d{1,2}\.\d{1,2}\.? +\p{Lu}\p{L}{2}")
_CLOSES_LIST = regex.compile(r"(?i)\b(?:the above|any of (?:these|them)|if (?:this|these|so))\b")


@dataclass(eq=False)
class Unit:
    passage: Passage
    start: int
    end: int
    above: list["Unit"] = field(default_factory=list)  # its heading, lead-in and column headings
    beside: list["Unit"] = field(default_factory=list)  # sentences that complete or qualify it
    is_item: bool = False
    line: int = 0
    closes: bool = False  # it says what to do about the list before it
    leads: bool = False  # it is no statement without what stands under it

    @property
    def text(self) -> str:
        return self.passage.text[self.start : self.end]

    @cached_property
    def spoken(self) -> str:
        """For the model: a row with each cell under its heading, and no bullets."""
        cells = self.text.split(" | ")
        headings = next((u.text.split(" | ") for u in self.above if " | " in u.text), [])
        if len(cells) > 1 and len(cells) == len(headings):
            return "; ".join(
                f"{h}: {c}".lstrip(": ") for h, c in zip(headings, cells, strict=True) if c
            )
        return without_mark(self.text).replace(": | ", ": ")

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.spoken))

    @cached_property
    def quantities(self) -> list[Quantity]:
        return quantities(self.spoken)

    @cached_property
    def in_context(self) -> str:
        section = (self.passage.section or "").rpartition(" > ")[2]
        return "\n".join([section, *(unit.text for unit in self.above), self.spoken])

    @cached_property
    def context_terms(self) -> frozenset[str]:
        return frozenset(terms(self.in_context))

    @property
    def evidence(self) -> Evidence:
        return Evidence(passage_id=self.passage.id, text=self.text, start=self.start, end=self.end)


def units_of(passage: Passage) -> list[Unit]:
    lines = [trimmed(passage.text, *found.span()) for found in _LINE.finditer(passage.text)]
    lines = [(start, end) for start, end in lines if start < end]
    texts = [passage.text[start:end] for start, end in lines]
    units: list[Unit] = []
    heading: list[Unit] = []
    lead_in: list[Unit] = []
    items: list[Unit] = []
    for number, (span, text) in enumerate(zip(lines, texts, strict=True)):
        following = texts[number + 1] if number + 1 < len(texts) else ""
        is_item = _is_item(
            text, texts[number - 1] if number else "", following, bool(items), bool(lead_in)
        )
        finishes_list = bool(items) and text[0].islower()  # "If you get: … stop taking it."
        # With no bullets, a list's last item looks like the heading of the prose after it.
        if_an_item = [*heading, *lead_in] if items and not as_item(texts[number - 1]) else []
        if not is_item and not finishes_list and (items or is_closed(texts[number - 1])):
            lead_in = []
        own = [
            Unit(passage, *part, [*heading, *lead_in], is_item=is_item, line=number)
            for part in _parts(passage.text, span)
        ]
        _link(own, units[-1] if units and not is_item and not items else None)
        if is_item:
            items += own
        else:
            closes = items and (finishes_list or _CLOSES_LIST.search(own[0].text))
            for item in items if closes else ():
                item.beside.append(own[0])
                own[0].closes = True
            items = []
        leads = (
            _opens_list(text) or " | " in following or (as_item(following) and not is_closed(text))
        )
        if (
            not is_item
            and leads
            and (" | " not in text or not lead_in or " | " not in lead_in[-1].text)
        ):
            lead_in, own[-1].leads = [*lead_in[-1:], own[-1]], not is_closed(text)
        elif not is_item and following and _could_head(text, is_first=not number):
            stacked = units and units[-1] in heading and number > 1
            own[-1].above, own[-1].leads = if_an_item, len(text) < 60 and not if_an_item
            heading, lead_in = [*heading[-1:] * bool(stacked), own[-1]], []
        units += own
    return _under_frequencies(_under_sections(_under_items(units)))


def _under_items(units: list[Unit]) -> list[Unit]:
    """An item that ends in a colon leads the next ones, though their bullets may look the same."""
    leader, first = None, None
    openers = {unit.line: unit for unit in reversed(units)}
    for unit, following in zip_longest(units, units[1:]):
        if leader and first and unit is not first and unit is openers[unit.line]:
            leader = leader if unit.is_item and _look(unit) == _look(first) else None
        if unit.is_item and unit.text.endswith(":") and following and " | " not in unit.text:
            leader, first, unit.leads = unit, following, True
        elif leader and leader not in unit.above:
            unit.above = sorted({*unit.above, *leader.above, leader}, key=lambda u: u.start)
    return units


def _look(item: Unit) -> tuple[str, bool]:
    """Its indent and bullet, and whether it starts in lower case."""
    indent = _INDENT.match(item.passage.text, 0, item.start)
    bare = without_mark(item.text)
    mark = regex.sub(r"\w+", "", item.text.removesuffix(bare))
    return (indent[0] if indent else "") + mark, bare[:1].islower()


def _under_sections(units: list[Unit]) -> list[Unit]:
    """A heading such as "2.5 Dosage in Eczema" holds until the next, over those within it."""
    section = None
    for unit in units:
        if _SECTION.match(unit.text) and _could_head(unit.text, is_first=False):
            section, unit.above = unit, []
        elif section:
            unit.above = [section, *(u for u in unit.above if u.start > section.start)]
    return units


def _under_frequencies(units: list[Unit]) -> list[Unit]:
    """A frequency holds until the next, whatever the lines under it look like."""
    frequency = None
    for unit in units:
        if _HOW_OFTEN.fullmatch(unit.text):
            frequency, unit.above = unit, [u for u in unit.above if u is not frequency]
        elif not unit.is_item and not is_closed(unit.text) and _NEW_TOPIC.search(unit.text):
            frequency = None
        elif frequency and frequency not in unit.above:
            unit.above = sorted([frequency, *unit.above], key=lambda above: above.start)
    return units


def _opens_list(text: str) -> bool:
    """Not every lead-in has a colon: "Stop and ask a doctor if", "Rare (up to 1 in 1,000)"."""
    return text.endswith(":") or bool(_OPENS_LIST.search(text) or _HOW_OFTEN.fullmatch(text))


def _could_head(text: str, *, is_first: bool) -> bool:
    is_open = not is_closed(text) or (text.endswith("?") and len(sentence_spans(text)) == 1)
    return is_open and len(text) < 120 and (is_first or not text[0].islower())


def _is_item(text: str, previous: str, following: str, in_list: bool, led: bool) -> bool:
    """Marked or not: many sources drop their bullets."""
    if " | " in text:
        is_labelled = text.partition(" | ")[0].endswith(":")  # and so no row of headings
        return is_labelled or " | " in previous or (in_list and led)
    if as_item(text):
        return not (text[0].isdigit() and not led and not is_closed(text))
    if _opens_list(text) or not led or (as_item(previous) and not previous.endswith(":")):
        return False
    # A line with a capital and no full stop, before prose or bullets, heads them.
    heads = text[0].isupper() and not is_closed(text) and not STRENGTH.search(text)
    if heads and (as_item(following) or (is_closed(following) and following[0].isupper())):
        return False
    if _opens_list(previous):
        return True
    return in_list and (text[0].islower() or not previous[0].islower())


def _parts(text: str, line: Span) -> Iterator[Span]:
    start, end = line
    spans = [(0, end - start)] if " | " in text[start:end] else sentence_spans(text[start:end])
    for first, last in ((start + a, start + b) for a, b in spans):
        while last - first > _LONGEST_UNIT:
            pause = max(
                text.rfind(mark, first + 100, first + _LONGEST_UNIT) for mark in ("; ", ", ")
            )
            space = text.rfind(" ", first + 100, first + _LONGEST_UNIT)
            cut = next((place + 1 for place in (pause, space) if place > 0), first + _LONGEST_UNIT)
            yield trimmed(text, first, cut)
            first = cut
        yield trimmed(text, first, last)


def _link(sentences: list[Unit], previous: Unit | None) -> None:
    for unit in sentences:
        same_line = previous is not None and previous.line == unit.line
        if previous and (
            _REFERS_BACK.match(unit.text) or (same_line and not is_closed(previous.text))
        ):
            unit.beside.append(previous)
        if previous and (
            _QUALIFIES.match(unit.text) or (same_line and not is_closed(previous.text))
        ):
            previous.beside.append(unit)
        if same_line and (
            unit.is_item or (len(sentences[0].text) < 60 and not sentences[0].quantities)
        ):
            unit.above.append(sentences[0])  # "Kidney stones. Signs may include …"
        previous = unit
