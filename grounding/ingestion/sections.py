"""A part's blocks, gathered under their headings."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grounding.ingestion.parts import Part, is_part_title
from grounding.reading.blocks import BOLD_LEVEL, GUESSED_LEVEL, Block, Cell
from grounding.reading.structure import section_depth
from grounding.text.sentences import is_closed

_MOST_HEADINGS = 4
_LOST = "(unreadable heading)"


@dataclass(eq=False)
class Section:
    heading: Block | None
    parent: "Section | None"
    level: float
    blocks: list[Block] = field(default_factory=list)
    has_hole: bool = False
    is_title: bool = False

    def _lineage(self) -> Iterator["Section"]:
        section: Section | None = self
        while section and not section.is_title:
            yield section
            section = section.parent

    @property
    def path(self) -> str | None:
        headings = [s.heading for s in self._lineage() if s.heading][:_MOST_HEADINGS]
        return " > ".join(_LOST if h.withheld else h.text for h in reversed(headings)) or None

    @property
    def incomplete(self) -> bool:
        return self.has_hole or any(section.has_hole for section in self._lineage())

    @property
    def is_one_list(self) -> bool:
        """Its heading is only a list's lead-in, and says nothing of what comes after the list."""
        if not (self.heading and self.blocks and self.blocks[0].kind == "item"):
            return False
        text = self.heading.text
        return self.level >= BOLD_LEVEL and text.endswith((":", ")")) and len(text.split()) > 3

    def mark_hole(self) -> None:
        """A heading that was only guessed at cannot wall a hole in."""
        self.has_hole = True
        if self.parent and self.level > GUESSED_LEVEL - 3:
            self.parent.mark_hole()


def sections_of(part: Part, title: str | None) -> list[Section]:
    sections = [Section(None, None, -1, is_title=True)]
    blocks = _joined(part.blocks)
    names = [name.lower() for name in (part.product, title) if name]
    for index, block in enumerate(blocks):
        current = sections[-1]
        following = next((b for b in blocks[index + 1 : index + 50] if b.in_flow), None)
        if block.kind == "heading" and _heads_something(block, following):
            sections.append(_opened(block, current))
            sections[-1].is_title = not block.withheld and (
                is_part_title(block.text) or (index < 8 and _is_name(block.text.lower(), names))
            )
        elif not block.withheld:
            if current.is_one_list and block.kind == "paragraph" and _leads_list(block, following):
                sections.append(Section(None, current.parent, current.level))
            sections[-1].blocks.append(
                replace(block, kind="paragraph") if block.kind == "heading" else block
            )
        if block.withheld and block.withheld.kind != "hidden":
            sections[-1].mark_hole()
    return [section for section in sections if section.blocks]


def _opened(heading: Block, current: Section) -> Section:
    level: float = heading.level
    if not current.blocks and current.heading and current.heading.level == heading.level:
        level = current.level + 0.5
    # On a page, a section's number says more than the size of its type does.
    depth = section_depth(heading.text) if heading.boxes and level < BOLD_LEVEL else 0
    parent = current
    while parent.parent and not (parent.is_title and parent.level < level):
        above = section_depth(parent.heading.text) if parent.heading else 0
        closed = parent.is_one_list or parent.heading is None
        if not closed and (0 < above < depth if depth else parent.level < level):
            break
        parent = parent.parent
    return Section(heading, parent, level)


def _is_name(text: str, names: list[str]) -> bool:
    return any(name.startswith(text) or text.startswith(name) for name in names)


def _leads_list(block: Block, following: Block | None) -> bool:
    before_items = following is not None and following.kind == "item"
    return block.text.endswith(":") or (before_items and not is_closed(block.text))


def _heads_something(heading: Block, following: Block | None) -> bool:
    """An emphasised line with nothing under it is a statement, and must stay in the text."""
    if following is None:
        return False
    if following.kind != "heading" or following.level > heading.level:
        return True
    if heading.level < BOLD_LEVEL - 5 and heading.text[-1:] not in ".!" and not heading.boxes:
        return True
    label = len(heading.text.split()) <= 5 and not any(map(str.isdigit, heading.text))
    nests = following.level == heading.level and not section_depth(following.text)
    return is_part_title(heading.text) or (nests and (label or heading.text.endswith(":")))


def _joined(blocks: list[Block]) -> list[Block]:
    """With each block that crosses a page or a column whole again."""
    joined: list[Block] = []
    last: Block | None = None
    for block in blocks:
        if block.continues and last and not last.withheld and not block.withheld:
            glue = "" if last.text.endswith("-") and last.text[-2:-1].strip() else " "
            last.text += glue + block.text
            last.boxes += block.boxes
            last.origin = (
                block.origin if last.origin != "ocr" and block.origin != "text" else last.origin
            )
            pairs = zip(last.cells, block.cells, strict=False)
            last.cells = tuple(Cell(f"{a.text} {b.text}".strip(), a.repeated) for a, b in pairs)
        else:
            joined.append(replace(block))
            last = joined[-1] if block.in_flow else last
    return joined
