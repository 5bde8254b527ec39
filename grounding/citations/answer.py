"""An answer as statements, each with its place in the Markdown and the markers near it."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal

import regex
from markdown_it import MarkdownIt
from markdown_it.token import Token

from grounding.citations.markers import Marker
from grounding.text.lists import as_item, without_mark
from grounding.text.sentences import Span, is_closed, sentence_spans, trimmed

Kind = Literal["prose", "heading", "item", "columns", "row"]

_MASK = "\ufffc"
# Without these rules nothing is parsed away unread: a link's definition or an HTML comment is text.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["reference", "code"])
_LINE = regex.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_MARKERS_AFTER = regex.compile(rf"(?:[ \t]*{_MASK}+[,;]?)+[.*_]*")
_STOP_THEN_MARKER = regex.compile(rf"(?<=[.!?][*_”\"')]*){_MASK}")
_MEANINGFUL = regex.compile(r"[\p{L}\p{N}\p{So}]")
_CELL_BREAK = regex.compile(r"(?<!\\)\|")
_BLOCK_MARKS = regex.compile(r"^[ \t]*(?:#+ +|>(?! ?\d) ?)*")


@dataclass(eq=False)
class Statement:
    start: int
    end: int
    text: str  # without markup and markers
    kind: Kind
    markers: list[Marker]
    group: list["Statement"]  # its paragraph, list or table, with any lead-in
    previous: "Statement | None" = None  # the sentence before, in its paragraph or item
    lead_in: "Statement | None" = None  # of an item, or the heading of a paragraph or a table
    cells: list[tuple[str, str]] = field(default_factory=list)  # each with its column's heading
    leads: bool = False  # items or rows stand under it

    @property
    def opens_list(self) -> bool:
        """It is no whole statement without what stands under it."""
        return (
            self.leads
            and self.kind != "columns"
            and (self.kind == "heading" or not is_closed(self.text))
        )


def statements_of(answer: str, markers: Sequence[Marker]) -> list[Statement]:
    return _Parser(answer, markers).statements()


def _plain(markdown: str) -> str:
    def texts(tokens: Sequence[Token]) -> Iterator[str]:
        for token in tokens:
            if token.type in ("link_open", "image"):  # an address is a claim too
                yield " ".join(f"({value})" for value in token.attrs.values() if value) + " "
            yield from texts(token.children) if token.children else [token.content]
            yield " " * token.type.endswith("break")

    markdown = regex.sub(
        rf"\s*\((?:\s*{_MASK}+[,;]?)+\)|(?:\s*{_MASK}+(?:,(?=\s*{_MASK}))?)+", "", markdown
    )
    text = "".join(texts(_PARSER.parseInline(regex.sub(r"(?<=\d)\*(?=\d)", "×", markdown))))
    return " ".join(regex.sub(r"\*\*|__|<br ?/?>", " ", text).split())


class _Parser:
    def __init__(self, answer: str, markers: Sequence[Marker]) -> None:
        self._markers, self._starts = markers, [marker.start for marker in markers]
        masked = list(answer.replace(_MASK, "?"))
        for marker in markers:
            masked[marker.start : marker.end] = _MASK * (marker.end - marker.start)
        self._text = "".join(masked)
        self._lines = [0, *accumulate(map(len, _LINE.findall(self._text)))]
        self._found: list[Statement] = []
        self._group: list[Statement] = []
        self._heading: Statement | None = None
        self._lead_ins: list[Statement | None] = []  # one for each open list
        self._columns: list[str] = []
        self._header: Statement
        self._read_to = 0  # lines

    def statements(self) -> list[Statement]:
        tokens = _PARSER.parse(self._text)
        for index, token in enumerate(tokens):
            if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
                self._open_list()
            elif token.type in ("bullet_list_close", "ordered_list_close", "table_close"):
                self._lead_ins.pop()
            elif token.map and token.type in ("paragraph_open", "heading_open", "fence", "tr_open"):
                self._unparsed(token.map[0])
                self._read_to = token.map[1]
                if token.type == "tr_open":
                    self._row(token.map[0], heads=tokens[index - 1].type == "thead_open")
                else:
                    self._block(*token.map, heading=token.type == "heading_open")
        self._unparsed(len(self._lines) - 1)
        return self._found

    def _unparsed(self, line: int) -> None:
        """The parser drops what is nested too deeply, and a reader may still be shown it."""
        if line > self._read_to:
            self._block(self._read_to, line, heading=False, quiet=True)

    def _open_list(self) -> None:
        last = self._found[-1] if self._found else None
        nested = bool(self._lead_ins)
        leads = last and (nested or (last.kind in ("prose", "heading") and _may_lead(last)))
        if last and leads:
            last.leads = True
        elif not nested:
            self._group = []
        self._lead_ins.append(last if leads else None)

    def _block(self, first: int, last: int, *, heading: bool, quiet: bool = False) -> None:
        start, end = self._lines[first], self._lines[min(last, len(self._lines) - 1)]
        if quiet and not any(c.isalnum() or c == _MASK for c in self._text[start:end]):
            return
        only_markers = not _MEANINGFUL.search(self._text[start:end].replace(_MASK, ""))
        if not self._lead_ins and not only_markers:
            self._group = []
        # A line that opens with "•" is an item to a reader, though not to Markdown.
        edges = [self._lines[n] for n in range(first + 1, last) if as_item(self._line(n).strip())]
        lead_in = self._lead_ins[-1] if self._lead_ins else None
        for span in zip([start, *edges], [*edges, end], strict=True):
            begin = span[0] + len(_BLOCK_MARKS.match(self._text[span[0] : span[1]])[0])  # type: ignore[index]
            begin, finish = trimmed(self._text, begin, span[1])
            text = self._text[begin:finish]
            body = text if heading else without_mark(regex.sub(r"^\+ ", "- ", text))
            is_item = not heading and (bool(self._lead_ins) or body != text)
            if is_item and not self._lead_ins and self._found and self._found[-1].kind != "item":
                self._open_list()
                lead_in = self._lead_ins.pop()
            kind: Kind = "heading" if heading else "item" if is_item else "prose"
            self._sentences(finish - len(body), finish, kind, lead_in if is_item else None)

    def _line(self, number: int) -> str:
        return self._text[self._lines[number] : self._lines[number + 1]]

    def _sentences(self, start: int, end: int, kind: Kind, lead_in: Statement | None) -> None:
        previous = None
        for first, last in self._spans(start, end):
            raw = self._text[first:last]
            text = _plain(regex.sub(r"(?m)(?<=\n)[ \t]*>(?! ?\d)", " ", raw)).lstrip(", ")
            if not _MEANINGFUL.search(text):
                self._attach(first, last)
                continue
            is_heading = kind == "prose" and (first, last) == (start, end) and _is_label(raw)
            own_kind: Kind = "heading" if is_heading else kind
            previous = self._add(first, last, text, own_kind, previous, lead_in)
            self._heading = previous if own_kind == "heading" else self._heading

    def _spans(self, start: int, end: int) -> Iterator[Span]:
        """Markers after a full stop belong to the sentence before it."""
        text = _STOP_THEN_MARKER.sub(" ", self._text[start:end])
        done = start
        for _, last in sentence_spans(text):
            if start + last > done:
                after = _MARKERS_AFTER.match(self._text, start + last, end)
                spoken = after and any(m.in_prose for m in self._within(*after.span()))
                stop = after.end() if after and not spoken else start + last
                yield trimmed(self._text, done, stop)
                done = stop

    def _within(self, start: int, end: int) -> list[Marker]:
        return list(
            self._markers[bisect_left(self._starts, start) : bisect_left(self._starts, end)]
        )

    def _attach(self, start: int, end: int) -> None:
        if (markers := self._within(start, end)) and self._found:
            self._found[-1].markers += markers
        elif markers:
            self._add(start, end, "", "prose", None, None)

    def _add(
        self,
        start: int,
        end: int,
        text: str,
        kind: Kind,
        previous: Statement | None,
        lead_in: Statement | None,
    ) -> Statement:
        markers = self._within(start, end)
        above = lead_in or (None if kind == "heading" else self._heading)
        self._found.append(Statement(start, end, text, kind, markers, self._group, previous, above))
        self._group.append(self._found[-1])
        return self._found[-1]

    def _row(self, line: int, *, heads: bool) -> None:
        start, end = trimmed(self._text, self._lines[line], self._lines[line + 1])
        cells = [_plain(cell) for cell in _CELL_BREAK.split(self._text[start:end].strip("|"))]
        text = " | ".join(filter(None, cells))
        row = self._add(start, end, text, "columns" if heads else "row", None, self._lead_ins[-1])
        if heads:
            self._columns, self._header = cells, row
        else:
            self._header.leads = True
            headings = self._columns + [""] * len(cells)
            filled = zip(headings, cells, strict=False)
            row.cells = [(heading, cell) for heading, cell in filled if cell.strip("-–—")]


def _may_lead(statement: Statement) -> bool:
    return (
        not statement.text.endswith((".", "!"))
        or "following" in statement.text
        or "these" in statement.text
    )


def _is_label(raw: str) -> bool:
    """A paragraph in bold with no full stop is a heading."""
    return bool(regex.fullmatch(r"(\*\*|__)[^*_\n]{1,80}(?<![.!])\1:?", raw))
