"""Citation markers, in the spellings that chat models use."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import regex

_NOUN = r"(?:sources?|passages?|doc(?:ument)?s?|ref(?:erence)?s?|citations?)"
_MARKER = regex.compile(
    rf"""\\?\[\[?\^?(?P<inside>[^\[\]\n]{{1,300}}?)\]?\\?\](?P<link>\([^()\s]*\))?
    |［(?P<inside>[^［］\n]{{1,300}})］
    |【(?P<inside>[^【】\n]{{1,300}})】
    |\((?:see\ )?(?P<inside>(?:{_NOUN}\ ?|ID:\ ?)\d[^()\n]{{0,80}})\)
    |\ue200cite(?P<turns>[^\ue201\n]{{0,300}})\ue201
    |\b(?:according\ to|per|as\ (?:stated|noted)\ in)[ ]
     (?P<inside>{_NOUN}\ \d+(?:(?:,|\ and)\ {_NOUN}\ \d+)*),?
    |\b(?P<inside>ref\d+)\b""",
    regex.X | regex.I,
)
_POSITION = regex.compile(
    rf"(?:{_NOUN}[ :_#]*)?(\d{{1,6}})(?: ?[-–] ?(\d{{1,6}}))?(?:†.*)?", regex.I
)
_FROM_ZERO = regex.compile(r"(?i)ID: ?(\d{1,6})|\d+:(\d{1,6})†.*|turn\d+\p{L}+(\d{1,6})")
_LOCATOR = regex.compile(r"(?i)(?:table|page|p\.|section|figure|lines?) ?[\d.–-]+")
_LABEL = regex.compile(rf"(?i)^(?:{_NOUN}|id)(?:: ?| )")
_LONGEST_RANGE = 50


@dataclass(frozen=True)
class Marker:
    start: int
    end: int
    ids: tuple[str, ...]
    unknown: tuple[str, ...]  # what it names that was not retrieved
    in_prose: bool = False  # "According to Source 2,"


class MarkerReader:
    def __init__(self, ids: Collection[str], positions: Sequence[str], quoted: str) -> None:
        """`quoted` is the passages' text, whose own bracketed words an answer may repeat."""
        self._ids, self._positions, self._quoted = ids, positions, quoted

    def markers(self, answer: str) -> Iterator[Marker]:
        for found in _MARKER.finditer(answer):
            inside = (found["inside"] or found["turns"] or "").strip()
            items = [inside] if inside in self._ids else regex.split(r"[,;\ue202]| and ", inside)
            items = [item.strip(" ^*`") for item in items if item.strip()]
            named = [self._named(item, linked=bool(found["link"])) for item in items]
            if not any(named) and found["turns"] is None:
                continue
            if any(
                n is None and not _LOCATOR.fullmatch(i) for n, i in zip(named, items, strict=True)
            ):
                named = [[inside]]  # words inside a marker would reach the reader unchecked
            names = list(dict.fromkeys(name for some in named for name in some or ()))
            yield Marker(
                found.start(),
                found.end(),
                tuple(name for name in names if name in self._ids),
                tuple(name.lstrip("\0") for name in names or [inside] if name not in self._ids),
                in_prose=" " in found[0] and found[0][0].isalpha(),
            )

    def _named(self, item: str, *, linked: bool) -> list[str] | None:
        """The ids that one item names; None if it is plain text in brackets."""
        for spelling in (item, _LABEL.sub("", item), item.lower()):
            if spelling in self._ids and (spelling == item or not spelling.isdecimal()):
                return [spelling]
        if zero_based := _FROM_ZERO.fullmatch(item):
            return [self._at(int(next(filter(None, zero_based.groups()))) + 1, item)]
        if position := _POSITION.fullmatch(item):
            first, last = int(position[1]), int(position[2] or position[1])
            if not 0 <= last - first < _LONGEST_RANGE:
                return [item]
            numbers = range(first, last + 1)
            return [str(n) if str(n) in self._ids else self._at(n, str(n)) for n in numbers]
        name = _LABEL.sub("", item)
        is_word = name.isalpha() and (linked or (len(name) > 2 and name in self._quoted))
        return None if " " in name or is_word or f"[{item}]" in self._quoted else [name]

    def _at(self, number: int, spelling: str) -> str:
        found = 1 <= number <= len(self._positions)
        return self._positions[number - 1] if found else f"\0{spelling}"


def renumbered(answer: str, markers: Sequence[Marker]) -> str:
    """The answer with its citations counted from 1, in the order in which a reader meets them."""
    numbers: dict[str, int] = {}
    parts, done = [], 0
    for marker in markers:
        text = "".join(f"[{numbers.setdefault(id, len(numbers) + 1)}]" for id in marker.ids)
        if marker.in_prose:
            spoken = answer[marker.start : marker.end]
            text = regex.sub(rf"(?i){_NOUN} \d.*\d|{_NOUN} \d", text, spoken)
        parts += [answer[done : marker.start], text]
        done = marker.end
    return "".join([*parts, answer[done:]])
