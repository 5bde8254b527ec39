"""An HTML tree as blocks. Markdown, Word and SPL files are turned into such a tree first."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from grounding.reading import limits
from grounding.reading.blocks import BOLD_LEVEL, Block, Cell, Reading, row_text
from grounding.reading.css import Element, Style, Styles
from grounding.reading.plain import blocks_of_lines, tidy
from grounding.reading.structure import could_be_heading
from grounding.records import Repair
from grounding.repair.garbage import UNKNOWN, shown
from grounding.repair.symbol import from_symbol_font
from grounding.text import scripts
from grounding.text.lists import BULLET, as_item

PART = "data-grounding-part"  # set by the readers of formats that mark their parts

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_NOT_SHOWN = {"head", "script", "style", "template", "title", "datalist", "noscript", "xml"}
_PICTURES = {"img", "svg", "canvas", "object", "embed", "iframe", "video", "math"}
_BLOCK_TAGS = """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form header hr li main nav ol p pre section summary td th tr ul"""
_BLOCKS = {*_BLOCK_TAGS.split(), *_HEADINGS}
_ICON_PIXELS = 48


class _Run(NamedTuple):
    text: str
    style: Style


def read_tree(root: Element) -> Reading:
    walker = _Walker(Styles(root))
    walker.visit(root, Style(), 0)
    walker.flush()
    return Reading(walker.blocks, repairs=walker.repairs)


class _Walker:
    def __init__(self, styles: Styles) -> None:
        self.blocks: list[Block] = []
        self.repairs: list[Repair] = []
        self._styles = styles
        self._runs: list[_Run] = []
        self._counters: list[int | None] = []  # one for each open list; None if it has bullets
        self._mark: str | None = None  # of an item whose text has not come yet
        self._heading = 0
        self._cells = 0

    def visit(self, element: Element, parent: Style, depth: int) -> None:
        limits.require(depth, limits.NESTING, "levels of nesting or more")
        tag = element.tag
        if not isinstance(tag, str) or tag in _NOT_SHOWN:
            return
        style = self._styles.of(element, parent)
        if tag == "br":
            self._runs.append(_Run("\n", replace(style, keeps_lines=True)))
        elif tag in _PICTURES:
            self._picture(element, style)
        elif tag == "table" and not _is_for_layout(element):
            self.flush()
            self._table(element, style, depth)
        elif tag in _BLOCKS or tag == "table":
            self._block(element, style, depth)
        else:
            self._children(element, style, depth)

    def _children(self, element: Element, style: Style, depth: int) -> None:
        if element.text:
            self._runs.append(_Run(element.text, style))
        for child in element:
            self.visit(child, style, depth + 1)
            if child.tail:
                self._runs.append(_Run(child.tail, style))

    def _block(self, element: Element, style: Style, depth: int) -> None:
        self.flush()
        tag, first, outer_heading = element.tag, len(self.blocks), self._heading
        self._heading = _HEADINGS.get(tag, outer_heading)
        if tag in ("ul", "ol"):
            self._counters.append(_number(element, "start", 1) if tag == "ol" else None)
        elif tag == "li":
            self._mark = BULLET
            if self._counters and (counter := self._counters[-1]) is not None:
                counter = _number(element, "value", counter)
                self._mark, self._counters[-1] = f"{counter}.", counter + 1
        self._children(element, style, depth)
        self.flush()
        self._heading = outer_heading
        if tag in ("ul", "ol"):
            self._counters.pop()
        elif tag == "li":
            self._mark = None
        elif tag == "nav":
            for block in self.blocks[first:]:
                block.kind = "margin" if block.in_flow else block.kind
        if part := element.get(PART):
            for block in [b for b in self.blocks[first:] if b.in_flow][:1]:
                block.opens_part = part

    def flush(self) -> None:
        """Close the paragraph that has been gathering."""
        runs, self._runs = self._runs, []
        for reason, group in groupby(runs, key=lambda run: run.style.hidden):
            if reason and (text := tidy("".join(run.text for run in group))):
                self.blocks.append(Block("aside", text).withhold(reason, "hidden"))
        seen = [run for run in runs if not run.style.hidden]
        repairs_before = len(self.repairs)
        lines = self._text(seen).split("\n")
        if not (text := tidy(" ".join(lines))):
            return
        bold = all(run.style.bold for run in seen if run.text.strip())
        if self._heading:
            blocks = [Block("heading", text, level=self._heading)]
        elif bold and not self._counters and could_be_heading(text):
            blocks = [Block("heading", text, level=BOLD_LEVEL)]
        else:
            blocks = list(blocks_of_lines(lines))
        for block in blocks:
            if len(self.repairs) > repairs_before:
                block.origin = "repaired"
            if (self._counters or self._mark) and not self._heading:
                self._place_in_list(block)
        self.blocks += blocks

    def _place_in_list(self, block: Block) -> None:
        mark, self._mark = self._mark, None
        if mark and not (mark == BULLET and as_item(block.text)):
            block.text = f"{mark} {block.text}"
        block.continues = not mark and block.kind != "item"
        block.level = len(self._counters) + (not mark and block.kind == "item")
        block.kind = "item"

    def _text(self, runs: list[_Run]) -> str:
        def look(run: _Run) -> tuple[str, str, bool, bool]:
            return run.style.script, run.style.font, run.style.underlined, run.style.keeps_lines

        merged = [(key, "".join(run.text for run in group)) for key, group in groupby(runs, look)]
        parts: list[str] = []
        for index, ((script, font, underlined, keeps_lines), text) in enumerate(merged):
            if not keeps_lines:
                text = text.translate({ord("\n"): " ", ord("\r"): " ", ord("\t"): " "})
            text = self._as_drawn(text, font, opens_line=not any(map(str.strip, parts[-3:])))
            before = "".join(parts[-2:])
            if script == "super":
                after = merged[index + 1][1] if index + 1 < len(merged) else ""
                text = scripts.raised(before, text, after)
            elif script == "sub":
                text = scripts.lowered(before, text)
            parts.append(scripts.underlined(text) if underlined else text)
        return "".join(parts)

    def _as_drawn(self, text: str, font: str, *, opens_line: bool) -> str:
        if font in ("symbol", "symbol mt", "symbolmt"):
            # The font has nothing at other codes, so another font draws them as they are.
            drawn = "".join(c if c.isspace() else from_symbol_font(c) or c for c in text)
        elif font.startswith(("wingdings", "webdings", "zapf dingbats", "zapfdingbats")):
            picture = BULLET if opens_line and len(text.strip()) == 1 else UNKNOWN
            drawn = "".join(c if c.isspace() else picture for c in text)
        else:
            return text
        if drawn != text and UNKNOWN not in drawn:
            found, replacement = shown(tidy(text)), tidy(drawn)
            self.repairs.append(
                Repair(found=found, replacement=replacement, method="font", confidence=1.0)
            )
        return drawn

    def _picture(self, element: Element, style: Style) -> None:
        if style.removed:
            return
        sides = [_number(element, side, 0) for side in ("width", "height")]
        small = 0 < max(sides) <= _ICON_PIXELS
        before = tidy("".join(run.text for run in self._runs[-3:]))
        after = tidy(element.tail or "")
        if (small or not any(sides)) and (before[-1:].isdigit() or after[:1].isdigit()):
            self._runs.append(_Run(UNKNOWN, style))  # old pages draw ≥ and µ as pictures
        elif not small:
            picture = Block("aside", tidy(element.get("alt", "")))
            self.blocks.append(picture.withhold("it is a picture", "image"))

    def _table(self, table: Element, style: Style, depth: int) -> None:
        for caption in table.iterchildren("caption"):
            self._block(caption, replace(self._styles.of(caption, style), bold=False), depth)
        above: dict[int, tuple[str, int]] = {}  # column: a merged cell's text, and its rows left
        in_head = True
        for row in _rows(table):
            group = row.getparent()
            row_style = self._styles.of(row, self._styles.of(group, style))
            cells: list[Cell] = []
            heads, repairs_before = [], len(self.repairs)
            for cell in [*row.iterchildren("td", "th"), None]:
                while (merged := above.get(len(cells))) and merged[1]:
                    above[len(cells)] = merged[0], merged[1] - 1
                    cells.append(Cell(merged[0], repeated=True))
                if cell is None:
                    break
                text, bold = self._cell(cell, self._styles.of(cell, row_style), depth)
                heads += [bold] if text else []
                span = max(1, _number(cell, "colspan", 1))
                self._cells += span + len(above)
                limits.require(self._cells, limits.TABLE_CELLS, "table cells or more")
                for place in range(span):
                    if (rows := _number(cell, "rowspan", 1)) > 1:
                        above[len(cells)] = text, rows - 1
                    cells.append(Cell(text, repeated=place > 0))
            if heads:
                in_head = in_head and (group.tag == "thead" or all(heads))
                block = Block("row", row_text(tuple(cells)), cells=tuple(cells))
                block.heads_columns = in_head
                block.origin = "repaired" if len(self.repairs) > repairs_before else "text"
                self.blocks.append(block)

    def _cell(self, cell: Element, style: Style, depth: int) -> tuple[str, bool]:
        """A cell's text on one line, and whether it looks like a heading."""
        first, counters, self._counters = len(self.blocks), self._counters, []
        self._block(cell, style, depth + 1)
        self._counters = counters
        inside = self.blocks[first:]
        self.blocks[first:] = [block for block in inside if not block.in_flow]
        shown_blocks = [block for block in inside if block.in_flow]
        bold = style.bold or all(block.kind == "heading" for block in shown_blocks)
        return " ".join(block.text for block in shown_blocks), bold


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip().removesuffix("px")
    return int(value) if value.isdecimal() and len(value) < 10 else default


def _rows(table: Element) -> list[Element]:
    return list(table.xpath("./thead/tr")) + list(table.xpath("./tr|./tbody/tr|./tfoot/tr"))


def _is_for_layout(table: Element) -> bool:
    """A table of one column is a frame, and one with headings or tables inside lays out a page."""
    one_column = all(len(row.xpath("./td|./th")) < 2 for row in _rows(table))
    return one_column or bool(table.xpath(".//table|.//h1|.//h2|.//h3"))
